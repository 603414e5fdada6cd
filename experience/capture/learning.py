"""Learning from sessions that are over."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from experience.capture.live import left_over
from experience.capture.saving import keep, release
from experience.capture.scanning import Scan, scan
from experience.library import Library
from experience.settings import Settings
from experience.store import cursors, database
from experience.store.episodes import JudgedEpisode
from experience.store.lessons import Store
from experience.transcripts import NotATranscript

_KEPT_TOGETHER = 32
"""Transcripts in one transaction. A lesson is weighed once for all of them, and a hook waits for no more than these."""


class File(NamedTuple):
    """What was found in one transcript, counting only what had not been read before."""

    path: str
    host: str
    session: str
    tool_calls: int
    bad_lines: int
    bad_line_causes: dict[str, int]
    unknown_lines: int


class Learned:
    def __init__(self) -> None:
        self.files: list[File] = []
        self.skipped: list[NotATranscript] = []
        self.episodes: list[JudgedEpisode] = []
        self.corrections: list[str] = []
        self.recipes: list[str] = []


def learn(
    library: Library, files: Iterable[str], *, again: bool = False, progress: Callable[[float], None] = lambda _: None
) -> Learned:
    """Read these files, then whatever live capture left waiting. For a dry run, pass `library.rehearsal()`.

    `again` judges refused episodes afresh. `progress` is given each file's share of the work, and those add up to 1.
    """
    from experience import workers  # The stop hook has no use for subprocess and pickle.

    learned = Learned()
    learned.episodes += release(library, limited=False)
    unread = {path: _unread(library, path, again) for path in files}
    total = sum(unread.values()) + len(unread)
    waiting: list[Scan] = []
    with closing(workers.results(partial(_scans, library.home, library.settings, again), unread)) as scans:
        for path, ready in zip(unread, scans, strict=True):
            try:
                waiting.append(ready or scan(library.store, library.settings, path, again=again))
            except NotATranscript as problem:
                learned.skipped.append(problem)
            if len(waiting) == _KEPT_TOGETHER:
                _add(learned, library, waiting)
                waiting = []
            progress((unread[path] + 1) / total)
    _add(learned, library, waiting)
    learned.episodes += left_over(library, None, limited=False)
    return learned


def _scans(home: str, settings: Settings, again: bool, paths: list[str]) -> Iterator[Scan | None]:
    """A scan of each of a worker's files, or None for one that is no transcript."""
    store = Store(database.connect(home, write=False), home)
    for path in paths:
        try:
            yield scan(store, settings, path, again=again)
        except NotATranscript:
            yield None


def _unread(library: Library, path: str, again: bool) -> int:
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    return size if again else max(0, size - cursors.load(library.store, path).read)


def _add(learned: Learned, library: Library, scans: list[Scan]) -> None:
    for found in scans:
        session, bad_lines = found.session, sum(found.faults.values())
        counts = (found.tool_calls, bad_lines, found.faults, found.unknown_lines)
        learned.files.append(File(found.path, session.host, session.id, *counts))
    if new := [found for found in scans if found.cursor]:
        kept = keep(library, *new, limited=False)
        learned.episodes += kept.findings
        learned.corrections += kept.corrections
        learned.recipes += kept.recipes
