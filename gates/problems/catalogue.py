"""The known problems in `known/`, and how a failed call is held against them. This file knows none of them."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from gates.output.symptom import excerpt
from gates.patterns import holds_any
from gates.trace import Call, Result, Tool

_FOLDER = os.path.join(os.path.dirname(__file__), "known")
_NOT_A_PROJECT = (
    r"^/(?:private/)?(?:tmp|var|etc|usr|opt)/|^(?:[a-z]:)?/(?:users|home)/[^/]+/(?:\.|appdata/|go/|library/)"
)


class KnownProblem(NamedTuple):
    """One entry. `docs/known-problems.md` says what each key means."""

    name: str
    error: str
    cues: Sequence[str]
    problem: str
    source: str
    matches: Sequence[Sequence[str]]
    differs: Sequence[Sequence[str]]
    command: str = ""
    unless: str = ""
    cause: str = ""
    any_platform: bool = False
    tools: Sequence[str] = ("shell",)
    hosts: Sequence[str] = ()
    host_only: bool = False
    refused: bool = False
    outside_project: bool = False
    typed: bool = False
    blames: str = ""
    symptom: str = ""
    advice: str = ""
    instead: Mapping[str, str] = {}
    steps: Sequence[str] = ()
    remedies: Sequence[str] = ()
    proof: Sequence[str] | None = None
    stops: Sequence[str] = ()


class Recognition(NamedTuple):
    entry: KnownProblem
    line: str
    """The line of the output in which its error stands."""
    name: str
    """What the error's pattern captured."""


def known_problems() -> list[KnownProblem]:
    """In the order in which they are tried: by file name, then from the top."""
    return [_parsed(toml) for _, toml in _entries()]


@cache
def _entries() -> list[tuple[list[str], str]]:
    """Each entry's cues, and its TOML. To parse all of that would take a hook longer than the rest of its work."""
    entries = []
    for name in sorted(os.listdir(_FOLDER)):
        with open(os.path.join(_FOLDER, name), encoding="utf-8") as file:
            for toml in re.split(r"\n(?=\[[a-z])", f"\n{file.read()}")[1:]:
                entries.append((json.loads(toml.partition("\ncues = ")[2].partition("\n")[0]), toml))
    return entries


@cache
def _parsed(toml: str) -> KnownProblem:
    import tomllib  # Most failures have no entry's cue.

    ((name, keys),) = tomllib.loads(toml).items()
    return KnownProblem(name, **keys)


def recognitions(call: Call, complaint: str, host: str) -> Iterator[Recognition]:
    """The entries whose error is in `complaint`, which is what the call itself printed."""
    text = excerpt(complaint)
    lowered = text.lower()
    for cues, toml in _entries():
        if holds_any(lowered, cues) and _may_apply(entry := _parsed(toml), call, host):
            found = (
                None if entry.unless and re.search(entry.unless, text) else re.search(entry.error, text, re.MULTILINE)
            )
            name = next(filter(None, found.groups()), "") if found else ""
            if found and re.search(entry.command.replace("{name}", re.escape(name)), call.command[:4000]):
                start = text.rfind("\n", 0, found.start()) + 1
                yield Recognition(entry, text[start:].partition("\n")[0].strip(), name)


def _may_apply(entry: KnownProblem, call: Call, host: str) -> bool:
    return (
        ("shell" if call.tool is Tool.SHELL else "other") in entry.tools
        and entry.refused == (call.result is Result.REFUSED)
        and (not entry.hosts or (host in entry.hosts and not call.escalation))
        and (not entry.outside_project or any(_is_outside(path, call.folder) for path in call.paths[:1]))
    )


def _is_outside(path: str, folder: str) -> bool:
    """Whether an absolute path lies beside the working folder, where no tool or system keeps its files."""
    path, folder = (each.replace("\\", "/").lower() for each in (path, folder))
    is_absolute = path.startswith("/") or path[1:3] == ":/"
    return is_absolute and bool(folder) and not path.startswith(f"{folder}/") and not re.search(_NOT_A_PROJECT, path)
