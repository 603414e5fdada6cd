"""The entries of many transcripts in one order of time. Only those whose sessions overlap are open at once."""

import heapq
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from experience.transcripts import Trace
from gates.trace import Entry, Message, Speaker


class Boundary(Enum):
    TURN = auto()
    SESSION = auto()


Step = tuple[float, int, Entry | Boundary]
"""Its time, the index of its trace, and what happens."""


def in_time_order(traces: Sequence[Trace]) -> Iterator[Step]:
    unopened = sorted(range(len(traces)), key=lambda index: -traces[index].session.started)
    heap: list[tuple[float, int, Entry | Boundary, Iterator[Step]]] = []
    while heap or unopened:
        while unopened and (not heap or traces[unopened[-1]].session.started <= heap[0][0]):
            steps = _steps(traces[unopened[-1]], unopened.pop())
            heapq.heappush(heap, (*next(steps), steps))
        time, index, happening, steps = heapq.heappop(heap)
        yield time, index, happening
        if following := next(steps, None):
            heapq.heappush(heap, (*following, steps))


def _steps(trace: Trace, index: int) -> Iterator[Step]:
    """A trace's entries, with a boundary right after each turn's last one. Time never runs backwards."""
    time = 0.0
    for entry in trace:
        if time and isinstance(entry, Message) and entry.speaker is Speaker.PERSON and not entry.agent:
            yield time, index, Boundary.TURN
        time = max(time, entry.time) or trace.session.started
        yield time, index, entry
    yield time or trace.session.started, index, Boundary.SESSION
