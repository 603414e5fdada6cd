"""A line of JSON as a record, in time and memory that its length bounds."""

import json
from collections.abc import Callable

from experience.transcripts.lines import MAX_LINE_BYTES, TOO_LONG
from experience.transcripts.values import Record

MAX_CONTAINERS = 1_000_000
"""Opening brackets in one line. Each object takes 20 times more memory than the two bytes that spell it."""

_INVALID = "not a JSON record"
_LONG_LINE = 1 << 20
_WORTH_AN_IMPORT = 1 << 20
_bytes_to_read = 0
_decode = json.JSONDecoder().decode

Parser = Callable[[bytes], Record | str]


def parse(line: bytes) -> Record | str:
    """The record, or what is wrong with the line. Bytes that are not UTF-8 spoil only the text that they stand in."""
    if line is TOO_LONG:
        return f"over {MAX_LINE_BYTES >> 20} MiB"
    if len(line) > _LONG_LINE and line.count(b"{") + line.count(b"[") > MAX_CONTAINERS:
        return f"over {MAX_CONTAINERS:,} objects"
    try:
        record = _decode(line.decode(errors="replace").removeprefix("\ufeff"))  # Joined files each bring a BOM.
    except RecursionError:
        return "nested too deeply"
    except MemoryError:
        return "too large for the memory"
    except ValueError:
        return _INVALID
    return record if isinstance(record, dict) else _INVALID


def parser_for(size: int) -> Parser:
    """`parse`, or a quicker way to the same result once this process has enough to read."""
    global _bytes_to_read
    _bytes_to_read += size
    if _bytes_to_read < _WORTH_AN_IMPORT:
        return parse
    try:
        from orjson import loads
    except ImportError:
        return parse

    def parse_quickly(line: bytes) -> Record | str:
        try:
            record = loads(line) if len(line) <= _LONG_LINE else None  # It reserves 12 times the line's length.
        except ValueError:  # It is stricter, as about half a surrogate pair.
            record = None
        return record if isinstance(record, dict) else parse(line)

    return parse_quickly
