"""A project's lasting identity: the names that it has had, learned as they are seen.

Names lead one way. A checkout keeps the remotes that it had, and a remote has the names of the checkouts that use it
now. So a renamed repository keeps its lessons, while two that began as clones of one template share nothing new.
"""

from __future__ import annotations

import json
import os
import sqlite3

from experience.projects import Project, checkouts, worktree_folders
from experience.projects.checkouts import Checkout, storable
from experience.projects.labels import short_names
from experience.store import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_REACHED = """
    WITH RECURSIVE reached (key) AS (
        SELECT value FROM json_each(:names) WHERE value != ''
        UNION SELECT alias FROM reached JOIN aliases ON name = key WHERE holds AND alias != :avoiding
        UNION SELECT remote FROM reached JOIN checkouts ON name = key WHERE remote NOT IN ('', :avoiding)
        UNION SELECT name FROM reached JOIN checkouts ON remote = key
    ) SELECT key FROM reached"""


class KnownCheckout:
    """A row of `checkouts`."""

    def __init__(self, row: tuple[str, str, str, int, int | None, str, str]) -> None:
        self.row = row
        self.name, self.folder, self.remote, self.seen, self.created, self.inode, self.first_commit = row

    @property
    def key(self) -> str:
        return self.remote or self.name


def identify(db: sqlite3.Connection, folder: str, remote: str = "", *, learn: bool = True) -> Project:
    """The project of a folder, with all its names. What is new is noted if `learn` is set and the store is free."""
    found = checkouts.read(folder, remote)
    if not found.git:
        return _without_repository(db, found, learn)
    now, before = _recognised(db, found)
    is_new_worktree = found.root != found.main and _worktree_of(db, [found.root]) != now.name
    is_news = is_new_worktree or not before or before.row != now.row
    if learn and is_news and database.write_if_free(db, lambda: _note_checkout(db, found)):
        now, before = _recognised(db, found)
    if before and (before.name, before.remote) != (now.name, now.remote):  # The store could not be told.
        return Project(found.root, [now.key, now.name, *reached(db, now.key, before.name)])
    return Project(found.root, reached(db, now.key, now.name))


def named(db: sqlite3.Connection, key: str) -> Project:
    """The project of something that was filed under this key."""
    return Project(key, reached(db, key))


def reached(db: sqlite3.Connection, *names: str, avoiding: str = "") -> list[str]:
    """These names, and then all that they lead to."""
    return [name for (name,) in db.execute(_REACHED, {"names": json.dumps(names), "avoiding": avoiding})]


def note_first_worktree(home: str, folder: str) -> None:
    """Start the store if the folder is in a worktree, which may be gone before anything has been learned in it."""
    if not database.exists(home) and (found := checkouts.read(folder)).root != found.main:
        db = database.connect(home)
        try:
            identify(db, folder)
        finally:
            db.close()


def known(db: sqlite3.Connection, condition: str = "TRUE", *values: object) -> list[KnownCheckout]:
    """The checkouts that meet a condition, the latest first."""
    return list(
        map(KnownCheckout, db.execute(f"SELECT * FROM checkouts WHERE {condition} ORDER BY rowid DESC", values))
    )


def _recognised(db: sqlite3.Connection, found: Checkout) -> tuple[KnownCheckout, KnownCheckout | None]:
    """The row that this checkout should have, and the one that it had, here or before it was moved."""
    folder, remote, (created, inode) = storable(found.main), storable(found.remote), found.birthmark()
    here = known(db, "folder = ?", folder)
    same = [one for one in here if created and one.created == created]
    first_commit = (same[0].first_commit if same else "") or found.first_commit()

    def is_another(one: KnownCheckout) -> bool:
        agrees = (remote and remote == one.remote) or (first_commit and first_commit == one.first_commit)
        return bool(created and one.created and not agrees)

    same = same or [one for one in here if not is_another(one)]
    before = same[0] if same else None
    if not (before and before.seen and before.created == created):
        before = next(iter(known(db, "seen AND created = ? AND inode = ?", created, inode)), before)
    name = same[0].name if same else f"{folder} ({len(here) + 1})" if here else folder
    first_commit = first_commit or (before.first_commit if before else "")
    return KnownCheckout((name, folder, remote, 1, created, inode, first_commit)), before


def _note_checkout(db: sqlite3.Connection, found: Checkout) -> None:
    now, before = _recognised(db, found)  # Again, now that nobody else can write.
    db.execute("REPLACE INTO checkouts VALUES (?, ?, ?, ?, ?, ?, ?)", now.row)
    if before and before.remote not in ("", now.remote):
        note_alias(db, now.name, before.remote)
    if before and before.name != now.name:
        db.execute("UPDATE checkouts SET seen = 0, remote = '' WHERE name = ?", (before.name,))
        note_alias(db, now.name, before.name)
        note_alias(db, before.name, now.name)
    worktrees = list({*found.worktrees(), found.root} - {found.main})
    folders = map(storable, [*worktrees, *worktree_folders.kept_for(found.main, worktrees)])
    db.executemany("REPLACE INTO worktrees VALUES (?, ?)", [(folder, now.name) for folder in folders])
    for stray in known(db, "NOT seen AND created IS NULL AND remote = '' AND name NOT IN (SELECT alias FROM aliases)"):
        _adopt(db, stray.name)


def _without_repository(db: sqlite3.Connection, found: Checkout, learn: bool) -> Project:
    """The project of a plain folder, or of one that is gone."""
    folder, remote = storable(found.main), storable(found.remote)
    name = worktree_folders.owner(folder)
    key = remote or _owner_of(db, folder)
    is_stray = bool(name) and (name != folder or not os.path.isdir(found.main))
    if learn and is_stray and not known(db, "name = ?", name):
        database.write_if_free(db, lambda: _note_stray(db, name, remote))
    return Project(found.root, [*reached(db, key), name])


def _note_stray(db: sqlite3.Connection, name: str, remote: str) -> None:
    db.execute("INSERT OR IGNORE INTO checkouts (name, folder, remote) VALUES (?, ?, ?)", (name, name, remote))
    if not remote:
        _adopt(db, name)


def _adopt(db: sqlite3.Connection, stray: str) -> None:
    """Give what was filed under a folder that is gone to its repository, if that is known by now."""
    if not os.path.exists(os.path.join(stray, ".git")) and (owner := _owner_of(db, stray, as_key=False)) != stray:
        db.execute("INSERT OR IGNORE INTO checkouts (name, folder, remote) VALUES (?, ?, '')", (owner, owner))
        note_alias(db, owner, stray)


def _owner_of(db: sqlite3.Connection, folder: str, *, as_key: bool = True) -> str:
    """The key, or else the name, of the checkout that a folder with no repository belongs to. Failing that, its own."""
    name = worktree_folders.owner(folder)
    above = [] if os.path.isdir(folder) else _above(folder)
    owner = _worktree_of(db, [folder, *above, name]) or _repository_at(db, above) or _only_namesake(db, name) or name
    return next((one.key for one in known(db, "name = ?", owner)), owner) if as_key else owner


def _worktree_of(db: sqlite3.Connection, folders: Iterable[str]) -> str:
    query = "SELECT checkout FROM json_each(?) CROSS JOIN worktrees ON folder = value ORDER BY key"
    return next((name for (name,) in db.execute(query, (json.dumps([*map(storable, folders)]),)).fetchall()), "")


def _repository_at(db: sqlite3.Connection, folders: list[str]) -> str:
    """The name of the nearest repository that once was in one of these folders, other than one for dotfiles."""
    condition, home = "folder = ? AND folder != ? AND (seen OR created)", checkouts.users_home()
    repositories = (one for folder in folders for one in known(db, condition, folder, storable(home)))
    return next((one.name for one in repositories), "")


def _only_namesake(db: sqlite3.Connection, hub: str) -> str:
    """The checkout after which a folder for worktrees is named, if no other project has that name."""
    if not worktree_folders.is_hub(hub):
        return ""
    (called,) = short_names([hub])
    namesakes = [one for one in known(db, "seen") if called in short_names([one.folder, one.remote])]
    return namesakes[0].name if len({one.key for one in namesakes}) == 1 else ""


def _above(folder: str) -> list[str]:
    """The folder and those that hold it, the nearest first."""
    folders = []
    while (parent := os.path.dirname(folder)) != folder:
        folders.append(folder)
        folder = parent
    return folders


def note_alias(db: sqlite3.Connection, name: str, alias: str) -> None:
    """Make what is filed under `alias` apply to `name`, unless a person has said otherwise."""
    db.execute("INSERT OR IGNORE INTO aliases (name, alias) VALUES (?, ?)", (name, alias))
