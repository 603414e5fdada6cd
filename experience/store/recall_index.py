"""Keeping the recall index and the search index in step with the lessons. The caller holds the transaction."""

import json
import sqlite3
from collections.abc import Iterable
from typing import TYPE_CHECKING

from experience.lessons import wording
from experience.lessons.lesson import Lesson, Status
from experience.store import search
from recall import INDEX_VERSION, IndexKind

if TYPE_CHECKING:
    from recall.lesson.profile import Profile

_RECALLABLE = (Status.VERIFIED, Status.AUTO_VERIFIED)
_CORRECTIONS_FIRST = 2.0


def update(db: sqlite3.Connection, lesson: Lesson) -> None:
    """Bring the index in step with a lesson, after any change. Text that waits for approval is never indexed."""
    search.update(db, lesson)
    if known := lesson.fingerprint:
        filed = [(digest, lesson.number) for digest in (known.digest, *known.aliases)]
        db.executemany("INSERT OR IGNORE INTO lesson_problems VALUES (?, ?)", filed)
    recallable = lesson.status in _RECALLABLE and not lesson.archived
    _file_stop(db, lesson, recallable)
    marks = {"!": lesson.correction, "#": lesson.is_keyed, "$": lesson.fingerprint}
    source = lesson.text.digest + "".join(_forbidden(lesson)) + "".join(mark for mark in marks if marks[mark])
    stored = db.execute("SELECT source, filed, version FROM recallable WHERE lesson = ?", (lesson.number,)).fetchone()
    if stored and recallable and (stored[0], stored[2]) == (source, str(INDEX_VERSION)):
        standing = _standing(lesson)
        columns = ", ".join(f"{column} = :{column}" for column in standing)
        db.execute(f"UPDATE recallable SET {columns} WHERE lesson = :lesson", standing)
        return
    if stored:
        _remove(db, lesson.number, json.loads(stored[1]))
    if recallable:
        _add(db, lesson, source)


def rebuild(db: sqlite3.Connection, lessons: Iterable[Lesson]) -> None:
    """Index every lesson afresh, leaving no word of any earlier text behind."""
    for table in ("recallable", "postings", "posting_counts", "stops", "search"):
        db.execute(f"DELETE FROM {table}")
    db.execute("INSERT INTO search (search) VALUES ('rebuild')")  # FTS5 would keep deleted terms until it next merges.
    db.execute("DELETE FROM last_turns")
    for lesson in lessons:
        update(db, lesson)


def _file_stop(db: sqlite3.Connection, lesson: Lesson, recallable: bool) -> None:
    """Index the lesson's stop if it is armed. A correction's is indexed before that, to remind the agent."""
    db.execute("DELETE FROM stops WHERE lesson = ?", (lesson.number,))
    if recallable and (stop := lesson.stop) and (stop.armed or lesson.correction):
        from gates.stops.pattern import cues, parse

        armed, remedy = stop.armed and lesson.status is Status.VERIFIED, wording.stop_advice(lesson)
        filed = [
            (lesson.number, text, cue, stop.once, armed, remedy) for text in stop.patterns for cue in cues(parse(text))
        ]
        db.executemany("INSERT INTO stops VALUES (?, ?, ?, ?, ?, ?)", filed)


def _forbidden(lesson: Lesson) -> list[str]:
    """The commands of a correction's stop, as words that a prompt might hold."""
    patterns = lesson.stop.patterns if lesson.stop and lesson.correction else ()
    return [text.partition(" unless ")[0].removeprefix("edit:") for text in patterns]


def _standing(lesson: Lesson) -> dict[str, object]:
    return {
        "lesson": lesson.number,
        "status": lesson.status.value,
        "project": lesson.project,
        "platform": lesson.platform,
        "host": lesson.host,
        "rule_in": json.dumps(lesson.rule_in),
        "correction": lesson.correction is not None,
        "pinned": lesson.pinned,
        "sessions": lesson.sessions,
        "helped": lesson.helped,
        "harmed": lesson.harmed,
        "refreshed": lesson.refreshed.timestamp(),
    }


def _add(db: sqlite3.Connection, lesson: Lesson, source: str) -> None:
    from recall.lesson.build import profile_of  # A stop hook stores only candidates, and need not load the scorer.

    profile = profile_of(
        *(lesson.title, lesson.symptom, lesson.steps, lesson.pitfalls, lesson.triggers),
        correction=bool(lesson.correction),
        captured=bool(lesson.fingerprint and not lesson.correction),
        recipe=lesson.is_recipe,
        forbidden=_forbidden(lesson),
    )
    filed = _postings(profile, lesson)
    row = _standing(lesson) | {
        "source": source,
        "version": INDEX_VERSION,
        "title": wording.headline(lesson),
        "line": wording.one_line(lesson),
        "text": wording.render(lesson),
        "profile": json.dumps(profile, default=vars, ensure_ascii=False, separators=(",", ":")),
        "filed": json.dumps(list(filed), ensure_ascii=False),
    }
    db.execute(f"INSERT INTO recallable ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
    db.executemany("INSERT INTO postings VALUES (?, ?, ?)", [(term, lesson.number, filed[term]) for term in filed])
    db.executemany(
        "INSERT INTO posting_counts VALUES (?, 1) ON CONFLICT (term) DO UPDATE SET lessons = lessons + 1", zip(filed)
    )


def _remove(db: sqlite3.Connection, number: int, filed: list[str]) -> None:
    db.execute("DELETE FROM recallable WHERE lesson = ?", (number,))
    db.executemany("DELETE FROM postings WHERE term = ? AND lesson = ?", [(term, number) for term in filed])
    db.executemany("UPDATE posting_counts SET lessons = lessons - 1 WHERE term = ?", zip(filed))
    db.executemany("DELETE FROM posting_counts WHERE term = ? AND lessons = 0", zip(filed))


def _postings(profile: "Profile", lesson: Lesson) -> dict[str, float]:
    from recall.lesson import postings

    correction = lesson.correction is not None
    lead = _CORRECTIONS_FIRST if correction else 1
    kinds = {
        IndexKind.PROMPT: {term: lead * weight for term, weight in postings.for_prompt(profile).items()},
        IndexKind.FAILURE: {} if lesson.is_keyed else postings.for_failure(profile),
        IndexKind.ACTION: postings.for_action(profile) if correction else {},
    }
    return {kind + term: weight for kind, terms in kinds.items() for term, weight in terms.items()}
