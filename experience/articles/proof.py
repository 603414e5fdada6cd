"""Whether a pass proves a fix. Capture's episodes and gates decide, for a draft and for an agent's manuscript alike.

Capture learns nothing from a fix in the source, so it never asks what such a pass is worth. Those rules are added here.
"""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum

from attrs import frozen

from experience.articles.records import Located, check_of, difference
from gates.draft.distil import Draft, distil
from gates.episodes.episode import Attempt
from gates.episodes.tracker import Episode, Tracker
from gates.fix.analysis import Fix
from gates.fix.files import is_test, name_of
from gates.fix.interventions import UNSEEN
from gates.output import causes
from gates.output.result import real_result, sounds_green
from gates.rules import Limits, judge
from gates.rules.g5_safety import bypass_in
from gates.rules.g7_quality import why_ordinary
from gates.shell.roles import Role
from gates.shell.runs import Run, mentions, runs_of
from gates.trace import Call, Result, Session

MOST_CHANGES = 4
"""Of more edits or commands than this, nobody can say which was the fix."""
LOOSENED = "the test was changed until it agreed with the code"

_READ_OF_A_DIFF = 20_000
_RAN_NOTHING = re.compile(r"(?i)no tests (?:to run|ran|found)|\b(?:ran|running|collected) 0 (?:tests|items)")
_RAN_SOMETHING = re.compile(r"(?m)\b[1-9]\d* pass|^ok\b(?!.*no tests)")
_EXPECTATION = re.compile(r"(?i)assert|\bexpect|\brefute|\.should\b|\brequire\.|\bwant\b|\bt\.(?:Fatal|Error)")
_SUPPRESSION = re.compile(r"(?i)\bnolint\b|\bnoqa\b|\bnosec\b|(?:type|pyright): ?ignore|@ts-|lint-(?:disable|ignore)|biome-ignore")


class Caveat(StrEnum):
    """What a real pass leaves open. The article says so beside it."""

    GUESS = "guess"
    OTHER_COMMAND = "other command"
    PIPED = "piped"
    TEST_CHANGED = "test changed"
    EARLIER_CHANGES = "earlier changes"


@frozen(kw_only=True)
class Proof:
    """What became of one failed command. The numbers are the positions of records."""

    failures: tuple[int, ...]
    """The failure, and each retry that failed too."""
    passed: int | None = None
    check: str = ""
    """That of the record which passed."""
    objection: str = ""
    """Why the pass proves nothing."""
    is_rigged: bool = False
    """Whether the check was bypassed or loosened, so that its later passes prove nothing either."""
    caveats: tuple[Caveat, ...] = ()

    @property
    def is_direct(self) -> bool:
        """Whether the records alone, with no writer to weigh them, say what the fix was."""
        return not self.objection and set(self.caveats) <= {Caveat.TEST_CHANGED, Caveat.EARLIER_CHANGES}


class Prover:
    """Feed it a session's records in order. It gives each episode that ends as capture's draft of it, and a proof."""

    def __init__(self, session: Session, root: str) -> None:
        self._tracker = Tracker(session, root)

    def feed(self, item: Located) -> list[tuple[Draft, Proof]]:
        entry = item.entry
        return list(map(_proved, self._tracker.feed(entry._replace(place=entry.place._replace(offset=item.position)))))

    def finish(self) -> list[tuple[Draft, Proof]]:
        return list(map(_proved, self._tracker.finish()))


def position_of(call: Call) -> int:
    """The position of a call that went through a `Prover`, which has no other use for the offset."""
    return call.place.offset


def is_in_code(fix: Fix) -> bool:
    """Whether capture takes it for an ordinary bug, so that the edits are the fix."""
    return bool(fix.source_edits and why_ordinary(fix))


def why_no_fix(change: str) -> str:
    """Why a command, or a path with its diff, only gets round a check; or "". It is for a change in no episode."""
    if change.startswith("$ "):
        return bypass_in(change.partition("\n")[0])
    path, *lines = change.split("\n")
    return LOOSENED if is_test(path) and any(map(_EXPECTATION.search, _signed("-", lines))) else _bypass_added(lines)


def _bypass_added(diff: list[str]) -> str:
    """G5's reason against the lines that a diff adds, or the comment by which they tell a linter to look away."""
    before, after = ("\n".join(_signed(sign, diff))[:_READ_OF_A_DIFF] for sign in "-+")
    if len(_SUPPRESSION.findall(after)) > len(_SUPPRESSION.findall(before)):
        return "it silences a check"
    return "" if bypass_in(before) else bypass_in(after)


def _proved(episode: Episode) -> tuple[Draft, Proof]:
    draft = distil(episode)
    failures = tuple(map(position_of, (episode.failed_call, *(each.call for each in episode.attempts))))
    if (fix := draft.fix) is None:
        return draft, Proof(failures=failures, objection="no later run shows that it passed")
    refused = {verdict.gate: verdict.reason for verdict in judge(episode, draft, Limits())}
    # A secret is simply redacted. G1, G6 and G7 ask whether a fix is worth a lesson, and not whether it is one.
    rigged = refused["G5"] if "secret" not in refused["G5"] else ""
    rigged = rigged or (LOOSENED if _was_loosened(fix) else "")
    rigged = rigged or next(filter(None, (_bypass_added(difference(edit)) for edit in fix.source_edits)), "")
    return draft, Proof(
        failures=failures,
        passed=position_of(fix.success),
        check=check_of(fix.success),
        objection=rigged or refused["G2"] or refused["G3"] or refused["G4"] or _why_not_rerun(fix),
        is_rigged=bool(rigged),
        caveats=tuple(_caveats(fix, draft)),
    )


def _why_not_rerun(fix: Fix) -> str:
    if _RAN_NOTHING.search(fix.success.output) and not _RAN_SOMETHING.search(fix.success.output):
        return "the passing run ran no test"
    is_sibling = fix.failed.program == fix.passed.program and fix.failed.family != fix.passed.family
    if fix.failure.suspects[0] in _not_run_again(fix) or (is_sibling and not fix.failure.unusable):
        return "it was another command that passed"
    return ""


def _not_run_again(fix: Fix) -> list[Run]:
    """The commands of the failed line that may be the one that failed, and are not in the line that passed."""
    again = {run.family for run in (fix.failed, *runs_of(fix.success))}
    return [run for run in fix.failure.suspects if run.family not in again]


def _was_loosened(fix: Fix) -> bool:
    """Whether a test ran and disagreed, and then lost an expectation or was the only thing to be rewritten."""
    cause, is_a_test = fix.cause, fix.failed.job == "test"
    disagreed = cause is causes.ASSERTION or "assert" in fix.failure.symptom.lower() or (is_a_test and cause is None)
    edits = [*fix.edits, *(each.edit for each in fix.tried if each.edit)] if disagreed else []
    gone = [line for edit in edits if is_test(edit.path) for line in _signed("-", difference(edit))]
    return any(map(_EXPECTATION.search, gone)) or bool(gone and all(is_test(edit.path) for edit in edits))


def _signed(sign: str, lines: Iterable[str]) -> list[str]:
    return [line[1:] for line in lines if line.startswith(sign) and line[1:].strip()]


def _caveats(fix: Fix, draft: Draft) -> Iterator[Caveat]:
    in_code = is_in_code(fix)
    if _is_blurred(fix) or (_is_mixed(fix) if in_code else not draft.remedy or draft.remedy.is_guess):
        yield Caveat.GUESS
    is_changed = in_code and any(each.new for each in fix.differences_in(Attempt(fix.success, fix.passed)))
    has_other_operands = draft.remedy and draft.remedy.lead.kind == "words" and not fix.episode.problem.known
    if is_changed or has_other_operands or any(run.role is not Role.PREPARE for run in _not_run_again(fix)):
        yield Caveat.OTHER_COMMAND
    if _is_unseen(fix):
        yield Caveat.PIPED
    if fix.failed.job == "test" and any(is_test(edit.path) for edit in fix.edits):
        yield Caveat.TEST_CHANGED
    if any(each.edit or (each.prepares and each.worked) for each in fix.tried):
        yield Caveat.EARLIER_CHANGES


def _is_blurred(fix: Fix) -> bool:
    """Whether the runs leave open at which change the failure ended."""
    episode, check = fix.episode, check_of(fix.episode.failed_call)
    was_masked = episode.calls[-1] is not fix.success  # A new error can hide the old one as well as follow it.
    had_passed = any(real_result(call) is Result.OK and check_of(call) == check for call in episode.between)
    began_too_soon = any(call.edits and call.place.line > fix.success.place.line for call in episode.between)
    another_failed = any(each.edit for each in fix.tried) and any(map(fix.differences_in, episode.attempts))
    return was_masked or had_passed or began_too_soon or another_failed


def _is_mixed(fix: Fix) -> bool:
    """Whether anything but a few edits could have mended what capture takes for a bug."""
    if fix.brought_code or any(edit.path == UNSEEN for edit in fix.edits):
        return True
    steps = (*fix.interventions, *fix.other_preparations)
    did_more = any(each.run and not (each.run.formats or each.builds or each.is_routine) for each in steps)
    is_elsewhere = fix.failure.outside_code and not any(mentions(fix.output, name_of(each.path)) for each in fix.edits)
    return did_more or is_elsewhere or len(fix.edits) > MOST_CHANGES


def _is_unseen(fix: Fix) -> bool:
    """Whether a pipe hid the check's exit status, and neither a verdict nor plain silence makes up for it."""
    if fix.passed.invocation.command.after != "|" or fix.passed.role is not Role.CHECK:
        return False
    is_filtered = any(run.piped and run.program not in ("head", "tail", "tee") for run in runs_of(fix.success))
    return not sounds_green(fix.success.output) and (is_filtered or bool(fix.success.output.strip()))
