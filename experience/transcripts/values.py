"""Values out of parsed JSON. A field of the wrong type reads as an empty one, so no record can stop a reader."""

import json
import re
from datetime import UTC, datetime
from typing import Any

Record = dict[str, Any]

_LATEST = datetime(9999, 1, 1, tzinfo=UTC).timestamp()
_MOST_SECONDS = 10**11
"""A greater count is of milliseconds."""


def text(value: object) -> str:
    if not isinstance(value, str):
        return ""
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:  # Hosts cut text in the middle of an emoji, and half of one cannot be stored.
            return value.encode(errors="replace").decode()
    return value


def fields(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def integer(value: object) -> int | None:
    return value if isinstance(value, int) and abs(value) < 2**63 else None


def embedded(value: object) -> Record:
    """An object, or one that was saved as a string of JSON."""
    if not isinstance(value, str):
        return fields(value)
    try:
        return fields(json.loads(value))
    except (ValueError, RecursionError):
        return {}


def texts(content: object) -> list[str]:
    """The text of a message's content, which is a string or a list of blocks."""
    if isinstance(content, list):
        return [text(block["text"]) for block in content if isinstance(block, dict) and "text" in block]
    return [text(content)]


def moment(value: object) -> float:
    """Seconds since the epoch, from a time that starts with its year or from a count; 0 for anything else."""
    if isinstance(value, str):
        try:
            time = datetime.fromisoformat(value)
        except ValueError:
            return _respelled(value)
        seconds = (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    elif isinstance(value, int | float) and 0 < value < 1000 * _LATEST:
        seconds = value / 1000 if value > _MOST_SECONDS else value
    else:
        return 0.0
    return seconds if 0 < seconds < _LATEST else 0.0


def _respelled(value: str) -> float:
    """As tools that rewrite JSON spell a time. 01/02/2025 is not guessed at."""
    if count := re.fullmatch(r"(?:/Date\()?(\d{9,14}(?:\.\d{1,9})?)(?:\)/)?", value[:40]):
        return moment(float(count[1]))
    iso = value[:40].strip().upper().replace("/", "-").replace(" UTC", "Z")
    return moment(iso) if iso != value else 0.0
