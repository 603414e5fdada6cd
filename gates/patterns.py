"""Word lists, and regular expressions that cost nothing until used: compiling all would double a hook's start-up."""

import re
from collections.abc import Callable, Iterable
from functools import cache


def any_of(*alternatives: str) -> Callable[[], re.Pattern[str]]:
    """Call the result for the compiled pattern, in which `^` and `$` hold at every line."""
    return cache(lambda: re.compile("|".join(alternatives), re.MULTILINE))


def holds_any(text: str, cues: Iterable[str]) -> bool:
    for cue in cues:  # noqa: SIM110 - `any` takes twice as long, and this stands before most patterns.
        if cue in text:
            return True
    return False


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())
