"""Frequent subsequences, by PrefixSpan."""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from attrs import frozen

from experience.analysis.mining.sequence import ToolSequence
from experience.errors import ExperienceError

MOST_WORK = 30_000_000
"""Long patterns can be too many to search. This bounds a search at some seconds, the same on every machine."""
_WORK_OF_WAITING = 30

_Positions = dict[str, list[int]]
"""Where each activity stands in one sequence."""
_Projection = list[tuple[_Positions, int]]
"""The sequences that hold a prefix, each with the position where its earliest match ends."""


@frozen
class Pattern:
    activities: tuple[str, ...]
    """In this order, with any other activities in between."""
    support: int
    """How many sequences hold it."""


def find_frequent_patterns(
    sequences: Iterable[ToolSequence],
    min_support: int = 2,
    min_length: int = 2,
    max_length: int = 5,
    limit: int | None = 50,
) -> list[Pattern]:
    """The `limit` best supported patterns, best first."""
    if min_length > max_length:
        raise ExperienceError(f"The least length, {min_length}, is above the greatest, {max_length}.")
    found = _grow([(_positions(sequence), -1) for sequence in sequences], min_support, max_length)
    return list(islice((pattern for pattern in found if len(pattern.activities) >= min_length), limit))


def _grow(everything: _Projection, min_support: int, max_length: int) -> Iterator[Pattern]:
    """Support only falls as a prefix grows, so growing the best first finds the best without listing the rest.

    A waiting pattern shares its prefix's projection, and gets its own only when its turn comes.
    """
    waiting: list[tuple[int, tuple[str, ...], _Projection]] = []
    prefix: tuple[str, ...] = ()
    projection, work = everything, 0
    while work + _WORK_OF_WAITING * len(waiting) < MOST_WORK:
        if len(prefix) < max_length:
            work += sum(len(positions) for positions, _ in projection)
            for activity, support in _continuations(projection).items():
                if support >= min_support:
                    heapq.heappush(waiting, (-support, (*prefix, activity), projection))
        if not waiting:
            return
        _, prefix, projection = heapq.heappop(waiting)
        projection = _project(projection, prefix[-1])
        yield Pattern(prefix, len(projection))
    raise ExperienceError("There are too many patterns to search. Ask for shorter or fewer ones, or a higher support.")


def _positions(sequence: ToolSequence) -> _Positions:
    positions = defaultdict(list)
    for position, activity in enumerate(sequence.activities):
        positions[activity].append(position)
    return dict(positions)


def _continuations(projection: _Projection) -> dict[str, int]:
    support: dict[str, int] = defaultdict(int)
    for positions, end in projection:
        for activity, places in positions.items():
            if places[-1] > end:
                support[activity] += 1
    return support


def _project(projection: _Projection, activity: str) -> _Projection:
    return [
        (positions, places[bisect_right(places, end)])
        for positions, end in projection
        if (places := positions.get(activity)) and places[-1] > end
    ]
