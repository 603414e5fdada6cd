"""Opening the SQLite file: creating it, bringing it up to date, and saying what is wrong with it."""

import os
import sqlite3

from experience.errors import StoreError
from experience.home import prepare, private
from gates import RULES_VERSION
from recall import INDEX_VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

FILE = "store.db"
BACKUPS = "backups"
PATIENCE = 30.0

FORMAT = 2
"""`migrations` has the steps that lead to it."""
RULES_NOTE, RULES = "rules", f"index {INDEX_VERSION}, fingerprints {RULES_VERSION}"

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNWRITABLE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_MOMENT_MS = 250
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another process. Try again in a moment.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check the permissions of its folder.",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check the disk and its free space.",
    sqlite3.SQLITE_READONLY: "is read-only here, so nothing was changed.",
}


class DamagedStoreError(StoreError):
    def __init__(self, path: str, damage: str) -> None:
        super().__init__(
            f"The store {path} is damaged: {damage}. Nothing was changed. "
            "Restore the newest backup with: experience doctor --repair"
        )
        self.damage = damage


def path_in(home: str) -> str:
    return os.path.join(home, FILE)


def exists(home: str) -> bool:
    """Whether a store was ever made here. One that has gone missing counts, so that opening it reports the loss."""
    return os.path.lexists(path_in(home)) or _has_left_traces(home)


def backups_in(home: str) -> list[str]:
    """The paths of the backups, the newest first."""
    folder = os.path.join(home, BACKUPS)
    names = os.listdir(folder) if os.path.isdir(folder) else []
    ours = [name for name in names if name.removeprefix("store-").removesuffix(".db").isdecimal()]
    return [os.path.join(folder, name) for name in sorted(ours, reverse=True)]


def _has_left_traces(home: str) -> bool:
    return os.path.exists(f"{path_in(home)}-wal") or bool(backups_in(home))


def connect(home: str, write: bool = True, patience: float = PATIENCE) -> sqlite3.Connection:
    """Open the store, in autocommit mode, waiting up to `patience` seconds for any lock.

    Where the home is read-only, the connection reads, and fails at its first write. The first store is created if
    `write` is set and that is possible; otherwise it reads as an empty one. One that has gone missing is damaged.
    """
    path = path_in(home)
    try:
        if not (exists(home) or (write and _create(home))):
            return read_only(in_memory())
        if not os.path.exists(path):
            raise DamagedStoreError(path, "the file is gone")
        db, version = _open(path, patience)
        if version != FORMAT:
            db = _brought_up_to_date(db, version, path)
        db.execute("PRAGMA synchronous = NORMAL")
    except sqlite3.Error as error:
        raise explain(error, home) from error
    return db


def stop_patterns(home: str) -> list[str] | None:
    """The patterns of every project's stops, or None while the index is being rebuilt. It waits for no lock."""
    db = connect(home, write=False, patience=0)
    try:
        patterns = [pattern for (pattern,) in db.execute("SELECT DISTINCT pattern FROM stops")]
        return patterns if follows_the_rules(db) else None
    except sqlite3.Error as error:
        raise explain(error, home) from error
    finally:
        db.close()


def in_memory() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    _migrate(db)
    return db


def copy_in_memory(db: sqlite3.Connection) -> sqlite3.Connection:
    """An old store in a read-only home is upgraded in memory, so that it can still be read. Closes `db`."""
    copy = sqlite3.connect(":memory:", isolation_level=None)
    db.backup(copy)
    db.close()
    _migrate(copy)
    return read_only(copy)


def is_read_only(error: BaseException | None) -> bool:
    return isinstance(error, sqlite3.Error) and _code(error) == sqlite3.SQLITE_READONLY


def write_if_free(db: sqlite3.Connection, write: "Callable[[], None]") -> bool:
    """Call `write` in a transaction, and return True. A store that is locked, read-only or full is not waited for."""
    if db.in_transaction:
        write()
        return True
    (patience,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute(f"PRAGMA busy_timeout = {min(patience, _MOMENT_MS)}")
    try:
        db.execute("BEGIN IMMEDIATE")
        with db:
            write()
    except sqlite3.OperationalError as error:
        if _code(error) not in _UNWRITABLE:
            raise
        return False
    finally:
        db.execute(f"PRAGMA busy_timeout = {patience}")
    return True


def follows_the_rules(db: sqlite3.Connection) -> bool:
    """Whether the index and the fingerprints are those of this release. If not, `rebuilding` makes them so."""
    return (RULES,) in db.execute("SELECT value FROM notes WHERE key = ?", (RULES_NOTE,)).fetchall()


def read_only(db: sqlite3.Connection) -> sqlite3.Connection:
    db.execute("PRAGMA query_only = ON")
    return db


def open_file(path: str, mode: str, patience: float = PATIENCE) -> sqlite3.Connection:
    escaped = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    return sqlite3.connect(f"file:{escaped}?{mode}", uri=True, timeout=patience, isolation_level=None)


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def explain(error: sqlite3.Error, home: str) -> StoreError:
    if _code(error) in _DAMAGE:
        return DamagedStoreError(path_in(home), str(error))
    return StoreError(f"The store {path_in(home)} {_CAUSES.get(_code(error), f'failed: {error}.')}")


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _open(path: str, patience: float) -> tuple[sqlite3.Connection, int]:
    try:
        return _open_as(path, "mode=rw", patience)
    except sqlite3.OperationalError as error:
        if _code(error) not in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
            raise
    # Even a reader creates files beside a WAL database. With no WAL there, the one file is the whole store.
    return _open_as(path, "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1", patience)


def _open_as(path: str, mode: str, patience: float) -> tuple[sqlite3.Connection, int]:
    db = open_file(path, mode, patience)
    try:
        return db, version_of(db)
    except sqlite3.Error:
        db.close()
        raise


def _create(home: str) -> bool:
    """Make the first store, and return whether there now is one.

    Build the store under another name and link it into place: no process ever sees half of one.
    """
    path = path_in(home)
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        prepare(home)
        os.close(private(draft, os.O_CREAT | os.O_EXCL))
    except (FileExistsError, NotADirectoryError):
        raise StoreError(f"{home} is not a folder. Set EXPERIENCE_HOME to one.") from None
    except OSError:
        return False
    try:
        db = sqlite3.connect(draft, isolation_level=None)
        try:
            _migrate(db)
            db.execute("PRAGMA journal_mode = WAL")
        finally:
            db.close()
        os.link(draft, path)
    except OSError:
        if not os.path.exists(path):  # Nobody won a race: this file system has no hard links.
            os.rename(draft, path)
    finally:
        if os.path.exists(draft):
            os.remove(draft)
    return True


def _brought_up_to_date(db: sqlite3.Connection, version: int, path: str) -> sqlite3.Connection:
    if 0 < version < FORMAT:
        try:
            _migrate(db)
        except sqlite3.OperationalError as error:
            if not is_read_only(error):
                raise
            return copy_in_memory(db)
        return db
    db.close()
    if version <= 0:
        raise DamagedStoreError(path, "it is empty, or not one of ours")
    raise StoreError(
        f"The store {path} has format {version}, from a newer version of experience; this one reads up to "
        f"{FORMAT}. It was left untouched. Upgrade experience to use it."
    )


def _migrate(db: sqlite3.Connection) -> None:
    from experience.store import migrations

    is_new = not version_of(db)
    migrations.migrate(db, FORMAT)
    if is_new:
        db.execute("REPLACE INTO notes VALUES (?, ?)", (RULES_NOTE, RULES))
