"""Which of our files a glob or a `find` reaches. Both are tried against our own paths, so no folder is ever listed."""

import os
import re
from fnmatch import fnmatchcase
from itertools import pairwise, takewhile
from pathlib import PurePath

from commands.hook.guard.places import GLOB_SIGNS, OUR_FILES, Protected, is_inside
from commands.hook.guard.shell_state import ShellState
from gates.shell import Invocation

_A_BACKUP = os.path.join("backups", "store-00000001.db")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MOST_SPELLINGS = 64
_NAME_TESTS = ("-name", "-iname", "-path", "-ipath", "-wholename")


def expanded(path: str, protected: Protected) -> list[str]:
    """The path, and what a shell could make of it among our files and the folders above them."""
    if GLOB_SIGNS.isdisjoint(path) or not path.isprintable():
        return [path]
    spellings = _spellings(path)
    patterns = [PurePath(os.path.realpath(one)).parts for one in spellings]
    return spellings + [str(own) for own in _ours(protected) if any(_matches(one, own.parts) for one in patterns)]


def holds_our_files(path: str, protected: Protected) -> bool:
    return is_inside(protected.home, path)


def found_by(call: Invocation, shell: ShellState, protected: Protected) -> list[str]:
    """What a `find` may list of ours: the starting points in our home, and what passes its tests from further up."""
    words = [word.text for word in call.arguments if word.text not in ("-H", "-L", "-P", "-E", "-x")]
    starts = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), words)) or ["."]
    roots = [path for start in starts for path in expanded(shell.path(start), protected)]
    below = [
        str(own)
        for root in roots
        if holds_our_files(root, protected)
        for own in _ours(protected)
        if is_inside(str(own), root) and _passes(words, own, PurePath(os.path.realpath(root)))
    ]
    return [root for root in roots if root in protected] + below


def _ours(protected: Protected) -> list[PurePath]:
    home = PurePath(os.path.realpath(protected.home))
    return [*(home / name for name in (*OUR_FILES, _A_BACKUP)), home, *home.parents]


def _spellings(path: str) -> list[str]:
    """The path with each choice of its `{a,b}`."""
    paths = [path]
    while len(paths) < _MOST_SPELLINGS and _BRACES.search(paths[0]):
        first = paths.pop(0)
        before, choices, after = _BRACES.split(first, maxsplit=1)
        paths += [before + choice + after for choice in choices.split(",")]
    return paths[:_MOST_SPELLINGS]


def _matches(pattern: tuple[str, ...], parts: tuple[str, ...]) -> bool:
    """Whether a glob matches a path, both given as their parts.

    As in a shell, `*` passes over a name that starts with a dot, and `**` stands for any number of folders.
    """
    if "**" in pattern:
        at = pattern.index("**")
        return _matches(pattern[:at], parts[:at]) and len(parts) > at and fnmatchcase(parts[-1], pattern[-1])
    return len(pattern) == len(parts) and all(
        fnmatchcase(name, glob) and (glob.startswith(".") or not name.startswith("."))
        for glob, name in zip(pattern, parts, strict=True)
    )


def _passes(words: list[str], path: PurePath, root: PurePath) -> bool:
    """Whether a name test lets it through, or there is none. Of the other tests, only depth and `-empty` count."""
    depth = len(path.parts) - len(root.parts)
    tests = []
    for previous, (test, value) in zip(["", *words], pairwise(words), strict=False):
        if test == "-maxdepth" and value.isdecimal() and len(value) < 4 and depth > int(value):
            return False
        if test in _NAME_TESTS and previous not in ("!", "-not"):
            subject = path.name if test in ("-name", "-iname") else str(path)
            tests.append(fnmatchcase(subject.lower(), value.lower().replace("./", "*/", 1)))
    return "-empty" not in words and (any(tests) or not tests)
