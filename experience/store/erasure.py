"""Erasing a secret from every byte in the home. Nothing else ever erases."""

import os
from contextlib import suppress
from typing import Any

from experience import home as our_home
from experience import textfile
from experience.errors import StoreError
from experience.store import backups, recall_index, rows
from experience.store.lessons import Store
from gates.redaction.credentials import MASK

# Only these hold free text. Leaving the rest alone keeps a secret such as "2026" from breaking every date, and
# a password that is also a folder's name from cutting every lesson off from its project.
FREE_TEXT = {
    "lessons": (
        "title",
        "symptom",
        "steps",
        "pitfalls",
        "triggers",
        "fingerprint",
        "correction",
        "revision",
        "concern",
    ),
    "evidence": ("steps", "verdicts"),
    "episodes": ("title", "symptom", "steps", "pitfalls", "fingerprint", "verdicts"),
    "changes": ("reason", "before"),
}
_STRUCTURE = frozenset(("status", "origin", "created", "refreshed", "project", "rule_in", "digest", "kind", "gate"))


def erase_from_rows(store: Store, secret: str) -> set[int]:
    """Mask the secret in every row, and return the numbers of the lessons that held it."""
    touched = set()
    store.db.execute("PRAGMA secure_delete = ON")
    for table, columns in FREE_TEXT.items():
        owner = "number" if table == "lessons" else "lesson"
        for row in store.select(f"SELECT rowid AS id, {owner} AS owner, {', '.join(columns)} FROM {table}"):
            masked = row | {column: _masked(row[column], secret) for column in columns}
            if masked != row:
                assignments = ", ".join(f"{column} = :{column}" for column in columns)
                store.db.execute(f"UPDATE {table} SET {assignments} WHERE rowid = :id", rows.encode(masked))
                touched.add(row["owner"])
    recall_index.rebuild(store.db, store.where())
    return touched - {None}


def erase_from_files(store: Store, secret: str) -> None:
    """Rewrite the database without its old pages, and replace the backups and the log."""
    store.db.execute("VACUUM")
    busy, *_ = store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    folder = os.path.join(store.home, backups.FOLDER)
    stale = [entry.path for entry in os.scandir(folder)] if os.path.isdir(folder) else []
    backups.take(store.db, store.home)
    for path in stale:
        with suppress(FileNotFoundError):
            os.remove(path)
    for entry in os.scandir(store.home):
        if entry.name.startswith((our_home.LOG, backups.SET_ASIDE)):
            _overwrite(entry.path, secret.encode(errors="replace"))
    if busy:
        raise StoreError("The text is masked, but another process keeps an older copy open. Stop it and redact again.")


def _masked(value: Any, secret: str, ours: bool = True) -> Any:
    """A correction's context is not `ours`: whoever logged it chose its keys, so nothing in it is structure."""
    if isinstance(value, str):
        return value.replace(secret, MASK)
    if isinstance(value, list):
        return [_masked(item, secret, ours) for item in value]
    if not isinstance(value, dict):
        return MASK if not ours and secret in str(value) else value
    if not ours:
        return {_masked(key, secret): _masked(item, secret, ours) for key, item in value.items()}
    return {key: item if key in _STRUCTURE else _masked(item, secret, key != "context") for key, item in value.items()}


def _overwrite(path: str, secret: bytes) -> None:
    with open(path, "rb") as file:
        content = file.read()
    if secret in content:  # At the same length, so that a damaged store is no harder to salvage.
        textfile.replace(path, content.replace(secret, b"*" * len(secret)))
