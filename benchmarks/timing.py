"""Timing whole processes, in turns, in a home of their own. Needs a POSIX system."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from attrs import field, frozen

EXPERIENCE = str(Path(sys.executable).with_name("experience"))

# A child's peak memory starts at its parent's, so each job is started by a process that is smaller than any of them.
_STARTER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
figures = time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss
print("", *figures, sep="\\n", file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@frozen
class Timing:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str


@frozen
class Job:
    argv: Sequence[str | Path]
    """The program, by its full path, and its arguments."""
    stdin: str | Callable[[], str] = ""
    expect: str | None = None
    """What stdout must hold, so that a job cannot be quick by failing. "" is for no output at all."""
    before: Callable[[], object] = lambda: None
    """Runs ahead of each round, off the clock."""
    environment: Mapping[str, str] = field(factory=dict)


BARE_START = Job([sys.executable, "-c", "pass"])


@frozen
class Sandbox:
    root: Path
    user: Path
    """`HOME`."""
    home: Path
    """`EXPERIENCE_HOME`."""
    project: Path
    """An empty repository, in which jobs run."""

    def run(self, job: Job) -> Timing:
        job.before()
        environment = {"HOME": str(self.user), "EXPERIENCE_HOME": str(self.home), "PATH": os.defpath, "LANG": "C.UTF-8"}
        done = subprocess.run(
            [sys.executable, "-S", "-c", _STARTER, *job.argv],
            input=job.stdin() if callable(job.stdin) else job.stdin,
            cwd=self.project,
            env={**environment, **job.environment},
            capture_output=True,
            encoding="utf-8",
        )
        as_expected = job.expect is None or (job.expect in done.stdout if job.expect else not done.stdout)
        if done.returncode or not as_expected:
            raise RuntimeError(f"{job.argv} exited {done.returncode} with:\n{done.stdout[-800:]}{done.stderr[-800:]}")
        seconds, cpu_seconds, peak = map(float, done.stderr.split()[-3:])
        return Timing(seconds, cpu_seconds, peak * _BYTES_PER_RSS_UNIT / 1e6, done.stdout)

    def interleave(self, jobs: Mapping[str, Job], rounds: int, warm_up: bool = True) -> dict[str, Timing]:
        """Each job's median time and highest peak. They take turns, so that a busy moment slows them alike."""
        turns = [{name: self.run(job) for name, job in jobs.items()} for _ in range(rounds + warm_up)][warm_up:]
        return {name: _typical([turn[name] for turn in turns]) for name in jobs}


def _typical(runs: list[Timing]) -> Timing:
    return Timing(
        median(run.seconds for run in runs),
        median(run.cpu_seconds for run in runs),
        max(run.peak_mb for run in runs),
        runs[-1].output,
    )


@contextmanager
def sandbox() -> Iterator[Sandbox]:
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        root = Path(folder).resolve()
        box = Sandbox(root, root / "user", root / "user" / "experience", root / "app")
        box.user.mkdir()
        (box.project / ".git").mkdir(parents=True)
        yield box
