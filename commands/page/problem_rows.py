"""Which problems each tab of the problems page lists, and what is drawn for each."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime

from attrs import frozen

from commands.page import weeks
from experience import clock
from experience.library import Library
from experience.review.calls import CallReader, ShownCalls
from experience.review.problems import Overview, Problem, approved_at
from experience.store import pruning


@frozen
class View:
    label: str
    pick: Callable[[list[Problem]], list[Problem]]


VIEWS = {
    "": View("Costliest", lambda problems: [one for one in problems if one.failures]),
    "stopped": View("Stopped", lambda problems: sorted((p for p in problems if p.stops), key=lambda p: -len(p.stops))),
    "open": View("Open", lambda problems: [one for one in problems if not one.lesson]),
}


@frozen
class ProblemRow:
    problem: Problem
    fate: str
    plot: weeks.WeeklyPlot
    after_stops: Counter[str | None]
    calls: ShownCalls | None
    """The latest failure of an open problem."""


@frozen(kw_only=True)
class Totals:
    costs: dict[str, int]
    """The calls that problems have taken: those with a lesson `approved`, `waiting` or `declined`, and the `open`."""
    stops: int
    """Pruned ones included."""
    stops_helped: int
    stops_kept: int
    failures_since: datetime | None
    stops_since: datetime | None


def rows(library: Library, overview: Overview, problems: Sequence[Problem], reader: CallReader) -> list[ProblemRow]:
    axis = weeks.axis(overview)
    return [
        ProblemRow(
            problem=one,
            fate=_fate(one),
            plot=weeks.weekly_plot(one, overview, axis, approved_at(library, one.lesson) if one.lesson else None),
            after_stops=Counter(stop.outcome for stop in one.stops),
            calls=None if one.lesson else reader.first_of(one.sightings),
        )
        for one in problems
    ]


def totals(library: Library, overview: Overview, all_projects: bool) -> Totals:
    costs = dict.fromkeys(("approved", "waiting", "open", "declined"), 0)
    for one in overview.problems:
        costs[_fate(one)] += one.cost
    stops = [stop for one in overview.problems for stop in one.stops]
    return Totals(
        costs=costs,
        stops=pruning.counts(library.store, "injections", "moment", None if all_projects else library.project)["stop"],
        stops_helped=sum(stop.outcome == "helped" for stop in stops),
        stops_kept=len(stops),
        failures_since=clock.at(overview.failures_since) if overview.failures_since else None,
        stops_since=clock.at(overview.stops_since) if overview.stops_since else None,
    )


def _fate(problem: Problem) -> str:
    if not problem.lesson:
        return "open"
    return "approved" if problem.lesson.status == "verified" else "waiting" if problem.lesson.waits else "declined"
