"""Word lists, and regular expressions that cost nothing until used: compiling all would double a hook's start-up."""

import re
from collections.abc import Callable
from functools import cache


def any_of(*alternatives: str) -> Callable[[], re.Pattern[str]]:
    """Call the result for the compiled pattern, in which `^` and `$` hold at every line."""
    return cache(lambda: re.compile("|".join(alternatives), re.MULTILINE))


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())
