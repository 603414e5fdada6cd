"""What follows a change to the store: pruning, and a backup. Neither may fail the change, or outlast a hook."""

import math
import sqlite3
import time
from contextlib import suppress

from experience import home as our_home
from experience.errors import StoreError
from experience.store import backups, database, pruning
from experience.store.lessons import Store

_FAILED_BACKUP = "failed backup"
_RETRY_SECONDS = 60 * 60


def tidy(store: Store, decided: bool, seconds: float = math.inf) -> str:
    """Back up after a person has `decided` something, and otherwise daily. Returns why that failed, or nothing."""
    started = time.monotonic()
    with suppress(StoreError, sqlite3.Error):  # What is not pruned now is pruned next time.
        pruning.prune(store, seconds / 4)
    has_just_failed = seconds < math.inf and abs(time.time() - _last_failure(store)[0]) < _RETRY_SECONDS
    if decided or (backups.due(store.home) and not has_just_failed):
        return _back_up(store, seconds - (time.monotonic() - started))
    return ""


def _back_up(store: Store, seconds: float) -> str:
    """Take a backup, and return why it failed, or "". `backup_problem` says the same until one succeeds."""
    problem = ""
    try:
        backups.take(store.db, store.home, max(seconds, 0))
    except (OSError, sqlite3.Error, StoreError) as error:
        problem = f"The store could not be backed up: {error}."
        our_home.log(store.home, problem)
    if problem or backup_problem(store):
        with suppress(StoreError, sqlite3.Error):
            note = problem and f"{time.time()} {problem}"
            database.write_if_free(store.db, lambda: store.set_note(_FAILED_BACKUP, note))
    return problem


def backup_problem(store: Store) -> str:
    """Why the latest backup failed, or nothing."""
    return _last_failure(store)[1]


def _last_failure(store: Store) -> tuple[float, str]:
    with suppress(StoreError):
        when, _, problem = store.note(_FAILED_BACKUP).partition(" ")
        return float(when or 0), problem
    return 0, ""
