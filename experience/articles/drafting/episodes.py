"""Cases in which a command failed and later passed. The rules that distil lessons say what the fix was."""

import re
from collections.abc import Iterable, Iterator, Sequence

from experience.articles.drafting.case import Attempt, Case, Remedy
from experience.articles.records import Located
from gates.changes import Change, changes_between
from gates.deeds import UNSEEN, Deed, deeds_in
from gates.distil import distil
from gates.episodes import Episode
from gates.files import is_test, name_of
from gates.fix import Fix
from gates.quality import why_ordinary
from gates.roles import MOVES, Role
from gates.rules import Limits, judge
from gates.runs import called, mentions
from gates.steps import command_text, folder_name
from gates.titles import leading_changes
from gates.trace import Call

_MERITS = {Role.CHECK: 5, Role.WORK: 4, Role.PREPARE: 4}
"""By what failed. A command that only looks around seldom makes a story."""
_LONG_WAY = 25
_FEW_FILES = 3
_RAN_NOTHING = re.compile(r"(?i)no tests (?:to run|ran|found)|\b(?:ran|running|collected) 0 (?:tests|items)")
_RAN_SOMETHING = re.compile(r"(?m)\b[1-9]\d* pass|^ok\b(?!.*no tests)")


def case_of(episode: Episode, recent: Sequence[Located], request: Located | None) -> Case | str:
    """The case, or why there is none. `recent` holds the records from the failure on."""
    draft = distil(episode)
    fix = draft.fix
    if fix is None:
        return "no later run shows that it passed"
    objections = {verdict.gate: verdict.reason for verdict in judge(episode, draft, Limits()) if not verdict.ok}
    if reason := _disqualified(fix, objections):
        return reason
    places = {id(item.entry): item for item in recent}
    if not all(id(call) in places for call in (episode.failure, episode.calls[-1], fix.success)):
        return "its failure and its pass are too far apart"
    failure, end, success = (places[id(call)] for call in (episode.failure, episode.calls[-1], fix.success))
    trail = tuple(item for item in recent if failure.position < item.position < end.position)
    attempts = tuple(_attempts(fix, trail))
    since = attempts[-1].setback.position if attempts else failure.position
    in_code = bool(fix.source_edits and why_ordinary(fix))
    changes = [] if in_code else _telling_changes(fix)
    deeds = _deeds(fix, in_code, changes)
    actions = _actions(deeds, [item for item in (*trail, end) if item.position > since]) + [end] * bool(changes)
    if not actions:
        return "the transcript does not show what was changed"
    return Case(
        request=request,
        failure=failure,
        symptom=episode.symptom,
        trouble=_trouble(fix, in_code),
        trail=trail,
        attempts=attempts,
        remedies=(*remedies_of(deeds), *(_changed(change, episode.root) for change in changes)),
        actions=tuple({item.at: item for item in actions}.values()),
        next_failure=None if end is success else end,
        success=success,
        program=called(fix.failed),
        failed=command_text(fix.failed, fix.changes),
        passed=command_text(fix.passed, fix.changes),
        caveats=tuple(_caveats(fix, in_code)),
        merit=_merit(fix, is_reusable="G7" not in objections),
    )


def remedies_of(deeds: Iterable[Deed]) -> tuple[Remedy, ...]:
    remedies = []
    for deed in deeds:
        if deed.run and deed.run.program.lower() not in MOVES:
            remedies.append(Remedy("run", command_text(deed.run, [])))
        elif deed.edit and deed.edit.path != UNSEEN:
            remedies.append(Remedy("delete" if deed.edit.deleted else "edit", deed.edit.path))
    return tuple(dict.fromkeys(remedies))


def _disqualified(fix: Fix, objections: dict[str, str]) -> str:
    """An ordinary bug makes no lesson and still makes an article, and a secret is simply redacted."""
    reasons = [objections[gate] for gate in ("G2", "G3", "G4", "G5") if "secret" not in objections.get(gate, "secret")]
    if _RAN_NOTHING.search(fix.success.output) and not _RAN_SOMETHING.search(fix.success.output):
        reasons.append("the passing run ran no test")
    if fix.episode.detour or (fix.failed.role not in _MERITS and not fix.edits and "G7" in objections):
        reasons.append(f"it was only {objections.get('G7', 'a wrong turn')}")
    return reasons[0] if reasons else ""


def _telling_changes(fix: Fix) -> list[Change]:
    leading = leading_changes(fix)
    return [] if fix.deeds and leading and leading[0].kind in ("words", "quoting") else leading[:3]


def _deeds(fix: Fix, in_code: bool, changes: list[Change]) -> list[Deed]:
    """Of several edited files, those that the failure names come first."""
    if not in_code and (fix.deeds or changes):
        return fix.deeds
    edits = sorted(fix.edits, key=lambda edit: not mentions(fix.output, name_of(edit.path)))
    return [Deed(edit=edit) for edit in edits if edit.path != UNSEEN]


def _actions(deeds: list[Deed], items: list[Located]) -> list[Located]:
    done = {_identity(deed): item for item in items if isinstance(item.entry, Call) for deed in deeds_in(item.entry)}
    return [done[_identity(deed)] for deed in deeds if _identity(deed) in done]


def _identity(deed: Deed) -> object:
    return deed.run.texts if deed.run else deed.edit


def _attempts(fix: Fix, trail: Sequence[Located]) -> Iterator[Attempt]:
    retries = {id(call): run for call, run in fix.episode.attempts}
    deeds: list[Deed] = []
    for item in trail:
        if not isinstance(item.entry, Call):
            continue
        if retry := retries.get(id(item.entry)):
            changes = changes_between(fix.failed, fix.episode.failure, retry, item.entry)
            varied = [_changed(change, fix.episode.root) for change in changes if change.kind != "words"]
            yield Attempt((*remedies_of(deeds), *varied[:2]), item)
            deeds = []
        else:
            deeds += (deed for deed in deeds_in(item.entry) if deed.edit or (deed.run and deed.run.role is Role.PREPARE))


def _changed(change: Change, root: str) -> Remedy:
    if change.kind == "folder":
        folder = folder_name(change.new, root)
        return Remedy("root") if folder == "." else Remedy("folder", folder)
    if not change.new:
        return Remedy("without", change.old)
    if change.kind in ("flag", "words", "command"):
        return Remedy("replace", change.new, change.old) if change.old else Remedy("add", change.new)
    return Remedy(change.kind, change.new, change.old)


def _trouble(fix: Fix, in_code: bool) -> str:
    if not in_code and any(change.kind == "escalation" for change in fix.changes):
        return "sandbox"
    if fix.cause and (fix.cause.in_code or not in_code):
        return fix.cause.name
    return "code" if in_code else "other"


def _caveats(fix: Fix, in_code: bool) -> Iterator[str]:
    paths = {edit.path for edit in fix.edits}
    if in_code and fix.changes:
        yield "other_command"
    if len(paths) > _FEW_FILES or UNSEEN in paths or (in_code and fix.outside_code) or (fix.source_edits and not in_code):
        yield "many_changes"
    if in_code and fix.cause and fix.cause.name == "assertion" and all(map(is_test, paths)):
        yield "test_changed"
    if not fix.success.output.strip() and fix.passed.invocation.command.after == "|":
        yield "piped"


def _merit(fix: Fix, is_reusable: bool) -> int:
    calls = len(fix.episode.calls)
    effort = -3 if calls > _LONG_WAY else min(calls // 3, 3)
    return _MERITS.get(fix.failed.role, 2) + 3 * is_reusable + bool(fix.cause) + effort
