"""Rows in the form in which the engine takes them. Each column is one JSON array, which DuckDB loads hundreds of times
quicker than it binds values, and which passes cheaply between processes.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter

from attrs import fields, frozen

from experience.analysis.rows import Row

BATCH = 2000


@frozen
class Batch:
    view: type[Row]
    columns: list[str]


def batches(rows: Iterable[Row]) -> Iterator[Batch]:
    """The rows of each view stay in their order."""
    waiting: dict[type[Row], list[Row]] = defaultdict(list)
    for row in rows:
        alike = waiting[type(row)]
        alike.append(row)
        if len(alike) == BATCH:
            yield _packed(waiting.pop(type(row)))
    yield from map(_packed, waiting.values())


def _packed(rows: list[Row]) -> Batch:
    view = type(rows[0])
    return Batch(view, [_json(list(map(attrgetter(column.name), rows))) for column in fields(view)])


def _json(values: list[object]) -> str:
    try:
        import orjson

        return orjson.dumps(values).decode()
    except (ImportError, TypeError):  # Half a surrogate pair, as of a cut emoji, is no text that DuckDB accepts.
        return json.dumps(values, ensure_ascii=False, default=str).encode(errors="replace").decode()
