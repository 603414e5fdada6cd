"""A command line as the rules see it: its simple commands, each with its role and the surroundings it ran in."""

import posixpath
import re
from collections.abc import Set
from functools import cached_property, lru_cache
from itertools import pairwise

from gates.shell import Command, Invocation, Word, invocations
from gates.shell.lines import script_of
from gates.shell.programs import cmdlet_of, peel
from gates.shell.roles import MOVES, ONLOOKERS, Role, job_of, role_of
from gates.trace import Call

_LONGEST_LINE = 20_000
_MOST_RUNS = 40
_MOST_WORDS = 80
_FILE = r"[\w./~][\w./@-]*\w\.[a-z]{1,5}"
_FORMATS = (
    r"fmt\b|[fF]ormat(?:ter)?\b(?![= ]\w+$)|\bfix\b|--write|spotless|prettier|\bblack\b|isort|rubocop -[aA]|\bpint\b"
)


class Run:
    """One simple command. `variables` and `moves` include the `export` and `cd` that came before it in the line."""

    def __init__(self, invocation: Invocation, exports: tuple["Run", ...], moves: tuple[str, ...]) -> None:
        command = invocation.command
        self.invocation = invocation
        self.family = invocation.family
        self.program = invocation.program
        self.stem = self.family.partition(" ")[0]
        self.role = role_of(invocation)
        self.is_move = (cmdlet_of(invocation) or self.program) in MOVES
        extends_path = not command.words and "PATH" in invocation.variables  # which is exported already
        self.sets_variables = self.program == "export" or command.text[:5].lower() == "$env:" or extends_path
        self.variables: dict[str, str] = {
            name: value for run in exports for name, value in run.variables.items()
        } | invocation.variables
        if self.sets_variables:
            self.variables |= dict(word.split("=", 1) for word in invocation.operands if "=" in word)
        self.moves = (*moves, *(path.replace("\\", "/") for path in invocation.operands[:1])) if self.is_move else moves
        self.piped = command.before == "|"
        self.feeder: Run | None = None
        """The command whose output it reads."""
        self._exports = exports
        prefix = [word for word in invocation.prefix if not _only_sets_variables(word, invocation)]
        self.words: tuple[Word, ...] = (*prefix, *command.words[len(invocation.prefix) :])[:_MOST_WORDS]
        """From the first wrapper on, without variables."""
        self.texts = tuple([word.text for word in self.words])
        self.program_at = min(len(prefix), _MOST_WORDS - 1)
        self.shell = _shell_of(command.parent) if command.parent and command.nesting == "script" else ""
        """Such as `bash -c`, when this is part of the script given to it."""

    @cached_property
    def terms(self) -> frozenset[str]:
        """The words of its arguments, however they are spelled: `--fix`, `fix` and `lint:fix` share one."""
        return terms_of(" ".join(self.texts[self.program_at + 1 :]))

    @cached_property
    def operands(self) -> frozenset[str]:
        return frozenset(posixpath.basename(word.rstrip("/")) for word in self.invocation.operands[:_MOST_WORDS])

    @cached_property
    def job(self) -> str:
        return job_of(self.invocation) if self.role in (Role.CHECK, Role.WORK) else ""

    @cached_property
    def files(self) -> frozenset[str]:
        """The files that it runs or is pointed at, without folders and endings: `a/seed.py` and `a.seed` are one."""
        paths = [posixpath.basename(text) for text in self.texts[self.program_at :] if re.fullmatch(_FILE, text)]
        by_module = [self.program.rpartition(".")[2]] if "python -m" in self.invocation.wrappers else []
        return frozenset([path.partition(".")[0] for path in paths] + by_module) - {""}

    @property
    def task(self) -> str:
        """The subcommand of a program that the parser does not know to have any, or the task given to a runner."""
        first = "".join(self.invocation.operands[:1])
        has_tasks = " " not in self.family or self.family.endswith((" run", ".sh", ".py"))
        is_a_word = first.replace("-", "").replace(":", "").isalpha()
        may_be_a_value = any(flag[:1] == "-" and word == first for flag, word in pairwise(self.texts))
        return first if has_tasks and not may_be_a_value and is_a_word and self.role not in ONLOOKERS else ""

    @property
    def surroundings(self) -> tuple[object, ...]:
        return self.variables, self.texts[: self.program_at + 1], self.shell

    @property
    def outline(self) -> tuple[object, ...]:
        """Equal for two commands that differ at most in a long message or script."""
        return self.surroundings, [word.raw for word in self.words if len(word.raw) < 200]

    @property
    def settings(self) -> list[str]:
        """What gives it its variables, as typed."""
        exports = [run.invocation.command.text + (" &&" if run.words else ";") for run in self._exports]
        own = (*self.invocation.command.assignments, *self.invocation.prefix)
        return exports + [word.raw for word in own if word not in self.words and word.text != "env"]

    @property
    def reads_files(self) -> bool:
        """Such as `ls`, `grep` or `sed`, and unlike `kubectl logs`."""
        return self.role is Role.LOOK and self.program == self.family and self.program != "curl"

    @property
    def formats(self) -> bool:
        """Whether it is a formatter, or a linter told to fix what it can."""
        named = " ".join(text for text in self.texts[:6] if "/" not in text or text is self.texts[0])
        return self.role is not Role.CHECK and bool(re.search(_FORMATS, named))

    @property
    def installs_everything(self) -> bool:
        """Whatever the project's manifest lists, as against one package."""
        verb = self.family.rpartition(" ")[2]
        return not self.operands and verb in ("yarn", "install", "i", "ci", "sync", "tidy")

    def folder(self, call: Call) -> str:
        folder = call.folder.replace("\\", "/")
        for move in self.moves:
            # A host may record the folder that the `cd` led to, rather than the one it started from.
            if not folder.endswith("/" + move.strip("/")):
                folder = move if move[1:2] == ":" or move[:1] in "~$" else posixpath.join(folder, move)
        return posixpath.normpath(folder) if folder else ""

    def __repr__(self) -> str:
        return f"Run({' '.join(self.texts)!r})"


@lru_cache(maxsize=1)
def _shell_of(parent: Command) -> str:
    return " ".join(parent.argv[: -len(script_of(peel(parent)))])


def _only_sets_variables(word: Word, invocation: Invocation) -> bool:
    """`env A=1` is no wrapper, but `env -u A` is."""
    if word.text == "env":
        return not any(each.text in ("-u", "-i") for each in invocation.prefix)
    return "env" in invocation.wrappers and "=" in word.text and word.text.partition("=")[0] in invocation.variables


def terms_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]{2,}", text[:1000].lower()))


@lru_cache(maxsize=256)
def _runs_of(line: str, powershell: bool) -> tuple[Run, ...]:
    found = invocations(line, powershell)[:_MOST_RUNS]
    shells = {id(each.command.parent) for each in found if each.command.nesting == "script"}
    runs: list[Run] = []
    exports: tuple[Run, ...] = ()
    for each in found:
        if _is_its_own(each.command, shells) and (each.command.words or each.command.assignments):
            run = Run(each, exports, runs[-1].moves if runs else ())
            if run.piped:
                beside = (other for other in reversed(runs) if other.invocation.command.nesting != "block")
                run.feeder = runs[-1] if runs and each.command.nesting == "block" else next(beside, None)
            runs.append(run)
            exports += (run,) if run.sets_variables else ()
    return tuple(runs)


def _is_its_own(command: Command, shells: set[int]) -> bool:
    """`bash -c` gives way to the commands of its script; what `eval` or `$(...)` runs is only an argument."""
    if command.parent and (command.nesting == "substitution" or command.parent.argv[:1] == ("eval",)):
        return False
    return id(command) not in shells or command.argv[:1] == ("eval",)


def runs_of(call: Call) -> tuple[Run, ...]:
    return runs_in(call.command, call.powershell)


def runs_in(line: str, powershell: bool = False) -> tuple[Run, ...]:
    """Of a very long line, its start. It is cut between words, as half a secret no longer looks like one."""
    return _runs_of(line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE].rpartition(" ")[0], powershell)


def called(run: Run, *, in_full: bool = False) -> str:
    """The program and its subcommands as typed: `npm run lint`, `python3 gen.py`. `in_full` adds its wrappers."""
    program, *rest = run.texts[run.program_at :] or ("",)
    subcommands = run.family.split()[1:]
    if rest[:1] == ["run"] and len(rest) > 1 and re.fullmatch(r"[A-Za-z][\w:-]*", rest[1]) and subcommands:
        subcommands = rest[:2]
    wrappers = run.texts[: run.program_at] if in_full else ()
    return " ".join([*wrappers, run.program if program.count("/") > 1 else program, *subcommands])


def called_for(run: Run) -> str:
    """With its task, if it has one: `just lint`, `bd create`."""
    return f"{called(run)} {run.task}" if run.task and not called(run).endswith(run.task) else called(run)


def likeness(one: Set[str], other: Set[str]) -> float:
    """Dice's coefficient, from 0 to 1."""
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


def mentions(text: str, word: str) -> bool:
    """Whether the word stands in the text by itself, not as a part of a longer one."""
    at = text.find(word) if word else -1
    for _ in range(50):
        if at < 0:
            break
        before, after = text[at - 1 : at], text[at + len(word) : at + len(word) + 1]
        if not (before.isalnum() and word[0].isalnum()) and not (after.isalnum() and word[-1].isalnum()):
            return True
        at = text.find(word, at + 1)
    return False
