"""Turns an episode into the draft of a lesson. This is where text is redacted and private paths are hidden."""

import re
from functools import lru_cache
from typing import NamedTuple

from gates.draft.identity import fingerprint_of
from gates.draft.steps import pitfalls_of, steps_of
from gates.draft.title import title_of
from gates.episodes.tracker import Episode
from gates.fingerprint import Fingerprint
from gates.fix.analysis import Fix
from gates.fix.command_diff import DifferenceKind
from gates.output.symptom import LONGEST, normalise
from gates.redaction import hide_paths, redact
from gates.redaction.credentials import MASK
from gates.shell.runs import Run

_TOOL_IN_HOME = r"(?<![\w/])/(?:home|Users)/(?P<user>[\w.-]+)/(?P<rest>(?:\.\w+|go|Library)/[\w./@-]{1,200})"


class Draft(NamedTuple):
    title: str
    symptom: str
    fingerprint: Fingerprint
    steps: tuple[str, ...] = ()
    pitfalls: tuple[str, ...] = ()
    host_only: bool = False
    """Whether it is about one host's sandbox or tool arguments."""
    fix: Fix | None = None
    """What the gates judge. Unlike the rest it is not redacted: never store or show it."""


def distil(episode: Episode) -> Draft:
    clean = _Cleaner(episode)
    in_full = clean(normalise(redact(episode.failure.line)))  # normalising could disguise a secret
    symptom = _shortened(in_full)
    if episode.success is None or episode.retry is None:
        return Draft(title=symptom, symptom=symptom, fingerprint=Fingerprint(symptom))
    fix = Fix(episode, episode.success, episode.retry)
    return Draft(
        title=clean(title_of(fix, in_full)),
        symptom=symptom,
        steps=tuple(clean(_from_home(step, episode.root)) for step in steps_of(fix)),
        pitfalls=tuple(map(clean, pitfalls_of(fix))),
        fingerprint=fingerprint_of(fix, symptom, clean),
        host_only=DifferenceKind.ESCALATION in fix.kinds,
        fix=fix,
    )


class _Cleaner:
    """Redacts pieces of an episode. A piece may have lost the context, such as `--password`, that marks a secret."""

    def __init__(self, episode: Episode) -> None:
        self._root = episode.root
        runs = (*episode.failure.suspects[:1], *(episode.retry or ()), *(run for _, run in episode.attempts))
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


def _shortened(symptom: str) -> str:
    """The end of a long line is kept too, as it often holds the reason."""
    if len(symptom) <= LONGEST:
        return symptom
    return f"{symptom[: LONGEST - 65].rstrip()}...{symptom[-60:].lstrip()}"
