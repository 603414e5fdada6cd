"""Articles: memory and time for a very large session, and whether redaction stays linear on hostile text."""

import json
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.table import Row
from benchmarks.timing import EXPERIENCE, Job, Sandbox, Timing, sandbox
from gates.redaction import UNPUBLISHABLE, hide_paths, redact
from tests.builders import Step, answered, asked, edited, failed, ran, story

_FILLERS = (
    *'aA1/ \\"-_(=.\n',
    *("a-", "a.", "a@", "a:", "/a", "/a B", "1.", "abcd:", "://", "://a:", ":///", "a://b", "\\n", "\\n/a", "[0ma"),
    *("token=", 'token="', "token: a.", "password=a&", "password ", "a login ", "/Users/a b", "C:\\", "a" * 20 + "\n"),
    *("key!1", "key 1a", "ssh a@", "echo a |", 'cookie: a="', "authorization: a=b,", "a.a:a/", "a%40", "password\n "),
)
"""What a pattern that backtracks, or starts again inside its own match, is slow on."""
_OPENINGS = ("", "-----END ", "password: ", "/home/", "https://a.com/", "-----BEGIN PRIVATE " + "KEY-----", "@ :// ")
_SHORT, _GROWTH, _SUSPECTS = 8000, 10, 12
_EVENTS = 4
"""At full scale, a quarter of the session is more than a reader takes as one line."""


def measure(scale: float) -> list[Row]:
    with sandbox() as box:
        return _session_rows(box, 200 * scale) + _redaction_rows(round(100_000 * max(scale, 0.2)))


def _session_rows(box: Sandbox, megabytes: float) -> list[Row]:
    large, small = (_session(box, size) for size in (megabytes, megabytes / _GROWTH))
    huge_event = _session(box, 0, ran("cat build.log", _log(0, round(megabytes * 1e6 / _EVENTS))))
    prepared, tenth, split = (_article(box, "prepare", path, '"chunks"') for path in (large, small, huge_event))
    drafted = _article(box, "draft", large, "verified success")
    growth = (prepared.cpu_seconds / large.stat().st_size) / (tenth.cpu_seconds / small.stat().st_size)
    return [
        Row.at_most(f"article prepare on {megabytes:g} MB, peak memory", prepared.peak_mb, 150, " MB"),
        Row("  its time and chunks", f"{prepared.seconds:.0f} s, {json.loads(prepared.output)['status']['chunks']:,}"),
        Row.at_most("  processor time per MB, against a tenth of the size", growth, 1.2),
        Row.at_most(f"  peak memory for one event of {megabytes / _EVENTS:g} MB", split.peak_mb, 150, " MB"),
        Row(f"article draft on {megabytes:g} MB", f"{drafted.seconds:.0f} s, {drafted.peak_mb:.0f} MB"),
    ]


def _article(box: Sandbox, step: str, path: Path, expect: str) -> Timing:
    options = ["--context-tokens", "200000"] if step == "prepare" else []
    timing = box.run(Job([EXPERIENCE, "article", step, path, *options], expect=expect))
    shutil.rmtree(box.project / "session-knowledge")
    return timing


def _session(box: Sandbox, megabytes: float, *first: Step) -> Path:
    """No two turns are alike, so nothing can be dropped as a repeat."""
    path = story(asked("Make the build pass"), *first, session=f"of-{megabytes}", folder=box.project).write(box.user)
    with path.open("a", encoding="utf-8") as file:
        number = 0
        while file.tell() < megabytes * 1e6:
            number += 1
            file.write(story(*_turn(number), session=f"turn-{number}", folder=box.project).text)
    return path


def _turn(number: int) -> list[Step]:
    check = f"pytest tests/test_rule{number}.py"
    return [
        asked(f"Please add discount rule {number} to the invoice's total, and check that its tests pass."),
        ran(f"cat logs/{number}.log", _log(number, 20_000)),
        failed(check, f"E   NameError: name 'rate{number}' is not defined\n1 failed in 0.05s"),
        answered(f"It fails because `rate{number}` is used before the module defines it. Let me define it."),
        edited("src/invoice.py", "RATES = {}", f"RATES = {{}}\nrate{number} = 0.1"),
        ran(check, "12 passed in 0.31s"),
    ]


def _log(number: int, size: int) -> str:
    """One line in ten has a path, an address and a secret to redact."""
    plain = "12:00:01 INFO  job {0}.{1}: imported the rows of data/{1}.csv, checked their totals and wrote the report\n"
    private = "12:00:02 DEBUG job {0}.{1}: sent /home/dev/shop/out/{1}.pdf to 10.0.0.7 with token=k{0}x{1}Zq81\n"
    return "".join((plain if at % 10 else private).format(number, at) for at in range(size // len(plain)))


def _redaction_rows(size: int) -> list[Row]:
    """Every hostile text is tried short, where one that takes quadratic time already stands out. The slowest grow."""
    fillers = {*_FILLERS, *(cue for rule in UNPUBLISHABLE for cue in rule.cues if cue)}
    texts = [_repeating(opening, filler) for opening in _OPENINGS for filler in sorted(fillers)]
    suspects = sorted(texts, key=lambda text: _seconds(text(_SHORT), rounds=1))[-_SUSPECTS:]
    pairs = [(_seconds(text(size)), _seconds(text(size * _GROWTH))) for text in suspects]
    growth = max(long / short for short, long in pairs) / _GROWTH
    return [
        Row.at_most(f"redaction per byte at ten times the size, worst of {len(texts):,} hostile texts", growth, 1.5),
        Row("  the slowest of them", f"{max(long for _, long in pairs) / (size * _GROWTH / 1e6):.1f} s per MB"),
    ]


def _repeating(opening: str, filler: str) -> Callable[[int], str]:
    return lambda size: opening + filler * (size // len(filler)) + "!"


def _seconds(text: str, rounds: int = 2) -> float:
    times = []
    for _ in range(rounds):
        started = time.process_time()
        redact(text, publishing=True, root="/home/a")
        hide_paths(text)
        times.append(time.process_time() - started)
    return min(times)
