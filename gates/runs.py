"""A command line as the rules see it: its simple commands, each with its role and the surroundings it ran in."""

import posixpath
import re
from functools import cached_property, lru_cache

from gates.roles import MOVES, Role, role_of
from gates.shell import Invocation, Word, invocations
from gates.trace import Call

_LONGEST_LINE = 20_000
_MOST_RUNS = 40
_MOST_WORDS = 80


class Run:
    """One simple command. `variables` and `moves` include the `export` and `cd` that came before it in the line."""

    def __init__(self, invocation: Invocation, variables: dict[str, str], moves: tuple[str, ...]) -> None:
        command = invocation.command
        self.invocation = invocation
        self.family = invocation.family
        self.program = invocation.program
        self.role = role_of(invocation)
        self.variables = variables | invocation.variables
        self.moves = moves
        self.piped = command.before == "|"
        prefix = [word for word in invocation.prefix if word.text != "env" and not _assigns(word, invocation)]
        self.words: tuple[Word, ...] = (*prefix, *command.words[len(invocation.prefix) :])[:_MOST_WORDS]
        """From the first wrapper on, without variables."""
        self.texts = tuple(word.text for word in self.words)
        self.program_at = min(len(prefix), _MOST_WORDS - 1)
        parent = command.parent
        self.shell = " ".join(parent.argv[:-1]) if parent and command.nesting == "script" else ""
        """Such as `bash -c`, when this is part of the script given to it."""

    @cached_property
    def terms(self) -> frozenset[str]:
        """The words of its arguments, however they are spelled: `--fix`, `fix` and `lint:fix` share one."""
        return terms_of(" ".join(self.texts[self.program_at + 1 :]))

    @cached_property
    def operands(self) -> frozenset[str]:
        return frozenset(posixpath.basename(word.rstrip("/")) for word in self.invocation.operands[:_MOST_WORDS])

    def folder(self, call: Call) -> str:
        folder = call.folder.replace("\\", "/")
        for move in self.moves:
            # A host may record the folder that the `cd` led to, rather than the one it started from.
            if not folder.endswith("/" + move.strip("/")):
                folder = move if move[1:2] == ":" or move[:1] in "~$" else posixpath.join(folder, move)
        return posixpath.normpath(folder) if folder else ""

    def __repr__(self) -> str:
        return f"Run({' '.join(self.texts)!r})"


def _assigns(word: Word, invocation: Invocation) -> bool:
    return "=" in word.text and word.text.partition("=")[0] in invocation.variables and "env" in invocation.wrappers


def terms_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]{2,}", text[:1000].lower()))


@lru_cache(maxsize=256)
def _runs_of(line: str) -> tuple[Run, ...]:
    found = invocations(line)[:_MOST_RUNS]
    shells = {id(each.command.parent) for each in found if each.command.nesting == "script"}
    runs: list[Run] = []
    variables: dict[str, str] = {}
    moves: tuple[str, ...] = ()
    for each in found:
        if each.command.nesting == "substitution" or (id(each.command) in shells and each.program != "eval"):
            continue
        if each.program.lower() in MOVES:
            moves += tuple(operand.replace("\\", "/") for operand in each.operands[:1])
        elif each.program == "export" or each.command.text.lower().startswith("$env:"):
            variables = variables | each.variables | dict(word.split("=", 1) for word in each.operands if "=" in word)
        if each.command.words or each.command.assignments:
            runs.append(Run(each, variables, moves))
    return tuple(runs)


def runs_of(call: Call) -> tuple[Run, ...]:
    return runs_in(call.command)


def runs_in(line: str) -> tuple[Run, ...]:
    return _runs_of(line[:_LONGEST_LINE])


def called(run: Run) -> str:
    """The program and its subcommands as they were typed: `npm run lint`, `python3 gen.py`."""
    program, *rest = run.texts[run.program_at :] or ("",)
    subcommands = run.family.split()[1:]
    if rest[:1] == ["run"] and len(rest) > 1 and re.fullmatch(r"[A-Za-z][\w:-]*", rest[1]) and subcommands:
        subcommands = rest[:2]
    return " ".join([run.program if program.count("/") > 1 else program, *subcommands])


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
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
