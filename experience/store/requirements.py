"""What the store needs of the SQLite that Python comes with."""

import sqlite3
from contextlib import closing

OLDEST = (3, 34)
_FEATURES = {"FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (text)", "JSON": "SELECT value FROM json_each('[]')"}


def lack() -> str:
    """Why this SQLite cannot be used, as in "is older than 3.34", or nothing."""
    if sqlite3.sqlite_version_info < OLDEST:
        return f"is older than {'.'.join(map(str, OLDEST))}"
    missing = [name for name, statement in _FEATURES.items() if not _runs(statement)]
    return f"was built without {' and '.join(missing)}" if missing else ""


def _runs(statement: str) -> bool:
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute(statement)
        except sqlite3.OperationalError:
            return False
    return True
