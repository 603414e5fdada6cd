"""Counts for the status. They load no lesson, so a large store answers about as soon as a small one."""

from datetime import datetime
from typing import NamedTuple

from experience import clock
from experience.projects import Project
from experience.store.lessons import IN_PROJECT, Store, scope_of

_IN_USE = "NOT (archived OR vetoed)"
_UNDECIDED = "status IN ('candidate', 'auto-verified')"
_STOP_IS_ARMED = "json_extract(stop, '$.armed')"


class LessonTally(NamedTuple):
    approved: int
    stopping: int
    """Those of the approved that stop a command."""
    waiting: int
    held: int
    raised: int
    """Those of the approved beside which new text, a new stop or a concern waits."""


class LatestUse(NamedTuple):
    lesson: int
    times: int
    latest: datetime


def of_lessons(store: Store, project: Project | None) -> LessonTally:
    query = f"""
        SELECT total(status = 'verified') AS approved,
               total(status = 'verified' AND {_STOP_IS_ARMED}) AS stopping,
               total({_UNDECIDED} AND held = '') AS waiting,
               total({_UNDECIDED} AND held != '') AS held,
               total(status = 'verified' AND (concern != '' OR revision NOTNULL OR NOT {_STOP_IS_ARMED})) AS raised
        FROM lessons WHERE {_IN_USE} AND {IN_PROJECT}"""
    (row,) = store.select(query, *scope_of(project))
    return LessonTally(**{name: int(number) for name, number in row.items()})


def most_seen_waiting(store: Store, project: Project | None, limit: int) -> list[int]:
    """The numbers of the offered candidates that most sessions have met, corrections first."""
    query = f"""
        SELECT number FROM lessons WHERE {_IN_USE} AND {_UNDECIDED} AND held = '' AND {IN_PROJECT}
        ORDER BY correction IS NULL, sessions DESC, number LIMIT ?"""
    return [row["number"] for row in store.select(query, *scope_of(project), limit)]


def uses_since(store: Store, project: Project | None, since: datetime, *, stops: bool) -> list[LatestUse]:
    """How often each lesson has stopped a call, or else has been given to an agent. The latest comes first."""
    query = f"""
        SELECT lesson, count(*) AS times, max(time) AS latest FROM injections
        WHERE time >= ? AND (moment = 'stop') = ? AND {IN_PROJECT} GROUP BY lesson ORDER BY latest DESC, lesson"""
    rows = store.select(query, since.timestamp(), stops, *scope_of(project))
    return [LatestUse(row["lesson"], row["times"], clock.at(row["latest"])) for row in rows]
