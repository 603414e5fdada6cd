"""Works out an episode's fingerprint, so that one problem is one lesson however it was met."""

import re
from collections.abc import Callable

from gates import causes
from gates.changes import Change
from gates.deeds import Deed
from gates.files import facts
from gates.fingerprint import Fingerprint, Target
from gates.fix import Fix
from gates.runs import called
from gates.steps import folder_name
from gates.titles import leading_changes

_OF_THE_MACHINE = (causes.NO_COMMAND, causes.DENIED, causes.NETWORK, causes.NO_SERVICE)
_SAID_IN_MANY_WAYS = (causes.GLOB, causes.DENIED, causes.NETWORK, causes.UNFORMATTED, causes.PORT_TAKEN)
_INSTALLS = frozenset({"install", "add", "i", "get", "require"})
_LOCATION = r"^(?:\S+\.[a-z]{1,6}:? )+"
_PATH = r"(?:<path>|[\w.~@-]*)(?:[/\\][\w.@<>-]+){1,40}"


def fingerprint_of(fix: Fix, symptom: str, clean: Callable[[str], str]) -> Fingerprint:
    """`clean` redacts a text; `symptom` has been through it."""
    leading = leading_changes(fix)
    if fix.deeds and (not leading or leading[0].kind in ("words", "quoting")):
        telling = [deed for deed in fix.deeds if fix.explains(deed)] or fix.deeds
        targets = [target for deed in telling for target in _deed_targets(deed, fix)]
    else:
        # The first variable or flag is the point. Whether others came with it should not split a problem in two.
        targets = [_change_target(change, fix) for change in leading[:1]]
    cleaned = sorted({Target(target.kind, clean(target.name)[:100]) for target in targets})
    return Fingerprint(clean(_essence(fix, symptom)), tuple(cleaned), clean(_family(fix, targets)))


def _essence(fix: Fix, symptom: str) -> str:
    """The symptom without the operands, paths and test names of this one occasion."""
    if fix.cause is causes.NO_COMMAND:
        return f"command not found: {fix.goal.missing or fix.failed.program}"
    if fix.cause in _SAID_IN_MANY_WAYS:
        return fix.cause.name
    symptom = re.sub(_LOCATION, "", symptom)
    if fix.cause is causes.NO_PACKAGE:
        return re.sub(r" (?:imported )?from .*", "", symptom)
    for operand in {*fix.failed.invocation.operands[:20], *fix.passed.invocation.operands[:20]}:
        if len(operand) > 2 and fix.cause is not causes.NO_OPTION:
            symptom = re.sub(rf"(?<!\w){re.escape(operand[:200])}(?!\w)", "_", symptom)
    return re.sub(rf"{_PATH}|\b[Tt]est_?[A-Z_]\w+|(?<![A-Za-z\d])\d+", "_", symptom)


def _family(fix: Fix, targets: list[Target]) -> str:
    kinds = {target.kind for target in targets}
    if fix.changes and fix.changes[0].kind == "escalation":
        return "" if fix.cause is causes.NETWORK else fix.passed.program
    if fix.cause in _OF_THE_MACHINE or kinds == {"package"}:
        return ""
    return fix.passed.family.partition(" ")[0] if kinds <= {"variable", "wrapper"} else fix.passed.family


def _change_target(change: Change, fix: Fix) -> Target:
    if change.kind == "folder":
        return Target("folder", folder_name(change.new, fix.episode.root))
    if change.kind == "quoting":
        return Target("words", "quotes")
    if change.kind == "escalation":
        return Target("flag", change.new)
    if change.kind == "wrapper":
        return Target("wrapper", re.sub(r" -\S*", "", change.name))
    if change.kind == "command" and fix.failed.family.split()[1:] == fix.passed.family.split()[1:] != []:
        return Target("command", change.new.partition(" ")[0])
    return Target(change.kind, change.name)


def _deed_targets(deed: Deed, fix: Fix) -> list[Target]:
    if deed.edit:
        file = Target("file", folder_name(deed.edit.path.replace("\\", "/"), fix.episode.root))
        names = [Target("words", name) for name in facts(deed.edit, fix.output)[1]]
        return names or [Target("words", file.name)] if deed.edit.deleted else [file, *names]
    assert deed.run is not None
    run, operands = deed.run, [word for word in deed.run.invocation.operands if word not in _INSTALLS]
    if _INSTALLS.intersection(run.texts[1:4]) and operands and not re.match(r"[./]", operands[0]):
        return [Target("package", re.split(r"(?<=.)[=<>@~\[]", name)[0].lower()) for name in operands[:5]]
    if run.program == "export" or not run.words:
        return [Target("variable", name) for name in run.variables]
    return [Target("command", called(run))]
