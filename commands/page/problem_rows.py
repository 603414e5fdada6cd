"""Which problems each tab of the problems page lists, and what is drawn for each."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime

from attrs import frozen

from commands.page import weeks
from experience import clock
from experience.library import Library
from experience.projects import Project
from experience.review.calls import CallReader, ShownCalls
from experience.review.problems import ProblemsOverview, RecordedProblem, approved_at
from experience.store import pruning
from gates.redaction.credentials import MASK


@frozen
class ProblemTab:
    label: str
    pick: Callable[[list[RecordedProblem]], list[RecordedProblem]]


def _stopped(problems: list[RecordedProblem]) -> list[RecordedProblem]:
    return sorted((one for one in problems if one.stops), key=lambda one: -len(one.stops))


def _open(problems: list[RecordedProblem]) -> list[RecordedProblem]:
    """Those that will not pass by themselves come first, as in `review`."""
    return sorted((one for one in problems if not one.lesson), key=lambda one: not one.failures[-1].lasts)


VIEWS = {
    "": ProblemTab("Costliest", lambda problems: [one for one in problems if one.failures]),
    "stopped": ProblemTab("Stopped", _stopped),
    "open": ProblemTab("Open", _open),
}


@frozen
class ProblemRow:
    problem: RecordedProblem
    fate: str
    plot: weeks.WeeklyPlot
    after_stops: Counter[str | None]
    calls: ShownCalls | None
    """Its latest failure, if a reader was given. One whose error had to be masked is passed over."""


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


def rows(
    library: Library, overview: ProblemsOverview, problems: Sequence[RecordedProblem], reader: CallReader | None = None
) -> list[ProblemRow]:
    plotter = weeks.Plotter(overview)
    return [
        ProblemRow(
            problem=one,
            fate=_fate(one),
            plot=plotter.plot(one, approved_at(library, one.lesson) if one.lesson else None),
            after_stops=Counter(stop.outcome for stop in one.stops),
            calls=reader.first_of(seen for seen in one.sightings if MASK not in seen.symptom) if reader else None,
        )
        for one in problems
    ]


def totals(library: Library, overview: ProblemsOverview, scope: Project | None) -> Totals:
    costs = dict.fromkeys(("approved", "waiting", "open", "declined"), 0)
    for one in overview.problems:
        costs[_fate(one)] += one.cost
    stops = [stop for one in overview.problems for stop in one.stops]
    return Totals(
        costs=costs,
        stops=pruning.counts(library.store, "injections", "moment", scope)["stop"],
        stops_helped=sum(stop.outcome == "helped" for stop in stops),
        stops_kept=len(stops),
        failures_since=clock.at(overview.failures_since) if overview.failures_since else None,
        stops_since=clock.at(overview.stops_since) if overview.stops_since else None,
    )


def _fate(problem: RecordedProblem) -> str:
    if not problem.lesson:
        return "open"
    return "approved" if problem.lesson.status == "verified" else "waiting" if problem.lesson.waits else "declined"
