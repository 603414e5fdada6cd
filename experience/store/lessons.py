"""Lessons, their evidence and their audit trail. Every write here also keeps the recall index true."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from attrs import evolve

from experience import clock
from experience.lessons.lesson import Change, Evidence, Lesson, Origin, Text
from experience.store import database, recall_index, rows


class Store:
    def __init__(self, db: sqlite3.Connection, home: str) -> None:
        self.db = db
        self.home = home
        self.audited = False
        """Whether the audit trail has been added to through this connection."""

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block is stored, or none of it. Inside another such block it is part of that one."""
        if self.db.in_transaction:
            yield
            return
        try:
            self.db.execute("BEGIN IMMEDIATE")
            with self.db:
                yield
        except sqlite3.Error as error:
            raise database.explain(error, self.home) from error

    def select(self, sql: str, *parameters: object) -> list[rows.Record]:
        cursor = self.db.cursor()
        cursor.row_factory = rows.decode
        try:
            return cursor.execute(sql, [*map(rows.storable, parameters)]).fetchall()
        except sqlite3.Error as error:
            raise database.explain(error, self.home) from error

    def where(self, condition: str = "TRUE", *parameters: object) -> list[Lesson]:
        """The lessons that meet an SQL condition, oldest first."""
        records = self.select(f"SELECT * FROM lessons WHERE {condition} ORDER BY number", *parameters)
        return [rows.lesson(record) for record in records]

    def count(self, condition: str = "TRUE", *parameters: object) -> int:
        return int(self.select(f"SELECT count(*) AS n FROM lessons WHERE {condition}", *parameters)[0]["n"])

    def get(self, number: int) -> Lesson | None:
        return next(iter(self.where("number = ?", number)), None)

    def evidence(self, lesson: Lesson) -> list[Evidence]:
        records = self.select("SELECT * FROM evidence WHERE lesson = ? ORDER BY time, session, call", lesson.number)
        return [rows.evidence(record) for record in records]

    def history(self, lesson: Lesson | None) -> list[Change]:
        """The audit trail of a lesson, or with None of the settings, oldest first."""
        records = self.select("SELECT * FROM changes WHERE lesson IS ? ORDER BY rowid", lesson and lesson.number)
        return [rows.change(record) for record in records]

    def ids(self) -> list[str]:
        return [f"exp-{row['number']}" for row in self.select("SELECT number FROM lessons")]

    def last_number(self) -> int:
        return int(self.select("SELECT coalesce(max(number), 0) AS n FROM lessons")[0]["n"])

    def blank(self, text: Text, origin: Origin, time: datetime) -> Lesson:
        """A new candidate under the next free id, not yet stored. Call it while writing."""
        lesson_id, uid = f"exp-{self.last_number() + 1}", os.urandom(8).hex()
        blank = Lesson(id=lesson_id, uid=uid, origin=origin, title="", steps=(), created=time, refreshed=time)
        return blank.worded(text)

    def add(self, lesson: Lesson, *history: Change) -> Lesson:
        with self.writing():
            self._insert("INSERT INTO lessons", rows.lesson_row(lesson))
            for change in history:
                self.record(lesson, change)
            return self._indexed(lesson)

    def change(self, old: Lesson, new: Lesson, actor: str, action: str, reason: str = "") -> Lesson:
        """Store `new` and note in the audit trail what it replaced. `old` must have been read while writing."""
        was, now = rows.lesson_row(old), rows.lesson_row(new)
        before = {name: value for name, value in was.items() if now[name] != value}
        if not before:
            return old
        with self.writing():
            assignments = ", ".join(f"{name} = :{name}" for name in before)
            self.db.execute(f"UPDATE lessons SET {assignments} WHERE number = :number", rows.encode(now))
            self.record(new, Change(time=clock.now(), actor=actor, action=action, reason=reason, before=before))
            return self._indexed(new)

    def record(self, lesson: Lesson | None, change: Change) -> None:
        self._insert("INSERT INTO changes", rows.record_of(change) | {"lesson": lesson and lesson.number})
        self.audited = True

    def attest(self, lesson: Lesson, evidence: Evidence) -> Lesson:
        """Add evidence, unless it is there. Returns the lesson, not yet stored, with a new session counted."""
        known = self.select("SELECT 1 FROM evidence WHERE lesson = ? AND session = ?", lesson.number, evidence.session)
        self._insert("INSERT OR IGNORE INTO evidence", rows.record_of(evidence) | {"lesson": lesson.number})
        return evolve(lesson, sessions=lesson.sessions + 1) if evidence.session and not known else lesson

    def note(self, key: str) -> str:
        return next((row["value"] for row in self.select("SELECT value FROM notes WHERE key = ?", key)), "")

    def set_note(self, key: str, value: str) -> None:
        with self.writing():
            self._insert("REPLACE INTO notes", {"key": key, "value": value})

    def _insert(self, statement: str, record: rows.Record) -> None:
        columns, values = ", ".join(record), ", ".join(f":{name}" for name in record)
        self.db.execute(f"{statement} ({columns}) VALUES ({values})", rows.encode(record))

    def _indexed(self, lesson: Lesson) -> Lesson:
        (stored,) = self.where("number = ?", lesson.number)
        recall_index.update(self.db, stored)
        return stored
