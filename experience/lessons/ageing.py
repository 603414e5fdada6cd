"""The decay report: each lesson's rank, how full the library is, and what could be archived."""

from datetime import datetime

from attrs import frozen

import decay
from experience import clock
from experience.lessons.lesson import Lesson


@frozen
class Standing:
    id: str
    title: str
    freshness: float
    utility: float
    rank: float
    dormant: bool


@frozen
class Ageing:
    lessons: tuple[Standing, ...]
    """Lowest rank first."""
    suggested: tuple[str, ...]
    capacity: str
    """`ok`, `crowded` or `full`."""
    size: int
    limit: int
    age: float


def standing(lesson: Lesson, now: datetime, age: float = 0) -> Standing:
    days = clock.days_between(lesson.refreshed, now) + age
    freshness = decay.freshness(days, lesson.status, lesson.ageless)
    utility = decay.utility(lesson.helped, lesson.harmed)
    rank = freshness * utility
    return Standing(lesson.id, lesson.title, freshness, utility, rank, decay.dormant(rank) and not lesson.ageless)


def report(lessons: list[Lesson], limit: int, now: datetime, age: float = 0) -> Ageing:
    # Of equal ranks, the one that falls faster is lower: what is suggested now is what `--apply` archives next.
    lessons = sorted(lessons, key=lambda lesson: (lesson.ageless, decay.HALF_LIFE_DAYS[lesson.status]))
    standings = {lesson.id: standing(lesson, now, age) for lesson in lessons}
    archivable = {lesson.id: standings[lesson.id].rank for lesson in lessons if lesson.archivable}
    return Ageing(
        lessons=tuple(sorted(standings.values(), key=lambda one: one.rank)),
        suggested=tuple(decay.to_archive(archivable, len(lessons), limit)),
        capacity=decay.capacity(len(lessons), limit),
        size=len(lessons),
        limit=limit,
        age=age,
    )
