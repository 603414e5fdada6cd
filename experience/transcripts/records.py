"""A line of JSON as a record, in time and memory that its length bounds."""

import json
from collections.abc import Callable

from experience.transcripts.values import Record

MAX_CONTAINERS = 1_000_000
"""Opening brackets in one line. Each object takes 20 times more memory than the two bytes that spell it."""

_LONG_LINE = 1 << 20
_WORTH_AN_IMPORT = 1 << 20
_bytes_to_read = 0
_decode = json.JSONDecoder().decode

Parser = Callable[[bytes], Record | None]


def parse(line: bytes) -> Record | None:
    """None for anything but an object. Bytes that are not UTF-8 spoil only the text that they stand in."""
    if len(line) > _LONG_LINE and line.count(b"{") + line.count(b"[") > MAX_CONTAINERS:
        return None
    try:
        record = _decode(line.decode(errors="replace"))
    except (ValueError, RecursionError, MemoryError):
        return None
    return record if isinstance(record, dict) else None


def parser_for(size: int) -> Parser:
    """`parse`, or a quicker way to the same result once this process has enough to read. A stop hook seldom has."""
    global _bytes_to_read
    _bytes_to_read += size
    if _bytes_to_read < _WORTH_AN_IMPORT:
        return parse
    from orjson import loads

    def parse_quickly(line: bytes) -> Record | None:
        try:
            record = loads(line) if len(line) <= _LONG_LINE else parse(line)
        except ValueError:  # It is stricter, as about half a surrogate pair.
            return parse(line)
        return record if isinstance(record, dict) else None

    return parse_quickly
