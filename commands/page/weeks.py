"""A problem's failures and stops by week, laid out for an SVG, with what has happened since its lesson's approval."""

from collections import Counter
from datetime import UTC, datetime, timedelta

from attrs import frozen

from experience import clock
from experience.review.problems import ProblemsOverview, RecordedProblem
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

    @property
    def total(self) -> int:
        return self.failures + self.stops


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


class Plotter:
    """Its plots share their weeks, which end with the last session on record. A time in the future counts as now."""

    def __init__(self, overview: ProblemsOverview) -> None:
        self._overview, self._now = overview, clock.now().timestamp()
        self._active = {name: {self._week(one.time) for one in seen} for name, seen in overview.activity.items()}
        active = self._active[None] or {self._week(self._now)}
        last = max(active)
        self._weeks = range(max(min(*active, last - FEWEST_WEEKS + 1), last - MOST_WEEKS + 1), last + 1)

    def plot(self, problem: RecordedProblem, approved: datetime | None) -> WeeklyPlot:
        failures, stops = (Counter(self._week(one.time) for one in log) for log in (problem.failures, problem.stops))
        active = self._active.get(problem.project, set())
        weeks = [Week(datetime.fromtimestamp(_start(n), UTC), failures[n], stops[n], n in active) for n in self._weeks]
        return WeeklyPlot(
            weeks=weeks,
            scale=max(_LOWEST_SCALE, *(week.total for week in weeks)),
            earlier=sum(times for number, times in failures.items() if number < self._weeks[0]),
            pruned_until=min(max(self._place(self._complete_since(problem)), 0), 100),
            approval=self._since(problem, approved) if approved else None,
            approved_at=self._place(approved.timestamp()) if approved else 0,
        )

    def _since(self, problem: RecordedProblem, approved: datetime) -> SinceApproval:
        start = max(approved.timestamp(), self._overview.failures_since)  # Before that, no failure proves nothing.
        sessions = {one.session for one in self._overview.activity.get(problem.project, ()) if one.time >= start}
        return SinceApproval(approved, sum(one.time >= start for one in problem.failures), len(sessions))

    def _complete_since(self, problem: RecordedProblem) -> float:
        stop = problem.lesson.stop if problem.lesson else None
        has_stops = problem.stops or (stop and stop.armed)
        return max(self._overview.failures_since, self._overview.stops_since if has_stops else 0)

    def _week(self, time: float) -> int:
        return int((min(time, self._now) - FIRST_MONDAY) // WEEK)

    def _place(self, time: float) -> float:
        return round(100 * (time - _start(self._weeks[0])) / (WEEK * len(self._weeks)), 2)


def _start(week: int) -> int:
    return FIRST_MONDAY + week * WEEK
