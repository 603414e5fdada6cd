"""A few rotating copies of the store."""

import math
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from experience import home as our_home
from experience.errors import StoreError
from experience.store import database

FOLDER = database.BACKUPS
KEPT = 3
DAY = 24 * 60 * 60
SET_ASIDE = f"{database.FILE}.damaged"
_LOCK = "backups.lock"
_PAGES_A_STEP = 256
_INSTRUCTIONS_A_STEP = 10_000


def due(home: str) -> bool:
    """Whether there is no backup from within a day of now. One from the future does not count either."""
    try:
        return abs(time.time() - os.path.getmtime(database.backups_in(home)[0])) > DAY
    except (IndexError, OSError):
        return True


def take(db: sqlite3.Connection, home: str, seconds: float = math.inf) -> None:
    """Copy the store within the time given. A copy that fails its check is dropped, and rotates no good one out."""
    folder, deadline = os.path.join(home, FOLDER), time.monotonic() + seconds
    our_home.prepare(folder)
    with _only_one(home, min(seconds, database.PATIENCE)):
        _remove(*(entry.path for entry in os.scandir(folder) if ".tmp" in entry.name))  # Left by a kill.
        draft, earlier = os.path.join(folder, "draft.tmp"), database.backups_in(home)
        serial = 1 + max((int("".join(filter(str.isdecimal, os.path.basename(one)))) for one in earlier), default=0)
        try:
            copy(db, draft, "DELETE", deadline)
            if found := damage(draft, deadline):
                _must_be_before(deadline)
                raise StoreError(f"the copy failed its check ({found})")
            os.replace(draft, os.path.join(folder, f"store-{serial:08}.db"))
        finally:
            _remove(draft, f"{draft}-journal", f"{draft}-wal", f"{draft}-shm")
        _remove(*earlier[KEPT - 1 :])


def damage(path: str, deadline: float = math.inf) -> str:
    """What is wrong with a copy, or nothing."""
    try:
        with closing(database.open_file(path, "immutable=1")) as db:
            db.set_progress_handler(lambda: time.monotonic() > deadline, _INSTRUCTIONS_A_STEP)
            return damage_in(db) or ("" if database.version_of(db) else "it is empty")
    except sqlite3.Error as error:
        return str(error)


def damage_in(db: sqlite3.Connection) -> str:
    try:
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        return str(error)
    return "" if verdict == "ok" else str(verdict).splitlines()[-1]


def copy(db: sqlite3.Connection, path: str, journal: str, deadline: float = math.inf) -> None:
    os.close(our_home.private(path, os.O_CREAT | os.O_EXCL))
    with closing(sqlite3.connect(path)) as target, db:
        db.execute("BEGIN")
        database.version_of(db)  # Reading pins one state, or each write by another process would restart the copy.
        db.backup(target, pages=_PAGES_A_STEP, progress=lambda *_: _must_be_before(deadline))
        target.execute(f"PRAGMA journal_mode = {journal}")


@contextmanager
def _only_one(home: str, patience: float) -> Iterator[None]:
    """Hold the lock that lets one process at a time take a backup.

    SQLite's lock on an empty file works on every system, ends with its process, and costs a hook no import.
    """
    path = os.path.join(home, _LOCK)
    if not os.path.exists(path):  # Closing a file would drop this process's locks on it.
        os.close(our_home.private(path, os.O_CREAT))
    with closing(database.open_file(path, "mode=rw", patience)) as lock:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
        yield


def _must_be_before(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise TimeoutError("it takes longer than a hook may")


def _remove(*paths: str) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            os.remove(path)
