"""From one format of the store to the next.

Format N is reached by the steps in the folder `formatN`, in the order of their names: SQL scripts, and Python files
with a function `migrate(db)`. A released folder never changes. Steps must be quick, as a hook may be the first to run
them: whatever the rules derive from a lesson is left to `rebuilding`.
"""

import runpy
import sqlite3
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).parent


def migrate(db: sqlite3.Connection, wanted: int) -> None:
    """Bring the store to the wanted format. Each format is one transaction, so that a kill leaves a whole one."""
    while _format_of(db) < wanted:
        db.execute("BEGIN IMMEDIATE")
        with db:
            following = _format_of(db) + 1  # Another process may have got the lock first.
            if following <= wanted:
                for step in sorted((FOLDER / f"format{following}").glob("[0-9]*")):
                    _run(db, step)
                db.execute(f"PRAGMA user_version = {following}")


def _format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _run(db: sqlite3.Connection, step: Path) -> None:
    if step.suffix == ".py":
        runpy.run_path(str(step))["migrate"](db)
    elif step.suffix == ".sql":
        for statement in _statements(step.read_text(encoding="utf-8")):
            db.execute(statement)


def _statements(script: str) -> Iterator[str]:
    """The statements of a script, one at a time, since `executescript` would commit the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
