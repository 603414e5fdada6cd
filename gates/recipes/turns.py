"""Follows a transcript turn by turn: what was asked, which files were edited, what was run, and how it ended."""

import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple

from gates.fingerprint import Fingerprint
from gates.recipes.commands import name_of, telling_runs, words_of
from gates.shell.roles import Role, job_of
from gates.trace import Call, Entry, Event, Happening, Message, Place, Result, Speaker

MOST_CALLS = 150
MOST_FILES = 20
MOST_COMMANDS = 20
"""A turn that did more was a project of its own, and shares something with any other."""

_NUMBERED = re.compile(r"(?<=/)[Vv]?\d{3}[^/]*?(?=\.\w+$)")


class Work(NamedTuple):
    """What a turn did. Files are relative to the project, and a numbered one is `migrations/*.sql`.

    Commands and checks are the names of those that passed, such as `uv run pytest`.
    """

    files: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    is_green: bool = False
    """Whether the last check passed or, if there was none, the last command that did anything."""

    @property
    def parts(self) -> set[str]:
        """Its files and commands. A check is no part, since all work ends with one."""
        return {*self.files, *self.commands}

    def follows(self, recipe: "Work") -> bool:
        """Whether it edited most of the recipe's files, or ran all of its commands."""
        has_commands = bool(recipe.commands) and self.parts.issuperset(recipe.commands)
        return has_commands or 2 * len({*recipe.files} & {*self.files}) > len(recipe.files)


Typed = Mapping[str, tuple[str, ...]]
"""The words of each command and check, by its name."""


class EndedTurn(NamedTuple):
    """A person's prompt, with the work that followed it."""

    prompt: Message
    work: Work
    typed: Typed
    first_call: Call | None
    calls: int


class TurnRecord(NamedTuple):
    """What is kept of a turn."""

    key: str
    """The same wherever the turn is read again."""
    session: str
    call: str
    time: float
    words: tuple[str, ...]
    """A digest of each word by which it was asked."""
    work: Work
    arguments: Mapping[str, frozenset[str]]
    """For each command and check, by its name, the digests of its words."""
    calls: int = 0
    host: str = ""


class TurnTracker:
    """Finds a transcript's turns. Feed it the entries in order, each with whether it really passed."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._prompt: Message | None = None
        self._calls: list[tuple[Call, bool]] = []
        self._is_interrupted = self._has_news = False

    @property
    def oldest_open(self) -> Place | None:
        return self._prompt.place if self._prompt and len(self._calls) <= MOST_CALLS else None

    def feed(self, entry: Entry, passed: bool, is_new: bool = True) -> list[EndedTurn]:
        """The turn that this entry ends, unless all of that turn had been read before."""
        if isinstance(entry, Call):
            if self.oldest_open:
                self._calls.append((entry, passed))
                self._has_news |= is_new
        elif _begins_a_turn(entry):
            ended = self.finish()
            # A slash command brings its own instructions, and needs no recipe.
            self._prompt = entry if isinstance(entry, Message) and not entry.text.startswith("/") else None
            self._calls = []
            self._is_interrupted, self._has_news = False, is_new
            return ended
        elif isinstance(entry, Event) and entry.kind is Happening.INTERRUPTION:
            self._is_interrupted = True
        return []

    def finish(self) -> list[EndedTurn]:
        """The open turn as it stands, if it has news. It stays open, since it may go on."""
        if not (self._prompt and self._has_news):
            return []
        self._has_news = False
        work, typed = work_of(self._calls if len(self._calls) <= MOST_CALLS else [], self._root)
        work = work._replace(is_green=work.is_green and not self._is_interrupted)
        return [EndedTurn(self._prompt, work, typed, self._calls[0][0] if self._calls else None, len(self._calls))]


def work_of(calls: list[tuple[Call, bool]], root: str) -> tuple[Work, Typed]:
    """What the calls did, and how their commands were typed. Each comes with whether it really passed."""
    files: dict[str, None] = {}
    passes: dict[bool, dict[str, tuple[str, ...]]] = {True: {}, False: {}}
    last_passed: dict[bool, bool] = {}
    for call, passed in calls:
        if call.result is Result.OK:
            edited = (_relative(edit.path, call.folder, root) for edit in call.edits if not edit.deleted)
            files |= dict.fromkeys(filter(None, edited))
        for run in telling_runs(call):
            is_check = run.role is Role.CHECK or bool(job_of(run.invocation))
            last_passed[is_check] = passed
            if passed and (name := name_of(run)):
                passes[is_check][name] = words_of(run)
    if len(files) > MOST_FILES or len(passes[False]) > MOST_COMMANDS:
        return Work(), {}
    commands, checks = tuple(passes[False]), tuple(passes[True])[-MOST_COMMANDS:]
    is_green = last_passed.get(True, last_passed.get(False, bool(files)))
    return Work(tuple(files), commands, checks, is_green), passes[True] | passes[False]


def work_in(fingerprint: Fingerprint) -> Work:
    """The files and commands of the recipe that has this fingerprint."""
    files = (one.name for one in fingerprint.targets if one.kind in ("file", "numbered"))
    return Work(tuple(files), tuple(one.name for one in fingerprint.targets if one.kind == "command"))


def _begins_a_turn(entry: Message | Event) -> bool:
    by_a_person = entry.speaker is Speaker.PERSON if isinstance(entry, Message) else entry.kind is Happening.COMMAND
    return by_a_person and not entry.agent


def _relative(path: str, folder: str, root: str) -> str:
    """The path from the project's root, or "" if it lies outside."""
    path, folder, root = (one.replace("\\", "/") for one in (path, folder or root, root))
    whole = posixpath.normpath(path if path[1:2] == ":" else posixpath.join(folder, path))
    start = root.rstrip("/") + "/"
    inside = whole[len(start) :] if root and whole.lower().startswith(start.lower()) else ""
    return _NUMBERED.sub("*", inside) if len(inside) <= 200 else ""
