"""Capture: `learn` against a plain `json.loads` pass, and the stop hook against a bare start.

The history is copies of a folder of transcripts, each copy with ids of its own. `TRANSCRIPTS` names the folder; with
none, the sessions are made up.
"""

import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from benchmarks.table import Row
from benchmarks.timing import BARE_START, EXPERIENCE, Job, Sandbox, Timing, sandbox
from experience import Library, workers
from tests.builders import Step, answered, asked, edited, failed, ran, story
from tests.support import SHARED

TRANSCRIPTS = Path(os.environ.get("TRANSCRIPTS") or SHARED / "data" / "transcripts")

JSON_PASS = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with open(path, "rb") as file:
        for line in file:
            try:
                json.loads(line)
            except ValueError:
                pass
"""
_START_OF_A_UUID = re.compile(rb"(?<=[\"/-])[0-9a-f]{4}(?=[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-)")
_START_OF_A_CALL_ID = re.compile(rb'"(?:toolu|call)_(?!id")')


def measure(scale: float) -> list[Row]:
    with sandbox() as box:
        rows = _learn_rows(box, 500 * scale)
    with sandbox() as box:
        return _stop_rows(box, 50 * scale, rounds=max(5, round(21 * scale))) + rows


def _learn_rows(box: Sandbox, megabytes: float) -> list[Row]:
    size, learn, plain = _time_learn(box, megabytes)
    small_size, small, _ = _time_learn(box, megabytes / 4)
    processes = 1 + min(workers.MOST, workers.processors())
    work = f"learn on {size:.0f} MB of {'copied' if TRANSCRIPTS.is_dir() else 'made-up'} sessions"
    return [
        Row(f"{work}, against a json.loads pass", f"{learn.seconds / plain.seconds:.2f}×"),
        Row("  its time, and that of the pass", f"{learn.seconds:.1f} s, {plain.seconds:.1f} s"),
        Row.at_most("  in processor time, with its workers", learn.cpu_seconds / plain.cpu_seconds, 5),
        Row.at_most("  peak memory of its largest process", learn.peak_mb, 150, " MB"),
        Row(f"  an upper bound for all {processes} together", f"{processes * learn.peak_mb:.0f} MB"),
        Row.at_most(
            f"  processor time per MB, against {small_size:.0f} MB",
            (learn.cpu_seconds / size) / (small.cpu_seconds / small_size),
            1.2,
        ),
    ]


def _time_learn(box: Sandbox, megabytes: float) -> tuple[float, Timing, Timing]:
    folder = box.root / f"history of {megabytes}"
    size = write_history(folder, megabytes)
    learn = Job([EXPERIENCE, "learn", folder], expect="new lessons", before=lambda: shutil.rmtree(box.home, True))
    timings = box.interleave({"learn": learn, "plain": Job([sys.executable, "-c", JSON_PASS, folder])}, 3, False)
    shutil.rmtree(folder)
    return size, timings["learn"], timings["plain"]


def write_history(folder: Path, megabytes: float) -> float:
    """Whole copies only, so that every size has the same mix."""
    originals = list(_originals())
    each = sum(map(len, originals)) / 1e6
    copies = max(1, round(megabytes / each))
    for copy in range(copies):
        mark = b"%04x" % copy
        (folder / str(copy)).mkdir(parents=True)
        for number, text in enumerate(originals):
            distinct = _START_OF_A_CALL_ID.sub(rb"\g<0>" + mark, _START_OF_A_UUID.sub(mark, text))
            (folder / str(copy) / f"{number}.jsonl").write_bytes(distinct)
    return copies * each


def _originals() -> Iterator[bytes]:
    if TRANSCRIPTS.is_dir():
        yield from (path.read_bytes() for path in sorted(TRANSCRIPTS.glob("*/**/*.jsonl")))
        return
    for number in range(20):
        steps = [step for turn in range(12) for step in (_usual_turn if turn % 4 else _turn_with_a_fix)(turn)]
        session = f"{number:08x}-0000-0000-0000-{number:012x}"
        yield story(*steps, session=session, host="codex" if number % 3 else "claude-code").text.encode()


def _stop_rows(box: Sandbox, megabytes: float, rounds: int) -> list[Row]:
    box.home.mkdir()
    (box.home / "config.json").write_text('{"dailyLimit": 1000}')
    long = f"{megabytes:g} MB"
    jobs = {
        "stop hook for a turn, small transcript": _stop(box, _usual_turn, 0),
        f"  at the end of {long}": _stop(box, _usual_turn, megabytes),
        "stop hook for a turn that teaches a lesson, small transcript": _stop(box, _turn_with_a_fix, 0),
        f"  the same at the end of {long}": _stop(box, _turn_with_a_fix, megabytes),
    }
    box.run(Job([EXPERIENCE, "learn"]))
    timings = box.interleave({"bare": BARE_START, **jobs}, rounds)
    with Library(box.home, box.project) as library:
        assert len(library.lessons()) == 2 * (rounds + 1), "each fix must have become a lesson"
    rows = [Row.at_most(work, timings[work].seconds / timings["bare"].seconds, 8) for work in jobs]
    late = box.interleave({"bare": BARE_START, "stop": _stop(box, _usual_turn, megabytes)}, 5)
    return [
        *rows,
        Row(f"  while catching up with {long} unread", f"{late['stop'].seconds / late['bare'].seconds:.2f}×"),
    ]


_numbers = count()


def _stop(box: Sandbox, turn: Callable[[int], list[Step]], megabytes: float) -> Job:
    """A session that is this long already, and grows by a turn before each stop."""
    session = f"session-{next(_numbers)}"
    path = story(asked("Hello"), session=session, folder=box.project).write(box.user)

    def grow(steps: list[Step]) -> None:
        with path.open("a", encoding="utf-8") as file:
            for record in story(*steps, session=f"turn-{next(_numbers)}", folder=box.project).records:
                print(json.dumps(record | {"sessionId": session}), file=file)

    while path.stat().st_size < megabytes * 1e6:
        grow(_usual_turn(0))
    event = {"hook_event_name": "Stop", "session_id": session, "cwd": str(box.project), "transcript_path": str(path)}
    return Job([EXPERIENCE, "hook", "claude-code"], json.dumps(event), before=lambda: grow(turn(next(_numbers))))


def _usual_turn(number: int) -> list[Step]:
    source = "def total(items):\n    return sum(item.price for item in items)\n" * 60
    return [
        asked("Please add the discount to the invoice's total, and check that the tests pass."),
        ran("rg -n 'def total' src", "src/invoice.py:12:def total(items):"),
        ran("cat src/invoice.py", source),
        edited("src/invoice.py", source[:200], source[:260]),
        ran("pytest -q 2>&1 | tail -5", "12 passed in 0.31s"),
        ran("git status --short", " M src/invoice.py"),
        answered("The total now takes the discount off, and the tests pass."),
    ]


def _turn_with_a_fix(number: int) -> list[Step]:
    *start, check, status, answer = _usual_turn(number)
    failure = failed(check.text, f"E   ModuleNotFoundError: No module named 'money{number}'\n1 error in 0.05s")
    return [*start, failure, ran(f"uv add money{number}", "Installed 1 package"), check, status, answer]
