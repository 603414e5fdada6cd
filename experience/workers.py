"""Reading a long history on several processors. The caller gets the results in order, and only it writes anything.

A worker is this module run as a program: its assignment comes on stdin, and a result for each job leaves on stdout.
With no lock or queue between them, a worker whose parent is killed just ends at its next write.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

MOST = 3
"""Each takes some 30 MB."""
BYTES_EACH = 8 << 20
"""For less than this, a worker takes longer to start than to read."""

Worker = subprocess.Popen[bytes]
Job = TypeVar("Job")
Result = TypeVar("Result")


def results(
    work: Callable[[list[Job]], Iterable[Result | None]], sizes: Mapping[Job, int]
) -> Generator[Result | None, None, None]:
    """For each job in turn, given with its bytes, its result; or None, if the caller is to do the job.

    Each worker calls `work` once, with its share of the jobs, so all of these must be fit to pickle.
    """
    shares = _shares(sizes)
    with ExitStack() as stack:
        workers: dict[Job, Worker] = {}
        for share in shares if len(shares) > 1 else ():
            with suppress(OSError):
                workers |= dict.fromkeys(share, _start(stack, (work, share)))
        for job in sizes:
            yield _receive(workers[job]) if job in workers else None


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _shares(sizes: Mapping[Job, int]) -> list[list[Job]]:
    """Each job goes to the worker that has least so far, so that they all move through the list together."""
    count = max(1, min(MOST, processors(), len(sizes), sum(sizes.values()) // BYTES_EACH))
    shares: list[list[Job]] = [[] for _ in range(count)]
    loads = [0] * count
    for job, size in sizes.items():
        lightest = loads.index(min(loads))
        shares[lightest].append(job)
        loads[lightest] += size
    return shares


def _start(stack: ExitStack, assignment: object) -> Worker:
    # It must find modules where we did, and never in the current folder, which may have its own `commands/`.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    worker = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
    )
    stack.enter_context(worker)
    stack.callback(worker.kill)
    assert worker.stdin
    with worker.stdin:
        pickle.dump(assignment, worker.stdin)
    return worker


def _receive(worker: Worker) -> Any:
    """If a worker has failed, the caller does its work, and so meets the error itself if there is one."""
    assert worker.stdout
    try:
        return pickle.load(worker.stdout)
    except (EOFError, pickle.UnpicklingError):
        return None


def _work() -> None:
    work, jobs = pickle.load(sys.stdin.buffer)
    gc.set_threshold(50_000)  # Parsed JSON is many objects and no cycles.
    for found in work(jobs):
        sys.stdout.buffer.write(pickle.dumps(found))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
