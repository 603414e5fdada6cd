"""All the commands of a line, nested ones included, in one list."""

import re

from gates.shell.model import MAX_DEPTH, Command, Invocation, Word
from gates.shell.posix import PosixReader
from gates.shell.programs import cmdlet_of, peel
from gates.shell.tables import POSIX_SHELLS, SCRIPT_FLAGS, WINDOWS_SHELLS

# A cmdlet, `$env:`, `$name =`, a drive, a here-string, a static member, the call operator, or a keyword of its own.
_ONLY_POWERSHELL = re.compile(
    r"""\s*+(?:[A-Z][a-z]++(?:To|From|Each)?-[A-Z][A-Za-z]*+(?![^\s)])|\$[Ee]nv:|\$\w++ ?=|[A-Za-z]:\\|@["']\r?\n"""
    r"""|\[[\w.]++\]::|& ["'.$]|try ?\{|foreach ?\(\$)"""
)


def invocations(line: str, powershell: bool = False) -> list[Invocation]:
    """Every simple command, peeled, in the order typed. Nested commands follow the one that holds them.

    `powershell` says that the line is known to be PowerShell. One that evidently is needs no telling.
    """
    commands = [] if powershell else PosixReader(line).commands()
    if powershell or _ONLY_POWERSHELL.match(line) or any(_ONLY_POWERSHELL.match(each.text) for each in commands):
        commands = _read_powershell(line)
    found: list[Invocation] = []
    _flatten(commands, line, 0, found, None)
    return found


def parse(line: str, powershell: bool = False) -> list[Command]:
    """The same commands as `invocations`, as the shell sees them."""
    return [invocation.command for invocation in invocations(line, powershell)]


def _read_powershell(text: str) -> list[Command]:
    from gates.shell.powershell import PowerShellReader  # Most hooks never need its patterns compiled.

    return PowerShellReader(text).commands()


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
        script = script_of(invocation) if depth < MAX_DEPTH else []
        in_script = set(script)
        for word in _all_words(command):
            if word.commands and word not in in_script:
                in_place = all(line.startswith(inner.text, inner.start) for inner in word.commands)
                inside = _adopt(
                    list(word.commands),
                    command,
                    "block" if word.raw[0] == "{" and command.powershell else "substitution",
                )
                _flatten(inside, line, depth + 1, found, span or (None if in_place else (word.start, word.end)))
        if script:
            text = " ".join(word.text for word in script)
            # The commands of `cmd` have so little syntax that PowerShell's grammar reads them too.
            is_windows = invocation.program.lower() in WINDOWS_SHELLS or cmdlet_of(invocation)
            inside = _read_powershell(text) if is_windows else PosixReader(text, depth + 1).commands()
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


def script_of(invocation: Invocation) -> list[Word]:
    """The words that the command hands to another shell."""
    program, arguments = invocation.program.lower(), invocation.arguments
    if program == "eval" or cmdlet_of(invocation) == "invoke-expression":
        return list(arguments)
    if program in SCRIPT_FLAGS:
        for index, word in enumerate(arguments):
            if word.text.lower() in SCRIPT_FLAGS[program]:
                return list(arguments[index + 1 :])
    if program not in POSIX_SHELLS:
        return []
    for index, word in enumerate(arguments):
        if word.text.startswith("-") and word.text[1:].isalpha() and "c" in word.text:
            return [script for script in arguments[index + 1 :] if not script.text.startswith("-")][:1]
    fed = [redirect.body for redirect in invocation.command.redirects if redirect.body]
    return [] if invocation.operands else fed[:1]
