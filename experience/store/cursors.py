"""How far each transcript has been read."""

import os
import time
from typing import NamedTuple

from experience.store.lessons import Store
from gates.digest import digest_of

_STAMPED_BYTES = 1024


class Cursor(NamedTuple):
    resume: int = 0
    """Where to start reading, so as to rebuild the episodes that were still open."""
    read: int = 0
    """What lies before this has been judged."""
    behind: bool = False
    updated: float = 0.0


def load(store: Store, path: str) -> Cursor:
    """Where to read on in a file: its start if it is new, has moved, or no longer holds what was read."""
    for row in store.select("SELECT * FROM cursors WHERE path = ?", _key(path)):
        if row["stamp"] == _stamp(path, row["read"]):
            return Cursor(row["resume"], row["read"], bool(row["behind"]), row["updated"])
    return Cursor()


def save(store: Store, path: str, cursor: Cursor) -> None:
    row = (_key(path), cursor.resume, cursor.read, _stamp(path, cursor.read), cursor.behind, time.time())
    with store.writing():
        store.db.execute("REPLACE INTO cursors VALUES (?, ?, ?, ?, ?, ?)", row)


def forget(store: Store, path: str) -> None:
    with store.writing():
        store.db.execute("DELETE FROM cursors WHERE path = ?", (_key(path),))


def behind(store: Store) -> list[str]:
    """The transcripts in which time ran out, the longest waiting first."""
    return [os.fsdecode(row["path"]) for row in store.select("SELECT path FROM cursors WHERE behind ORDER BY updated")]


def _key(path: str) -> bytes:
    return os.fsencode(os.path.realpath(path))


def _stamp(path: str, read: int) -> str:
    """A hash of the first and the last bytes that were read."""
    length = min(read, _STAMPED_BYTES)
    try:
        with open(path, "rb") as file:
            start = file.read(length)
            file.seek(read - length)
            return digest_of(start + file.read(length))
    except OSError:
        return ""
