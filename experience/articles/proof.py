"""Whether a pass proves a fix. Capture's episodes and gates decide, for a draft and for an agent's manuscript alike.

Capture learns nothing from a fix in the source, so it never asks what such a pass is worth. Those rules are added here.
"""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import pairwise

from attrs import frozen

from experience.articles.records import Located, check_of, difference
from gates.draft.distil import Draft, distil
from gates.episodes.episode import Attempt
from gates.episodes.tracker import Episode, Tracker
from gates.fix.analysis import Fix
from gates.fix.command_diff import ARGUMENTS, DifferenceKind
from gates.fix.files import is_source, is_test, name_of
from gates.fix.interventions import UNSEEN
from gates.output import causes
from gates.output.result import real_result, sounds_green
from gates.rules import Limits, judge
from gates.rules.g5_safety import bypass_in
from gates.rules.g7_quality import why_ordinary
from gates.shell.roles import Role
from gates.shell.runs import Run, mentions, runs_of
from gates.trace import Call, Edit, Result, Session

MOST_CHANGES = 4
"""Of more edits or commands than this, nobody can say which was the fix."""
LOOSENED = "a test was loosened or rewritten before it passed"

_READ_OF_A_DIFF = 20_000
_RAN_NOTHING = re.compile(r"(?i)no tests (?:to run|ran|found)|\b(?:ran|running|collected) 0 (?:tests|items)")
_RAN_SOMETHING = re.compile(r"(?m)\b[1-9]\d* pass|^ok\b(?!.*no tests)")
_EXPECTATION = re.compile(r"(?i)assert|\bexpect|\brefute|\.should\b|\brequire\.|\bwant\b|\bt\.(?:Fatal|Error)")
_SUPPRESSION = re.compile(
    r"(?i)\bnolint\b|\bnoqa\b|\bnosec\b|(?:type|pyright): ?ignore|@ts-|lint-(?:disable|ignore)|biome-ignore"
)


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
    """The failure, and each retry that failed too; or an edit that loosened a test which had not been seen to fail."""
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
    """Feed it a session's records in order. It gives the proofs that they end, each with capture's draft if any."""

    def __init__(self, session: Session, root: str) -> None:
        self._tracker = Tracker(session, root)
        self._loosened: list[int] = []
        """The edits that took an expectation out of a test, since tests last passed."""

    def feed(self, item: Located) -> list[tuple[Draft | None, Proof]]:
        entry = item.entry._replace(place=item.entry.place._replace(offset=item.position))
        ended: list[tuple[Draft | None, Proof]] = list(map(_proved, self._tracker.feed(entry)))
        if isinstance(entry, Call):
            if entry.result is Result.OK and any(map(_loosens, entry.edits)):
                self._loosened.append(item.position)
            if self._loosened and self._tracker.passed and any(map(_may_run_tests, runs_of(entry))):
                edits, self._loosened = tuple(self._loosened), []
                proof = Proof(
                    failures=edits, passed=item.position, check=check_of(entry), objection=LOOSENED, is_rigged=True
                )
                ended.append((None, proof))
        return ended

    def finish(self) -> list[tuple[Draft | None, Proof]]:
        return list(map(_proved, self._tracker.finish()))


def position_of(call: Call) -> int:
    """The position of a call that went through a `Prover`, which has no other use for the offset."""
    return call.place.offset


def is_in_code(fix: Fix) -> bool:
    """Whether capture takes it for an ordinary bug, so that the edits are the fix."""
    return bool(fix.source_edits and why_ordinary(fix))


def ran_no_test(output: str) -> bool:
    return bool(_RAN_NOTHING.search(output)) and not _RAN_SOMETHING.search(output)


def why_no_fix(change: str) -> str:
    """Why a command, or a path with its diff, only gets round a check; or "". It is for a change in no episode."""
    if change.startswith("$ "):
        return bypass_in(change.partition("\n")[0])
    path, *lines = change.split("\n")
    return LOOSENED if is_test(path) and _changes_an_expectation(lines) else _bypass_added(lines)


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
    in_code = (edit for edit in _every_edit(fix) if is_source(edit.path))
    rigged = rigged or next(filter(None, (_bypass_added(difference(edit)) for edit in in_code)), "")
    return draft, Proof(
        failures=failures,
        passed=position_of(fix.success),
        check=check_of(fix.success),
        objection=rigged or refused["G2"] or refused["G3"] or refused["G4"] or _why_not_rerun(fix),
        is_rigged=bool(rigged),
        caveats=tuple(_caveats(fix, draft)),
    )


def _why_not_rerun(fix: Fix) -> str:
    if ran_no_test(fix.success.output):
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
    """Whether a test may have run and disagreed, and then lost an expectation or was all that was rewritten."""
    is_asserted = fix.cause is causes.ASSERTION or "assert" in fix.failure.symptom.lower()
    if not is_asserted and (fix.failure.in_code or not _may_run_tests(fix.failed)):
        return False
    edits = _every_edit(fix)
    only_tests = all(is_test(edit.path) for edit in edits) and any(_signed("-", difference(edit)) for edit in edits)
    return any(map(_loosens, edits)) or (only_tests and (is_asserted or fix.cause is None))


def _every_edit(fix: Fix) -> list[Edit]:
    """Those before a retry that failed are included, since the pass rests on them too."""
    return [*(each.edit for each in fix.tried if each.edit), *fix.edits]


def _may_run_tests(run: Run) -> bool:
    """A task such as `make check` or `mise run test:ci` has no known job."""
    return run.job == "test" or (not run.job and (run.role is Role.CHECK or "test" in run.family + run.task))


def _loosens(edit: Edit) -> bool:
    return is_test(edit.path) and _changes_an_expectation(difference(edit))


def _changes_an_expectation(diff: list[str]) -> bool:
    """Whether a line went that expects something or stands next to one that does, as the `if` before `t.Fatal`."""
    old = [line for line in diff if not line.startswith("+")]
    return any(_signed("-", pair) and _EXPECTATION.search(" ".join(pair)) for pair in pairwise([*old, ""]))


def _signed(sign: str, lines: Iterable[str]) -> list[str]:
    return [line[1:] for line in lines if line.startswith(sign) and line[1:].strip()]


def _caveats(fix: Fix, draft: Draft) -> Iterator[Caveat]:
    if _is_blurred(fix) or (_is_mixed(fix) if is_in_code(fix) else not draft.remedy or draft.remedy.is_guess):
        yield Caveat.GUESS
    if _may_do_other_work(fix, draft):
        yield Caveat.OTHER_COMMAND
    if _is_unseen(fix):
        yield Caveat.PIPED
    if _may_run_tests(fix.failed) and any(is_test(edit.path) for edit in fix.edits):
        yield Caveat.TEST_CHANGED
    if any(each.edit or (each.prepares and each.worked) for each in fix.tried):
        yield Caveat.EARLIER_CHANGES


def _may_do_other_work(fix: Fix, draft: Draft) -> bool:
    """Whether what passed may have checked less, or been about something else."""
    if any(run.role is not Role.PREPARE for run in _not_run_again(fix)):
        return True
    if is_in_code(fix):
        return any(each.new for each in fix.differences_in(Attempt(fix.success, fix.passed)))
    is_swapped = DifferenceKind.COMMAND in fix.kinds and (fix.failed.role is Role.LOOK or not fix.failure.unusable)
    return is_swapped or bool(draft.remedy and draft.remedy.lead.kind == "words" and not fix.episode.problem.known)


def _is_blurred(fix: Fix) -> bool:
    """Whether the runs leave open at which change the failure ended."""
    episode, check = fix.episode, check_of(fix.episode.failed_call)
    was_masked = episode.calls[-1] is not fix.success  # A new error can hide the old one as well as follow it.
    passes = [call for call in episode.between if real_result(call) is Result.OK]
    had_passed = any(check_of(call) == check for call in passes)
    began_too_soon = any(call.edits and call.place.line > fix.success.place.line for call in episode.between)
    another_failed = any(each.edit for each in fix.tried) and any(map(fix.differences_in, episode.attempts))
    if was_masked or had_passed or began_too_soon or another_failed:
        return True
    # The command was rewritten: had another form of it worked before, or was it one of a whole script?
    others = [run for call in passes for run in runs_of(call) if run.role is fix.failed.role]
    script = [run for run in runs_of(episode.failed_call) if not run.piped and run.role is not Role.PLUMBING]
    return bool(fix.kinds & ARGUMENTS) and (
        any(run.family == fix.failed.family for run in others) or len(script) > MOST_CHANGES
    )


def _is_mixed(fix: Fix) -> bool:
    """Whether anything but a few edits could have mended what capture takes for a bug."""
    if fix.brought_code or any(edit.path == UNSEEN for edit in fix.edits):
        return True
    steps = (*fix.interventions, *fix.other_preparations)
    did_more = any(each.run and not (each.run.formats or each.builds or each.is_routine) for each in steps)
    names = [name for each in fix.edits for name in (name_of(each.path), name_of(each.path).partition(".")[0])]
    is_elsewhere = fix.failure.outside_code and not any(mentions(fix.output, name) for name in names if name)
    return did_more or is_elsewhere or len(fix.edits) > MOST_CHANGES


def _is_unseen(fix: Fix) -> bool:
    """Whether a pipe hid the check's exit status, and neither a verdict nor plain silence makes up for it."""
    if fix.passed.invocation.command.after != "|" or fix.passed.role is not Role.CHECK:
        return False
    is_filtered = any(run.piped and run.program not in ("head", "tail", "tee") for run in runs_of(fix.success))
    return not sounds_green(fix.success.output) and (is_filtered or bool(fix.success.output.strip()))
