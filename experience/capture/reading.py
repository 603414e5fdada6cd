"""One reading of one transcript: where it starts, which entries are new, and when it must stop."""

import time
from collections.abc import Iterable, Iterator

from experience.capture.cursors import Cursor
from experience.transcripts import Trace
from gates.trace import Call, Entry, Place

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
    """`trace` starts where the cursor says to resume."""

    def __init__(self, trace: Trace, cursor: Cursor, budget: Budget | None) -> None:
        self._trace, self._read, self._budget = trace, cursor.read, budget
        self.cut_short = False
        self.tool_calls = 0

    def __iter__(self) -> Iterator[tuple[Entry, bool]]:
        """Each entry, and whether it is new. The old ones are read again only to rebuild what was open."""
        trace, read, budget = self._trace, self._read, self._budget
        start, new_lines = trace.offset, 0
        for entries in trace.by_line():
            is_new = start >= read
            for entry in entries:
                self.tool_calls += is_new and isinstance(entry, Call)
                yield entry, is_new
            if not is_new:
                trace.faults.clear()
            new_lines += is_new
            # In a compressed file many lines share an offset, and only between offsets can reading be resumed.
            if budget and trace.offset > start and self._has_read_a_turn(new_lines) and budget.spent:
                self.cut_short = True
                break
            start = trace.offset
        if not read:
            self.tool_calls = trace.tool_calls  # With those that have no result yet.

    def _has_read_a_turn(self, new_lines: int) -> bool:
        return self.tool_calls >= USUAL_TURN_CALLS or new_lines >= USUAL_TURN_LINES

    def cursor(self, still_open: Iterable[Place | None]) -> Cursor:
        """Where the next reading should take over."""
        read = self._trace.offset
        resume = min((place.offset for place in (*still_open, self._trace.oldest_open) if place), default=read)
        return Cursor(resume, read, behind=self.cut_short)
