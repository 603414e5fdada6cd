"""A lesson's rank over time, rebuilt from its audit trail and laid out for an SVG."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from attrs import frozen

import decay
from experience.lessons import ageing
from experience.lessons.lesson import AuditEntry, Lesson
from experience.store import rows

AHEAD = timedelta(days=60)
BEHIND = timedelta(days=120)
_SAMPLES = 24


@frozen
class Plot:
    """Coordinates run from 0 to 100, with rank 1 at the top. `past` and `ahead` are SVG point lists."""

    start: datetime
    end: datetime
    past: str
    ahead: str
    """Where the rank goes if nothing happens."""
    x: float
    y: float
    dormant_y: float = 100 * (1 - decay.DORMANT_BELOW)


def plot(lesson: Lesson, history: Sequence[AuditEntry], now: datetime, behind: timedelta = BEHIND) -> Plot:
    start, end = now - behind, now + AHEAD
    step = (end - start) / _SAMPLES

    def place(state: Lesson, time: datetime) -> tuple[float, float]:
        return round(100 * ((time - start) / (end - start)), 1), round(100 * (1 - ageing.standing(state, time).rank), 1)

    def curve(state: Lesson, since: datetime, until: datetime) -> list[str]:
        times = [since + step * n for n in range(1 + (until - since) // step)]
        return ["{},{}".format(*place(state, time)) for time in (*times, until)]

    spans = [(state, max(since, start), until) for state, since, until in _spans(lesson, history, now) if until > start]
    past = [point for span in reversed(spans) for point in curve(*span)]
    return Plot(start, end, " ".join(past), " ".join(curve(lesson, now, end)), *place(lesson, now))


def arrival(lesson: Lesson, history: Sequence[AuditEntry]) -> datetime:
    """When it became a lesson. A correction is dated by when it was said, which may be long before it was learned."""
    return max(lesson.created, history[0].time) if lesson.correction and history else lesson.created


def _spans(lesson: Lesson, history: Sequence[AuditEntry], now: datetime) -> Iterator[tuple[Lesson, datetime, datetime]]:
    """The lesson as it was between its changes, latest first."""
    state, until = lesson, now
    for change in reversed(history):
        if change.before:
            since = min(change.time, until)
            yield state, since, until
            if not (earlier := _before(state, change)):
                return
            state, until = earlier, since
    yield state, min(arrival(lesson, history), until), until


def _before(lesson: Lesson, change: AuditEntry) -> Lesson | None:
    with suppress(ArithmeticError, AttributeError, TypeError, ValueError):  # An imported trail can hold anything.
        earlier = rows.lesson(rows.lesson_row(lesson) | change.before)
        if 0 <= ageing.standing(earlier, change.time).rank <= 1:
            return earlier
    return None
