"""Erasing a secret from every byte in the home. Nothing else ever erases."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from attrs import define, field

from experience import home as our_home
from experience import textfile
from experience.errors import StoreError
from experience.store import backups, database, recall_index, rows
from experience.store.lessons import Store
from gates.redaction.credentials import MASK

STRUCTURAL = frozenset(
    (
        *("uid", "digest", "session", "root", "agent", "call", "fail_call", "pass_call", "stamp"),
        *("project", "rule_in", "folder", "path", "transcript", "platform", "host"),
        *("time", "created", "refreshed", "status", "origin", "actor", "action", "moment", "outcome", "kind", "gate"),
        *("notes.key", "notes.value", "roots.name", "episodes.key", "correction_lines.key"),
        *("failures.key", "failures.problem", "lesson_problems.problem", "totals.measure", "totals.value"),
        *("turns.key", "turns.words"),
        *("checkouts.name", "aliases.name", "alias", "checkout", "remote", "inode", "first_commit"),
        *("correction_files.signature", "shared_files.identity", "shared_files.scope", "shared_files.seen"),
    )
)
"""The columns that are left alone: in any table and as keys of our JSON, or as `table.column`. All others are masked.

So a secret such as "2026" breaks no date, and a password that is also a folder's name cuts no lesson off its project.
"""
_REBUILT = re.compile(r"recallable|stops|postings|posting_counts|last_turns|search(?:_\w+)?|sqlite_\w+")


@define
class Erasure:
    masked: bool = False
    """Whether any row held the secret as text."""
    lessons: set[int] = field(factory=set)
    """The numbers of the lessons that those rows belong to."""
    structural: bool = False
    """Whether it remains, as part of a path, an id or another structural value."""


def erase_from_rows(store: Store, secret: re.Pattern[str]) -> Erasure:
    """Mask the secret in every text that is not structural, whatever tables the store has."""
    erasure = Erasure()
    store.db.execute("PRAGMA secure_delete = ON")
    for table, column, owner in list(_columns(store)):
        values = f'SELECT DISTINCT "{column}" FROM "{table}" WHERE typeof("{column}") IN (\'text\', \'blob\')'
        for (old,) in store.db.execute(values).fetchall():
            new = old if STRUCTURAL & {column, f"{table}.{column}"} else _masked_value(old, column, secret)
            erasure.structural |= bool(secret.search(_as_text(new).replace(MASK, "")))
            if new != old:
                erasure.masked = True
                owners = store.db.execute(f'SELECT {owner} FROM "{table}" WHERE "{column}" = ?', (old,))
                erasure.lessons.update(number for (number,) in owners if isinstance(number, int))
                store.db.execute(f'UPDATE OR REPLACE "{table}" SET "{column}" = ? WHERE "{column}" = ?', (new, old))
    erasure.structural |= any(secret.search(sql or "") for (sql,) in store.db.execute("SELECT sql FROM sqlite_master"))
    if erasure.masked:
        recall_index.rebuild(store.db, store.where())
    return erasure


def is_in_files(home: str, secret: re.Pattern[str]) -> bool:
    """Whether the bytes of the database, a backup or the log hold it, as they may when no row does any more."""
    for path in (*_beside_the_store(home, database.FILE, our_home.LOG), *_backups(home)):
        # Closing a file of our own would drop the locks that SQLite holds on it, so the backups stand in for those.
        if os.path.basename(path) not in (database.FILE, f"{database.FILE}-shm") and secret.search(_content(path)):
            return True
    return False


def erase_from_files(store: Store, secret: re.Pattern[str]) -> None:
    """Rewrite the database without its old pages, and replace the backups and the log."""
    store.db.execute("VACUUM")
    busy, *_ = store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    stale = _backups(store.home)
    backups.take(store.db, store.home)
    for path in stale:
        with suppress(FileNotFoundError):
            os.remove(path)
    for path in _beside_the_store(store.home, our_home.LOG, backups.SET_ASIDE):
        # At the same length, so that a damaged store is no harder to salvage.
        content, times = secret.subn(lambda found: "*" * len(_as_bytes(found[0])), _content(path))
        if times:
            textfile.replace(path, _as_bytes(content))
    if busy:
        raise StoreError("The text is masked, but another process keeps an older copy open. Stop it and redact again.")


def _columns(store: Store) -> Iterator[tuple[str, str, str]]:
    """Each table and column, with the column that says which lesson a row is of."""
    for (table,) in store.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        if not _REBUILT.fullmatch(table):
            columns = [name for (name,) in store.db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            owner = "number" if table == "lessons" else "lesson" if "lesson" in columns else "NULL"
            yield from ((table, column, owner) for column in columns)


def _masked_value(value: str | bytes, column: str, secret: re.Pattern[str]) -> str | bytes:
    if isinstance(value, bytes):
        return _as_bytes(secret.sub(MASK, _as_text(value)))
    if value.startswith(("[", "{")):
        with suppress(ValueError):
            parsed = json.loads(value)
            masked = _masked(parsed, secret, ours=column in rows.JSON_COLUMNS)
            return value if masked == parsed else json.dumps(masked)
    return secret.sub(MASK, value)


def _masked(value: Any, secret: re.Pattern[str], ours: bool = True) -> Any:
    """A JSON value with the secret masked, but for the keys that are structural.

    A correction's context is not `ours`: whoever logged it chose its keys, so nothing in it is structure.
    """
    if isinstance(value, str):
        return secret.sub(MASK, value)
    if isinstance(value, list):
        return [_masked(item, secret, ours) for item in value]
    if not isinstance(value, dict):
        return MASK if not ours and secret.search(str(value)) else value
    if not ours:
        return {_masked(key, secret): _masked(item, secret, ours) for key, item in value.items()}
    return {key: item if key in STRUCTURAL else _masked(item, secret, key != "context") for key, item in value.items()}


def _backups(home: str) -> list[str]:
    folder = os.path.join(home, backups.FOLDER)
    return [entry.path for entry in os.scandir(folder)] if os.path.isdir(folder) else []


def _beside_the_store(home: str, *starts: str) -> list[str]:
    return [entry.path for entry in os.scandir(home) if entry.name.startswith(starts)]


def _content(path: str) -> str:
    with open(path, "rb") as file:
        return _as_text(file.read())


def _as_text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode(errors="surrogateescape")


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
