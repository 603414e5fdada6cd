"""The store's verbs grow linearly with the library, and an import past a limit is refused quickly, in little memory.

After ten years of heavy use, `review` and `stats` still answer in chat.
"""

import json
import shutil
from pathlib import Path

from attrs import asdict

from benchmarks import years
from benchmarks.libraries import made_up
from benchmarks.table import Row
from benchmarks.timing import EXPERIENCE, Job, Timing, sandbox
from experience.exchange import document

LESSONS = 10_000
MEMORY_CAP_MB = 256
_SLACK = 1.2
"""Ten times the lessons may cost this much more than ten times as much."""


def measure(scale: float) -> list[Row]:
    many = max(100, round(LESSONS * scale))
    small, large = _verbs(many // 10), _verbs(many)
    rows = []
    for verb, timing in large.items():
        growth = timing.cpu_seconds / small[verb].cpu_seconds
        rows += [
            Row.at_most(f"{verb}, {many:,} lessons against {many // 10:,}: CPU time", growth, 10 * _SLACK),
            Row.at_most("  peak memory", timing.peak_mb / small[verb].peak_mb, 10 * _SLACK),
            Row(f"  at {many:,}", f"{timing.cpu_seconds:.1f} s, {timing.peak_mb:.0f} MB"),
        ]
    return rows + _refusals() + years.measure(scale)


def _verbs(count: int) -> dict[str, Timing]:
    with sandbox() as box:
        file = box.root / "lessons.json"
        file.write_text(_export(count), encoding="utf-8")
        jobs = {
            "import": Job(
                [EXPERIENCE, "import", file],
                expect=f"{count} added",
                before=lambda: shutil.rmtree(box.home, ignore_errors=True),
            ),
            "import again": Job([EXPERIENCE, "import", file], expect=f"{count} already here"),
            "export": Job([EXPERIENCE, "export"], expect=f'"exp-{count}"'),
            "list": Job([EXPERIENCE, "list"], expect=f"exp-{count} "),
            "review": Job([EXPERIENCE, "review"], expect=f"{count:,} lessons to review"),
        }
        return {verb: box.run(job) for verb, job in jobs.items()}


def _export(count: int) -> str:
    """Every other lesson has one title, as "command not found" would give them: titles must not be searched in turn."""
    lessons = [
        asdict(text)
        | {"evidence": [{"session": f"session-{number}", "time": "2026-01-31T09:30:00Z"}], "sessions": 1}
        | ({"title": "A tool is missing"} if number % 2 else {})
        for number, text in enumerate(made_up(count))
    ]
    return json.dumps({"format": document.FORMAT, "version": document.VERSION, "lessons": lessons})


def _refusals() -> list[Row]:
    with sandbox() as box:
        huge, deep, long = (box.root / name for name in ("huge.json", "deep.json", "long.json"))
        with huge.open("wb") as sparse:
            sparse.truncate(8 * document.MAX_BYTES)
        deep.write_text("[" * 10_000_000)
        long.write_text(json.dumps([{"title": "Log in", "steps": ["token=a " * 2_000_000]}]))
        jobs = {
            "an import of 1 GiB": _refused(huge, "over the limit"),
            "an import nested 10 million deep": _refused(deep, "nested too deeply"),
            "an import with a lesson of 16 MB": _refused(long, "over the limit"),
        }
        timings = box.interleave({"start": Job([EXPERIENCE, "list"]), **jobs}, rounds=3)
    return [
        Row.at_most(
            f"refusing {name} within {MEMORY_CAP_MB} MB: CPU time against an empty list",
            timings[name].cpu_seconds / timings["start"].cpu_seconds,
            2,
        )
        for name in jobs
    ]


def _refused(file: Path, message: str) -> Job:
    script = f'ulimit -v {MEMORY_CAP_MB << 10}; "$0" import "$1" 2>&1; test $? = 2'
    return Job(["/bin/sh", "-c", script, EXPERIENCE, file], expect=message)
