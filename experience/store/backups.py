"""A few rotating copies of the store, and the way back from a damaged one."""

import os
import sqlite3
import time
from contextlib import closing, suppress

from experience import home as our_home
from experience.store import database

FOLDER = "backups"
KEPT = 3
DAY = 24 * 60 * 60
SET_ASIDE = f"{database.FILE}.damaged"


def newest_first(home: str) -> list[str]:
    folder = os.path.join(home, FOLDER)
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in sorted(names, reverse=True) if _serial(name)]


def due(home: str) -> bool:
    """Whether the newest backup is over a day old."""
    try:
        return time.time() - os.path.getmtime(newest_first(home)[0]) > DAY
    except (IndexError, OSError):
        return True


def take(db: sqlite3.Connection, home: str) -> None:
    """Copy the store. A copy that fails its check is dropped, so that damage never rotates the good ones out."""
    folder = os.path.join(home, FOLDER)
    our_home.prepare(folder)
    # Numbered before the copy is made: of two racing processes, the later number then never holds the older state.
    serial = 1 + max(map(_serial, os.listdir(folder)), default=0)
    draft = os.path.join(folder, f"{os.urandom(4).hex()}.tmp")
    try:
        _copy(db, draft, "DELETE")
        if not damage(draft):
            os.replace(draft, os.path.join(folder, f"store-{serial:08}.db"))
    finally:
        _remove(draft)
    abandoned = [entry.path for entry in os.scandir(folder) if _abandoned(entry)]
    for path in newest_first(home)[KEPT:] + abandoned:
        _remove(path)


def damage(path: str) -> str:
    """What is wrong with a copy, or nothing."""
    try:
        with closing(database.open_file(path, "immutable=1")) as db:
            return damage_in(db) or ("" if database.version_of(db) else "it is empty")
    except sqlite3.Error as error:
        return str(error)


def damage_in(db: sqlite3.Connection) -> str:
    try:
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        return str(error)
    return "" if verdict == "ok" else str(verdict).splitlines()[-1]


def restore(home: str) -> tuple[str | None, str | None]:
    """Set the store aside and put the newest good backup in its place. Returns both paths, where there is one."""
    path = database.path_in(home)
    good = next((backup for backup in newest_first(home) if not damage(backup)), None)
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    aside = os.path.join(home, f"{SET_ASIDE}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{os.urandom(2).hex()}")
    if good:
        with closing(database.open_file(good, "immutable=1")) as backup:
            _copy(backup, draft, "WAL")
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            os.rename(path + suffix, aside + suffix)
    if good:
        os.replace(draft, path)
    return aside if os.path.exists(aside) else None, good


def _copy(db: sqlite3.Connection, path: str, journal: str) -> None:
    os.close(our_home.private(path, os.O_CREAT | os.O_EXCL))
    with closing(sqlite3.connect(path)) as copy:
        db.backup(copy)
        copy.execute(f"PRAGMA journal_mode = {journal}")


def _serial(name: str) -> int:
    digits = name.removeprefix("store-").removesuffix(".db")
    return int(digits) if digits.isdecimal() else 0


def _abandoned(entry: os.DirEntry[str]) -> bool:
    try:
        return ".tmp" in entry.name and time.time() - entry.stat().st_mtime > DAY
    except FileNotFoundError:
        return False


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(path)
