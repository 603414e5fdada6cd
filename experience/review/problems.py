"""What has gone wrong, what it cost, and what became of it: the failures and stops on record, by problem."""

import sys
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache, cached_property, partial

from attrs import frozen

from experience import clock
from experience.injection.pool import Pool
from experience.injection.selection import chosen, consider
from experience.lessons.cost import calls_lost
from experience.lessons.lesson import Lesson, Status
from experience.library import Library
from experience.projects import Project
from experience.store import problems as record
from experience.store import project_list, project_names
from experience.store.problems import Activity, CountedFailure, StopMade
from experience.store.sightings import Sighting
from gates.digest import digest_of
from recall import IndexKind
from recall.query.query import Query


@frozen
class RecordedProblem:
    """All that one lesson is about, or one problem of one project that recurs and has no lesson."""

    lesson: Lesson | None
    project: str | None
    """None for a lesson that applies everywhere."""
    failures: Sequence[CountedFailure]
    """Oldest first, as are the stops. A correction has only stops."""
    stops: Sequence[StopMade] = ()

    @property
    def name(self) -> str:
        """Its lesson's id, or else a digest of the problem and its project."""
        return self.lesson.id if self.lesson else digest_of(f"{self.failures[0].problem} {self.project}".encode())

    @property
    def sessions(self) -> int:
        return len({one.session for one in self.failures})

    @cached_property
    def cost(self) -> int:
        return calls_lost((one.session, one.calls) for one in self.failures)

    @property
    def sightings(self) -> list[Sighting]:
        """The latest first."""
        return [Sighting(one.path, one.host, one.time, one.symptom, one.call) for one in reversed(self.failures)]


@frozen
class ProblemsOverview:
    problems: list[RecordedProblem]
    """The costliest first."""
    activity: Mapping[str | None, list[Activity]]
    """By project, and under None for all that were asked for."""
    failures_since: float
    stops_since: float
    """What is older than these two may have been pruned. They are 0 where nothing has been."""


def overview(library: Library, scope: Project | None) -> ProblemsOverview:
    """Of one project or, with None, of all."""
    store = library.store
    keys = project_list.current_keys(store) | dict.fromkeys(library.project.keys, library.project.key)
    activity: dict[str | None, list[Activity]] = {None: record.activity(store, scope)}
    for one in activity[None]:
        activity.setdefault(keys.get(one.project, one.project), []).append(one)

    occurrences = record.occurrences(store, scope)
    about = record.lessons_about(store, {one.problem for one in occurrences})
    covered, found = _sorted_out(library, occurrences, about, keys)
    stops: dict[int, list[StopMade]] = {}
    for stop in record.stops_made(store, scope):
        stops.setdefault(stop.lesson, []).append(stop)
    lessons = {lesson.number: lesson for known in about.values() for lesson in known}
    lessons |= record.by_number(store, {*covered, *stops} - lessons.keys())
    for number in sorted({*covered, *stops}):
        lesson, failures = lessons[number], sorted(covered.get(number, ()), key=lambda one: one.time)
        found.append(RecordedProblem(lesson, keys.get(lesson.project, lesson.project), failures, stops.get(number, ())))
    found.sort(key=lambda one: (one.cost, one.sessions, len(one.stops)), reverse=True)
    return ProblemsOverview(
        found, activity, *(record.complete_since(store, table) for table in ("failures", "injections"))
    )


def approved_at(library: Library, lesson: Lesson) -> datetime | None:
    """When the lesson last came into use by a person's decision; None if it is not in use."""
    if lesson.status is not Status.VERIFIED:
        return None
    history = library.store.history(lesson)
    approvals = [entry for entry in history if entry.action == "approved" and "status" in entry.before]
    return approvals[-1].time if approvals else history[0].time if history else lesson.created


def _sorted_out(
    library: Library, failures: list[CountedFailure], about: Mapping[str, list[Lesson]], keys: Mapping[str | None, str]
) -> tuple[dict[int, list[CountedFailure]], list[RecordedProblem]]:
    """The failures that each lesson is about, by its number, and the problems that are left open."""
    groups: dict[tuple[str, str], list[CountedFailure]] = {}
    for one in failures:
        groups.setdefault((one.problem, keys.get(one.project, one.project)), []).append(one)
    pool_of = cache(partial(_pool, library))
    covered, left_open = dict[int, list[CountedFailure]](), []
    for (problem, project), met in groups.items():
        lessons = [one for one in about.get(problem, ()) if keys.get(one.project, one.project) in (None, project)]
        if lessons:
            covered.setdefault(min(lessons, key=_standing).number, []).extend(met)
        elif met[-1].statement and (unsolved := RecordedProblem(None, project, met)).sessions > 1:
            pool = pool_of(project, met[-1].platform or sys.platform)
            if answers := chosen(consider(pool, IndexKind.FAILURE, Query(met[-1].symptom))):
                covered.setdefault(answers[0].entry.number, []).extend(met)
            else:
                left_open.append(unsolved)
    return covered, left_open


def _pool(library: Library, project: str, platform: str) -> Pool:
    db, settings = library.store.db, library.settings
    names = library.project.keys if library.project.holds(project) else project_names.reached(db, project)
    return Pool(db, names, platform, None, settings.allow_auto_verified, clock.now().timestamp())


def _standing(lesson: Lesson) -> tuple[bool, bool, bool, int]:
    """Of several lessons on one problem, the one in use stands for it, or else the one that is nearest to that."""
    return lesson.status is not Status.VERIFIED, not lesson.waits, bool(lesson.held), -lesson.sessions
