"""Keeping the logs from growing for ever: the latest rows stay, and older ones are folded into totals.

Lessons, their evidence and the audit trail are never pruned.
"""

import json
import math
import time
from collections import Counter
from typing import Any, NamedTuple

from experience.projects import Project
from experience.store import database
from experience.store.lessons import IN_PROJECT, Store, scope_of

SLACK = 500
"""How many rows a table gains between two prunings, and how many are pruned in one transaction."""
_THESE = "rowid IN (SELECT value FROM json_each(:rows))"


class Bounded(NamedTuple):
    table: str
    """It has a rowid, and the columns `time` and `project`."""
    rows: int
    """How many of the latest stay."""
    totals: tuple[str, ...]
    """The columns whose values are still counted, by `counts`."""
    prunable: str = "TRUE"
    """Rows that fail this condition stay, however old."""
    first: str = ""
    """A statement that saves whatever else must outlast the rows. `{these}` is a condition for them."""
    thinned: str = ""
    """Assignments. If there are any, an old row is not deleted but changed, and must then fail `prunable`."""


BOUNDED = (
    Bounded(
        "injections",
        rows=10_000,
        totals=("lesson", "moment", "characters", "outcome", "calls_to_green"),
        first="INSERT OR IGNORE INTO evidence_given SELECT lesson, session FROM injections AS given WHERE {these}"
        " AND EXISTS (SELECT 1 FROM evidence WHERE lesson = given.lesson AND session = given.session)",
    ),
    Bounded("failures", rows=10_000, totals=("kind",)),
    Bounded("turns", rows=5_000, totals=()),
    Bounded("passes", rows=30_000, totals=()),
    # If one of these is read again, it is refused again. A deferred episode is a lesson that still waits.
    Bounded("episodes", rows=3_000, totals=("outcome",), prunable="lesson IS NULL AND outcome != 'deferred'"),
    # Its key and session are what keeps a fork or a copy of its transcript from counting as new evidence.
    Bounded(
        "episodes",
        rows=1_000,
        totals=(),
        prunable="lesson IS NOT NULL AND path != ''",
        thinned="path = '', folder = '', title = '', symptom = '', verdicts = '[]'",
    ),
)


def prune(store: Store, seconds: float = math.inf) -> None:
    """Prune what has grown, a batch at a time. What there is no time for, or no lock, is left for the next call."""
    deadline, note = time.monotonic() + seconds, "pruned at"
    newest = {one.table: store.db.execute(f"SELECT max(rowid) FROM {one.table}").fetchone()[0] or 0 for one in BOUNDED}
    earlier = json.loads(store.note(note) or "{}")
    if all(abs(rowid - earlier.get(table, 0)) < SLACK for table, rowid in newest.items()):
        return
    for bounded in BOUNDED:
        if not _prune(store, bounded, deadline):
            return
    database.write_if_free(store.db, lambda: store.set_note(note, json.dumps(newest)))
    (free,), (pages,) = (store.db.execute(f"PRAGMA {name}_count").fetchone() for name in ("freelist", "page"))
    if seconds == math.inf and free > pages / 4:  # Only a backlog frees more than new rows will soon take.
        store.db.execute("VACUUM")


def counts(store: Store, table: str, column: str, project: Project | None) -> Counter[Any]:
    """How many rows have ever had each value in a column, pruned or not. Nulls are left out."""
    query = f"""
        SELECT value, sum(times) AS times FROM (
            SELECT {column} AS value, count(*) AS times FROM {table} WHERE {column} NOTNULL AND {IN_PROJECT} GROUP BY 1
            UNION ALL SELECT value, times FROM totals WHERE measure = ? AND {IN_PROJECT}
        ) GROUP BY value"""
    rows = store.select(query, *scope_of(project), f"{table}.{column}", *scope_of(project))
    return Counter({row["value"]: row["times"] for row in rows})


def _prune(store: Store, bounded: Bounded, deadline: float) -> bool:
    """Prune one table, and return whether that got to the end."""
    prunable = f"FROM {bounded.table} WHERE ({bounded.prunable})"
    cut = store.db.execute(f"SELECT time, rowid {prunable} ORDER BY 1 DESC, 2 DESC LIMIT 1 OFFSET ?", (bounded.rows,))
    newest_to_go, has_more = cut.fetchone(), True

    def prune_a_batch() -> None:
        nonlocal has_more
        batch = store.db.execute(f"SELECT rowid {prunable} AND (time, rowid) <= (?, ?) LIMIT ?", (*newest_to_go, SLACK))
        rows = [rowid for (rowid,) in batch]
        _fold(store, bounded, {"rows": json.dumps(rows)})
        has_more = len(rows) == SLACK

    while newest_to_go and has_more:
        if not database.write_if_free(store.db, prune_a_batch) or (has_more and time.monotonic() > deadline):
            return False
    return True


def _fold(store: Store, bounded: Bounded, rows: dict[str, str]) -> None:
    table = bounded.table
    for column in bounded.totals:
        store.db.execute(
            f"INSERT INTO totals SELECT '{table}.{column}', coalesce(project, ''), {column}, count(*) FROM {table}"
            f" WHERE {_THESE} AND {column} NOTNULL GROUP BY 2, 3"
            " ON CONFLICT (measure, project, value) DO UPDATE SET times = times + excluded.times",
            rows,
        )
    if bounded.first:
        store.db.execute(bounded.first.format(these=_THESE), rows)
    change = f"UPDATE {table} SET {bounded.thinned}" if bounded.thinned else f"DELETE FROM {table}"
    store.db.execute(f"{change} WHERE {_THESE}", rows)
