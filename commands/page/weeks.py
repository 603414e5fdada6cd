"""A problem's failures and stops by week, laid out for an SVG, with what has happened since its lesson's approval."""

from collections import Counter
from datetime import UTC, datetime, timedelta

from attrs import frozen

from experience import clock
from experience.review.problems import Overview, Problem
from experience.store.problems import FIRST_MONDAY, WEEK

FEWEST_WEEKS = 8
MOST_WEEKS = 52
_LOWEST_SCALE = 4
"""So that a single failure does not fill the plot."""


@frozen
class Week:
    start: datetime
    failures: int
    stops: int
    was_active: bool
    """Whether a session is on record. Without one, having no failures means nothing."""


@frozen
class SinceApproval:
    time: datetime
    failures: int
    sessions: int
    """All that are on record since, with or without the problem."""


@frozen
class WeeklyPlot:
    """Places run from 0 to 100, from left to right."""

    weeks: list[Week]
    scale: int
    """The count that a full bar stands for."""
    earlier: int
    """The failures before the first week."""
    pruned_until: float
    approval: SinceApproval | None
    approved_at: float
    """It is below 0 or over 100 for a day outside the plot."""

    @property
    def end(self) -> datetime:
        return min(self.weeks[-1].start + timedelta(days=6), clock.now())


def axis(overview: Overview) -> range:
    """The numbers of the weeks that all plots of a page share. They end with the last session on record."""
    active = {_week(one.time) for one in overview.activity[None]} or {_week(0)}
    last = max(active)
    return range(max(min(*active, last - FEWEST_WEEKS + 1), last - MOST_WEEKS + 1), last + 1)


def weekly_plot(problem: Problem, overview: Overview, numbers: range, approved: datetime | None) -> WeeklyPlot:
    failures, stops = (Counter(_week(one.time) for one in log) for log in (problem.failures, problem.stops))
    activity = overview.activity.get(problem.project, [])
    active = {_week(one.time) for one in activity}
    weeks = [Week(datetime.fromtimestamp(_start(n), UTC), failures[n], stops[n], n in active) for n in numbers]

    def place(time: float) -> float:
        return round(100 * (time - _start(numbers[0])) / (WEEK * len(numbers)), 2)

    approval = None
    if approved:
        since = sum(one.time > approved.timestamp() for one in problem.failures)
        sessions = len({one.session for one in activity if one.time > approved.timestamp()})
        approval = SinceApproval(approved, since, sessions)
    pruned = max(overview.failures_since if problem.failures else 0, overview.stops_since if _can_stop(problem) else 0)
    return WeeklyPlot(
        weeks=weeks,
        scale=max(_LOWEST_SCALE, *(week.failures + week.stops for week in weeks)),
        earlier=sum(times for number, times in failures.items() if number < numbers[0]),
        pruned_until=min(max(place(pruned), 0), 100),
        approval=approval,
        approved_at=place(approved.timestamp()) if approved else 0,
    )


def _can_stop(problem: Problem) -> bool:
    return bool(problem.stops or (problem.lesson and problem.lesson.stop and problem.lesson.stop.armed))


def _week(time: float) -> int:
    """A time that is missing, or in the future, falls in this week."""
    return int((clock.at(time).timestamp() - FIRST_MONDAY) // WEEK)


def _start(week: int) -> int:
    return FIRST_MONDAY + week * WEEK
