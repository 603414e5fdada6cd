"""What was done about a failure, as steps that can be worded in any language."""

from collections.abc import Iterable

from experience.articles.drafting.case import CaseRemedy
from experience.articles.records import Located
from gates.draft.paring import subject_of
from gates.fix.command_diff import Difference, DifferenceKind
from gates.fix.files import facts, folder_name, is_config
from gates.fix.interventions import UNSEEN, Intervention
from gates.redaction import redact
from gates.redaction.credentials import MASK
from gates.shell.roles import Role
from gates.shell.runs import Run, mentions, runs_of
from gates.trace import Call, Edit, Result


def remedies_of(interventions: Iterable[Intervention], error: str = "") -> tuple[CaseRemedy, ...]:
    remedies = []
    for intervention in interventions:
        if intervention.run:
            remedies.append(CaseRemedy("run", as_typed(intervention.run)))
        elif intervention.edit and intervention.edit.path != UNSEEN:
            remedies.append(_edited(intervention.edit, error))
    return tuple(dict.fromkeys(remedies))


def rewritings(changes: Iterable[Difference], calls: Iterable[Call], root: str) -> list[CaseRemedy]:
    """How the command itself changed from one of the calls to the other."""
    commands = "\n".join(call.command for call in calls)
    return [_rewriting(change, commands, root) for change in changes]


def as_typed(run: Run) -> str:
    """With its variables, and without its pipes and redirections."""
    return " ".join([*run.settings, *(word.raw for word in run.words)]) or run.invocation.command.text


def records_of(intervention: Intervention, items: Iterable[Located]) -> list[Located]:
    """The calls in which something was done."""
    return [item for item in items if isinstance(item.entry, Call) and _does(item.entry, intervention)]


def _does(call: Call, intervention: Intervention) -> bool:
    if call.result in (Result.REFUSED, Result.CANCELLED):
        return False
    if intervention.run:
        return any(run.texts == intervention.run.texts for run in runs_of(call))
    if call.edits or intervention.edit is None:
        return intervention.edit in call.edits and (call.result is Result.OK or bool(call.command))
    return intervention.edit.path in call.command and any(run.role is Role.EDIT for run in runs_of(call))


def _edited(edit: Edit, error: str) -> CaseRemedy:
    verb, names = facts(edit, error) if is_config(edit.path) else ("", ())
    if verb == "Add" and mentions(error, names[0]):
        return CaseRemedy("declare", names[0], edit.path)
    return CaseRemedy("delete" if edit.deleted else "edit", edit.path)


def _rewriting(change: Difference, commands: str, root: str) -> CaseRemedy:
    if change.kind is DifferenceKind.FOLDER:
        folder = folder_name(change.new, root)
        return CaseRemedy("root") if folder == "." else CaseRemedy("folder", folder)
    if change.kind is DifferenceKind.ORDER:
        return CaseRemedy("reorder")
    sides = (subject_of(side) if change.kind is DifferenceKind.MESSAGE else side for side in (change.old, change.new))
    old, new = (_without_secrets(side, commands) for side in sides)
    if not new:
        return CaseRemedy("without", old)
    if change.kind in (DifferenceKind.ESCALATION, DifferenceKind.VARIABLE, DifferenceKind.WRAPPER):
        return CaseRemedy(change.kind.value, new)
    return CaseRemedy("replace", new, old) if old else CaseRemedy("add", new)


def _without_secrets(piece: str, commands: str) -> str:
    """Only its command shows that a piece such as `-pHunter2` is a secret."""
    redacted = redact(commands)
    return " ".join(MASK if word in commands and word not in redacted else word for word in redact(piece).split())
