"""A lesson's title says the point: the problem, then the remedy."""

import re

from gates.draft.short_symptom import gist
from gates.draft.steps import intervention_step, project_root, subject_of
from gates.fix.analysis import Fix
from gates.fix.arguments import flag_name
from gates.fix.command_diff import Difference, DifferenceKind
from gates.fix.files import folder_name, name_of
from gates.fix.interventions import Intervention
from gates.output import causes
from gates.redaction import hide_paths
from gates.shell.roles import Role, check_flag
from gates.shell.runs import called, called_for
from gates.trace import Result

_LONGEST_QUOTE = 52
_PROBLEMS = {
    causes.NETWORK: "{command} cannot reach the network",
    causes.BACKTICKS: "The shell runs what stands in backticks in an argument of {command}",
    causes.PORT_TAKEN: "{command} finds its port in use",
    causes.UNFORMATTED: "{command} rejects unformatted code",
}
_REMEDIES = {
    DifferenceKind.ESCALATION: ("ask for escalated permissions", ""),
    DifferenceKind.SYNTAX: ("", "write the line without it"),
    DifferenceKind.COMMAND: ("use {new}", ""),
    DifferenceKind.WRAPPER: ("run it through {new}", "run it without {old}"),
    DifferenceKind.SLASHES: ("quote the path or use forward slashes", ""),
    DifferenceKind.QUOTING: ("quote it as {new}", ""),
    DifferenceKind.MESSAGE: ("word the message like {new}", ""),
    DifferenceKind.WORDS: ("use {new}", "leave out {old}"),
    DifferenceKind.ORDER: ("", "put its arguments in another order"),
}
"""With something new to name, and without."""
_BRIEFLY = {
    DifferenceKind.SLASHES: _REMEDIES[DifferenceKind.SLASHES][0],
    DifferenceKind.QUOTING: "quote the argument",
    DifferenceKind.MESSAGE: "reword the message",
    DifferenceKind.WRAPPER: "run it through a wrapper",
}
"""When what is new is too long to name."""
_MISSING_NAME = r"['\"`]([\w@./-]{1,50})['\"`]|(?:--|named|provid\w+ package) ([\w/.-]+)"


def title_of(fix: Fix, symptom: str) -> str:
    """`symptom` has been redacted, so a part of it may be quoted. Nothing else is cut."""
    intervention = fix.key_intervention
    remedy = _for_intervention(intervention, fix) if intervention else _for_changes(fix)
    problem = _problem(fix, symptom)
    verb, _, named = remedy.partition(" `")
    if verb in ("leave out", "run it without") and problem.endswith((f"`{named}", f"`{flag_name(named)}`")):
        remedy = "leave it out"
    return f"{problem}: {remedy}"


def _problem(fix: Fix, symptom: str) -> str:
    command = f"`{_failed_command(fix)}`"
    if known := _problem_around(fix, command) or _problem_with_the_line(fix, command):
        return known
    if fix.cause is causes.NO_PACKAGE and (name := re.search(_MISSING_NAME, symptom)):
        missing = name[1] or name[2]
        return f"{command} is not installed" if missing == fix.failed.program else f"{command} cannot find `{missing}`"
    if fix.only_reformats:
        return _PROBLEMS[causes.UNFORMATTED].format(command=command)
    if fix.cause in _PROBLEMS:
        return _PROBLEMS[fix.cause].format(command=command)
    said = gist(symptom, fix.failed.program)
    return f'{command} fails with "{said}"' if said else f"{command} fails"


def _failed_command(fix: Fix) -> str:
    """A first operand is taken for a subcommand only if more follows it, and the symptom does not dispute it."""
    failed = fix.failed
    if flag := check_flag(failed.invocation):
        return f"{called_for(failed)} {flag}"
    has_a_verb = len(failed.invocation.arguments) > 1 and not fix.failure.names(failed.task)
    return called_for(failed) if has_a_verb and failed.role is not Role.CHECK else called(failed)


def _problem_around(fix: Fix, command: str) -> str:
    """With the sandbox or the machine."""
    if DifferenceKind.ESCALATION in fix.kinds:
        if fix.cause is causes.NETWORK:
            return f"The sandbox has no network for commands such as {command}"
        return f"The sandbox blocks {command if fix.failed.family == fix.passed.family else f'`{fix.failed.program}`'}"
    if fix.episode.failed_call.result is Result.UNKNOWN:
        return f"{command} hangs"
    if fix.cause is causes.NO_COMMAND:
        program = fix.failure.missing or fix.failed.program
        installed = any(intervention.installs for intervention in fix.interventions)
        is_there = (
            program in (fix.passed.program, name_of(fix.passed.texts[0]))
            and not installed
            and (DifferenceKind.FOLDER not in fix.kinds or DifferenceKind.COMMAND in fix.kinds)
        )
        return f"`{program}` is not on the PATH" if is_there else f"`{program}` is not installed"
    return ""


def _problem_with_the_line(fix: Fix, command: str) -> str:
    if DifferenceKind.SYNTAX in fix.kinds:
        return f"The shell rejects `{fix.failure.offender}`"
    if DifferenceKind.QUOTING in fix.kinds and fix.failure.offender:
        return f"The shell rejects a bare `{fix.failure.offender}` in an argument of {command}"
    if DifferenceKind.SLASHES in fix.kinds:
        return "The shell drops the backslashes of a Windows path"
    if fix.cause is causes.GLOB:
        return f"zsh takes `{wildcard_in(fix.failure.symptom)}` in an argument of {command} for a glob"
    if fix.cause is not causes.NO_OPTION:
        return ""
    for change in fix.key_differences:
        if (
            change.kind is DifferenceKind.FLAG
            and not change.new
            and change.name != "--"
            and fix.failure.names(change.name)
        ):
            return f"{command} does not take `{f'-{fix.failure.letter}' if fix.failure.letter else change.name}`"
    replaced = [each.old for each in fix.key_differences if each.kind is DifferenceKind.COMMAND and " " in each.old]
    return f"There is no {command}" if replaced and fix.failure.names(replaced[0].rpartition(" ")[2]) else ""


def wildcard_in(symptom: str) -> str:
    return next((wildcard for wildcard in ("[...]", "?", "(...)") if wildcard[0] in symptom), "*")


def _for_intervention(intervention: Intervention, fix: Fix) -> str:
    step = hide_paths(intervention_step(intervention, fix), fix.episode.root)
    if intervention.run is None:
        return step[0].lower() + step[1:]
    if intervention.run.family == "git add":
        return "stage the files again"
    if intervention.kills and (fix.cause is causes.PORT_TAKEN or "<pid>" in step):
        return "stop the old process first"
    bare = hide_paths(" ".join(word.raw for word in intervention.run.words), fix.episode.root)
    briefly = " ".join(
        [called_for(intervention.run), *(text for text in intervention.run.texts if text in ("--write", "--fix"))]
    )
    return f"run `{next(filter(_is_short, (step, bare)), briefly)}` first"


def _for_changes(fix: Fix) -> str:
    if not fix.key_differences:
        return "run it again"
    first = fix.key_differences[0]
    if first.kind is DifferenceKind.FLAG:
        return _for_flags(fix)
    if first.kind is DifferenceKind.VARIABLE:
        return _for_variables([change for change in fix.key_differences if change.kind is DifferenceKind.VARIABLE])
    if first.kind is DifferenceKind.FOLDER:
        folder = folder_name(first.new, fix.episode.root)
        return f"run it from {project_root(fix.episode.root)}" if folder == "." else f"run it in `{folder}`"
    old, new = first.old, subject_of(first.new)
    if (
        first.kind is DifferenceKind.COMMAND
        and fix.failed.stem != fix.passed.stem
        and fix.passed.invocation.flags
        and not (fix.passed.operands or fix.passed.files)
    ):
        new = whole if _is_short(whole := " ".join(fix.passed.texts)) else new  # `od -c` says more than `od`
    if (
        first.kind is DifferenceKind.COMMAND
        and new == called(fix.passed, in_full=True)
        and fix.failed.stem == fix.passed.stem
    ):
        new += called_for(fix.passed).removeprefix(called(fix.passed))
    if first.kind is DifferenceKind.COMMAND and new == fix.failure.missing:
        new = fix.passed.texts[0]  # the point is where it lives
    if first.kind is DifferenceKind.QUOTING and "/" in new:
        return _BRIEFLY[DifferenceKind.QUOTING]
    with_new, without = _REMEDIES[first.kind]
    if not _is_short(new or old):
        return without.format(old="that argument") if not new else _BRIEFLY.get(first.kind, "change its arguments")
    if first.kind is DifferenceKind.WORDS and not old:
        return f"add `{new}`"
    return with_new.format(new=f"`{new}`") if new else without.format(old=f"`{old}`")


def _for_flags(fix: Fix) -> str:
    flags = [change for change in fix.all_differences if change.kind is DifferenceKind.FLAG]
    flags = [change for change in flags if change.name != "--"] or flags
    asked = [change for change in fix.key_differences if change in flags and change.new]
    for change in asked[:1]:
        lost = [item for item in re.split("[ =,]", change.old)[1:] if item not in re.split("[ =,]", change.new)]
        if "," in change.new and not _is_short(change.new) and len(lost) == 1:
            return f"leave `{lost[0]}` out of `{change.name}`"
    added = asked or [change for change in flags if change.new and not change.old]
    if not added:
        return f"leave out {_listed([change for change in fix.key_differences if change in flags])}"
    return f"{'use' if any(change.old for change in flags) or fix.heredoc_changed else 'add'} {_listed(added)}"


def _for_variables(changes: list[Difference]) -> str:
    added = [change for change in changes if change.new]
    return f"set {_listed(added)}" if added else f"do not set {_listed(changes)}"


def _listed(changes: list[Difference]) -> str:
    texts = [change.new or (change.old if change.kind is DifferenceKind.FLAG else "") for change in changes[:2]]
    shown = [text if text and _is_short(text) else change.name for text, change in zip(texts, changes, strict=False)]
    return " and ".join(f"`{text}`" for text in shown)


def _is_short(text: str) -> bool:
    return len(text) <= _LONGEST_QUOTE and "\n" not in text
