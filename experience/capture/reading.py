"""One reading of one transcript: where it starts, when it must stop, and what it found."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from attrs import evolve

from experience import projects
from experience.capture import cursors, roots
from experience.capture.cursors import Cursor
from experience.library import Library
from experience.transcripts import open_trace
from gates.trace import Call, Entry, Place

if TYPE_CHECKING:
    from experience.capture.findings import Finding

USUAL_TURN_CALLS = 50
USUAL_TURN_LINES = 2000
"""However little time there is, this much of what is new is read: a usual turn whole, and always some progress."""


class Budget:
    """Time for capture. It counts the processor's time, so that a busy machine captures no less than an idle one."""

    def __init__(self, milliseconds: float) -> None:
        self._deadline = time.process_time() + milliseconds / 1000

    @property
    def spent(self) -> bool:
        return time.process_time() >= self._deadline


class Reading:
    """With `start`, it is an excursion to that offset, which leaves the file's cursor alone."""

    def __init__(
        self,
        library: Library,
        path: str,
        *,
        live: bool,
        budget: Budget | None = None,
        start: int | None = None,
        again: bool = False,
        rehearsal: bool = False,
    ) -> None:
        self.live, self.again, self.rehearsal = live, again, rehearsal
        self._store, self._budget, self._excursion = library.store, budget, start is not None
        self.cursor = Cursor(start or 0, start or 0) if again or self._excursion else cursors.load(self._store, path)
        self.trace = open_trace(path, self.cursor.resume)
        session = self.trace.session
        ran_here = live or os.path.isdir(session.folder)
        self.session = evolve(session, platform=session.platform or (sys.platform if ran_here else None))
        self.project = projects.locate(session.folder, session.remote)
        self.root = roots.root_of(self._store, session)
        self.cut_short = False
        self.tool_calls = 0
        self.bad_lines = 0
        self.findings: list[Finding] = []
        self.corrections: list[str] = []

    @property
    def has_news(self) -> bool:
        return self.cursor.behind or self.cursor.read < os.path.getsize(self.trace.path)

    def __iter__(self) -> Iterator[tuple[Entry, bool]]:
        """Each entry, and whether it is new. The old ones are read again only to rebuild what was open."""
        trace, read = self.trace, self.cursor.read
        start, new_lines, old_bad_lines = trace.offset, 0, 0
        for entries in trace.by_line():
            is_new = start >= read
            for entry in entries:
                self.tool_calls += is_new and isinstance(entry, Call)
                yield entry, is_new
            if not is_new:
                old_bad_lines = trace.bad_lines
            new_lines += is_new
            # In a compressed file many lines share an offset, and only between offsets can reading be resumed.
            if self._budget and trace.offset > start and self._must_stop(self._budget, new_lines):
                self.cut_short = True
                break
            start = trace.offset
        self.bad_lines = trace.bad_lines - old_bad_lines
        if not read:
            self.tool_calls = trace.tool_calls  # With those that have no result yet.

    def _must_stop(self, budget: Budget, new_lines: int) -> bool:
        return (self.tool_calls >= USUAL_TURN_CALLS or new_lines >= USUAL_TURN_LINES) and budget.spent

    def belongs_to(self, root: str) -> None:
        if root != self.root:
            self.root = root
            roots.join(self._store, self.session, root)

    def mark(self, still_open: Iterable[Place | None]) -> None:
        if not self._excursion:
            read = self.trace.offset
            resume = min((place.offset for place in (*still_open, self.trace.oldest_open) if place), default=read)
            cursors.save(self._store, self.trace.path, Cursor(resume, read, behind=self.cut_short))
