"""How many corrections there are, of what kinds, and whether approving them ended the need to repeat them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypedDict

import decay
from experience import clock
from experience.corrections.records import record_of
from experience.lessons.lesson import Lesson, Status
from experience.library import Library
from experience.store import corrections as stored
from gates.correction.statements import Statement


class Effectiveness(TypedDict):
    helped: int
    harmed: int
    score: float | None
    """None until there is feedback."""


class Recurrence(TypedDict):
    id: str
    rule: str
    approved: str
    repeats_before: int
    repeats_after: int
    stopped: bool


class CorrectionStatistics(TypedDict):
    total_corrections: int
    last_correction_time: str | None
    by_status: dict[str, int]
    by_month: dict[str, int]
    by_day: dict[str, int]
    error_types: dict[str, int]
    priorities: dict[str, int]
    effectiveness: Effectiveness
    recurrence: list[Recurrence]


def measure(library: Library) -> CorrectionStatistics:
    lessons = stored.every(library.store)
    records = [record_of(lesson) for lesson in lessons]
    times = [record["timestamp"] for record in records]
    helped, harmed = sum(lesson.helped for lesson in lessons), sum(lesson.harmed for lesson in lessons)
    score = round(decay.utility(helped, harmed), 3) if helped or harmed else None
    return CorrectionStatistics(
        total_corrections=len(records),
        last_correction_time=max(times, default=None),
        by_status=_tally(record["status"] for record in records),
        by_month=_tally(time[:7] for time in times),
        by_day=_tally(time[:10] for time in times),
        error_types=_tally(record["error_type"] for record in records),
        priorities=_tally(str(record["priority"]) for record in records),
        effectiveness=Effectiveness(helped=helped, harmed=harmed, score=score),
        recurrence=_recurrences(library, lessons),
    )


def _tally(values: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(values).items()))


def _recurrences(library: Library, lessons: list[Lesson]) -> list[Recurrence]:
    """For each approved rule, how often it has had to be said again.

    A rule recurs when it is overheard again, which adds evidence, or logged again, which makes a twin.
    """
    if not any(lesson.status is Status.VERIFIED for lesson in lessons):
        return []
    twins = defaultdict(list)
    for lesson in lessons:
        twins[Statement.of(" ".join(lesson.steps)).fingerprint.digest].append(lesson)
    approved = [(one, group) for group in twins.values() for one in group if one.status is Status.VERIFIED]
    return [_recurrence(library, *pair) for pair in sorted(approved, key=lambda pair: pair[0].number)]


def _recurrence(library: Library, lesson: Lesson, twins: list[Lesson]) -> Recurrence:
    approval = stored.first_approval(library.store, lesson) or (clock.stamp(lesson.created), float("inf"))
    applying = [twin.number for twin in twins if lesson.project is None or twin.project in (None, lesson.project)]
    sightings = stored.sightings(library.store, applying)
    after = sum(sighting > approval for sighting in sightings)
    return Recurrence(
        id=lesson.id,
        rule=lesson.title,
        approved=approval[0],
        repeats_before=max(len(sightings) - after - 1, 0),
        repeats_after=after,
        stopped=not after,
    )
