"""Cases in which a command failed and later passed. Capture's analysis says what the fix was."""

from collections.abc import Iterator, Sequence

from experience.articles.drafting.cards import LONGEST_CODE
from experience.articles.drafting.case import Case, FailedAttempt, as_typed, changes_in, joined, part_of
from experience.articles.drafting.excerpts import complaint_in
from experience.articles.proof import Proof, is_in_code, position_of
from experience.articles.records import Located
from gates.draft.distil import Draft
from gates.draft.paring import GAP
from gates.fix.analysis import Fix
from gates.fix.files import is_config
from gates.fix.interventions import Intervention
from gates.output import causes
from gates.remedy import Part, Remedy
from gates.rules.g7_quality import why_no_remedy, why_ordinary
from gates.shell.roles import Role
from gates.shell.runs import Run, called, runs_of
from gates.trace import Call, Result

_MERITS = {Role.CHECK: 5, Role.WORK: 4, Role.PREPARE: 4}
"""By what failed. A command that only looks around seldom makes a story."""
_NOT_IN_THE_TEXT = ("folder", "escalation")
_NAMED = ("variable", "wrapper", *_NOT_IN_THE_TEXT)
"""The changes to a command that read well by themselves. For any other, the whole command is given."""


def case_of(draft: Draft, proof: Proof, recent: Sequence[Located], request: Located | None) -> Case | str:
    """The case, or why there is none. `recent` holds the latest records."""
    fix = draft.fix
    if fix is None or not proof.is_direct:
        return proof.objection or "it passed later, but the records do not single out what mended it"
    if slip := _why_only_a_slip(fix, draft):
        return f"it was only {slip}"
    items = [item for item in recent if proof.failures[0] <= item.position <= position_of(fix.success)]
    if not items or items[0].position != proof.failures[0]:
        return "its failure and its pass are too far apart"
    failure, *trail, success = items
    remedy = None if is_in_code(fix) else draft.remedy
    steps = (
        fix.interventions
        if remedy
        else [Intervention(edit=edit) for edit in fix.edits if edit in fix.source_edits or is_config(edit.path)]
    )
    latest = [item for item in items if item.position > proof.failures[-1]]
    actions = [item for item in latest if any(_does(item, step) for step in steps)]
    rewritten = _rewriting(remedy, fix) if remedy else []
    if not (actions or rewritten):
        return "the transcript does not show what was changed"
    return Case(
        request=request,
        failure=failure,
        symptom=fix.episode.symptom,
        complaint=complaint_in(fix.episode.failed_call.output, fix.episode.symptom, fix.episode.failed_call.command),
        trail=tuple(trail),
        attempts=tuple(_attempts(fix, trail)),
        parts=joined([map(_part_of, steps), rewritten]),
        actions=tuple(dict.fromkeys([*actions, *[success] * bool(rewritten)])),
        success=success,
        program=called(fix.failed),
        proof=proof,
        merit=_MERITS[fix.failed.role] + 3 * bool(remedy) + bool(fix.cause) if fix.failed.role in _MERITS else 0,
    )


def _why_only_a_slip(fix: Fix, draft: Draft) -> str:
    """A bug in the code or a config file makes no lesson and still makes an article. Other slips make none."""
    is_a_bug = fix.edits and fix.cause is not causes.CONFLICT and not (fix.episode.detour or fix.episode.echoed)
    is_a_look = fix.failed.role is Role.LOOK and why_no_remedy(fix.episode, draft)  # It may not show what was wanted.
    return "" if is_a_bug else why_ordinary(fix) or ("another way to look" if is_a_look else "")


def _part_of(step: Intervention) -> Part:
    return part_of(step.edit) if step.edit else Part("run", new=as_typed(step.run) if step.run else "")


def _rewriting(remedy: Remedy, fix: Fix) -> list[Part]:
    """How the command itself was changed."""
    changed = list(remedy.parts[len(fix.interventions) :])
    if not any(GAP in part.old + part.new or part.new == "." for part in changed):
        if all(part.new and part.kind in _NAMED for part in changed):
            return changed
        if all(part.old and not part.new for part in changed):
            return [Part("without", new=part.old) for part in changed]
    return [_instead(fix.passed, fix.success), *(part for part in changed if part.kind in _NOT_IN_THE_TEXT)]


def _instead(run: Run, call: Call) -> Part:
    """The new command, if a sentence can hold all of it. A piece of a longer line may not do the job by itself."""
    rest = [each for each in runs_of(call) if each.texts != run.texts and each.program not in ("cd", "head", "tail")]
    is_whole = not rest and len(as_typed(run)) <= LONGEST_CODE
    return Part("instead", new=as_typed(run)) if is_whole else Part("reworded")


def _does(item: Located, step: Intervention) -> bool:
    call = item.entry
    if not isinstance(call, Call) or call.result in (Result.REFUSED, Result.CANCELLED):
        return False
    if step.run:
        return any(run.texts == step.run.texts for run in runs_of(call))
    if call.edits or step.edit is None:
        return step.edit in call.edits and (call.result is Result.OK or bool(call.command))
    return step.edit.path in call.command and any(run.role in (Role.EDIT, Role.PREPARE) for run in runs_of(call))


def _attempts(fix: Fix, trail: Sequence[Located]) -> Iterator[FailedAttempt]:
    retries = {position_of(retry.call): retry for retry in fix.episode.attempts}
    start = 0
    for at, item in enumerate(trail):
        if retry := retries.get(item.position):
            varied = [_instead(retry.run, retry.call)] if fix.differences_in(retry) else []
            yield FailedAttempt(joined([*changes_in(trail[start:at]).values(), varied]), item)
            start = at + 1
