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
    """Writes wait for `save`, so that a hook takes the lock once."""

    def __init__(self, db: sqlite3.Connection, context: Context) -> None:
        self._db, self._context = db, context
        self._pending: list[tuple[str, tuple[object, ...]]] = []

    def seen(self, *, briefed: bool = False) -> set[int]:
        """The lessons that this context has been given in full, or else in its briefing."""
        rows = self._db.execute(
            "SELECT lesson FROM injections WHERE session = ? AND agent = ? AND in_context AND (moment = ?) = ?",
            (self._context.session, self._context.agent, Moment.BRIEFING, briefed),
        )
        return {number for (number,) in rows} if self._context.session else set()

    def injected(self, moment: str, project: str, call: str, lesson: int, score: float, characters: int) -> None:
        context = self._context
        self._pending.append((
            "INSERT INTO injections (lesson, time, moment, host, session, agent, call, project, transcript, score,"
            " characters) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (lesson, context.now, moment, context.host, context.session, context.agent, call, project,
             context.transcript, score, characters),
        ))  # fmt: skip

    def turn(self, project: str, considered: Sequence[Considered]) -> None:
        kept = [one.record for one in considered[:_FINDINGS_KEPT]]
        context = self._context
        values = (project, context.now, context.host, context.session, context.transcript, json.dumps(kept))
        self._pending.append(("INSERT OR REPLACE INTO last_turns VALUES (?, ?, ?, ?, ?, ?)", values))

    def compacted(self) -> None:
        statement = "UPDATE injections SET in_context = 0 WHERE session = ? AND agent = ?"
        self._pending.append((statement, (self._context.session, self._context.agent)))

    def save(self) -> None:
        """A store that is locked, read-only or full loses these lines, and the agent still gets its lessons."""
        pending, self._pending = self._pending, []
        if not pending:
            return
        try:
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                for statement, values in pending:
                    self._db.execute(statement, values)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in _UNWRITABLE:
                raise
