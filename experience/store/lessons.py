"""Lessons, their evidence and their audit trail. Every write here also keeps the recall index true."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from attrs import evolve

from experience import clock
from experience.lessons.ids import id_of
from experience.lessons.lesson import AuditEntry, Evidence, Lesson, Origin, Text
from experience.projects import Project
from experience.store import database, recall_index, rows

IN_PROJECT = "(? OR project IS NULL OR project IN (SELECT value FROM json_each(?)))"
"""A condition on any table with a `project` column. `scope_of` gives its parameters."""


def scope_of(project: Project | None) -> tuple[bool, str]:
    """The parameters of `IN_PROJECT` for a project or, given None, for all projects."""
    return project is None, json.dumps(project.keys if project else ())


class Store:
    def __init__(self, db: sqlite3.Connection, home: str) -> None:
        self.db = db
        self.home = home
        self.audited = False
        """Whether the audit trail has been added to through this connection."""

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Open a transaction: all of the block is stored, or none. Inside another such block it is part of that one."""
        if self.db.in_transaction:
            yield
            return
        try:
            self.db.execute("BEGIN IMMEDIATE")
            with self.db:
                yield
        except sqlite3.Error as error:
            raise database.explain(error, self.home) from error

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Have all of the block read one state of the store, whatever is being written meanwhile."""
        self.db.execute("BEGIN")
        with self.db:
            yield

    @property
    def is_in_memory(self) -> bool:
        return not self.select("PRAGMA database_list")[0]["file"]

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

    def lessons(self, **columns: object) -> list[Lesson]:
        """The lessons that have these values, oldest first: `lessons(title="...", project=None)`."""
        return self.where(" AND ".join(["TRUE", *(f"{column} IS ?" for column in columns)]), *columns.values())

    def about(self, problem: str) -> list[Lesson]:
        """The lessons that stand for a fingerprint's digest."""
        return self.where("number IN (SELECT lesson FROM lesson_problems WHERE problem = ?)", problem)

    def to_decide(self) -> list[Lesson]:
        """The candidates that review offers, and the approved lessons beside which something new waits."""
        has_news = "revision NOTNULL OR status = 'verified' AND NOT json_extract(stop, '$.armed')"
        return self.where(f"NOT (archived OR vetoed) AND (status = 'candidate' AND held = '' OR {has_news})")

    def with_stops(self, project: Project | None = None) -> list[Lesson]:
        return self.where(f"stop NOTNULL AND NOT (archived OR vetoed) AND {IN_PROJECT}", *scope_of(project))

    def with_step(self, step: str, project: Project, platform: str | None) -> list[Lesson]:
        condition = f"{IN_PROJECT} AND platform IS ? AND json_extract(steps, '$[0]') = ?"
        return self.where(condition, *scope_of(project), platform, step)

    def with_evidence(self, session: str, call: str) -> list[Lesson]:
        return self.where("number IN (SELECT lesson FROM evidence WHERE call = ? AND session = ?)", call, session)

    def count(self) -> int:
        return int(self.select("SELECT count(*) AS n FROM lessons")[0]["n"])

    def count_waiting(self, project: Project | None = None) -> int:
        """How many candidates review offers: in one project, or in all."""
        waiting = "status IN ('candidate', 'auto-verified') AND NOT (archived OR vetoed) AND held = ''"
        query = f"SELECT count(*) AS n FROM lessons WHERE {waiting} AND {IN_PROJECT}"
        return int(self.select(query, *scope_of(project))[0]["n"])

    def standings(self, project: Project | None) -> list[rows.Record]:
        """Each lesson's status and outcomes, without its text."""
        return self.select(
            f"SELECT status, archived, helped, harmed FROM lessons WHERE {IN_PROJECT}", *scope_of(project)
        )

    def most_repeated(self, limit: int) -> list[rows.Record]:
        """Captured fingerprints with their `times` and `sessions`, across all projects."""
        return self.select(
            """SELECT digest, count(*) AS times, count(DISTINCT session) AS sessions
            FROM lessons JOIN evidence ON lesson = number
            WHERE digest IS NOT NULL AND origin = 'auto' AND correction IS NULL AND NOT vetoed AND NOT archived
              AND held = '' AND digest NOT GLOB 'recipe-*'
            GROUP BY digest ORDER BY count(DISTINCT session) DESC, times DESC, sum(calls) DESC, min(number) LIMIT ?""",
            limit,
        )

    def count_audited(self, action: str, since: datetime) -> int:
        """How often the audit trail has this action from then until now. Dates in the future are left out."""
        query = "SELECT 1 FROM changes WHERE action = ? AND time BETWEEN ? AND ?"
        return len(self.select(query, action, clock.stamp(since), clock.stamp(clock.now())))

    def get(self, number: int) -> Lesson | None:
        return next(iter(self.where("number = ?", number)), None)

    def current(self, lesson: Lesson) -> Lesson:
        """The lesson as it is stored now."""
        (stored,) = self.where("number = ?", lesson.number)
        return stored

    def evidence(self, lesson: Lesson) -> list[Evidence]:
        records = self.select("SELECT * FROM evidence WHERE lesson = ? ORDER BY time, session, call", lesson.number)
        return [rows.evidence(record) for record in records]

    def history(self, lesson: Lesson | None) -> list[AuditEntry]:
        """The audit trail of a lesson, or with None of the settings, oldest first."""
        records = self.select("SELECT * FROM changes WHERE lesson IS ? ORDER BY rowid", lesson and lesson.number)
        return [rows.change(record) for record in records]

    def ids(self) -> list[str]:
        return [id_of(row["number"]) for row in self.select("SELECT number FROM lessons")]

    def last_number(self) -> int:
        return int(self.select("SELECT coalesce(max(number), 0) AS n FROM lessons")[0]["n"])

    def blank(self, text: Text, origin: Origin, time: datetime) -> Lesson:
        """A new candidate under the next free id, not yet stored. Call it while writing."""
        lesson_id, uid = id_of(self.last_number() + 1), os.urandom(8).hex()
        blank = Lesson(id=lesson_id, uid=uid, origin=origin, title="", steps=(), created=time, refreshed=time)
        return blank.worded(text)

    def add(self, lesson: Lesson, *history: AuditEntry) -> Lesson:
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
            self.record(new, AuditEntry(time=clock.now(), actor=actor, action=action, reason=reason, before=before))
            return self._indexed(new)

    def record(self, lesson: Lesson | None, change: AuditEntry) -> None:
        self._insert("INSERT INTO changes", rows.record_of(change) | {"lesson": lesson and lesson.number})
        self.audited = True

    def attest(self, lesson: Lesson, evidence: Evidence) -> Lesson:
        """Add evidence, or only its remedy. Returns the lesson, not yet stored, with a new session counted."""
        known = self.select("SELECT 1 FROM evidence WHERE lesson = ? AND session = ?", lesson.number, evidence.session)
        self._insert(
            f"INSERT OR {'REPLACE' if evidence.remedy else 'IGNORE'} INTO evidence",
            rows.record_of(evidence) | {"lesson": lesson.number},
        )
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
        stored = self.current(lesson)
        recall_index.update(self.db, stored)
        return stored
