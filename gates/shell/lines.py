"""All the commands of a line, nested ones included, in one list."""

import re

from gates.shell.grammar import Grammar
from gates.shell.model import Command, Invocation, Word
from gates.shell.programs import peel
from gates.shell.words import MAX_DEPTH

_SHELLS = frozenset(("sh", "bash", "zsh", "dash", "ksh", "ash", "fish"))
_SCRIPT_FLAGS = {
    "pwsh": ("-command", "-c"),
    "powershell": ("-command", "-c"),
    "cmd": ("/c", "/k"),
    "nix-shell": ("--run", "--command"),
    "su": ("-c",),
}
_WINDOWS_SHELLS = frozenset(("pwsh", "powershell", "cmd"))
# A line that starts with a cmdlet, `$env:`, `$name =`, a drive or the call operator.
_POWERSHELL = re.compile(r"""\s*+(?:[A-Z][a-z]++-[A-Z][a-z]|\$[Ee]nv:|\$\w++ = |[A-Za-z]:\\|& ["'.])""")


def invocations(line: str) -> list[Invocation]:
    """Every simple command, peeled, in the order typed. Nested commands follow the one that holds them."""
    powershell = bool(_POWERSHELL.match(line))
    found: list[Invocation] = []
    _flatten(Grammar(line, 0, powershell).commands(), line, 0, found, None)
    return found


def parse(line: str) -> list[Command]:
    """The same commands as `invocations`, as the shell sees them."""
    return [invocation.command for invocation in invocations(line)]


def _flatten(
    commands: list[Command], line: str, depth: int, found: list[Invocation], span: tuple[int, int] | None
) -> None:
    """`span` stands in for the positions of commands that were read from a copy of part of the line."""
    for command in commands:
        if span:
            command.start, command.end = span
        invocation = peel(command)
        if not command.header:
            found.append(invocation)
        script = _script(invocation) if depth < MAX_DEPTH else []
        in_script = set(script)
        for word in _all_words(command):
            if word.commands and word not in in_script:
                in_place = all(line.startswith(inner.text, inner.start) for inner in word.commands)
                inside = _adopt(list(word.commands), command, "substitution")
                _flatten(inside, line, depth + 1, found, span or (None if in_place else (word.start, word.end)))
        if script:
            text = " ".join(word.text for word in script)
            inside = Grammar(text, depth + 1, invocation.program in _WINDOWS_SHELLS).commands()
            _flatten(
                _adopt(inside, command, "script"), line, depth + 1, found, span or (script[0].start, script[-1].end)
            )


def _adopt(commands: list[Command], parent: Command, nesting: str) -> list[Command]:
    for command in commands:
        command.parent, command.nesting = parent, nesting
    return commands


def _all_words(command: Command) -> list[Word]:
    words = [*command.header, *command.assignments, *command.words]
    return words + [redirect.body or redirect.target for redirect in command.redirects]


def _script(invocation: Invocation) -> list[Word]:
    """The words that the command hands to another shell."""
    program, arguments = invocation.program, invocation.arguments
    if program == "eval":
        return list(arguments)
    if program in _SCRIPT_FLAGS:
        for index, word in enumerate(arguments):
            if word.text.lower() in _SCRIPT_FLAGS[program]:
                return list(arguments[index + 1 :])
    if program not in _SHELLS:
        return []
    for index, word in enumerate(arguments):
        if word.text.startswith("-") and word.text[1:].isalpha() and "c" in word.text:
            return [script for script in arguments[index + 1 :] if not script.text.startswith("-")][:1]
    fed = [redirect.body for redirect in invocation.command.redirects if redirect.body]
    return [] if invocation.operands else fed[:1]
