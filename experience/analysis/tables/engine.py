"""The embedded DuckDB that holds the views. It lives in memory, loads no extension and reaches no network."""

import os
import string
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import starmap
from typing import Any, TypeVar

import duckdb
from attrs import fields

from experience.analysis.rows import SQL_TYPES, VIEWS, Row
from experience.analysis.tables.packing import BATCH, Batch
from experience.errors import ExperienceError

R = TypeVar("R", bound=Row)

_SETTINGS = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "allow_persistent_secrets": "false",
    "python_enable_replacements": "false",
    "memory_limit": "500MB",
    "threads": "2",  # Each thread takes its own buffers from that memory.
}


class Engine:
    def __init__(self, folders: Sequence[str] | None = None) -> None:
        """Queries can read files in `folders`; by default, any local file."""
        self._spill = tempfile.TemporaryDirectory(prefix="experience-") if _can_spill() else None
        self._db = duckdb.connect(config={**_SETTINGS, "temp_directory": self._spill.name if self._spill else ""})
        self._db.execute("SET GLOBAL TimeZone = 'UTC'; SET enable_progress_bar = false")
        self._db.execute("SET allowed_directories = ?::VARCHAR[]", [list(_drives() if folders is None else folders)])
        self._db.execute("SET enable_external_access = false; SET lock_configuration = true")
        for view in VIEWS:
            columns = ", ".join(f'"{column.name}" {SQL_TYPES[column.type]}' for column in fields(view))
            self._db.execute(f"CREATE TABLE {view.view} ({columns})")

    def close(self) -> None:
        self._db.close()
        if self._spill:
            self._spill.cleanup()

    def load(self, batch: Batch) -> None:
        columns = fields(batch.view)
        given = ", ".join(f'? AS "{column.name}"' for column in columns)
        unpacked = ", ".join(f"""unnest(from_json("{c.name}", '["{SQL_TYPES[c.type]}"]'))""" for c in columns)
        self.run(f"INSERT INTO {batch.view.view} SELECT {unpacked} FROM (SELECT {given})", *batch.columns)

    def rows(self, query: str, *parameters: object) -> Iterator[tuple[Any, ...]]:
        """The result of our own SQL, streamed."""
        with self._db.cursor() as cursor, _explained():
            cursor.execute(query, parameters or None)
            while batch := cursor.fetchmany(BATCH):
                yield from batch

    def select(self, view: type[R], clauses: str = "", *parameters: object) -> Iterator[R]:
        """`clauses` is our own SQL, never a user's text."""
        return starmap(view, self.rows(f"SELECT {view.view}.* FROM {view.view} {clauses}", *parameters))

    def by_row(self, view: type[R], numbers: Iterable[int]) -> dict[int, R]:
        """The rows with these values of `rowid`, so that a search through many need not fetch them all whole."""
        query = f"SELECT rowid, * FROM {view.view} WHERE rowid IN (SELECT unnest(?::VARCHAR::BIGINT[])) ORDER BY rowid"
        return {number: view(*values) for number, *values in self.rows(query, str(list(numbers)))}

    def run(self, query: str, *parameters: object) -> duckdb.DuckDBPyConnection:
        with _explained():
            return self._db.execute(query, parameters or None)

    def table(
        self, query: str, most_rows: int | None = None, seconds: float | None = None
    ) -> tuple[list[str], list[tuple[object, ...]]]:
        """The column names and rows of any query."""
        with self._deadline(seconds), _explained():
            if not self._db.extract_statements(query):
                raise ExperienceError('The query is empty. Try: experience sql "SELECT * FROM sessions"')
            result = self._db.execute(query)
            names = [column[0] for column in result.description or ()]
            return names, result.fetchall() if most_rows is None else result.fetchmany(most_rows)

    @contextmanager
    def _deadline(self, seconds: float | None) -> Iterator[None]:
        timer = threading.Timer(seconds or 0, self._db.interrupt)
        if seconds:
            timer.start()
        try:
            yield
        except ExperienceError as error:
            if seconds and isinstance(error.__cause__, duckdb.InterruptException):
                raise ExperienceError(f"The query was stopped after {seconds:g} seconds. Narrow it.") from None
            raise
        finally:
            timer.cancel()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, OverflowError) as error:
        raise ExperienceError(str(error)) from error


def _can_spill() -> bool:
    """A read-only sandbox has no temporary folder."""
    try:
        return bool(tempfile.gettempdir())
    except OSError:
        return False


def _drives() -> list[str]:
    return [f"{letter}:\\" for letter in string.ascii_uppercase] if os.name == "nt" else ["/"]
