"""Cases in which a command failed and later passed. The rules that distil lessons say what the fix was."""

import re
from collections.abc import Iterator, Sequence

from experience.articles.drafting.case import Case, FailedAttempt
from experience.articles.drafting.excerpts import complaint_in, gist, verdict_in
from experience.articles.drafting.remedies import as_typed, records_of, remedies_of, rewritings
from experience.articles.records import Located
from gates.draft.distil import distil
from gates.episodes import episode
from gates.episodes.tracker import Episode
from gates.fix.analysis import Fix
from gates.fix.command_diff import Difference, DifferenceKind
from gates.fix.files import is_test, name_of
from gates.fix.interventions import UNSEEN, Intervention
from gates.output import causes
from gates.redaction import redact
from gates.rules import judge
from gates.rules.g6_budget import Limits
from gates.rules.g7_quality import why_ordinary
from gates.shell.roles import Role
from gates.shell.runs import called, mentions, runs_of, terms_of
from gates.trace import Call, Result

_MERITS = {Role.CHECK: 5, Role.WORK: 4, Role.PREPARE: 4}
"""By what failed. A command that only looks around seldom makes a story."""
_LONG_WAY = 25
_LONG_EDIT = 60
_FEW = 3
_SHORT_WORD = 5
_READ_OF_AN_EDIT = 4000
_RAN_NOTHING = re.compile(r"(?i)no tests (?:to run|ran|found)|\b(?:ran|running|collected) 0 (?:tests|items)")
_RAN_SOMETHING = re.compile(r"(?m)\b[1-9]\d* pass|^ok\b(?!.*no tests)")


def case_of(episode: Episode, recent: Sequence[Located], request: Located | None) -> Case | str:
    """The case, or why there is none. `recent` holds the latest records."""
    draft = distil(episode)
    fix = draft.fix
    if fix is None:
        return "no later run shows that it passed"
    objections = {verdict.gate: verdict.reason for verdict in judge(episode, draft, Limits()) if not verdict.ok}
    if reason := _disqualified(fix, objections):
        return reason
    places = {id(item.entry): item for item in recent}
    if not all(id(call) in places for call in (episode.failed_call, episode.calls[-1], fix.success)):
        return "its failure and its pass are too far apart"
    failure, end, success = (places[id(call)] for call in (episode.failed_call, episode.calls[-1], fix.success))
    trail = tuple(item for item in recent if failure.position < item.position < end.position)
    attempts = tuple(_attempts(fix, trail))
    since = attempts[-1].setback.position if attempts else failure.position
    latest = [item for item in (*trail, end) if item.position > since]
    interventions, changes = _credited(fix)
    actions = [item for intervention in interventions for item in records_of(intervention, latest)[-1:]] + [end] * bool(
        changes
    )
    if len(actions) > _FEW and not changes:
        actions.sort(key=lambda item: not _touches(item, episode.symptom))
    if not actions:
        return "the transcript does not show what was changed"
    return Case(
        request=request,
        failure=failure,
        symptom=episode.symptom,
        complaint=complaint_in(episode.failed_call.output, episode.symptom, episode.failed_call.command),
        trouble=_trouble(fix),
        trail=trail,
        attempts=attempts,
        remedies=(
            *remedies_of(interventions, fix.output),
            *rewritings(changes, (episode.failed_call, fix.success), episode.root),
        ),
        actions=tuple(dict.fromkeys(actions)),
        next_failure=None if end is success else end,
        success=success,
        program=called(fix.failed),
        failed=as_typed(fix.failed),
        passed=as_typed(fix.passed),
        is_rerun=_is_rerun(fix),
        clues=_clues(fix, interventions),
        suspect=_suspect(fix, [item for item in recent if item.position < failure.position]),
        is_check=fix.passed.role is Role.CHECK,
        is_aside=fix.failed.role not in _MERITS and not fix.edits,
        caveats=tuple(_caveats(fix)),
        merit=_merit(fix, is_reusable="G7" not in objections),
    )


def _disqualified(fix: Fix, objections: dict[str, str]) -> str:
    """An ordinary bug makes no lesson and still makes an article, and a secret is simply redacted."""
    reasons = [objections[gate] for gate in ("G2", "G3", "G4", "G5") if "secret" not in objections.get(gate, "secret")]
    if _RAN_NOTHING.search(fix.success.output) and not _RAN_SOMETHING.search(fix.success.output):
        reasons.append("the passing run ran no test")
    if _is_another_check(fix):
        reasons.append("it was another command that passed")
    if fix.episode.detour or (fix.failed.role not in _MERITS and not fix.edits and "G7" in objections):
        reasons.append(f"it was only {objections.get('G7', 'a wrong turn')}")
    return reasons[0] if reasons else ""


def _is_another_check(fix: Fix) -> bool:
    """`make test` passing says nothing about `make lint`, unless there is no `make lint` to run."""
    if called(fix.failed) == called(fix.passed):
        return False
    kinds = {change.kind for change in _credited(fix)[1]}
    is_a_sibling = Role.CHECK in (fix.failed.role, fix.passed.role) and fix.failed.program == fix.passed.program
    return not kinds & {DifferenceKind.COMMAND, DifferenceKind.WRAPPER} or (is_a_sibling and not fix.failure.unusable)


def _is_in_code(fix: Fix) -> bool:
    return bool(fix.source_edits and why_ordinary(fix))


def _is_rerun(fix: Fix) -> bool:
    """Flags that only change what is printed make no difference."""
    return not fix.differences_in(episode.Attempt(fix.success, fix.passed)) and DifferenceKind.FOLDER not in fix.kinds


def _credited(fix: Fix) -> tuple[list[Intervention], list[Difference]]:
    """What the article presents as the fix. Of edited files, those that the failure names come first."""
    if not _is_in_code(fix) and (fix.interventions or fix.key_differences):
        gone = DifferenceKind.COMMAND in fix.kinds  # The old program's flags go with it.
        return fix.interventions, [change for change in fix.key_differences if change.new or not gone][:_FEW]
    written = {edit.path for edit in fix.edits if not edit.deleted}
    edits = [edit for edit in fix.edits if edit.path != UNSEEN and not (edit.deleted and edit.path in written)]
    edits.sort(key=lambda edit: not mentions(fix.output, name_of(edit.path)))
    return [Intervention(edit=edit) for edit in edits], []


def _clues(fix: Fix, interventions: list[Intervention]) -> tuple[str, ...]:
    touched = [name_of(intervention.edit.path) for intervention in interventions if intervention.edit]
    touched += (
        name
        for intervention in interventions
        if intervention.run and fix.explains(intervention)
        for name in sorted(intervention.run.operands)
    )
    printed, typed = redact(fix.output), fix.episode.failed_call.command
    return tuple(name for name in dict.fromkeys(touched) if mentions(printed, name) and name not in typed)


def _touches(item: Located, symptom: str) -> bool:
    """Whether an edit has a word of the symptom in it, as the import that goes with it seldom has."""
    edits = item.entry.edits if isinstance(item.entry, Call) else ()
    names = {term for term in terms_of(gist(symptom)) if len(term) > _SHORT_WORD}
    return any(not names.isdisjoint(terms_of(edit.added[:_READ_OF_AN_EDIT])) for edit in edits)


def _suspect(fix: Fix, before: Sequence[Located]) -> Located | None:
    """The last edit to the file that was mended first, if the check had not run since."""
    mended = [edit.path for edit in fix.source_edits[:1] if _is_in_code(fix)]
    for item in reversed(before[-_LONG_WAY:]):
        if isinstance(call := item.entry, Call):
            if any(run.family == fix.failed.family for run in runs_of(call)):
                break
            if call.result is Result.OK and any(edit.path in mended for edit in call.edits):
                return item
    return None


def _attempts(fix: Fix, trail: Sequence[Located]) -> Iterator[FailedAttempt]:
    retries = {id(retry.call): retry for retry in fix.episode.attempts}
    start = 0
    for at, item in enumerate(trail):
        if retry := retries.get(id(item.entry)):
            before = [each for each in trail[start:at] if each.entry.place.line < item.entry.place.line]
            interventions = [
                intervention
                for intervention in fix.tried
                if (intervention.edit or intervention.prepares) and records_of(intervention, before)
            ]
            changes = [change for change in fix.differences_in(retry) if change.kind is not DifferenceKind.WORDS][:2]
            varied = rewritings(changes, (fix.episode.failed_call, retry.call), fix.episode.root)
            yield FailedAttempt((*remedies_of(interventions), *varied), item)
            start = at + 1


def _trouble(fix: Fix) -> str:
    if _is_in_code(fix):
        is_telling = fix.cause and (fix.cause.in_code or fix.cause in (causes.UNFORMATTED, causes.NO_PACKAGE))
        return fix.cause.name if fix.cause and is_telling else "code"
    return "sandbox" if DifferenceKind.ESCALATION in fix.kinds else fix.cause.name if fix.cause else "other"


def _caveats(fix: Fix) -> Iterator[str]:
    paths, changes = {edit.path for edit in fix.edits}, _credited(fix)[1]
    is_swapped = (
        fix.failed.family != fix.passed.family and DifferenceKind.COMMAND in fix.kinds and not fix.failure.unusable
    )
    if is_swapped or not (changes or _is_rerun(fix)):
        yield "other_command"
    did_more = fix.interventions or fix.key_differences or len(paths) > 1
    is_mixed = fix.failure.outside_code and did_more if _is_in_code(fix) else fix.source_edits
    if len(paths) > _FEW or UNSEEN in paths or is_mixed:
        yield "many_changes"
    if _trouble(fix) == "assertion" and paths and all(map(is_test, paths)):
        yield "test_changed"
    is_piped = fix.passed.invocation.command.after == "|"
    if is_piped and fix.passed.role is Role.CHECK and not verdict_in(fix.success.output):
        yield "piped"


def _merit(fix: Fix, is_reusable: bool) -> int:
    calls = len(fix.episode.calls)
    effort = -3 if calls > _LONG_WAY else min(calls // 3, 3)
    is_a_rewrite = any(edit.added.count("\n") > _LONG_EDIT for edit in fix.edits)
    return _MERITS.get(fix.failed.role, 1) + 3 * is_reusable + bool(fix.cause) + effort - 2 * is_a_rewrite
