"""Works out an episode's fingerprint, so that one problem is one lesson however it was met."""

import re
from collections.abc import Callable

from gates.draft.title import wildcard_in
from gates.fingerprint import Fingerprint, Target
from gates.fix.analysis import Fix
from gates.fix.command_diff import Difference, DifferenceKind
from gates.fix.files import facts, folder_name, name_of
from gates.fix.interventions import INSTALLING, Intervention
from gates.output import causes
from gates.shell.runs import called

_OF_THE_MACHINE = (
    causes.NO_COMMAND,
    causes.DENIED,
    causes.NETWORK,
    causes.NO_SERVICE,
    causes.GLOB,
    causes.SHELL_SYNTAX,
    causes.BACKTICKS,
)
_SAID_IN_MANY_WAYS = (
    causes.BACKTICKS,
    causes.DENIED,
    causes.NETWORK,
    causes.UNFORMATTED,
    causes.PORT_TAKEN,
    causes.NO_SERVICE,
)
_LOCATION = r"^(?:\S+\.[a-z]{1,6}:? )+"
_PATH = r"(?:<path>|[\w.~@-]*)(?:[/\\][\w.@<>-]+){1,40}"
_TEST_OR_NUMBER = r"\b[Tt]est_?[A-Z_]\w+|(?<![A-Za-z\d])\d+"


def fingerprint_of(fix: Fix, symptom: str, clean: Callable[[str], str]) -> Fingerprint:
    """`symptom` has been through `clean`."""
    if fix.key_intervention:
        telling = [intervention for intervention in fix.interventions if fix.explains(intervention)] or [
            fix.key_intervention
        ]
        targets = [target for intervention in telling for target in _intervention_targets(intervention, fix)]
    else:
        # The first change is the point. Whether others came with it should not split a problem in two.
        targets = [target for change in fix.key_differences[:1] for target in _change_targets(change, fix)]
    cleaned = sorted({Target(target.kind, clean(target.name)[:100]) for target in targets})
    return Fingerprint(clean(_essence(fix, symptom)), tuple(cleaned), clean(_family(fix, targets)))


def _essence(fix: Fix, symptom: str) -> str:
    """The symptom without the operands, paths and test names of this one occasion."""
    point = fix.key_differences[0].kind if fix.key_differences and not fix.key_intervention else None
    if point is DifferenceKind.ESCALATION:
        return causes.NETWORK.name if fix.cause is causes.NETWORK else "sandbox"
    if point in (DifferenceKind.SLASHES, DifferenceKind.MESSAGE):
        return point.value
    if cured := _cured_whatever_the_symptom(fix):
        return cured
    if fix.cause is causes.NO_COMMAND:
        return f"command not found: {fix.failure.missing or fix.failed.program}"
    if fix.cause is causes.GLOB:
        return f"glob: {wildcard_in(symptom)}"
    if fix.only_reformats:
        return causes.UNFORMATTED.name
    if fix.failure.in_code:
        return causes.SOURCE.name  # The code was not at fault, so which line of it complained is chance.
    if fix.cause and fix.cause in _SAID_IN_MANY_WAYS:
        return fix.cause.name
    return _without_particulars(fix, re.sub(_LOCATION, "", symptom))


def _cured_whatever_the_symptom(fix: Fix) -> str:
    """Some remedies name their problem better than the command that happened to trip over it."""
    run = fix.key_intervention.run if fix.key_intervention else None
    if run and run.installs_everything and fix.cause in (causes.NO_COMMAND, causes.NO_PACKAGE):
        return "dependencies not installed"
    return "uncommitted changes" if run and run.family.startswith("git stash") else ""


def _without_particulars(fix: Fix, symptom: str) -> str:
    if fix.cause is causes.NO_PACKAGE:
        return re.sub(r" (?:imported )?from .*", "", symptom)
    for operand in sorted({*fix.failed.invocation.operands[:20], *fix.passed.invocation.operands[:20]}):
        if len(operand) > 2 and fix.cause is not causes.NO_OPTION and operand in symptom:
            symptom = re.sub(rf"(?<!\w){re.escape(operand)}(?!\w)", "_", symptom)
    return re.sub(f"{_PATH}|{_TEST_OR_NUMBER}", "_", symptom)


def _family(fix: Fix, targets: list[Target]) -> str:
    kinds = {target.kind for target in targets}
    if DifferenceKind.ESCALATION in fix.kinds:
        return "" if fix.cause is causes.NETWORK else fix.passed.program
    if fix.cause in _OF_THE_MACHINE or kinds == {"package"} or DifferenceKind.SLASHES in fix.kinds:
        return ""
    if fix.key_intervention and fix.key_intervention.run:
        return ""  # What had to be run first, had to be for any command.
    return fix.passed.stem if kinds & {"variable", "wrapper", "folder"} else fix.passed.family


def _change_targets(change: Difference, fix: Fix) -> list[Target]:
    if change.kind is DifferenceKind.FOLDER:
        return [Target("folder", folder_name(change.new, fix.episode.root))]
    if change.kind is DifferenceKind.ESCALATION:
        return [Target("flag", change.new)]
    if change.kind is DifferenceKind.WRAPPER:
        return [Target("wrapper", re.sub(r" -\S*", "", change.name))]
    if change.kind is DifferenceKind.VARIABLE:
        # One variable can carry the options for quite different problems, as `NODE_OPTIONS` does.
        options = re.findall(r"(?<=[= ])--?[a-zA-Z][\w-]+", change.new)
        return [Target("variable", change.name), *(Target("words", option) for option in options)]
    if change.kind is DifferenceKind.COMMAND:
        program = name_of(change.new) if fix.failed.family == fix.passed.family else fix.passed.program
        program = program.partition(" ")[0]
        whole = change.new if fix.failed.family == fix.passed.family else called(fix.passed)
        return [Target("command", program if fix.cause is causes.NO_COMMAND else whole)]
    if change.kind is DifferenceKind.FLAG:
        return [Target("flag", change.name)]
    return [Target("words", change.new if change.kind is DifferenceKind.WORDS and change.new else change.kind.value)]


def _intervention_targets(intervention: Intervention, fix: Fix) -> list[Target]:
    if intervention.edit:
        path = folder_name(intervention.edit.path.replace("\\", "/"), fix.episode.root)
        if intervention.edit.deleted:
            return [Target("words", path)]
        return [Target("file", path), *(Target("words", name) for name in facts(intervention.edit, fix.output)[1])]
    assert intervention.run is not None
    run, operands = intervention.run, [word for word in intervention.run.invocation.operands if word not in INSTALLING]
    if intervention.installs and operands and not operands[0].startswith((".", "/")):
        return [Target("package", re.split(r"(?<=.)[=<>@~\[]", name)[0].lower()) for name in operands[:5]]
    if run.formats and fix.only_reformats:
        return [Target("command", run.program)]
    if run.sets_variables:
        return [Target("variable", name) for name in run.variables]
    about = [re.sub(r"\d+", "_", operands[0].split("/")[0])] if run.family == run.program and operands else []
    return [Target("command", called(run)), *(Target("words", word) for word in about if word)]
