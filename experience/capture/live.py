"""Capture while sessions run. The `capture` switch and `dailyLimit` apply here, and not to `learn`."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from experience.capture.reading import Budget
from experience.capture.saving import keep, release
from experience.capture.scanning import Scan, scan
from experience.errors import StoreError
from experience.library import Library
from experience.sharing import folder
from experience.store import cursors, episodes
from experience.store.episodes import JudgedEpisode
from experience.transcripts import NotATranscript, open_trace, subagent_files
from gates.trace import Message, Speaker

CATCH_UP_MS = 3000
"""Also the most that a stop takes, whatever `captureBudgetMs` allows: a hook that runs out of time keeps nothing."""
_TURN_BYTES = (32 << 10, 256 << 10, 1 << 20)
"""How far from a file's end to look for the start of its last turn."""
_CLOCK_SLACK = 60
"""Seconds by which a subagent's file may seem older than the last stop, and still have been written to since."""
_TIMES = "stops and their milliseconds"


class Latest(NamedTuple):
    episodes: tuple[JudgedEpisode, ...]
    """The last few of the transcript in which an episode was last judged."""
    stops: int
    mean_ms: float


def after_turn(library: Library, path: str) -> list[JudgedEpisode]:
    """Capture a turn that has just stopped, its subagents, and in what remains of `captureBudgetMs` earlier work."""
    _take_in_shared_lessons(library)
    if not library.settings.capture:
        return []
    started, budget = time.perf_counter(), Budget(min(library.settings.capture_budget_ms, CATCH_UP_MS))
    last_stop = cursors.load(library.store, path).updated
    found = release(library, limited=True)
    if turn := _scan(library, path, budget):
        found += _keep(library, turn) + _keep(library, _latest_turn(library, turn, budget))
        since = (last_stop or turn.session.started) - _CLOCK_SLACK
        for subagent in [] if turn.session.agent else subagent_files(path, turn.session, since):
            found += _keep(library, _scan(library, subagent, budget))
    found += left_over(library, budget)
    _note_time(library, (time.perf_counter() - started) * 1000)
    return found


def follow(library: Library, path: str) -> list[JudgedEpisode]:
    """Capture all that is new in a transcript that no hook tells us about."""
    if not library.settings.capture:
        return []
    return release(library, limited=True) + _keep(library, _scan(library, path, None))


def catch_up(library: Library) -> list[JudgedEpisode]:
    """Finish what stop hooks had no time for, within a few seconds. In a read-only store it goes on waiting."""
    if library.settings.capture and library.has_store:
        with suppress(StoreError):
            return release(library, limited=True) + left_over(library, Budget(CATCH_UP_MS))
    return []


def left_over(library: Library, budget: Budget | None, limited: bool = True) -> list[JudgedEpisode]:
    found: list[JudgedEpisode] = []
    for path in cursors.behind(library.store):
        if budget and budget.spent:
            break
        if rest := _scan(library, path, budget):
            found += keep(library, rest, limited=limited).findings
        else:
            cursors.forget(library.store, path)
    return found


def latest(library: Library, limit: int = 5) -> Latest:
    stops, milliseconds = _times(library)
    return Latest(tuple(episodes.of_latest_transcript(library.store, limit)), stops, milliseconds / max(stops, 1))


def _take_in_shared_lessons(library: Library) -> None:
    if os.path.isdir(folder.path_of(library.project)):
        from experience.sharing import syncing

        syncing.take_in(library)


def _scan(library: Library, path: str, budget: Budget | None, start: int | None = None) -> Scan | None:
    """A scan of the file; None if it is gone, or its host has not written enough yet to tell what it is."""
    try:
        return scan(library.store, library.settings, path, live=True, budget=budget, start=start)
    except NotATranscript:
        return None


def _keep(library: Library, found: Scan | None) -> list[JudgedEpisode]:
    return keep(library, found, limited=True).findings if found and found.cursor else []


def _latest_turn(library: Library, earlier: Scan, budget: Budget) -> Scan | None:
    """A scan of the last turn, if the earlier scan ran out of time before it; otherwise None.

    When we join a long session late, the turn that has just ended does not wait behind all the earlier ones.
    """
    if not (earlier.cursor and earlier.cursor.behind):
        return None
    start = _last_prompt(earlier.path, earlier.cursor.read)
    if turn := None if start is None else _scan(library, earlier.path, budget, start):
        turn.cursor = earlier.cursor  # What lies between is still to be read.
    return turn


def _last_prompt(path: str, after: int) -> int | None:
    with suppress(NotATranscript, OSError):
        for length in _TURN_BYTES:
            tail = open_trace(path, max(after, os.path.getsize(path) - length))
            if prompts := [one for one in tail if isinstance(one, Message) and one.speaker is Speaker.PERSON]:
                return prompts[-1].place.offset
    return None


def _times(library: Library) -> tuple[int, float]:
    stops, milliseconds = (library.store.note(_TIMES) or "0 0").split()
    return int(stops), float(milliseconds)


def _note_time(library: Library, milliseconds: float) -> None:
    with library.store.writing():
        stops, earlier = _times(library)
        library.store.set_note(_TIMES, f"{stops + 1} {earlier + milliseconds:.1f}")
