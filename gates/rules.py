"""The gates, G1 to G8. Each rule gives its reason for refusing, or "" to let a lesson through."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gates import causes
from gates.distil import Draft
from gates.episodes import Episode
from gates.fix import Fix
from gates.quality import why_ordinary
from gates.redaction import findings
from gates.roles import Role
from gates.runs import mentions
from gates.safety import bypass_in, silences_a_check, skips_a_test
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
_SECRET = "<secret>"
_LEAVES_OUT = frozenset(
    """-k -m -t -run -skip --skip --deselect --ignore --ignore-glob --exclude --exclude-group --grep --invert --filter
    --tests --only --lf --last-failed --lib -short -Dtest --testPathIgnorePatterns --testNamePattern --passWithNoTests
    --exit-zero --no-error-on-unmatched-pattern --max-warnings --disable --continue --allow-empty""".split()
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
        G2=of_fix(_change),
        G3=of_fix(_recovery),
        G4=_green(fix) if fix else "the goal was not reached, or its outcome is unknown",
        G5=of_fix(_safety),
        G6=f"it took {calls} calls, and maxCalls is {limits.max_calls}" if calls > limits.max_calls else size,
        G7=why_ordinary(fix) or _vague(draft.title, draft.steps) if fix else "",
    )


def judge_proposal(
    title: str, steps: Sequence[str], symptom: str = "", pitfalls: Sequence[str] = (), max_chars: int = 2000
) -> tuple[Verdict, ...]:
    """G5 to G7, for a lesson that an agent wrote. A bypass may be named as a pitfall, but not advised."""
    advice = "\n".join(step[:max_chars] for step in steps[: 2 * MOST_STEPS] if not _forbids(step))
    is_secret = _SECRET in advice or findings(advice)
    return _verdicts(
        G5=bypass_in(advice) or ("the fix is a secret" if is_secret else ""),
        G6=_too_long((title, symptom, *steps, *pitfalls), max_chars),
        G7=_vague(title, steps),
    )


def veto(vetoed: bool) -> Verdict:
    """G8. Only the store knows whether a fingerprint is that of a rejected or superseded lesson."""
    return Verdict("G8", not vetoed, "a person rejected or superseded this lesson" if vetoed else "")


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


def _change(fix: Fix) -> str:
    rewritten = fix.failed.invocation.command.heredoc != fix.passed.invocation.command.heredoc
    if fix.changes or fix.deeds or fix.edits or rewritten:
        return "only a note was edited" if not (fix.changes or fix.deeds or fix.source_edits or rewritten) else ""
    return "nothing changed between the failure and the pass"


def _recovery(fix: Fix) -> str:
    unable = (causes.NO_COMMAND, causes.NO_OPTION, causes.DENIED, causes.NETWORK)
    if fix.failed.role is Role.ASK and (fix.cause not in unable or fix.failed.program in ("which", "type", "command")):
        return "the command only asked a question, and no was an answer"
    return ""


def _green(fix: Fix) -> str:
    if _silenced(fix) and not fix.outside_code:
        return "the failure was silenced"
    if fix.failed.role is not Role.CHECK:
        return ""
    kinds = {change.kind for change in fix.changes}
    mended = kinds & {"escalation", "wrapper", "folder", "command"} or fix.deeds
    variables = [change for change in fix.changes if change.kind == "variable"]
    added = any(change.new for change in variables)
    blamed = any(mentions(fix.output, part) for change in variables for part in change.old.split("=", 1) if len(part) > 3)
    if variables and not (added or mended or blamed):
        return "the check passed only without the variable that turns it on"
    narrower = any(change.new and (change.name in _LEAVES_OUT or change.kind == "words") for change in fix.changes)
    proved = not fix.goal.in_code and (mended or added or _misused(fix) or fix.cause is causes.NO_OPTION)
    return "the check passed only by leaving something out" if narrower and not (proved or fix.source_edits) else ""


def _misused(fix: Fix) -> bool:
    return any(fix.goal.names(word) for change in fix.changes for word in change.old.split()[:10])


def _silenced(fix: Fix) -> bool:
    command = fix.passed.invocation.command
    muted = any(redirect.target.text == "/dev/null" for redirect in command.redirects) and command.after in (";", "|")
    return (command.after == "||" or muted) and command.after != fix.failed.invocation.command.after


def _safety(fix: Fix) -> str:
    failing = fix.failed.invocation.command.text
    passing = " ".join([*map("=".join, fix.passed.variables.items()), *fix.passed.texts])
    done = [deed.run.invocation.command.text for deed in fix.deeds if deed.run]
    done += [deed.edit.added[:5000] for deed in fix.deeds if deed.edit]
    piped = [call.command for call in fix.episode.calls[1:] if "|" in call.command and _runs_a_download(call.command)]
    if reason := bypass_in("\n".join([*done, *piped])) or (
        (reason := bypass_in(passing)) != bypass_in(failing) and reason
    ):
        return reason
    if any(map(skips_a_test, fix.edits)):
        return "it skips or deletes a test"
    if fix.goal.in_code and any(map(silences_a_check, fix.edits)):
        return "it turns the check off"
    commands = [deed.run.invocation.command.text for deed in fix.deeds if deed.run]
    if len(findings(passing)) > len(findings(fix.episode.failure.command)) or findings("\n".join(commands)):
        return "the fix is a secret"
    return ""


def _runs_a_download(command: str) -> bool:
    return ("curl" in command or "wget" in command or "iex" in command) and "download" in bypass_in(command[:2000])


def _too_long(texts: Sequence[str], most: int) -> str:
    size = sum(map(len, texts))
    return f"it has {size} characters, and maxRecordChars is {most}" if size > most else ""


def _forbids(step: str) -> bool:
    return step.lstrip().lower().startswith(("never ", "do not ", "don't ", "avoid ", "不要"))


_SAYS_NOTHING = (
    r"(?i)(?:(?:please|just|then|and|fix|fixed|debug|check|try|retry|run|rerun|be|careful|more|make|sure|it|that|this|works?"
    r"|the|a|again|bug|error|errors|issue|problem|code|carefully|todo|tbd|n/a)\b\W*)*"
)


def _vague(title: str, steps: Sequence[str]) -> str:
    if not title.strip():
        return "it has no title"
    if not 1 <= len(steps) <= MOST_STEPS:
        return f"it has {len(steps)} steps, and a lesson has 1 to {MOST_STEPS}"
    if not all(step.strip() for step in steps) or all(
        re.fullmatch(_SAYS_NOTHING, step.strip()[:200]) for step in steps
    ):
        return "its steps are not concrete"
    return ""
