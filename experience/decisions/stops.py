"""A stop's record on the person's own history."""

from typing import NamedTuple

from experience.lessons.lesson import Lesson, Stop
from experience.projects import Project
from experience.store import failures
from experience.store.lessons import Store
from gates.stops.pattern import cues, first_match, parse


class StopRecord(NamedTuple):
    calls: int
    """How many recorded calls it would have stopped."""
    passed: int
    """How many of those in fact passed."""
    last_pass: float

    def __str__(self) -> str:
        return (
            f"would have stopped {self.calls:,} call{'' if self.calls == 1 else 's'}, of which {self.passed:,} passed"
        )


def record_of(store: Store, project: Project | None, lesson: Lesson, stop: Stop) -> StopRecord:
    """How many calls on record the stop would have met, and how many of those passed.

    Calls are kept without their operands, so a pattern that names one finds none of them.

    Their shell is not kept either, so a pattern for PowerShell is held against all of them.
    """
    patterns = [parse(text) for text in stop.patterns]
    words = [cue for pattern in patterns for cue in cues(pattern)]
    passed, failed = (
        [
            row
            for row in failures.shapes_with(store, table, words, project, lesson.platform)
            if first_match(patterns, row["command"], powershell=True)
        ]
        for table in ("passes", "failures")
    )
    passes = sum(row["calls"] for row in passed)
    return StopRecord(
        passes + sum(row["calls"] for row in failed), passes, max((row["time"] for row in passed), default=0)
    )
