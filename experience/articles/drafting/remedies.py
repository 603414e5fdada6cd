"""What was done about a failure, as steps that can be worded in any language."""

from collections.abc import Iterable

from experience.articles.drafting.case import Remedy
from experience.articles.records import Located
from gates.draft.steps import folder_name, subject_of
from gates.fix.command_diff import Change, Kind
from gates.fix.files import facts, is_config
from gates.fix.interventions import UNSEEN, Deed
from gates.redaction import redact
from gates.redaction.credentials import MASK
from gates.shell.roles import Role
from gates.shell.runs import Run, mentions, runs_of
from gates.trace import Call, Edit, Result


def remedies_of(deeds: Iterable[Deed], error: str = "") -> tuple[Remedy, ...]:
    remedies = []
    for deed in deeds:
        if deed.run:
            remedies.append(Remedy("run", as_typed(deed.run)))
        elif deed.edit and deed.edit.path != UNSEEN:
            remedies.append(_edited(deed.edit, error))
    return tuple(dict.fromkeys(remedies))


def rewritings(changes: Iterable[Change], calls: Iterable[Call], root: str) -> list[Remedy]:
    """How the command itself changed from one of the calls to the other."""
    commands = "\n".join(call.command for call in calls)
    return [_rewriting(change, commands, root) for change in changes]


def as_typed(run: Run) -> str:
    """With its variables, and without its pipes and redirections."""
    return " ".join([*run.settings, *(word.raw for word in run.words)]) or run.invocation.command.text


def records_of(deed: Deed, items: Iterable[Located]) -> list[Located]:
    """The calls in which something was done."""
    return [item for item in items if isinstance(item.entry, Call) and _does(item.entry, deed)]


def _does(call: Call, deed: Deed) -> bool:
    if call.result in (Result.REFUSED, Result.CANCELLED):
        return False
    if deed.run:
        return any(run.texts == deed.run.texts for run in runs_of(call))
    if call.edits or deed.edit is None:
        return deed.edit in call.edits and (call.result is Result.OK or bool(call.command))
    return deed.edit.path in call.command and any(run.role is Role.EDIT for run in runs_of(call))


def _edited(edit: Edit, error: str) -> Remedy:
    verb, names = facts(edit, error) if is_config(edit.path) else ("", ())
    if verb == "Add" and mentions(error, names[0]):
        return Remedy("declare", names[0], edit.path)
    return Remedy("delete" if edit.deleted else "edit", edit.path)


def _rewriting(change: Change, commands: str, root: str) -> Remedy:
    if change.kind is Kind.FOLDER:
        folder = folder_name(change.new, root)
        return Remedy("root") if folder == "." else Remedy("folder", folder)
    if change.kind is Kind.ORDER:
        return Remedy("reorder")
    sides = (subject_of(side) if change.kind is Kind.MESSAGE else side for side in (change.old, change.new))
    old, new = (_without_secrets(side, commands) for side in sides)
    if not new:
        return Remedy("without", old)
    if change.kind in (Kind.ESCALATION, Kind.VARIABLE, Kind.WRAPPER):
        return Remedy(change.kind.value, new)
    return Remedy("replace", new, old) if old else Remedy("add", new)


def _without_secrets(piece: str, commands: str) -> str:
    """Only its command shows that a piece such as `-pHunter2` is a secret."""
    redacted = redact(commands)
    return " ".join(MASK if word in commands and word not in redacted else word for word in redact(piece).split())
