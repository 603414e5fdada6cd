"""G6, budget: the fix was found soon enough, and is short enough to inject."""

from collections.abc import Sequence
from typing import NamedTuple


class Limits(NamedTuple):
    max_calls: int = 40
    max_chars: int = 2000


def why_too_long(texts: Sequence[str], most: int) -> str:
    size = sum(map(len, texts))
    return f"it has {size} characters, and maxRecordChars is {most}" if size > most else ""


def why_too_slow(calls: int, most: int) -> str:
    return f"it took {calls} calls, and maxCalls is {most}" if calls > most else ""
