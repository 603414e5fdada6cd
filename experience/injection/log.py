"""The injection log: what each context was given, and what recall made of the latest prompt."""

from __future__ import annotations

import json
import sqlite3

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from experience.injection.context import Context
    from experience.injection.selection import Considered

_FINDINGS_KEPT = 12
_UNWRITABLE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class Moment:
    PROMPT, FAILURE, BRIEFING, ACTION, STOP = "prompt", "failure", "briefing", "action", "stop"


class Log:
    """What a context has been given. Writes wait for `save`, so that a hook takes the lock once."""

    def __init__(self, db: sqlite3.Connection, context: Context) -> None:
        self._db, self._context = db, context
        self._pending: list[tuple[str, tuple[object, ...]]] = []

    def seen(self, *, briefed: bool = False) -> set[int]:
        """The lessons that this context has been given in full, or else in its briefing."""
        rows = self._db.execute(
            "SELECT lesson FROM injections WHERE session = ? AND agent = ? AND in_context AND (moment = ?) = ?"
            " AND moment != ?",
            (self._context.session, self._context.agent, Moment.BRIEFING, briefed, Moment.STOP),
        )
        return {number for (number,) in rows} if self._context.session else set()

    def stopped(self) -> set[int]:
        """The lessons that have stopped a call in this context."""
        query = "SELECT lesson FROM injections WHERE session = ? AND agent = ? AND in_context AND moment = ?"
        return {
            number for (number,) in self._db.execute(query, (self._context.session, self._context.agent, Moment.STOP))
        }

    def lifted(self) -> set[int]:
        """The lessons whose stops a person has lifted for this session, subagents included."""
        return {
            number
            for (number,) in self._db.execute(
                "SELECT lesson FROM lifted_stops WHERE session = ?", (self._context.session,)
            )
        }

    def injected(self, moment: str, project: str, call: str, lesson: int, score: float, characters: int) -> None:
        context = self._context
        self._pending.append((
            "INSERT INTO injections (lesson, time, moment, host, session, agent, call, project, transcript, score,"
            " characters) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (lesson, context.now, moment, context.host, context.session, context.agent, call, project,
             context.transcript, score, characters),
        ))  # fmt: skip

    def turn(self, project: str, considered: Sequence[Considered], vocabulary: dict[str, float]) -> None:
        kept = [one.record for one in considered[:_FINDINGS_KEPT]]
        context = self._context
        values = (project, context.now, context.host, context.session, context.transcript, json.dumps(kept))
        statement = "INSERT OR REPLACE INTO last_turns VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._pending.append((statement, (*values, json.dumps(vocabulary))))

    def compacted(self) -> None:
        statement = "UPDATE injections SET in_context = 0 WHERE session = ? AND agent = ?"
        self._pending.append((statement, (self._context.session, self._context.agent)))

    def save(self) -> bool:
        """Write what waits, and return whether that worked. In a locked, read-only or full store it is lost."""
        pending, self._pending = self._pending, []
        if not pending:
            return True
        try:
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                for statement, values in pending:
                    self._db.execute(statement, values)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in _UNWRITABLE:
                raise
            return False
        return True
