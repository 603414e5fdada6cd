"""Sees through variables and wrappers to the program that does the work."""

import re

from gates.shell.model import ASSIGNMENT, MAX_DEPTH, Command, Invocation, Word
from gates.shell.tables import (
    ALIASES,
    CMDLET_ALIASES,
    CMDLET_VALUED_FLAGS,
    CMDLET_VERBS,
    INTERPRETERS,
    POWERSHELLS,
    RUNS_SCRIPTS,
    SUBCOMMANDS,
    VALUED_FLAGS,
    WRAPPERS,
)

_VERSIONED = re.compile(r"(python|pip|pypy|ruby|php|node|perl)[0-9.]+")
_SUBCOMMAND = re.compile(r":?[A-Za-z][\w:-]*")
_WINDOWS_SUFFIXES = (".exe", ".cmd", ".bat")
WRAPPER_STEMS = frozenset(name.rsplit(" ", cut)[0] for name in WRAPPERS for cut in range(3))
_VERBS = frozenset(" ".join(CMDLET_VERBS.values()).split())


def peel(command: Command) -> Invocation:
    invocation = Invocation(command)
    for assignment in command.assignments:
        _assign(invocation, assignment)
    words, at = command.words, 0
    wrappers = []
    while at < len(words) and (wrapper := _wrapper(words, at)):
        name, wrapped = wrapper
        wrappers.append(name)
        for word in words[at:wrapped]:
            _assign(invocation, word)
        at = wrapped
    if words:
        invocation.wrappers, invocation.prefix = tuple(wrappers), tuple(words[:at])
        invocation.program, invocation.arguments = _program(words[at].text), tuple(words[at + 1 :])
        _sort_arguments(invocation)
    return invocation


def layers(command: Command) -> list[Invocation]:
    """Each wrapper as a program in its own right, outermost first, and last the program that they run."""
    found: list[Invocation] = []
    words, at = command.words, 0
    wrappers: tuple[str, ...] = ()
    while at < len(words) and len(found) < MAX_DEPTH:
        found.append(unwrapped(command, words[at:]))
        found[-1].wrappers, found[-1].prefix = wrappers, tuple(words[:at])
        name, at = _wrapper(words, at) or ("", len(words))
        wrappers += (name,)
    return found


def unwrapped(command: Command, words: list[Word]) -> Invocation:
    """These words of a command, with the first as the program even if it is a wrapper."""
    invocation = Invocation(command)
    invocation.program, invocation.arguments = _program(words[0].text), tuple(words[1:])
    _sort_arguments(invocation)
    return invocation


def cmdlet_of(invocation: Invocation) -> str:
    """The cmdlet's full name in lower case, such as `get-content` for `gc`; or "" for any other program."""
    if not invocation.command.powershell:
        return ""
    name = invocation.program.lower()
    verb, _, noun = name.partition("-")
    return name if verb in _VERBS and noun.isalnum() else CMDLET_ALIASES.get(name, "")


def _assign(invocation: Invocation, word: Word) -> None:
    if assignment := ASSIGNMENT.match(word.text):
        invocation.variables[assignment[1]] = word.text[assignment.end() :]


def _program(path: str) -> str:
    name = path.replace("\\", "/").rpartition("/")[2] or path
    if name.lower().endswith(_WINDOWS_SUFFIXES):
        return name[:-4].lower()
    return name.partition("@")[0] or name  # as in `npx prettier@3`


def _usual_name(program: str) -> str:
    versioned = _VERSIONED.fullmatch(program)
    return versioned[1] if versioned else ALIASES.get(program, program)


def _wrapper(words: list[Word], at: int) -> tuple[str, int] | None:
    """The wrapper that starts at a word, and where the command that it runs starts."""
    name = _usual_name(_program(words[at].text))
    at += 1
    while name not in WRAPPERS:
        if name not in WRAPPER_STEMS:
            return None
        at = _past_flags(words, at, name)
        if at >= len(words):
            return None
        name, at = f"{name} {words[at].text}", at + 1
    if name == "command" and at < len(words) and words[at].text in ("-v", "-V"):
        return None  # it only looks the program up
    at = _past_flags(words, at, name)
    for _ in range(WRAPPERS[name]):
        at = _past_flags(words, at + 1, name)
    return (name, at) if at < len(words) else None


def _past_flags(words: list[Word], at: int, name: str) -> int:
    valued = VALUED_FLAGS.get(name, ())
    while at < len(words) and f"{name} {words[at].text}" not in WRAPPERS:
        text = words[at].text
        if not text.startswith("-") and not ASSIGNMENT.match(text):
            break
        at += 2 if text in valued else 1
    return at


def _sort_arguments(invocation: Invocation) -> None:
    family = program = _usual_name(invocation.program)
    flags: list[str] = []
    operands: list[str] = []
    takes_subcommand = program in SUBCOMMANDS
    of_powershell = CMDLET_VALUED_FLAGS if program in POWERSHELLS or cmdlet_of(invocation) else ()
    arguments = (word.text for word in invocation.arguments)
    for text in arguments:
        if text == "--":
            operands += arguments
        elif (text.startswith("-") and text != "-") or (text.startswith("+") and program == "cargo"):
            valued = text in VALUED_FLAGS.get(family, ()) or (family != program and text in _inherited(program))
            flags.append(f"{text}={next(arguments, '')}" if valued or text.lower() in of_powershell else text)
        elif takes_subcommand and family == program and program in RUNS_SCRIPTS and text in ("run", "run-script"):
            continue
        elif takes_subcommand and _SUBCOMMAND.fullmatch(text):
            family = f"{family} {text}"
            takes_subcommand = family in SUBCOMMANDS
        else:
            operands.append(text)
            takes_subcommand = takes_subcommand and "=" in text  # as in `make CC=clang test`
    if family in INTERPRETERS and operands and _is_script(operands[0]):
        family = f"{family} {_program(operands.pop(0))}"
    invocation.family, invocation.flags, invocation.operands = family, tuple(flags), tuple(operands)


def _inherited(program: str) -> frozenset[str]:
    """A program's flags also follow its subcommand, except git's: `git -C dir`, but `git grep -c`."""
    return frozenset() if program == "git" else VALUED_FLAGS.get(program, frozenset())


def _is_script(operand: str) -> bool:
    return operand.rpartition(".")[2].isalnum() and "." in operand and len(operand.split(maxsplit=1)) == 1


def changes_the_path(invocation: Invocation) -> bool:
    """Whether programs may be found elsewhere from here on: after `source`, `nvm use` or a new `PATH`."""
    first = [word.text for word in invocation.arguments[:1]]
    sets_it = "PATH" in invocation.variables or any(word.text.startswith("PATH=") for word in invocation.arguments)
    return sets_it or invocation.program in ("source", ".", "eval") or first in (["use"], ["activate"])
