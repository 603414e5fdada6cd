"""Finds the part of a command line that runs a person's verb or writes to our home."""

import os
import re
import shlex
from collections import ChainMap
from itertools import takewhile

from commands.hook.guard import reach
from commands.hook.guard.places import Protected
from commands.hook.guard.shell_state import ShellState
from commands.hook.guard.verbs import is_our_program, persons_verb
from commands.hook.guard.writes import QUOTED, SHELLS, is_inline_code, removed, written
from gates.shell import Invocation, invocations

RUN_THEIR_ARGUMENTS = frozenset(("script", "expect", "tmux", "screen", "su", "ssh", "watch", "parallel"))
"""Most of these give a command a terminal, which is what an agent lacks to confirm a verb."""

_OPTION_OR_SPAWN = re.compile(r"^--command=|\bspawn ")
_STARTS_A_PROCESS = re.compile(
    r"\b(?:run|call|check_call|check_output|[Pp]open|system|spawn|spawnSync|exec|execSync|execFile|execFileSync)"
    r"\((?P<arguments>[^()]*)"
)
_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_MAX_NESTING = 4


def trespass(line: str, folder: str, protected: Protected, powershell: bool = False) -> str | None:
    """The person's verb that the line runs, "" if it writes to the home, or None if it does neither."""
    shell = ShellState(folder, ChainMap({"EXPERIENCE_HOME": protected.home}, os.environ))
    return _trespass(line, shell, protected, depth=0, powershell=powershell)


def _trespass(line: str, shell: ShellState, protected: Protected, depth: int, powershell: bool = False) -> str | None:
    printed = ""
    listed: tuple[str, ...] = ()
    for call in invocations(line, powershell):
        is_piped = call.command.before == "|"
        fed = _own_input(call) or (printed if is_piped else "")
        if verb := persons_verb(call, fed, shell):
            return verb
        handed = listed if is_piped and "xargs" in call.wrappers else ()
        found_files = tuple(reach.found_by(call, shell, protected)) if call.program == "find" else ()
        if (found_files and "-delete" in call.flags) or _changes_ours(call, fed, handed, shell, protected):
            return ""
        for script in _scripts(call, fed, shell, found_files) if depth < _MAX_NESTING else ():
            if (found := _trespass(script, shell.subshell(), protected, depth + 1)) is not None:
                return found
        shell.follow(call)
        printed = " ".join(call.operands) if call.program in ("echo", "printf") else fed
        listed = call.operands if call.program in ("ls", "echo") else found_files
    return None


def _changes_ours(call: Invocation, fed: str, handed: tuple[str, ...], shell: ShellState, protected: Protected) -> bool:
    def paths(words: list[str]) -> list[str]:
        return [path for word in words for path in reach.expanded(shell.path(word), protected)]

    return any(path in protected for path in paths(written(call, fed, handed))) or any(
        reach.holds_our_files(path, protected) for path in paths(removed(call, handed))
    )


def _is_in_action(word: str) -> bool:
    return word not in (";", "+")


def _own_input(call: Invocation) -> str:
    here_strings = (redirect.target.text for redirect in call.command.redirects if redirect.operator == "<<<")
    return call.command.heredoc or next(here_strings, "")


def _scripts(call: Invocation, fed: str, shell: ShellState, found_files: tuple[str, ...]) -> list[str]:
    """The command lines that a call runs, besides those of `sh -c` and `eval`, which the parser finds."""
    arguments = [word.text for word in call.arguments]
    if call.program.startswith("$") and "$" not in (program := shell.expand(call.program)):
        return [f"{program} {shlex.join(arguments)}"]
    if call.family in SHELLS:
        return [fed]
    if call.program == "find":
        actions = (
            takewhile(_is_in_action, arguments[at + 1 :]) for at, word in enumerate(arguments) if word in _ACTIONS
        )
        file = found_files[0] if found_files else "{}"
        return [shlex.join(word.replace("{}", file) for word in action) for action in actions]
    if call.program in RUN_THEIR_ARGUMENTS:
        ours = next((at for at, word in enumerate(arguments) if is_our_program(word)), len(arguments))
        return [shlex.join(arguments[ours:]), *(_OPTION_OR_SPAWN.sub("", text) for text in (*arguments, fed))]
    if is_inline_code(call):
        starts = _STARTS_A_PROCESS.finditer("\n".join((*arguments, fed)))
        return [" ".join(QUOTED.findall(start["arguments"])) for start in starts]
    return []
