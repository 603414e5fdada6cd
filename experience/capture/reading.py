"""One reading of one transcript: where it starts, which entries are new, and when it must stop."""

import time
from collections.abc import Iterable, Iterator

from experience.store.cursors import Cursor
from experience.transcripts import Trace
from gates.trace import Call, Entry, Place

USUAL_TURN_CALLS = 50
USUAL_TURN_LINES = 2000
"""However little time there is, this much of what is new is read: a usual turn whole, and always some progress."""
CONTEXT_BYTES = 512 << 10
"""How far back a stop looks for what a correction may be about."""
_BATCH_LINES = 500
_BATCH_BYTES = 1 << 20


class Budget:
    """Time for capture. It counts the processor's time, so that a busy machine captures no less than an idle one."""

    def __init__(self, milliseconds: float) -> None:
        self._deadline = time.process_time() + milliseconds / 1000

    @property
    def spent(self) -> bool:
        return time.process_time() >= self._deadline


class Reading:
    """One pass over a transcript, within a budget. `trace` starts where the cursor says to resume."""

    def __init__(self, trace: Trace, cursor: Cursor, budget: Budget | None) -> None:
        self._trace, self._read, self._budget = trace, cursor.read, budget
        self._lines = trace.by_line(briefly=budget is not None)
        self.cut_short = False
        self.tool_calls = 0

    def old(self) -> Iterator[list[Entry]]:
        """What was read before, and is read again only to rebuild what was open."""
        while self._trace.offset < self._read and (entries := next(self._lines, None)) is not None:
            yield entries
        self._trace.faults.clear()
        self._trace.record_types.clear()

    def new(self) -> Iterator[list[Entry]]:
        """The entries that were not read before. With no budget they come in batches, which is a tenth faster."""
        trace, budget = self._trace, self._budget
        batch: list[Entry] = []
        start = batch_start = trace.offset
        for number, entries in enumerate(self._lines, 1):
            batch += entries
            if budget or number % _BATCH_LINES == 0 or trace.offset - batch_start > _BATCH_BYTES:
                yield self._counted(batch)
                batch, batch_start = [], trace.offset
            # In a compressed file many lines share an offset, and only between offsets can reading be resumed.
            if budget and trace.offset > start and self._has_read_a_turn(number) and budget.spent:
                self.cut_short = True
                break
            start = trace.offset
        yield self._counted(batch)
        if not self._read:
            self.tool_calls = trace.tool_calls  # With those that have no result yet.

    def _counted(self, entries: list[Entry]) -> list[Entry]:
        self.tool_calls += sum(isinstance(entry, Call) for entry in entries)
        return entries

    def _has_read_a_turn(self, new_lines: int) -> bool:
        return self.tool_calls >= USUAL_TURN_CALLS or new_lines >= USUAL_TURN_LINES

    def cursor(self, still_open: Iterable[Place | None], context: Place | None) -> Cursor:
        """Where the next reading should take over. `context` is only worth reading again as far as it is near."""
        read = self._trace.offset
        offsets = [place.offset for place in (*still_open, self._trace.oldest_open) if place]
        offsets += [max(context.offset, read - CONTEXT_BYTES)] if context else []
        return Cursor(min(offsets, default=read), read, behind=self.cut_short)
