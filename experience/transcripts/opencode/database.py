"""OpenCode's history: one SQLite database for all its sessions. It holds credentials too, which are never selected.

A session in it is addressed as if the database were a folder: `opencode.db/SESSION_ID`.
"""

import errno
import os
import sqlite3
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from experience.transcripts.lines import Line, line_of
from experience.transcripts.values import embedded, fields, integer

_SESSIONS = "SELECT id FROM session WHERE time_updated >= ? ORDER BY time_created"
_CHILDREN = "SELECT id FROM session WHERE parent_id = ? ORDER BY time_created"
_SESSION = "SELECT * FROM session WHERE id = ?"
_NEWEST = "SELECT max(time_created) FROM message WHERE session_id = ?"
_SIZE_AND_TIME = "SELECT sum(length(data)), max(time_updated) FROM part WHERE session_id = ?"
_MESSAGES = "SELECT id, time_created, data FROM message WHERE session_id = ? AND time_created >= ? ORDER BY 2, 1"
_PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id"
_MAX_DEPTH = 16


class StoredSession(NamedTuple):
    """Rows change in place and can be taken back, so a message's offset is the millisecond of its creation."""

    database: str
    id: str

    def size_and_time(self) -> tuple[int, float]:
        with closing(_Database(self.database)) as db:
            [(size, updated)] = db.select(_SIZE_AND_TIME, self.id)
        return integer(size) or 0, (integer(updated) or 0) / 1000

    def end(self) -> int:
        with closing(_Database(self.database)) as db:
            [(created,)] = db.select(_NEWEST, self.id)
        return (integer(created) or 0) + 1

    def children(self) -> list[str]:
        with closing(_Database(self.database)) as db:
            return [os.path.join(self.database, str(id)) for (id,) in db.select(_CHILDREN, self.id)]

    def lines(self, offset: int) -> Generator[Line, None, None]:
        """The records that an export of the session would hold."""
        with closing(_Database(self.database)) as db:
            if not offset:
                yield 0, line_of({"info": self._header(db)}), 0
            messages = db.select(_MESSAGES, self.id, offset)
            for number, (id, created, data) in enumerate(messages, 1):
                info, start = embedded(data), integer(created) or 0
                if number < len(messages):
                    end = integer(messages[number]["time_created"]) or start
                else:  # Unless it is complete, the last one is read again next time.
                    end = start + ("completed" in fields(info.get("time")))
                parts = [embedded(part) for (part,) in db.select(_PARTS, id)]
                yield start, line_of({"info": info, "parts": parts}), end

    def _header(self, db: "_Database") -> dict[str, object]:
        session = next(map(dict, db.select(_SESSION, self.id)), None)
        if session is None:
            raise OSError(errno.ENOENT, "the database has no such session")
        root = session.get("parent_id")
        for _ in range(_MAX_DEPTH if root else 0):
            root = next((dict(row).get("parent_id") for row in db.select(_SESSION, root)), None) or root
        return {
            **{column: session.get(column) for column in ("id", "directory", "version")},
            "parentID": root,
            "permission": embedded(f'{{"rules": {session.get("permission") or "[]"}}}').get("rules"),
            "time": {"created": session.get("time_created")},
        }


def sessions_in(database: str, since: float = 0.0) -> list[str]:
    """The address of each session that changed at `since` or later."""
    with closing(_Database(database)) as db:
        return [os.path.join(database, str(id)) for (id,) in db.select(_SESSIONS, since * 1000)]


class _Database:
    """A read-only connection whose faults are those of a file: `OSError`."""

    def __init__(self, path: str) -> None:
        # A reader of a WAL database creates files beside it. With no WAL there, the one file is all of it.
        mode = "mode=ro" if os.path.exists(f"{os.path.realpath(path)}-wal") else "immutable=1"
        try:
            self._db = sqlite3.connect(f"{Path(path).absolute().as_uri()}?{mode}", uri=True, timeout=1)
        except sqlite3.Error as error:
            raise OSError(errno.EIO, str(error)) from error
        self._db.row_factory = sqlite3.Row
        self._db.text_factory = lambda content: content.decode(errors="replace")
        self.close = self._db.close

    def select(self, query: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise OSError(errno.EIO, str(error)) from error
