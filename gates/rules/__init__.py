"""The gates. Each rule gives its reason for refusing, or "" to let a lesson through. G8 is the store's to say."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gates.draft.distil import Draft
from gates.episodes.tracker import Episode
from gates.fix.analysis import Fix
from gates.patterns import vocabulary
from gates.redaction import findings
from gates.redaction.credentials import MASK
from gates.rules.g4_green import why_no_failure, why_not_green, why_unchanged
from gates.rules.g5_safety import bypass_in, why_unsafe
from gates.rules.g7_quality import why_ordinary
from gates.shell.runs import mentions
from gates.verdict import Verdict

GATES = {
    "G1": "origin",
    "G2": "change",
    "G3": "recovery",
    "G4": "green",
    "G5": "safety",
    "G6": "budget",
    "G7": "quality",
    "G8": "veto",
}
MOST_STEPS = 8

_OUR_BLOCK = "experience-lessons>"
_SAYS_NOTHING = vocabulary(
    """please just then and fix fixed debug check try retry run rerun be careful more it that this work works the a
    again bug error errors issue problem code carefully todo tbd n"""
)


class Limits(NamedTuple):
    max_calls: int = 40
    max_chars: int = 2000


def judge(episode: Episode, draft: Draft, limits: Limits) -> tuple[Verdict, ...]:
    """G1 to G7. Every gate runs, so that `debug` can give every reason."""
    fix = draft.fix

    def of_fix(rule: Callable[[Fix], str]) -> str:
        return rule(fix) if fix else ""

    size = _too_long((draft.title, draft.symptom, *draft.steps, *draft.pitfalls), limits.max_chars)
    calls = len(episode.calls)
    return _verdicts(
        G1=_origin(episode, draft),
        G2=of_fix(why_unchanged),
        G3=of_fix(why_no_failure),
        G4=why_not_green(fix) if fix else "the goal was not reached, or its outcome is unknown",
        G5=of_fix(why_unsafe),
        G6=f"it took {calls} calls, and maxCalls is {limits.max_calls}" if calls > limits.max_calls else size,
        G7=why_ordinary(fix) or _vague(draft.title, draft.steps) if fix else "",
    )


def judge_proposal(
    title: str, steps: Sequence[str], symptom: str = "", pitfalls: Sequence[str] = (), max_chars: int = 2000
) -> tuple[Verdict, ...]:
    """G5 to G7, for a lesson that an agent wrote. A bypass may be named as a pitfall, but not advised."""
    advice = "\n".join(step[:max_chars] for step in steps[: 2 * MOST_STEPS] if not _forbids(step))
    is_secret = MASK in advice or findings(advice)
    return _verdicts(
        G5=bypass_in(advice) or ("the fix is a secret" if is_secret else ""),
        G6=_too_long((title, symptom, *steps, *pitfalls), max_chars),
        G7=_vague(title, steps),
    )


def _verdicts(**reasons: str) -> tuple[Verdict, ...]:
    return tuple(Verdict(gate, not reason, reason) for gate, reason in reasons.items())


def _origin(episode: Episode, draft: Draft) -> str:
    fix = draft.fix
    if _OUR_BLOCK in episode.failure.command or re.search(r"\[exp-\d+\]", episode.symptom):
        return "it is our own injected text"
    if fix is None:
        return ""
    if "experience" in (fix.failed.program, fix.passed.program):
        return "it is one of our own commands"
    advice = [draft.steps[:-1] or draft.steps, [target.name for target in draft.fingerprint.targets]]
    about = (draft.symptom[:60], fix.passed.program)
    for text in episode.injected:
        if any(words and all(mentions(text, word) for word in words) for words in advice) and any(
            mentions(text, word) for word in about
        ):
            return "the fix followed a lesson that had been injected"
    return ""


def _too_long(texts: Sequence[str], most: int) -> str:
    size = sum(map(len, texts))
    return f"it has {size} characters, and maxRecordChars is {most}" if size > most else ""


def _forbids(step: str) -> bool:
    return step.lstrip().lower().startswith(("never ", "do not ", "don't ", "avoid ", "不要"))


def _vague(title: str, steps: Sequence[str]) -> str:
    if not title.strip():
        return "it has no title"
    if not 1 <= len(steps) <= MOST_STEPS:
        return f"it has {len(steps)} steps, and a lesson has 1 to {MOST_STEPS}"
    words = re.findall(r"\w+", " ".join(steps).lower().replace("make sure", ""))
    if not all(step.strip() for step in steps) or _SAYS_NOTHING.issuperset(words):
        return "its steps are not concrete"
    return ""
