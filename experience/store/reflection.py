"""What `reflect` asks of the store: where the transcripts are, and what an agent has said of a lesson."""

import json
import os

from attrs import asdict

from experience import clock
from experience.lessons.lesson import AuditEntry, Lesson
from experience.lessons.suggestion import Suggestion
from experience.projects import Project
from experience.store import rows
from experience.store.lessons import IN_PROJECT, Store, scope_of

_SUGGESTED = "suggested"
_ANSWERS = ("approved", "rejected", "superseded", "edited", "archived", "stopped", "united", "absorbed", "imported")


def transcripts_read(store: Store) -> list[str]:
    """The paths of the transcripts that have been read, of every project."""
    return [os.fsdecode(row["path"]) for row in store.select("SELECT path FROM cursors")]


def transcripts_with_failures(store: Store, project: Project) -> list[str]:
    query = f"SELECT DISTINCT path FROM failures WHERE {IN_PROJECT}"
    return [row["path"] for row in store.select(query, *scope_of(project))]


def transcript_of_failure(store: Store, session: str, call: str) -> str:
    """The path of the transcript that holds a failed call, or "" if the call is not on record."""
    found = store.select("SELECT path FROM failures WHERE session = ? AND call = ? LIMIT 1", session, call)
    return str(found[0]["path"]) if found else ""


def suggest(store: Store, lesson: Lesson, actor: str, suggestion: Suggestion) -> None:
    """Add it to the lesson's audit trail, unless it waits there already. Call it while writing."""
    if suggestion not in suggestions(store, lesson):
        store.record(lesson, AuditEntry(time=clock.now(), actor=actor, action=_SUGGESTED, reason=suggestion.worded()))
        query = "UPDATE changes SET suggestion = ? WHERE rowid = last_insert_rowid()"
        store.db.execute(query, (json.dumps(asdict(suggestion)),))


def suggestions(store: Store, lesson: Lesson) -> tuple[Suggestion, ...]:
    """An agent's suggestions on a lesson since a person last decided on it, oldest first."""
    query = """
        SELECT reason, suggestion FROM changes INDEXED BY changes_by_lesson
        WHERE lesson = ?1 AND action = ?2 AND rowid > (
            SELECT coalesce(max(rowid), 0) FROM changes INDEXED BY changes_by_lesson
            WHERE lesson = ?1 AND action IN (SELECT value FROM json_each(?3))
        ) ORDER BY rowid"""
    return tuple(map(rows.suggestion, store.select(query, lesson.number, _SUGGESTED, json.dumps(_ANSWERS))))
