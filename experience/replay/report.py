"""What a replay shows: the repeats, which of them a lesson would have reached and when, and what came for nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from experience.actor import Actor
from experience.injection.log import Moment
from experience.lessons.lesson import Lesson
from experience.library import Library
from experience.replay.player import Arrival, Player
from experience.replay.recipes import RecipeUse, recipe_use
from experience.store import failures
from experience.store.failures import FailedCall, OpenProblem
from experience.transcripts import NotATranscript, open_trace

_OPEN_PROBLEMS = 5


class ReplayedLesson(NamedTuple):
    lesson: Lesson
    offered: float
    evidence: list[FailedCall]
    reached: int
    """The repeats of its problem at or before which it arrived."""


class Replay(NamedTuple):
    sessions: int
    prompts: int
    calls: int
    failures: int
    lessons: list[ReplayedLesson]
    arrivals: list[Arrival]
    repeats: Counter[str]
    """Each session's first meeting with a lasting problem that an earlier one met: by the earliest moment at which
    its lesson arrived, or under "" if none did."""
    for_nothing: Counter[str]
    """By moment, the fixes that were given to a session which never met their problem, or for a call that passed."""
    open_problems: list[OpenProblem]
    skipped: list[NotATranscript]
    recipes: RecipeUse


def replay(real: Library, paths: Iterable[str], one_project: bool, progress: Callable[[float], None]) -> Replay:
    """What the product would have done for these transcripts. `real` lends its settings, and is not touched."""
    traces, skipped = [], []
    for path in paths:
        try:
            traces.append(open_trace(path))
        except NotATranscript as problem:
            skipped.append(problem)
    library = real.rehearsal(empty=True)
    library.actor = Actor("replay", is_person=True)
    library.settings.recall = library.settings.stops = True
    player = Player(library, one_project)
    player.play(traces, progress)

    failed = failures.every(library.store)
    by_call = {(failure.session, failure.call): failure for failure in failed}
    evidence = {
        name: [by_call[place] for one in library.evidence(name) if (place := (one.session, one.call)) in by_call]
        for name in player.approved
    }
    arrived = _earliest_arrivals(player.arrivals, evidence)
    repeats = [arrived.get(failure.key) for failure in _repeats(failed)]
    reached = Counter(arrival.lesson for arrival in repeats if arrival)
    return Replay(
        sessions=len({(trace.session.host, trace.session.id) for trace in traces}),
        prompts=player.prompts,
        calls=player.calls,
        failures=len(failed),
        lessons=[
            ReplayedLesson(library.get(name), time, evidence[name], reached[name])
            for name, time in player.approved.items()
        ],
        arrivals=player.arrivals,
        repeats=Counter(arrival.moment if arrival else "" for arrival in repeats),
        for_nothing=_for_nothing(player.arrivals, evidence),
        open_problems=failures.open_problems(library.store, None)[:_OPEN_PROBLEMS],
        skipped=skipped,
        recipes=recipe_use(library, player.arrivals),
    )


def _repeats(failed: list[FailedCall]) -> list[FailedCall]:
    sessions: dict[tuple[str, str], set[str]] = defaultdict(set)
    repeats = []
    for failure in failed:
        earlier = sessions[failure.project, failure.problem]
        if failure.lasts and earlier and failure.session not in earlier:
            repeats.append(failure)
        earlier.add(failure.session)
    return repeats


def _earliest_arrivals(arrivals: list[Arrival], evidence: dict[str, list[FailedCall]]) -> dict[str, Arrival]:
    """For each failed call's key: its stop, or else its lesson's first arrival in that session, if that was in time."""
    given: dict[tuple[str, str], list[Arrival]] = defaultdict(list)
    for arrival in arrivals:
        given[arrival.lesson, arrival.path].append(arrival)
    earliest = {}
    for name, calls in evidence.items():
        for failure in calls:
            in_time = [
                one for one in given[name, failure.path] if one.call_id == failure.call or one.time <= failure.time
            ]
            stops = [one for one in in_time if one.moment == Moment.STOP and one.call_id == failure.call]
            if in_time:
                earliest[failure.key] = (stops or in_time)[0]
    return earliest


def _for_nothing(arrivals: list[Arrival], evidence: dict[str, list[FailedCall]]) -> Counter[str]:
    met = {(name, failure.path) for name, calls in evidence.items() for failure in calls}
    fixes = [arrival for arrival in arrivals if evidence.get(arrival.lesson)]
    return Counter(one.moment for one in fixes if one.passed or (one.lesson, one.path) not in met)
