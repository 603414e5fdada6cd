"""The folder and the variables, as the commands of a line so far have left them."""

import os
import re
from collections import ChainMap

from commands.hook.guard.places import resolve
from gates.shell import Invocation
from gates.shell.programs import cmdlet_of

_VARIABLE = re.compile(
    r"\$(?i:env:)?(?P<bare>\w+)|\$\{(?i:env:)?(?P<braced>\w+)(?::?-(?P<default>[^{}]*))?\}|%(?P<of_cmd>\w+)%"
)
_LONGEST = 4096
"""A line such as `a=$a$a; a=$a$a; ...` would otherwise double its values without end."""


class ShellState:
    def __init__(self, folder: str, variables: ChainMap[str, str]) -> None:
        self.folder = folder
        self.variables = variables

    def subshell(self) -> "ShellState":
        return ShellState(self.folder, self.variables.new_child())

    def expand(self, text: str) -> str:
        """The text with the variables that we know filled in."""
        return _VARIABLE.sub(self._value, text)

    def path(self, text: str) -> str:
        return resolve(self.expand(text), self.folder)

    def follow(self, call: Invocation) -> None:
        if call.program in ("cd", "pushd") or cmdlet_of(call) == "set-location":
            self.folder = os.path.normpath(self.path(call.operands[0] if call.operands else "~"))[:_LONGEST]
        elif call.program in ("", "export"):
            exported = {name: value for name, _, value in (each.partition("=") for each in call.operands) if value}
            self.variables.update({name: self.expand(value) for name, value in (call.variables | exported).items()})

    def _value(self, use: re.Match[str]) -> str:
        name = use["bare"] or use["braced"] or use["of_cmd"]
        value = self.variables.get(name) or self.expand(use["default"] or "")
        return value[:_LONGEST] or use[0]
