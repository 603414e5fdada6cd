"""Absolute paths, which name users and tie a lesson to one machine."""

import re
from functools import lru_cache

from gates.redaction.rule import AFTER_ESCAPE, WIDE_PUNCTUATION, Match, RedactionRule

MASK = "<path>"

_UNIX = ("bin", "sbin", "usr", "lib", "lib64", "etc", "opt", "var", "run", "nix", "snap")
_SYSTEM = (*_UNIX, "Applications", "Library", "System")
_SHARED = ("tmp", "dev", "proc", "sys")
_WINDOWS_OWN = r"(?:windows|program\\? files)"
"""Git Bash spells their drive `/c/`."""
_PRIVATE = ("home", "Users", "root", "mnt", "media", "Volumes", "private", "srv", "workspace", "workspaces", "work")
_PROJECTS = ("app", "build", "builds", "code", "data", "project", "projects", "repo", "scratch", "src")
"""Where containers and servers keep a checkout."""
_ROUTE = r"api|v\d+|repos|orgs|users?|auth|graphql"
_NAMES_A_USER = r"(?i)(?:^|[/-])(?:home|users)[/-]|pytest-of-|^/var/folders/"
_HOME_ITSELF = r"(?i)(?:.*/)?(?:home|users|media)/[^/]+|.*(?:-(?:home|users)-|pytest-of-)[^/]*"

_AFTER_AN_EMPTY_HOST = r"(?<=://)(?=/)|(?<=:///)"
"""As in `unix:///home/a.sock`, and in `sqlite:////home/a.db` or `sqlite:///C:/a.db`."""
_EDGE = r"(?<![\w./\\~*$%@)\]}-])(?<!<path>)(?<!<url>)"
_START = rf"(?:{_EDGE}|(?<=(?<!\S)-[A-Za-z])|(?<=:-)|{_AFTER_AN_EMPTY_HOST}|{AFTER_ESCAPE})"
_LETTER = rf"[^\s/\\\"'`<>|;:,&=*?$()\[\]{{}}\x00-\x1f{WIDE_PUNCTUATION}]"
_WORD = rf"(?:{_LETTER}|\\ |'(?<=[A-Z]')(?=[A-Z]))++"
_MORE_WORDS = rf"(?: (?:(?=[A-Z]|[^\x00-\x7f]){_WORD}|\({_WORD}\))){{1,3}}+"
"""A space is taken to be part of a folder's name when a capital, Chinese or a bracket follows, as in `Jane Doe`."""


def _components(separator: str) -> str:
    user = rf"(?<=[Uu]sers[/\\]|sers\\\\){_WORD}(?:(?: {_WORD}){{1,2}}+(?=\\)|{_MORE_WORDS})"
    return rf"(?:{separator}(?:{user}|{_WORD}(?:{_MORE_WORDS}(?={separator}))?+))++"


_POSIX = rf"(?=[/~]|file:){_START}(?:file://)?(?P<path>~?{_components('/')})"
_LEADING = r"(?<![a-z0-9_]/)|(?<=[\\\d-][a-z]/)"
"""Most slashes stand inside a relative path, where no absolute one can start."""
_BACKSLASH = r"(?:\\\\?+|/)"
_DRIVE = rf"{_START}(?:file:///)?[A-Za-z]:"
_SHARE = r"(?<![^\s\"'])\\\\[\w.-]{2,}+"
_WINDOWS = rf"(?=.:|file:|\\)(?:{_DRIVE}|{_SHARE}){_components(_BACKSLASH)}"
_ESCAPED = rf"(?:(?<![\w-])|{AFTER_ESCAPE})(?P<slash>\\/|%2[Ff]|-)(?:home|Users)(?P=slash)(?:[\w.%-]|\\/)++"
"""A home folder in JSON, in a URL, or in the name that Claude Code gives a project's history."""


def _masked(path: str) -> str:
    """Only the last name is kept, and not even that if it is a user's. A full stop after it ends the sentence."""
    bare = path.rstrip(".")
    name = "" if re.fullmatch(_HOME_ITSELF, bare) else "/" + bare.rpartition("/")[2]
    return MASK + name + path[len(bare) :]


def _is_file_path(path: str) -> bool:
    """As opposed to a slash command, a web route or a sed address."""
    top, *rest = path[1:].split("/")
    if not rest or top in _SYSTEM + _SHARED + _PRIVATE:
        return bool(rest)
    has_extension = re.search(r"\w\.[A-Za-z]", rest[-1])
    if re.fullmatch(_ROUTE, top) or not re.fullmatch(r"[\w.-]+", top, re.ASCII):
        return bool(has_extension and top.isalpha() and len(rest) > 1 and top != "api")
    return bool(len(rest) > 1 or has_extension)


def _private_posix(match: Match) -> str | None:
    path = match["path"]
    if path.startswith("~") or not _is_file_path(path):
        return None
    is_common = path.split("/")[1] in _SYSTEM + _SHARED or re.match(rf"/[a-z]/{_WINDOWS_OWN}", path, re.IGNORECASE)
    return None if is_common and not re.search(_NAMES_A_USER, path) else _masked(path)


def _any_posix(match: Match) -> str | None:
    path = match["path"]
    if path.startswith("~"):
        return None if path.startswith("~/.") else _masked(path)
    top, *rest = path[1:].split("/")
    if top in _SHARED and (len(rest) <= 1 or top != "tmp"):
        return _private_posix(match)
    return _masked(path) if _is_file_path(path) or (rest and top in _PROJECTS) else None


def _any_windows(match: Match) -> str | None:
    is_escape = re.match(r"[a-z]:\\[nrt]", match[0]) and match[0].count("\\") == 1
    return None if is_escape else _masked(re.sub(r"\\+", "/", match[0]))


def _private_windows(match: Match) -> str | None:
    return None if re.match(rf"(?i).:[/\\]+{_WINDOWS_OWN}", match[0]) else _any_windows(match)


@lru_cache(maxsize=16)
def relative_to(root: str) -> RedactionRule:
    """Paths under the project's root lose that root, and the root itself becomes `.`."""
    parts = [re.escape(part).replace(r"\ ", r"\\?\ ") for part in re.split(r"[/\\]+", root.rstrip("/\\"))]
    spelling = _BACKSLASH.join(parts)
    if re.match(r"[A-Za-z]:", root):
        spelling = rf"(?i:(?:{root[0]}:|/{root[0]}){_BACKSLASH}{_BACKSLASH.join(parts[1:])})"
    start = rf"(?=[/\\]|.:|file:){_START}(?:file://)?"
    pattern = rf"{start}{spelling}(?:(?P<inside>{_BACKSLASH})(?={_LETTER})|(?![\w-]|\.\w))"
    name = re.split(r"[/\\ ]", root.rstrip("/\\ "))[-1].lower()
    return RedactionRule(
        "path", cues=name, pattern=pattern, mask=lambda match: "" if match["inside"] else ".", sample=root
    )


PRIVATE_PATHS = (
    RedactionRule(
        "path", cues=":\\ :/ \\\\", pattern=_WINDOWS, mask=_private_windows, sample=r"C:\Users\Jane {8}\p\a.py"
    ),
    RedactionRule("path", cues="/", then=_LEADING, pattern=_POSIX, mask=_private_posix, sample="/home/{8}/p/a.py"),
)
ESCAPED_HOME = RedactionRule(
    "absolute path", cues=r"\/ %2f -users- -home-", pattern=_ESCAPED, mask=MASK, sample="%2Fhome%2F{8}%2Fa.py"
)
ABSOLUTE_PATHS = (
    RedactionRule(
        "absolute path", cues=":\\ :/ \\\\", pattern=_WINDOWS, mask=_any_windows, sample=r"C:\Windows\{8}\a.dll"
    ),
    RedactionRule(
        "absolute path", cues="/", then=_LEADING, pattern=_POSIX, mask=_any_posix, sample="/opt/{8}/bin/tool"
    ),
    ESCAPED_HOME,
)
