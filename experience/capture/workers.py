"""Scanning a long history on several processors. Only the parent writes, and in the files' order.

A worker is this module run as a program: its assignment comes on stdin, and a scan for each file leaves on stdout.
With no lock or queue between them, a worker whose parent is killed just ends at its next write.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Generator, Mapping
from contextlib import ExitStack, suppress

from experience.capture.scanning import Scan, scan
from experience.library import Library
from experience.store import database
from experience.store.lessons import Store
from experience.transcripts import NotATranscript

MOST = 3
"""Each takes some 30 MB."""
BYTES_EACH = 8 << 20
"""For less than this, a worker takes longer to start than to read."""

Worker = subprocess.Popen[bytes]


def scans(library: Library, unread: Mapping[str, int], again: bool) -> Generator[Scan | None, None, None]:
    """For each file in turn, given with its unread bytes, its scan; or None, if the caller is to scan it."""
    shares = _shares(unread)
    with ExitStack() as stack:
        workers: dict[str, Worker] = {}
        for share in shares if len(shares) > 1 else ():
            with suppress(OSError):
                workers |= dict.fromkeys(share, _start(stack, (library.home, library.settings, share, again)))
        for path in unread:
            yield _receive(workers[path]) if path in workers else None


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _shares(unread: Mapping[str, int]) -> list[list[str]]:
    """Each file goes to the worker that has least so far, so that they all move through the list together."""
    count = max(1, min(MOST, processors(), len(unread), sum(unread.values()) // BYTES_EACH))
    shares: list[list[str]] = [[] for _ in range(count)]
    loads = [0] * count
    for path, size in unread.items():
        lightest = loads.index(min(loads))
        shares[lightest].append(path)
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


def _receive(worker: Worker) -> Scan | None:
    """If a worker has failed, the caller does its work, and so meets the error itself if there is one."""
    assert worker.stdout
    try:
        found: Scan | None = pickle.load(worker.stdout)
    except (EOFError, pickle.UnpicklingError):
        return None
    return found


def _work() -> None:
    home, settings, paths, again = pickle.load(sys.stdin.buffer)
    store = Store(database.connect(home, write=False), home)
    gc.set_threshold(50_000)  # Parsed JSON is many objects and no cycles.
    for path in paths:
        try:
            found = scan(store, settings, path, again=again)
        except NotATranscript:
            found = None
        sys.stdout.buffer.write(pickle.dumps(found))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
