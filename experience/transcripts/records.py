"""A line of JSON as a record, in time and memory that its length bounds."""

import json
import re
from collections.abc import Callable
from contextlib import suppress

from experience.transcripts.lines import MAX_LINE_BYTES, TOO_LONG
from experience.transcripts.values import Record

MAX_CONTAINERS = 1_000_000
"""Opening brackets in one line. Each object takes 20 times more memory than the two bytes that spell it."""

_INVALID = "not a JSON record"
_LONG_LINE = 1 << 20
_SALVAGE_TRIES = 50
_RECORD_KEYS = {"timestamp", "time", "sessionId", "parts"}
_OPENING = re.compile(r'\{"')
_decoder = json.JSONDecoder()

Parser = Callable[[bytes], Record | str]


def parse(line: bytes) -> Record | str:
    """The record, or what is wrong with the line. Bytes that are not UTF-8 spoil only the text that they stand in."""
    if line is TOO_LONG:
        return f"over {MAX_LINE_BYTES >> 20} MiB"
    if len(line) > _LONG_LINE and line.count(b"{") + line.count(b"[") > MAX_CONTAINERS:
        return f"over {MAX_CONTAINERS:,} objects"
    try:
        record = _decoder.decode(line.decode(errors="replace").removeprefix("\ufeff"))  # Joined files each bring a BOM.
    except RecursionError:
        return "nested too deeply"
    except MemoryError:
        return "too large for the memory"
    except ValueError:
        return _INVALID
    return record if isinstance(record, dict) else _INVALID


def quick_parser() -> Parser:
    """A quicker way to the result of `parse`, at the price of an import that a hook cannot afford."""
    try:
        from orjson import loads
    except ImportError:  # It has no wheel for the newest Python.
        return parse

    def parse_quickly(line: bytes) -> Record | str:
        try:
            record = loads(line) if len(line) <= _LONG_LINE else None  # It reserves 12 times the line's length.
        except ValueError:  # It is stricter, as about half a surrogate pair.
            record = None
        return record if isinstance(record, dict) else parse(line)

    return parse_quickly


def salvage(line: bytes) -> list[Record]:
    """The whole records on a damaged line, where two writers met or a crash left NUL padding.

    An object inside a torn record is told from a record by its keys, and by what follows it.
    """
    if len(line) > _LONG_LINE:
        return []
    text, found, position = line.decode(errors="replace"), [], 0
    for _ in range(_SALVAGE_TRIES):
        if not (opening := _OPENING.search(text, position)):
            break
        position = opening.end()
        with suppress(ValueError, RecursionError):
            record, position = _decoder.raw_decode(text, opening.start())
            if not text.startswith((",", "]", "}"), position) and record.keys() & _RECORD_KEYS:
                found.append(record)
    return found
