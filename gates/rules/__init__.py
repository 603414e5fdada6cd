"""The gates. Each rule gives its reason for refusing, or "" to let a lesson through. G8 is the store's to say."""

from collections.abc import Callable, Sequence

from gates.draft.distil import Draft, distil, known_advice
from gates.episodes.tracker import Episode
from gates.fix.analysis import Fix
from gates.redaction import findings
from gates.redaction.credentials import MASK
from gates.rules.g1_origin import why_our_own
from gates.rules.g2_change import why_unchanged
from gates.rules.g3_recovery import why_no_failure
from gates.rules.g4_green import why_not_green
from gates.rules.g5_safety import bypass_in, why_unsafe
from gates.rules.g6_budget import Limits, why_too_long, why_too_slow
from gates.rules.g7_quality import MOST_STEPS, OF_THE_OCCASION, WENT_ROUND, why_no_remedy, why_ordinary, why_vague
from gates.verdict import Verdict

__all__ = ["GATES", "TAKES_TWO_SESSIONS", "Limits", "assess", "judge", "judge_proposal"]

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


TAKES_TWO_SESSIONS = "no pass shows the advice at work, so it takes a second session"


def assess(episode: Episode, limits: Limits) -> tuple[Draft, tuple[Verdict, ...]]:
    """The episode's own remedy if it passes the gates, or else the advice for its problem if that is a known one."""
    draft = distil(episode)
    verdicts = judge(episode, draft, limits)
    is_sound = all(verdict.ok for verdict in verdicts) and not (draft.remedy and draft.remedy.is_guess)
    only_went_round = all(verdict.ok or verdict.reason in (WENT_ROUND, OF_THE_OCCASION) for verdict in verdicts)
    advice = None if is_sound else known_advice(episode, draft.fix, only_went_round)
    if advice is None or advice.remedy is None:
        return draft, verdicts
    reasons = dict.fromkeys((verdict.gate for verdict in verdicts), "")
    reasons["G1"] = why_our_own(episode, advice)
    reasons["G4"] = TAKES_TWO_SESSIONS if advice.remedy.doubt else ""
    reasons["G6"] = why_too_long((advice.title, advice.symptom, *advice.steps), limits.max_chars)
    return advice, _verdicts(**reasons)


def judge(episode: Episode, draft: Draft, limits: Limits) -> tuple[Verdict, ...]:
    """G1 to G7. Every gate runs, so that `debug` can give every reason."""
    fix = draft.fix

    def of_fix(rule: Callable[[Fix], str]) -> str:
        return rule(fix) if fix else ""

    size = why_too_long((draft.title, draft.symptom, *draft.steps, *draft.pitfalls), limits.max_chars)
    return _verdicts(
        G1=why_our_own(episode, draft),
        G2=of_fix(why_unchanged),
        G3=of_fix(why_no_failure),
        G4=why_not_green(fix) if fix else "the goal was not reached, or its outcome is unknown",
        G5=of_fix(why_unsafe),
        G6=why_too_slow(len(episode.calls), limits.max_calls) or size,
        G7=why_ordinary(fix) or why_no_remedy(episode, draft) or why_vague(draft.title, draft.steps) if fix else "",
    )


def judge_proposal(
    title: str, steps: Sequence[str], symptom: str = "", pitfalls: Sequence[str] = (), max_chars: int = 2000
) -> tuple[Verdict, ...]:
    """G5 to G7, for a lesson that an agent wrote. A bypass may be named as a pitfall, but not advised."""
    advice = "\n".join(step[:max_chars] for step in steps[: 2 * MOST_STEPS] if not _forbids(step))
    is_secret = MASK in advice or findings(advice)
    return _verdicts(
        G5=bypass_in(advice) or ("the fix is a secret" if is_secret else ""),
        G6=why_too_long((title, symptom, *steps, *pitfalls), max_chars),
        G7=why_vague(title, steps),
    )


def _verdicts(**reasons: str) -> tuple[Verdict, ...]:
    return tuple(Verdict(gate, not reason, reason) for gate, reason in reasons.items())


def _forbids(step: str) -> bool:
    return step.lstrip().lower().startswith(("never ", "do not ", "don't ", "avoid ", "不要"))
