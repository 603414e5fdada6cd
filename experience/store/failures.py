"""The record of failed calls, and of the commands that passed."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from experience import clock
from experience.lessons.lesson import Evidence
from experience.projects import Project
from experience.store import project_list, rows
from experience.store.lessons import IN_PROJECT, Store, scope_of

_IN_SCOPE = f"{IN_PROJECT} AND coalesce(platform = ?, TRUE)"


class FailedCall(NamedTuple):
    """One failed call with its problem, redacted. The table `failures` says what the fields hold."""

    key: str
    host: str
    session: str
    call: str
    path: str
    project: str
    platform: str | None
    time: float
    problem: str
    kind: str
    statement: str
    symptom: str
    command: str
    lasts: bool
    is_gone: bool

    @property
    def evidence(self) -> Evidence:
        time, project = clock.at(self.time), self.project or None
        return Evidence(
            session=self.session, call=self.call, time=time, host=self.host, project=project, command=self.command
        )


class Passes(NamedTuple):
    """How often a command passed, and when it first and last did."""

    calls: int
    first: float
    last: float


class OpenProblem(NamedTuple):
    """A problem that recurs and has no lesson."""

    problem: str
    statement: str
    symptom: str
    sessions: int
    times: int


def record(store: Store, failure: FailedCall) -> None:
    values = ", ".join("?" * len(failure))
    store.db.execute(
        f"INSERT OR IGNORE INTO failures ({', '.join(failure._fields)}) VALUES ({values})",
        [*map(rows.storable, failure)],
    )


def find(store: Store, key: str) -> FailedCall | None:
    return next(iter(_select(store, "key = ?", key)), None)


def every(store: Store) -> list[FailedCall]:
    """All the failed calls on record, oldest first."""
    return _select(store, "TRUE ORDER BY time")


def of_problem(store: Store, problem: str, project: Project | None, platform: str | None) -> list[FailedCall]:
    """The failed calls of a problem, oldest first. With no project or no platform, those of any."""
    return _select(store, f"problem = ? AND {_IN_SCOPE} ORDER BY time", problem, *scope_of(project), platform)


def last_found_gone(store: Store, command: str, project: Project | None, platform: str | None) -> float:
    """When a command of this shape last failed because its program or task does not exist; 0 if never."""
    found = _select(store, f"is_gone AND command = ? AND {_IN_SCOPE}", command, *scope_of(project), platform)
    return max((failure.time for failure in found), default=0)


def open_problems(store: Store, project: Project | None) -> list[OpenProblem]:
    """The problems that recur and have no lesson, the costliest first. A project counts under all its names."""
    query = f"""
        WITH renamed (name, current) AS (SELECT key, value FROM json_each(?))
        SELECT problem, statement, symptom, count(DISTINCT session) AS sessions, count(*) AS times
        FROM failures LEFT JOIN renamed AS ours ON ours.name = project
        WHERE statement != '' AND {IN_PROJECT} AND NOT EXISTS (
            SELECT 1 FROM lesson_problems AS known JOIN lessons ON number = known.lesson
            LEFT JOIN renamed AS theirs ON theirs.name = lessons.project
            WHERE known.problem = failures.problem AND (
                lessons.project IS NULL OR lessons.project = failures.project OR theirs.current = ours.current)
        )
        GROUP BY problem, coalesce(ours.current, project) HAVING sessions > 1
        ORDER BY total(lasts) > 0 DESC, sessions DESC, times DESC, max(time) DESC"""  # The words are the latest's.
    renamed = json.dumps(project_list.current_keys(store))
    return [OpenProblem(**row) for row in store.select(query, renamed, *scope_of(project))]


def record_passes(store: Store, session: str, project: str, platform: str | None, passes: Mapping[str, Passes]) -> None:
    """Add the passes of each shape. Those that are no later than the record have been read before, and are not."""
    store.db.executemany(
        "INSERT INTO passes VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (command, session) DO UPDATE"
        " SET calls = CASE WHEN ?7 > time THEN calls + ?5 ELSE max(calls, ?5) END, time = max(time, ?6)",
        [
            [*map(rows.storable, (command, session, project)), platform, one.calls, one.last, one.first]
            for command, one in passes.items()
        ],
    )


def last_pass(store: Store, commands: Iterable[str], project: Project | None, platform: str | None) -> float:
    """When a command of one of these shapes last passed; 0 if never."""
    query = f"SELECT max(time) AS time FROM passes WHERE command IN (SELECT value FROM json_each(?)) AND {_IN_SCOPE}"
    return float(store.select(query, json.dumps(list(commands)), *scope_of(project), platform)[0]["time"] or 0)


def shapes_with(
    store: Store,
    table: Literal["passes", "failures"],
    words: Sequence[str],
    project: Project | None,
    platform: str | None,
    since: float = 0,
) -> list[rows.Record]:
    """Each `command` that holds one of the lower-case words, with its number of `calls` and their last `time`."""
    query = f"""
        SELECT command, {"sum(calls)" if table == "passes" else "count(*)"} AS calls, max(time) AS time FROM {table}
        WHERE time >= ? AND {_IN_SCOPE} AND ({" OR ".join(["instr(lower(command), ?)"] * len(words)) or "FALSE"})
        GROUP BY command"""
    return store.select(query, since, *scope_of(project), platform, *words)


def lessons_touched(store: Store, passed: Sequence[str], gone: Sequence[str]) -> list[int]:
    """The lessons whose failing command has a shape that passed, or whose steps name a program that is gone."""
    query = """
        SELECT lesson AS number FROM evidence WHERE command != '' AND command IN (SELECT value FROM json_each(?))
        UNION SELECT number FROM json_each(?) CROSS JOIN lessons WHERE instr(steps, value)"""
    return [row["number"] for row in store.select(query, json.dumps(passed), json.dumps(gone))]


def _select(store: Store, condition: str, *parameters: object) -> list[FailedCall]:
    return [FailedCall(**row) for row in store.select(f"SELECT * FROM failures WHERE {condition}", *parameters)]
