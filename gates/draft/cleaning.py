"""Redacting the pieces of one episode, and hiding its private paths."""

import re
from collections.abc import Iterable
from functools import lru_cache

from attrs import evolve

from gates.redaction import hide_paths, redact
from gates.redaction.credentials import MASK
from gates.remedy import Part, Remedy
from gates.shell.runs import Run

_TOOL_IN_HOME = r"(?<![\w/])/(?:home|Users)/(?P<user>[\w.-]+)/(?P<rest>(?:\.\w+|go|Library)/[\w./@-]{1,200})"
_SECRET_SETTING = rf"""(\b[A-Z][A-Z\d_]+ ?= ?)['"]?\S*{re.escape(MASK)}\S*"""


class Cleaner:
    """A piece may have lost the context, such as `--password`, that marks a secret. So it is given the commands too."""

    def __init__(self, root: str, runs: Iterable[Run] = ()) -> None:
        self._root = root
        self._secrets = {secret for run in runs for secret in _secrets_in(run)}
        self._cleaned: dict[str, str] = {"": ""}

    def __call__(self, text: str) -> str:
        if text not in self._cleaned:
            cleaned = redact(text)
            for secret in self._secrets:
                cleaned = cleaned.replace(secret, MASK)
            cleaned = hide_paths(cleaned, self._root) if "/" in text or "\\" in text else cleaned
            self._cleaned[text] = self._cleaned[cleaned] = cleaned
        return self._cleaned[text]

    def remedy(self, remedy: Remedy) -> Remedy:
        def part(one: Part) -> Part:
            is_the_catalogues = one.kind in ("advice", "step")  # Its placeholders were filled with clean text.
            return one if is_the_catalogues else Part(one.kind, self._command(one.old), self._command(one.new))

        return evolve(
            remedy,
            lead=part(remedy.lead),
            parts=tuple(map(part, remedy.parts)),
            command=self._command(remedy.command),
            folder=self(remedy.folder),
            pitfalls=tuple(map(self._command, remedy.pitfalls)),
            in_vain=tuple(map(self._command, remedy.in_vain)),
        )

    def _command(self, text: str) -> str:
        """That a variable is needed is worth knowing without its value."""
        return re.sub(_SECRET_SETTING, r"\1...", self(_from_home(text, self._root)))


@lru_cache(maxsize=64)
def _secrets_in(run: Run) -> list[str]:
    """The words of a command that redacting the whole of it takes away."""
    text = run.invocation.command.text
    if MASK not in (redacted := redact(text)):
        return []
    return [word for word in run.texts if len(word) > 3 and word in text and word not in redacted]


def _from_home(step: str, root: str) -> str:
    """`$HOME/.cargo/bin/cargo` names nobody and, unlike `<path>/cargo`, can be run."""

    def shorten(path: re.Match[str]) -> str:
        is_private = path["user"].lower() in path["rest"].lower() or (root and path[0].startswith(root + "/"))
        return path[0] if is_private else f"$HOME/{path['rest']}"

    return re.sub(_TOOL_IN_HOME, shorten, step) if "/home/" in step or "/Users/" in step else step
