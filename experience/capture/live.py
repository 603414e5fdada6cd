"""Capture while sessions run. The `capture` switch and `dailyLimit` apply here, and not to `learn`."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from experience.capture import cursors, ledger
from experience.capture.findings import Finding
from experience.capture.path import capture, release
from experience.capture.reading import Budget, Reading
from experience.errors import StoreError
from experience.library import Library
from experience.store import database
from experience.transcripts import NotATranscript, open_trace, subagent_files
from gates.trace import Message, Speaker

CATCH_UP_MS = 3000
_LATEST_TURN_BYTES = 512 * 1024
_CLOCK_SLACK = 60
"""Seconds by which a subagent's file may seem older than the last stop, and still have been written to since."""
_TIMES = "stops and their milliseconds"


class Latest(NamedTuple):
    episodes: tuple[Finding, ...]
    """The last few of the transcript in which an episode was last judged."""
    stops: int
    mean_ms: float


def after_turn(library: Library, host: str, path: str) -> list[Finding]:
    """Capture a turn that has just stopped, its subagents, and in what remains of `captureBudgetMs` earlier work."""
    if not library.settings.capture:
        return []
    started, budget = time.perf_counter(), Budget(library.settings.capture_budget_ms)
    found = release(library, live=True)
    if reading := _read(library, path, budget):
        found += reading.findings + _latest_turn(library, reading, budget)
        since = (reading.cursor.updated or reading.session.started) - _CLOCK_SLACK
        for subagent in [] if reading.session.agent else subagent_files(path, reading.session, since):
            found += _findings(_read(library, subagent, budget))
    found += left_over(library, budget)
    _note_time(library, (time.perf_counter() - started) * 1000)
    return found


def follow(library: Library, path: str) -> list[Finding]:
    """Capture all that is new in a transcript that no hook tells us about."""
    return release(library, live=True) + _findings(_read(library, path, None)) if library.settings.capture else []


def catch_up(library: Library) -> list[Finding]:
    """Finish what stop hooks had no time for, within a few seconds. In a read-only store it goes on waiting."""
    if library.settings.capture and database.exists(library.home):
        with suppress(StoreError):
            return release(library, live=True) + left_over(library, Budget(CATCH_UP_MS))
    return []


def left_over(library: Library, budget: Budget | None) -> list[Finding]:
    found: list[Finding] = []
    for path in cursors.behind(library.store):
        if budget and budget.spent:
            break
        reading = _read(library, path, budget)
        if reading is None:
            cursors.forget(library.store, path)
        found += _findings(reading)
    return found


def latest(library: Library, limit: int = 5) -> Latest:
    stops, milliseconds = _times(library)
    return Latest(tuple(ledger.of_latest_transcript(library.store, limit)), stops, milliseconds / max(stops, 1))


def _read(library: Library, path: str, budget: Budget | None, start: int | None = None) -> Reading | None:
    """None for a file that is gone, or whose host has not written enough of it yet to tell what it is."""
    try:
        reading = Reading(library, path, live=True, budget=budget, start=start)
        if reading.has_news:
            capture(library, reading)
    except (NotATranscript, FileNotFoundError):
        return None
    return reading


def _findings(reading: Reading | None) -> list[Finding]:
    return reading.findings if reading else []


def _latest_turn(library: Library, reading: Reading, budget: Budget) -> list[Finding]:
    """When we join a long session late, the turn that has just ended does not wait behind all the earlier ones."""
    path = reading.trace.path
    if not (reading.cut_short and os.path.isfile(path)):
        return []
    tail = open_trace(path, max(reading.trace.offset, os.path.getsize(path) - _LATEST_TURN_BYTES))
    prompts = [entry.place.offset for entry in tail if isinstance(entry, Message) and entry.speaker is Speaker.PERSON]
    return _findings(_read(library, path, budget, prompts[-1])) if prompts else []


def _times(library: Library) -> tuple[int, float]:
    stops, milliseconds = (library.store.note(_TIMES) or "0 0").split()
    return int(stops), float(milliseconds)


def _note_time(library: Library, milliseconds: float) -> None:
    with library.store.writing():
        stops, earlier = _times(library)
        library.store.set_note(_TIMES, f"{stops + 1} {earlier + milliseconds:.1f}")
