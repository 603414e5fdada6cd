"""Between rows and the domain. By hand, because the stop hook cannot afford to import cattrs."""

import json
import sqlite3
from datetime import datetime
from typing import Any

from attrs import asdict

from experience import clock
from experience.lessons.ids import id_of
from experience.lessons.lesson import AuditEntry, Correction, Evidence, Lesson, Origin, Status, Stop, Text
from experience.lessons.suggestion import Suggestion
from gates.fingerprint import Fingerprint, Target
from gates.remedy import Part, Remedy
from gates.verdict import Verdict

Record = dict[str, Any]
"""A row with its JSON columns parsed."""

JSON_COLUMNS = frozenset(
    (
        "steps",
        "pitfalls",
        "triggers",
        "fingerprint",
        "correction",
        "revision",
        "rule_in",
        "verdicts",
        "before",
        "remedy",
        "stop",
        "suggestion",
    )
)


def record_of(value: Lesson | Evidence | AuditEntry) -> Record:
    return {name: clock.stamp(part) if isinstance(part, datetime) else part for name, part in asdict(value).items()}


def encode(record: Record) -> Record:
    return {
        name: json.dumps(value) if name in JSON_COLUMNS and value is not None else storable(value)
        for name, value in record.items()
    }


def decode(cursor: sqlite3.Cursor, row: tuple[Any, ...]) -> Record:
    """A row as a dictionary, with its JSON columns parsed."""
    return {
        name: json.loads(value) if name in JSON_COLUMNS and value is not None else value
        for (name, *_), value in zip(cursor.description, row, strict=True)
    }


def lesson_row(lesson: Lesson) -> Record:
    record = record_of(lesson) | {"number": lesson.number, "digest": lesson.fingerprint and lesson.fingerprint.digest}
    del record["id"]
    return record


def lesson(record: Record) -> Lesson:
    typed: Record = {
        "id": id_of(record["number"]),
        "status": Status(record["status"]),
        "origin": Origin(record["origin"]),
        "created": datetime.fromisoformat(record["created"]),
        "refreshed": datetime.fromisoformat(record["refreshed"]),
        "fingerprint": record["fingerprint"] and fingerprint(**record["fingerprint"]),
        "correction": record["correction"] and Correction(**record["correction"]),
        "stop": record["stop"] and Stop(**_frozen(record["stop"])),
        "revision": record["revision"] and Text(**_frozen(record["revision"])),
        **{name: bool(record[name]) for name in ("pinned", "archived", "vetoed")},
        **{name: tuple(record[name]) for name in ("steps", "pitfalls", "triggers", "rule_in")},
    }
    return Lesson(**{name: value for name, value in record.items() if name not in ("number", "digest")} | typed)


def evidence(record: Record) -> Evidence:
    verdicts = tuple(Verdict(**verdict) for verdict in record["verdicts"])
    typed: Record = {"steps": tuple(record["steps"]), "verdicts": verdicts, "remedy": remedy(record["remedy"])}
    return Evidence(**_timed(record) | typed)


def change(record: Record) -> AuditEntry:
    return AuditEntry(**_timed(record))


def suggestion(record: Record) -> Suggestion:
    """A line that was imported has only its wording."""
    return Suggestion(**_frozen(record["suggestion"] or {"finding": record["reason"]}))


def storable(value: object) -> object:
    """The value with any half of a surrogate pair spelled out, since SQLite refuses what JSON allows."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def _frozen(record: Record) -> Record:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in record.items()}


def fingerprint(targets: list[Record], **parts: Any) -> Fingerprint:
    return Fingerprint(targets=tuple(Target(**target) for target in targets), **_frozen(parts))


def remedy(record: Record | None) -> Remedy | None:
    if record is None:
        return None
    parts: Record = {"lead": Part(**record["lead"]), "parts": tuple(Part(**part) for part in record["parts"])}
    return Remedy(**_frozen(record) | parts)


def _timed(record: Record) -> Record:
    own = {name: value for name, value in record.items() if name not in ("lesson", "suggestion")}
    return own | {"time": datetime.fromisoformat(record["time"])}
