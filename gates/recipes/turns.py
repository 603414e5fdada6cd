"""Follows a transcript turn by turn: what was asked, which files were edited, what was run, and how it ended."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from gates.fingerprint import Fingerprint
from gates.output.result import only_reads
from gates.shell.roles import TASK_RUNNERS, Role, job_of
from gates.shell.runs import Run, called_for, runs_of
from gates.trace import Call, Entry, Event, Happening, Message, Place, Result, Speaker, Tool

MOST_CALLS = 150
MOST_FILES = 20
MOST_COMMANDS = 20
"""A turn that did more was a project of its own, and shares something with any other."""

_ANY_WORK = re.compile(
    r"(?:rm|rmdir|cp|mv|ln|mkdir|touch|chmod|kill|pkill|source|export|unset|open|curl|experience|\.)(?: |$)"
    r"|git (?!tag$)|[A-Za-z]+-(?:Item|Process)\b|(?:python[\d.]*|node|bash|sh|git)$"
)
_NAME = re.compile(r"[\w./:@ -]{1,80}")
_GAP = "..."
_NUMBERED = re.compile(r"(?<=/)[Vv]?\d{3}[^/]*?(?=\.\w+$)")
_FLAG = re.compile(r"--[a-z][a-z-]{1,30}(?==|$)")


class Work(NamedTuple):
    """What a turn did. Files are relative to the project, and a numbered one is `migrations/*.sql`.

    Commands and checks are those that passed. They keep their long flags, and `...` stands for values and operands.
    """

    files: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    is_green: bool = False
    """Whether the last check passed or, if there was none, the last command that did anything."""

    @property
    def parts(self) -> set[str]:
        """Its files and the names of its commands. A check is no part, since all work ends with one."""
        return {*self.files, *map(name_of, self.commands)}

    def follows(self, recipe: "Work") -> bool:
        """Whether it edited most of the recipe's files, or ran all of its commands."""
        has_commands = bool(recipe.commands) and self.parts.issuperset(map(name_of, recipe.commands))
        return has_commands or 2 * len({*recipe.files} & {*self.files}) > len(recipe.files)


class EndedTurn(NamedTuple):
    """A person's prompt, with the work that followed it."""

    prompt: Message
    work: Work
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
    calls: int = 0
    host: str = ""


class TurnTracker:
    """Feed it a transcript's entries in order, each with whether it is a command that really passed."""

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
        work = work_of(self._calls, self._root) if len(self._calls) <= MOST_CALLS else Work()
        work = work._replace(is_green=work.is_green and not self._is_interrupted)
        return [EndedTurn(self._prompt, work, self._calls[0][0] if self._calls else None, len(self._calls))]


def work_of(calls: list[tuple[Call, bool]], root: str) -> Work:
    """Each call comes with whether it is a command that really passed."""
    files: dict[str, None] = {}
    passes: dict[bool, dict[str, str]] = {True: {}, False: {}}
    last_passed: dict[bool, bool] = {}
    for call, passed in calls:
        if call.result is Result.OK:
            edited = (_relative(edit.path, call.folder, root) for edit in call.edits if not edit.deleted)
            files |= dict.fromkeys(filter(None, edited))
        for run in _telling_runs(call):
            is_check = run.role is Role.CHECK or bool(job_of(run.invocation))
            last_passed[is_check] = passed
            if passed and (command := _spelled(run)):
                passes[is_check][name_of(command)] = command
    if len(files) > MOST_FILES or len(passes[False]) > MOST_COMMANDS:
        return Work()
    commands, checks = tuple(passes[False].values()), tuple(passes[True].values())[-MOST_COMMANDS:]
    return Work(tuple(files), commands, checks, last_passed.get(True, last_passed.get(False, bool(files))))


def work_in(fingerprint: Fingerprint) -> Work:
    """The files and commands of the recipe that has this fingerprint."""
    files = (one.name for one in fingerprint.targets if one.kind in ("file", "numbered"))
    return Work(tuple(files), tuple(one.name for one in fingerprint.targets if one.kind == "command"))


def name_of(command: str) -> str:
    """A command of `Work` without its flags and its gap."""
    return command.removesuffix(f" {_GAP}").partition(" --")[0]


def is_the_projects_own(command: str) -> bool:
    """Whether it runs one of the project's scripts or tasks, of which no agent knows beforehand."""
    program, *rest = name_of(command).split()
    is_a_task = program in TASK_RUNNERS and bool(rest) and (program in ("make", "just", "task") or "run" in rest)
    return is_a_task or any("/" in word or re.search(r"\.(?:sh|py|[mc]?js|ts|ps1)$", word) for word in (program, *rest))


def _begins_a_turn(entry: Message | Event) -> bool:
    by_a_person = entry.speaker is Speaker.PERSON if isinstance(entry, Message) else entry.kind is Happening.COMMAND
    return by_a_person and not entry.agent


def _telling_runs(call: Call) -> Iterator[Run]:
    if call.tool is Tool.SHELL and call.result in (Result.OK, Result.FAILED) and not only_reads(call.command):
        for run in runs_of(call):
            does_something = run.words and run.role in (Role.CHECK, Role.PREPARE, Role.WORK) and not run.piped
            if does_something and not _goes_with_any_work(run):
                yield run


def _goes_with_any_work(run: Run) -> bool:
    lists = any(flag.partition("=")[0] in ("-l", "--list", "--sort") for flag in run.invocation.flags)
    return lists or run.formats or bool(_ANY_WORK.match(called_for(run)))


def _spelled(run: Run) -> str:
    """`uv run python scripts/gen.py --all ...` for `uv run python scripts/gen.py --all -o out`, or "" if it is odd."""
    wrappers = [wrapper for wrapper in run.invocation.wrappers if not wrapper.endswith(("timeout", "time", "env"))]
    typed = run.texts[run.program_at :]
    scripts = {posixpath.basename(text): text for text in typed[:2] if re.fullmatch(r"(?:\./)?\w[\w./-]*", text)}
    called = [scripts.get(word, word) for word in called_for(run).split()]
    flags = list(dict.fromkeys(found[0] for text in typed if (found := _FLAG.match(text))))[:8]
    has_more = any(text not in (*called, *flags) and not re.fullmatch(r"-[a-zA-Z]+", text) for text in typed[1:])
    name = " ".join([*wrappers, *called])
    return " ".join([name, *flags, *[_GAP] * has_more]) if _NAME.fullmatch(name) and " /" not in f" {name}" else ""


def _relative(path: str, folder: str, root: str) -> str:
    """The path from the project's root, or "" if it lies outside."""
    path, folder, root = (one.replace("\\", "/") for one in (path, folder or root, root))
    whole = posixpath.normpath(path if path[1:2] == ":" else posixpath.join(folder, path))
    start = root.rstrip("/") + "/"
    inside = whole[len(start) :] if root and whole.lower().startswith(start.lower()) else ""
    return _NUMBERED.sub("*", inside) if len(inside) <= 200 else ""
