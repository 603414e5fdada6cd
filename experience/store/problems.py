"""What the bounded logs hold on problems: their failures, the stops made, and when the agent was at work."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from experience.lessons.lesson import Lesson
from experience.projects import Project
from experience.store import pruning
from experience.store.lessons import IN_PROJECT, Store, scope_of

WEEK = 7 * 86_400
FIRST_MONDAY = 4 * 86_400
"""Weeks are counted from this second of the epoch."""


class CountedFailure(NamedTuple):
    """One failed call."""

    problem: str
    project: str
    platform: str | None
    session: str
    time: float
    statement: str
    symptom: str
    lasts: bool
    """Whether it comes from the machine or the project, and so will not pass by itself."""
    calls: int
    """From the failure to the pass, where that made or confirmed a lesson; otherwise 0."""
    path: str
    host: str
    call: str


class StopMade(NamedTuple):
    lesson: int
    time: float
    outcome: str | None


class Activity(NamedTuple):
    """The last thing that a session is known to have done in one week."""

    project: str
    session: str
    time: float


def occurrences(store: Store, project: Project | None) -> list[CountedFailure]:
    """Oldest first. Slips and ordinary bugs are left out, unless a lesson is about them."""
    query = f"""
        SELECT problem, project, platform, session, time, statement, symptom, lasts, coalesce(
            (SELECT calls FROM episodes WHERE episodes.key = failures.key AND lesson NOTNULL), 0), path, host, call
        FROM failures WHERE (statement != '' OR problem IN (SELECT problem FROM lesson_problems)) AND {IN_PROJECT}
        ORDER BY time"""
    return [*map(CountedFailure._make, store.db.execute(query, scope_of(project)))]


def lessons_about(store: Store, problems: Iterable[str]) -> dict[str, list[Lesson]]:
    """The lessons that stand for each of these problems, in any project."""
    links = store.select(
        "SELECT problem, lesson FROM lesson_problems WHERE problem IN (SELECT value FROM json_each(?))",
        json.dumps([*problems]),
    )
    lessons, found = by_number(store, {link["lesson"] for link in links}), dict[str, list[Lesson]]()
    for link in links:
        found.setdefault(link["problem"], []).append(lessons[link["lesson"]])
    return found


def by_number(store: Store, numbers: Iterable[int]) -> dict[int, Lesson]:
    return {
        one.number: one for one in store.where("number IN (SELECT value FROM json_each(?))", json.dumps([*numbers]))
    }


def stops_made(store: Store, project: Project | None) -> list[StopMade]:
    """Oldest first."""
    query = f"SELECT lesson, time, outcome FROM injections WHERE moment = 'stop' AND {IN_PROJECT} ORDER BY time"
    return [*map(StopMade._make, store.db.execute(query, scope_of(project)))]


def activity(store: Store, project: Project | None) -> list[Activity]:
    """From the failures, passes and stops on record."""
    tables = ("failures", "passes", "injections WHERE moment = 'stop'")
    logs = " UNION ALL ".join(f"SELECT project, session, time FROM {table}" for table in tables)
    query = f"""
        SELECT project, session, max(time) FROM ({logs}) WHERE time > 0 AND {IN_PROJECT}
        GROUP BY session, project, CAST((time - {FIRST_MONDAY}) / {WEEK} AS INTEGER)"""
    return [*map(Activity._make, store.db.execute(query, scope_of(project)))]


def complete_since(store: Store, table: str) -> float:
    """The time before which rows of `failures` or `injections` may have been pruned; 0 if none ever was.

    Older rows can be there all the same, from a transcript that was read since the last pruning.
    """
    if not store.select("SELECT 1 FROM totals WHERE measure GLOB ? LIMIT 1", f"{table}.*"):
        return 0
    kept = next(one.rows for one in pruning.BOUNDED if one.table == table)
    query = f"SELECT min(time) AS time FROM (SELECT time FROM {table} ORDER BY time DESC LIMIT ?)"
    return float(store.select(query, kept)[0]["time"] or 0)
