"""Running somebody's SQL: freely for a person, and within limits for an agent."""

import json
import math
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, time
from decimal import Decimal

from attrs import frozen

from experience.analysis.rows import VIEWS, LessonRow
from experience.analysis.tables.engine import Engine
from experience.errors import ExperienceError
from gates.redaction import redact

MOST_ROWS = 200
MOST_SECONDS = 20.0
MOST_CHARACTERS = 40_000
LONGEST_VALUE = 2000

# Other table functions, such as `enable_logging` and `query`, can write or can hide one that does.
_READING_FUNCTIONS = frozenset(
    (
        *(f"read_{kind}{variant}" for kind in ("json", "ndjson") for variant in ("", "_auto", "_objects")),
        *("read_text", "glob", "range", "generate_series", "unnest", "json_each", "json_tree"),
    )
)
_NAMES_A_VIEW = re.compile("|".join(view.view for view in VIEWS if view is not LessonRow), re.IGNORECASE)


@frozen
class QueryResult:
    columns: tuple[str, ...]
    rows: list[dict[str, object]]
    truncated: bool = False


def needs_transcripts(query: str) -> bool:
    """A query over raw files alone need not wait for the views to be filled."""
    return bool(_NAMES_A_VIEW.search(query))


def run_freely(engine: Engine, query: str) -> QueryResult:
    names, rows = engine.table(query)
    columns = _distinct(names)
    return QueryResult(columns, [_record(columns, row, str) for row in rows])


def run_confined(engine: Engine, query: str, most_rows: int = MOST_ROWS, seconds: float = MOST_SECONDS) -> QueryResult:
    """One SELECT, capped in rows, size and time, with secrets redacted. The engine confines it to its folders."""
    must_only_read(engine, query)
    most_rows = max(1, min(most_rows, MOST_ROWS))
    names, rows = engine.table(query, most_rows + 1, seconds)
    columns, records, room = _distinct(names), [], MOST_CHARACTERS
    for row in rows[:most_rows]:
        record = _record(columns, row, _safe_text)
        room -= len(json.dumps(record, ensure_ascii=False))
        if room < 0:
            break
        records.append(record)
    return QueryResult(columns, records, truncated=len(records) < len(rows))


def must_only_read(engine: Engine, query: str) -> None:
    ((serialised,),) = engine.run("SELECT json_serialize_sql(?::VARCHAR)", query).fetchall()
    try:
        tree = json.loads(serialised)
    except RecursionError:
        raise ExperienceError("The query is nested too deeply.") from None
    if tree.get("error_type") == "parser":
        raise ExperienceError(f"Parser Error: {tree['error_message']}")
    if len(tree.get("statements", ())) != 1:
        raise ExperienceError("The engine is read-only: give it one SELECT, DESCRIBE or SUMMARIZE.")
    for name in _table_functions(tree):
        if name.lower() not in _READING_FUNCTIONS:
            raise ExperienceError(f"{name} is not available here. These are: {', '.join(sorted(_READING_FUNCTIONS))}.")


def _table_functions(tree: object) -> Iterator[str]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += node
        elif isinstance(node, dict):
            waiting += node.values()
            if node.get("type") == "TABLE_FUNCTION":
                yield str(node["function"].get("function_name"))


def _distinct(names: list[str]) -> tuple[str, ...]:
    """A join can repeat a name, and an object cannot."""
    columns: dict[str, None] = {}
    for name in names:
        spellings = (f"{name}_{number}" if number else name for number in range(len(names) + 1))
        columns[next(spelling for spelling in spellings if spelling not in columns)] = None
    return tuple(columns)


def _record(columns: tuple[str, ...], row: tuple[object, ...], text: Callable[[str], str]) -> dict[str, object]:
    return {name: _as_json(value, text) for name, value in zip(columns, row, strict=True)}


def _as_json(value: object, text: Callable[[str], str]) -> object:
    match value:
        case None | bool() | int():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case datetime():
            return value.replace(tzinfo=None).isoformat() + "Z"  # The engine's zone is UTC.
        case date() | time():
            return value.isoformat()
        case list() | tuple():
            return [_as_json(item, text) for item in value]
        case dict():
            return {text(str(key)): _as_json(item, text) for key, item in value.items()}
        case bytes():
            return text(value.decode(errors="backslashreplace"))
    return text(str(value))


def _safe_text(value: str) -> str:
    safe = redact(value[: 10 * LONGEST_VALUE])
    return safe if len(safe) <= LONGEST_VALUE else safe[:LONGEST_VALUE] + "…"
