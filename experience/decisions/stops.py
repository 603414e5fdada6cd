"""A stop's record on the person's own history."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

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

    def __str__(self) -> str:
        return (
            f"would have stopped {self.calls:,} call{'' if self.calls == 1 else 's'}, of which {self.passed:,} passed"
        )


def record_of(store: Store, project: Project | None, lesson: Lesson, stop: Stop) -> StopRecord:
    """How many calls on record the stop would have met, and how many of those passed.

    Calls are kept without their operands, so a pattern that names one finds none of them.

    Their shell is not kept either, so a pattern for PowerShell is held against all of them.
    """
    passed = sum(_calls_met(store, "passes", project, lesson, stop))
    return StopRecord(passed + sum(_calls_met(store, "failures", project, lesson, stop)), passed)


def has_passed_since(store: Store, project: Project | None, lesson: Lesson, stop: Stop, time: float) -> bool:
    """Whether a call that the stop would have met has passed at that time or later."""
    return any(_calls_met(store, "passes", project, lesson, stop, time))


def _calls_met(
    store: Store,
    table: Literal["passes", "failures"],
    project: Project | None,
    lesson: Lesson,
    stop: Stop,
    since: float = 0,
) -> Iterator[int]:
    """The number of calls of each shape on record that the stop matches."""
    patterns = [parse(text) for text in stop.patterns]
    words = [cue for pattern in patterns for cue in cues(pattern)]
    for row in failures.shapes_with(store, table, words, project, lesson.platform, since):
        if first_match(patterns, row["command"], powershell=True):
            yield row["calls"]
