"""Reading the injection log, and adding outcomes to it. Hooks write it through `experience.injection.log`."""

import json
from collections import Counter
from datetime import UTC, datetime
from typing import NamedTuple

from experience.projects import Project
from experience.store.lessons import IN_PROJECT, Store, scope_of
from experience.store.rows import Record
from gates.trace import Session


class Observation(NamedTuple):
    injection: int
    lesson: int
    outcome: str
    """`helped`, `harmed` or `unused`."""
    reason: str
    calls_to_green: int | None
    followed_from: int | None
    """The offset of the calls that came after the injection, which a transcript need not record."""


def latest_in(store: Store, session: Session) -> list[Record]:
    """The latest injection of each lesson that this context was given."""
    return store.select(
        "SELECT max(id) AS id, lesson, call, outcome, followed_from"
        " FROM injections WHERE session = ? AND agent = ? GROUP BY lesson",
        *(session.id, session.agent),
    )


def record_outcome(store: Store, session: Session, seen: Observation) -> bool:
    """Store the outcome, while writing. Returns False if the injection has helped or harmed before."""
    store.db.execute(
        "UPDATE injections SET outcome = 'unused' WHERE session = ? AND agent = ? AND lesson = ? AND outcome IS NULL",
        (session.id, session.agent, seen.lesson),
    )
    changed = store.db.execute(
        "UPDATE injections SET outcome = ?, calls_to_green = coalesce(?, calls_to_green), "
        "followed_from = coalesce(?, followed_from) WHERE id = ? AND outcome = 'unused'",
        (seen.outcome, seen.calls_to_green, seen.followed_from, seen.injection),
    )
    return bool(changed.rowcount)


def calls_without_lesson(store: Store, project: Project | None) -> Counter[int]:
    """How often approved lessons' mistakes took each number of calls, in sessions that were not given the lesson."""
    query = f"""
        SELECT calls, count(*) AS times FROM evidence AS seen
        WHERE calls > 0 AND {IN_PROJECT}
          AND lesson IN (
              SELECT number FROM lessons WHERE status = 'verified' UNION SELECT lesson FROM injections
              UNION SELECT value FROM totals WHERE measure = 'injections.lesson')
          AND NOT EXISTS (SELECT 1 FROM injections WHERE lesson = seen.lesson AND session = seen.session)
          AND NOT EXISTS (SELECT 1 FROM evidence_given WHERE lesson = seen.lesson AND session = seen.session)
        GROUP BY calls"""
    return Counter({row["calls"]: row["times"] for row in store.select(query, *scope_of(project))})


def last_turn(store: Store, project: Project) -> Record | None:
    """What recall made of the latest prompt in a project."""
    query = f"SELECT * FROM last_turns WHERE {IN_PROJECT} ORDER BY time DESC LIMIT 1"
    for row in store.select(query, *scope_of(project)):
        return row | {"time": datetime.fromtimestamp(row["time"], UTC), "findings": json.loads(row["findings"])}
    return None


def lift_stop(store: Store, session: str, lesson: int) -> None:
    store.db.execute("INSERT OR IGNORE INTO lifted_stops VALUES (?, ?)", (session, lesson))


def after_stops(store: Store, project: Project | None) -> dict[str, int]:
    """The outcomes of the stops that are still in the log."""
    query = f"SELECT outcome, count(*) AS times FROM injections WHERE moment = 'stop' AND {IN_PROJECT} GROUP BY 1"
    return {row["outcome"] or "unjudged": row["times"] for row in store.select(query, *scope_of(project))}
