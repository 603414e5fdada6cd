"""Queries about corrections, and the record of what has been taken in from corrections.md."""

import json
from datetime import datetime

from experience import clock
from experience.lessons.lesson import Lesson
from experience.store.lessons import Store


def listed(store: Store, status: str | None, since: str | None, until: str | None) -> list[Lesson]:
    """The corrections with this status or, given none, all that nobody turned down."""
    condition = (
        "correction IS NOT NULL AND coalesce(status = ?, NOT vetoed)"
        " AND created BETWEEN coalesce(?, created) AND coalesce(?, created)"
    )
    return store.where(condition, status, since, until)


def every(store: Store) -> list[Lesson]:
    return store.where("correction IS NOT NULL")


def made_at(store: Store, time: datetime, answer: str) -> list[Lesson]:
    condition = "correction IS NOT NULL AND created = ? AND json_extract(correction, '$.corrected_response') = ?"
    return store.where(condition, clock.stamp(time), answer)


def count_and_latest(store: Store) -> tuple[int, str | None]:
    (row,) = store.select("SELECT count(*) AS total, max(created) AS last FROM lessons WHERE correction IS NOT NULL")
    return row["total"], row["last"]


def first_approval(store: Store, lesson: Lesson) -> tuple[str, int] | None:
    """The time of the lesson's first approval and its place in the audit trail, or None if it has had none."""
    query = "SELECT time, rowid FROM changes WHERE lesson = ? AND action = 'approved' ORDER BY rowid LIMIT 1"
    return next(((row["time"], row["rowid"]) for row in store.select(query, lesson.number)), None)


def sightings(store: Store, numbers: list[int]) -> list[tuple[str, int]]:
    """For each piece of these lessons' evidence, its time and the place in the audit trail where its lesson came."""
    rows = store.select(
        "SELECT time, (SELECT min(rowid) FROM changes WHERE changes.lesson = evidence.lesson) AS arrival"
        " FROM evidence WHERE lesson IN (SELECT value FROM json_each(?))",
        json.dumps(numbers),
    )
    return [(row["time"], row["arrival"] or 0) for row in rows]


def has_line(store: Store, key: str) -> bool:
    return bool(store.select("SELECT 1 FROM correction_lines WHERE key = ?", key))


def add_line(store: Store, key: str) -> bool:
    """Note that the store holds this line, and return whether that is news."""
    return store.db.execute("INSERT OR IGNORE INTO correction_lines VALUES (?)", (key,)).rowcount == 1


def unreadable_lines(store: Store, path: str, signature: str) -> list[tuple[int, str]] | None:
    """What could not be read in the file, or None if it has changed since it was read."""
    rows = store.select("SELECT unreadable FROM correction_files WHERE path = ? AND signature = ?", path, signature)
    return [(line, reason) for line, reason in json.loads(rows[0]["unreadable"])] if rows else None


def note_file(store: Store, path: str, signature: str, unreadable: list[tuple[int, str]]) -> None:
    with store.writing():
        store.db.execute("REPLACE INTO correction_files VALUES (?, ?, ?)", (path, signature, json.dumps(unreadable)))


def try_writing(store: Store) -> None:
    """Raise the error that a write would, if any, and change nothing."""
    with store.writing():
        store.db.execute("DELETE FROM correction_lines WHERE FALSE")
