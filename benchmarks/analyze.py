"""`analyze` with every signal, against a plain `json.loads` pass over the same history, which is that of `learn`."""

import sys

from benchmarks.learn import JSON_PASS, write_history
from benchmarks.table import Row
from benchmarks.timing import EXPERIENCE, Job, Timing, sandbox
from experience import workers

_WORKER_MB = 100
"""What is set aside of the gigabyte for each worker."""


def measure(scale: float) -> list[Row]:
    size, analyze, plain = _time(1020 * scale)
    small_size, small, _ = _time(255 * scale)
    return [
        Row.at_most(f"analyze on {size:,.0f} MB, against a json.loads pass", analyze.seconds / plain.seconds, 6),
        Row("  its time, and that of the pass", f"{analyze.seconds:.1f} s, {plain.seconds:.1f} s"),
        Row("  in processor time, with its workers", f"{analyze.cpu_seconds / plain.cpu_seconds:.2f}×"),
        Row.at_most("  peak memory of its largest process", analyze.peak_mb, 1000 - workers.MOST * _WORKER_MB, " MB"),
        Row.at_most(
            f"  processor time per MB, against {small_size:,.0f} MB",
            (analyze.cpu_seconds / size) / (small.cpu_seconds / small_size),
            1.2,
        ),
        Row(f"  peak memory on {small_size:,.0f} MB", f"{small.peak_mb:.0f} MB"),
    ]


def _time(megabytes: float) -> tuple[float, Timing, Timing]:
    with sandbox() as box:
        folder = box.root / "history"
        size = write_history(folder, megabytes)
        analyze = Job([EXPERIENCE, "analyze", folder], expect="Most worth fixing")
        timings = box.interleave(
            {"analyze": analyze, "plain": Job([sys.executable, "-c", JSON_PASS, folder])}, 2, False
        )
    return size, timings["analyze"], timings["plain"]
