"""Whether the home and the store are sound, and how to mend them."""

import os
import re
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, suppress

from attrs import frozen

from experience import settings
from experience.errors import StoreError
from experience.store import backups, database, housekeeping
from experience.store.lessons import Store

_REPAIR = "experience doctor --repair"
_MOUNT = re.compile(r" on (?P<folder>/.*?) (?:type |\()(?P<kind>[\w.]+)")
"""A line of `mount` on Linux, `server:/ on /home type nfs4 (rw)`, or on macOS, `server:/ on /home (nfs, nodev)`."""
_NETWORK = re.compile(r"nfs|cifs|smb|afs|afpfs|9p|ceph|lustre|gpfs|webdav|davfs|fuse\.(?:sshfs|rclone|glusterfs|s3fs)")


@frozen
class Check:
    ok: bool
    what: str
    mend: str = ""
    """What to do about it. A check that passed may still carry a hint."""


def checks(home: str) -> list[Check]:
    problem = settings.load(home).warning
    config = Check(not problem, f"Settings: {problem or 'readable'}", problem and "Correct that line in an editor")
    if not database.exists(home):
        return [Check(True, f"Store: none yet, in {home}", "experience learn"), *_network(home), config]
    return [_store(home), _backups(home), *_permissions(home), *_network(home), config]


def damage(home: str) -> str:
    """What is wrong with the store's file, or nothing. One that is merely locked, or newer, is an error instead."""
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
    with suppress(StoreError), closing(database.connect(home, write=False)) as db:
        if problem := housekeeping.backup_problem(Store(db, home)):
            return Check(False, f"Backups: {problem}", f"Remove the cause, and run in a terminal: {_REPAIR}")
    kept = database.backups_in(home)
    good = [path for path in kept if not backups.damage(path)]
    if not good:
        return Check(not kept, f"Backups: none{' is sound' if kept else ' yet'}", "Your next change makes one")
    newest = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(os.path.getmtime(good[0])))
    return Check(True, f"Backups: {len(good)} sound, the newest of {newest}")


def _permissions(home: str) -> Iterator[Check]:
    path = database.path_in(home)
    if os.name == "posix" and os.path.exists(path) and os.stat(path).st_mode & 0o077 and os.stat(home).st_mode & 0o011:
        yield Check(False, f"Privacy: other users can read {path}", f"chmod -R go-rwx '{home}'")


def _network(home: str) -> Iterator[Check]:
    if _NETWORK.match(kind := _file_system(os.path.realpath(home))):
        yield Check(
            True,
            f"Warning: {home} is on a network file system ({kind}), where a store can be damaged",
            "Move the folder to a local disk, set EXPERIENCE_HOME to it, and run: experience install",
        )


def _file_system(folder: str) -> str:
    """Its kind, such as `ext4`, or nothing if the system does not say."""
    if folder.startswith("\\\\"):  # Windows resolves a mapped drive to the share's own path.
        return "smb"
    if os.name == "nt":  # It has no `mount`, and would look for one in the current folder.
        return ""
    kinds = {os.path.join(found["folder"], ""): found["kind"] for found in _MOUNT.finditer(_mounts())}
    return kinds.get(max(filter(os.path.join(folder, "").startswith, kinds), key=len, default=""), "")


def _mounts() -> str:
    try:
        return subprocess.run(["mount"], capture_output=True, text=True, errors="replace", timeout=2).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
