"""The patterns by which a stop names a command or an edit, such as `git push * main` or `edit:dist/*`.

They are matched before every shell call, so nothing heavy is imported. docs/corrections.md describes the language.
"""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from gates.shell import Command, Invocation, Redirect, Word, invocations
from gates.shell.programs import changes_the_path, cmdlet_of, layers, peel, unwrapped
from gates.shell.tables import ELSEWHERE, RUNS_SCRIPTS, UNCLUSTERED, USE_THE_PATH

_ANY = "*"
_EDIT = "edit:"
BARE = "bare:"
_POWERSHELL = "powershell:"
_UNLESS = "unless"
_LONGEST = 200
_SHELL_SYNTAX = frozenset(";&|<`'\"")
_LONGEST_CLUSTER = 4


class BadPattern(ValueError):
    """The message says what is wrong, to the person who typed it."""


class StopPattern:
    """Made by `parse`. `text` is what is shown and stored, and two patterns are equal if their texts are."""

    __slots__ = ("command", "exceptions", "is_bare", "is_powershells", "path", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.path = ""
        self.is_bare = text.startswith(BARE)
        """Whether it matches only a program that is looked for on the PATH as the shell has it."""
        self.is_powershells = text.startswith(_POWERSHELL)
        """Whether it matches only what PowerShell is given, and nothing in a script for another shell."""
        self.command: Invocation | None = None
        self.exceptions: list[Invocation] = []

    @property
    def prefix(self) -> list[str]:
        """Its words, if every command that starts with them matches; otherwise none."""
        return (
            []
            if self.path
            or self.is_bare
            or self.is_powershells
            or self.exceptions
            or _ANY in self.text
            or ">" in self.text
            else self.text.split()
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StopPattern) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"StopPattern({self.text!r})"


def parse(text: str) -> StopPattern:
    """The pattern that a text spells. Raises `BadPattern`."""
    pattern = StopPattern(" ".join(text.split()))
    if len(pattern.text) > _LONGEST or not pattern.text.isprintable():
        raise BadPattern(f"A pattern is at most {_LONGEST} printable characters.")
    if pattern.text.startswith(_EDIT):
        pattern.path = pattern.text.removeprefix(_EDIT).strip().replace("\\", "/").removeprefix("./")
        pattern.text = _EDIT + pattern.path
    else:
        parts = re.split(rf"(?<!\S){_UNLESS}(?!\S)", pattern.text.removeprefix(BARE).removeprefix(_POWERSHELL))
        pattern.command, *pattern.exceptions = (_read(part.split()) for part in parts)
    if not cues(pattern):
        raise BadPattern(f"`{pattern}` would stop too much. Name a program, a long flag or a path, as in edit:dist/*.")
    return pattern


def first_match(
    patterns: Iterable[StopPattern], command_line: str, powershell: bool = False
) -> tuple[StopPattern, str] | None:
    """The first command of the line that a pattern matches, as that pattern and the command's text; or None."""
    lowered = command_line.lower()
    cued = [pattern for pattern in patterns if pattern.command and any(cue in lowered for cue in cues(pattern))]
    is_activated = False
    for invocation in invocations(command_line, powershell) if cued else ():
        is_activated |= changes_the_path(invocation)
        if _runs_here(invocation.command):
            programs = [layer for layer in layers(invocation.command) if not _leaves(layer)]
            for pattern in cued:
                if pattern.is_powershells and not invocation.command.powershell:
                    continue
                bare = [] if is_activated else [*filter(_is_bare, programs)]
                if _fits_any(pattern.command, bare if pattern.is_bare else programs) and not any(
                    _fits_any(exception, programs) for exception in pattern.exceptions
                ):
                    return pattern, invocation.command.text
    return None


def matches_edit(pattern: StopPattern, path: str) -> bool:
    """Whether the pattern names the file or a folder above it. A path in the project starts at its root."""
    path = "/" + path.replace("\\", "/").removeprefix("./").lstrip("/")
    wanted = pattern.path.rstrip("/") if pattern.path.startswith("/") else "*/" + pattern.path.rstrip("/")
    return bool(pattern.path) and (_is_like(path, wanted) or _is_like(path, wanted + "/*"))


def cues(pattern: StopPattern) -> tuple[str, ...]:
    """Words, one of which is in every line or path that matches. They are in lower case: search ignoring case."""
    named = [pattern.path]
    if command := pattern.command:
        long_flags = [flag.partition("=")[0] for flag in command.flags if flag.startswith("--")]
        named = [command.program, *command.family.split()[1:], *command.operands, *long_flags]
        named += [redirect.target.text for redirect in command.command.redirects]
    longest = max(re.split(r"[*/\\\s]", " ".join(named)), key=len)
    return (longest.lower(),) if longest else ()


def _read(words: list[str]) -> Invocation:
    if not words:
        raise BadPattern(f"A pattern needs a command, such as `npm install`, and so does each side of `{_UNLESS}`.")
    if odd := _SHELL_SYNTAX.intersection("".join(words)):
        raise BadPattern(f"A pattern is one command, with no quotes or operators. Take out {min(odd)}")
    if words[0].startswith(("-", ">")):
        raise BadPattern(f"A pattern starts with a program. For any program, write: * {' '.join(words)}")
    command = Command()
    if words[-2:-1] == [">"]:
        command.redirects, words = [Redirect(">", Word(words[-1], words[-1]))], words[:-2]
    if ">" in "".join(words):
        raise BadPattern("A redirection comes last, with a space on each side, as in: * > nul")
    command.words, command.powershell = [Word(word, word) for word in words], True
    return unwrapped(command, command.words)


def _runs_here(command: Command) -> bool:
    """Whether it is in no script for a container or another machine. A substitution is run before it is sent."""
    while parent := command.parent:
        if command.nesting != "substitution":
            sender = peel(parent)
            if cmdlet_of(sender) == "invoke-command" or _leaves(sender):
                return False
        command = parent
    return True


def _is_bare(layer: Invocation) -> bool:
    """Whether nothing supplies the program: no folder before its name, and no wrapper such as `uv run`."""
    typed = layer.command.words[len(layer.prefix)].text
    return "/" not in typed and "\\" not in typed and USE_THE_PATH.issuperset(layer.wrappers)


def _leaves(layer: Invocation) -> bool:
    return not ELSEWHERE.isdisjoint(layer.wrappers)


def _fits_any(wanted: Invocation | None, programs: list[Invocation]) -> bool:
    return wanted is not None and any(_fits(wanted, found) for found in programs)


def _fits(wanted: Invocation, found: Invocation) -> bool:
    if not _is_the_program(wanted, found):
        return False
    quoted = {word.text for word in found.arguments if any(mark in word.raw for mark in ("'", '"', "\\*"))}
    words = _words(wanted)
    flags = found.flags if words else _own_flags(found)
    targets = [each.target.text.lower() for each in found.command.redirects if ">" in each.operator]
    return (
        _starts_with(_words(found), words, quoted)
        and all(_has_flag(found, flags, flag, quoted) for flag in wanted.flags)
        and all(any(_is_like(one, each.target.text.lower()) for one in targets) for each in wanted.command.redirects)
    )


def _is_the_program(wanted: Invocation, found: Invocation) -> bool:
    """`python` is any of that name, in whatever folder; `.venv/bin/python` and `npm.cmd` are only those."""
    name = wanted.command.words[0].text.replace("\\", "/").removeprefix("./").lower()
    typed = found.command.words[len(found.prefix)].text.replace("\\", "/").lower()
    return _is_like(found.program.lower(), name) or _is_like("/" + typed, "*/" + name.lstrip("/"))


def _words(invocation: Invocation) -> list[str]:
    """Its subcommands and operands, with the `run` of `npm run test` that the family leaves out."""
    words = [*invocation.family.split()[1:], *invocation.operands]
    if invocation.program in RUNS_SCRIPTS and "run" not in words:
        return ["run", *words] if any(word.text == "run" for word in invocation.arguments) else words
    return words


def _own_flags(found: Invocation) -> Sequence[str]:
    """Those before the command that it wraps: `sudo sed -i` is no `sudo -i`."""
    start = len(found.prefix)
    end = next((len(layer.prefix) for layer in layers(found.command) if len(layer.prefix) > start), None)
    return unwrapped(found.command, found.command.words[start:end]).flags if end else found.flags


def _starts_with(found: list[str], wanted: list[str], quoted: set[str]) -> bool:
    ends = {0}
    for word in wanted:
        if word == _ANY and ends:
            ends = set(range(min(ends), len(found) + 1))
        else:
            ends = {at + 1 for at in ends if at < len(found) and _is_like(found[at], word, found[at] in quoted)}
    return bool(ends)


def _has_flag(found: Invocation, flags: Sequence[str], wanted: str, quoted: set[str]) -> bool:
    name, _, value = wanted.partition("=")
    if cmdlet_of(found):
        name = name.lower()
    for flag in flags:
        its_name, _, its_value = flag.partition("=")
        if _is_like(its_name.lower() if cmdlet_of(found) else its_name, name) and (
            not value or ("=" in flag and _is_like(its_value, value, flag in quoted or its_value in quoted))
        ):
            return True
    if value or found.program in UNCLUSTERED or cmdlet_of(found) or not 0 < len(name) - 1 <= _LONGEST_CLUSTER:
        return False
    clusters = (re.match(r"-([A-Za-z0-9]+)", flag[:2] if flag in quoted else flag) for flag in flags)
    return set(name[1:]) <= set("".join(cluster[1] for cluster in clusters if cluster))


def _is_like(text: str, wanted: str, is_quoted: bool = False) -> bool:
    """A `*` stands for any text that was not quoted, and `\\*` for a star."""
    if _ANY not in wanted or is_quoted:
        return _ANY not in wanted and text == wanted
    return fnmatchcase(text, re.sub(r"\\(\*)|([\[?])", r"[\1\2]", wanted))
