"""The way back from a damaged store, with an account of what it cost."""

import os
import sqlite3
import time
from contextlib import closing, suppress
from typing import NamedTuple

from experience import clock
from experience.errors import StoreError
from experience.lessons.ids import id_of
from experience.store import backups, database


class Repair(NamedTuple):
    set_aside: str | None
    restored: str | None
    """The backup, if there was a sound one."""
    as_of: str | None
    """When that was taken."""
    lost: list[str] | None
    """The changes that came after it, or None if the damaged store cannot tell."""


def repair(home: str) -> Repair:
    """Set the store aside, and put the newest sound backup in its place, or else an empty store."""
    path = database.path_in(home)
    good = next((backup for backup in database.backups_in(home) if not backups.damage(backup)), None)
    aside = os.path.join(
        home, f"{backups.SET_ASIDE}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{os.urandom(2).hex()}"
    )
    draft, last_change = f"{path}.{os.urandom(4).hex()}.tmp", 0
    try:
        with closing(database.open_file(good, "immutable=1") if good else database.in_memory()) as source:
            backups.copy(source, draft, "WAL")
            (last_change,) = source.execute("SELECT coalesce(max(rowid), 0) FROM changes").fetchone()
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                os.rename(path + suffix, aside + suffix)
        os.replace(draft, path)
    except PermissionError:
        if os.name != "nt":
            raise
        raise StoreError(f"{path} is in use. Close your agents, `watch` and `ui`, and try again.") from None
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
    as_of = clock.stamp(clock.at(os.path.getmtime(good))) if good else None
    return Repair(aside if os.path.lexists(aside) else None, good, as_of, _changes_after(last_change, aside))


def _changes_after(last_change: int, path: str) -> list[str] | None:
    query = "SELECT time, lesson, action, reason FROM changes WHERE rowid > ? ORDER BY rowid"
    try:
        with closing(database.open_file(path, "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1")) as db:
            rows = db.execute(query, (last_change,)).fetchall()
    except sqlite3.Error:
        return None
    return [
        f"{time} {f'{id_of(lesson)} {action}' if lesson else f'{action} {why}'}" for time, lesson, action, why in rows
    ]
