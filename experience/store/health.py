"""Whether the home and the store are sound, and how to mend them."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing

from attrs import frozen

from experience import settings
from experience.errors import StoreError
from experience.store import backups, database

_REPAIR = "experience doctor --repair"


@frozen
class Check:
    ok: bool
    what: str
    mend: str = ""
    """What to do about it. A check that passed may still carry a hint."""


def checks(home: str) -> list[Check]:
    problem = settings.load(home).problem
    config = Check(not problem, f"Settings: {problem or 'readable'}", problem and "Correct that line in an editor")
    if not (database.exists(home) or backups.newest_first(home)):
        return [Check(True, f"Store: none yet, in {home}", "experience learn"), config]
    return [_store(home), _backups(home), *_permissions(home), config]


def damage(home: str) -> str:
    """What is wrong with the store's file, or nothing. One that is merely locked, or newer, is an error instead."""
    if not database.exists(home):
        return "it is gone, but its backups are not" if backups.newest_first(home) else ""
    try:
        with closing(database.connect(home, write=False)) as db:
            return backups.damage_in(db) or _missing_tables(db)
    except database.DamagedStoreError as error:
        return error.damage


def _missing_tables(db: sqlite3.Connection) -> str:
    tables = "SELECT name FROM sqlite_master WHERE type = 'table'"
    with closing(database.in_memory()) as whole:
        missing = {name for (name,) in whole.execute(tables)} - {name for (name,) in db.execute(tables)}
    return f"it lacks the table {min(missing)}" if missing else ""


def _store(home: str) -> Check:
    path = database.path_in(home)
    try:
        found = damage(home)
    except StoreError as error:
        return Check(False, str(error))
    if found:
        return Check(False, f"Store: {path} is damaged: {found}", _REPAIR)
    return Check(True, f"Store: {path} passes its integrity check")


def _backups(home: str) -> Check:
    kept = backups.newest_first(home)
    good = [path for path in kept if not backups.damage(path)]
    if not good:
        return Check(not kept, f"Backups: none{' is sound' if kept else ' yet'}", "Your next change makes one")
    newest = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(os.path.getmtime(good[0])))
    return Check(True, f"Backups: {len(good)} sound, the newest of {newest}")


def _permissions(home: str) -> Iterator[Check]:
    path = database.path_in(home)
    if os.name == "posix" and database.exists(home) and os.stat(path).st_mode & 0o077 and os.stat(home).st_mode & 0o011:
        yield Check(False, f"Privacy: other users can read {path}", f"chmod -R go-rwx '{home}'")
