"""A lesson's title says the point: the problem, then the remedy."""

import re

from gates.draft.short_symptom import gist
from gates.draft.steps import deed_step, folder_name, project_root, subject_of
from gates.fix.analysis import Fix
from gates.fix.arguments import flag_name
from gates.fix.command_diff import Change, Kind
from gates.fix.files import name_of
from gates.fix.interventions import Deed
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
    Kind.ESCALATION: ("ask for escalated permissions", ""),
    Kind.SYNTAX: ("", "write the line without it"),
    Kind.COMMAND: ("use {new}", ""),
    Kind.WRAPPER: ("run it through {new}", "run it without {old}"),
    Kind.SLASHES: ("quote the path or use forward slashes", ""),
    Kind.QUOTING: ("quote it as {new}", ""),
    Kind.MESSAGE: ("word the message like {new}", ""),
    Kind.WORDS: ("use {new}", "leave out {old}"),
    Kind.ORDER: ("", "put its arguments in another order"),
}
"""With something new to name, and without."""
_BRIEFLY = {
    Kind.SLASHES: _REMEDIES[Kind.SLASHES][0],
    Kind.QUOTING: "quote the argument",
    Kind.MESSAGE: "reword the message",
    Kind.WRAPPER: "run it through a wrapper",
}
"""When what is new is too long to name."""
_MISSING_NAME = r"['\"`]([\w@./-]{1,50})['\"`]|(?:--|named|provid\w+ package) ([\w/.-]+)"


def title_of(fix: Fix, symptom: str) -> str:
    """`symptom` has been redacted, so a part of it may be quoted. Nothing else is cut."""
    deed = fix.chief_deed
    remedy = _for_deed(deed, fix) if deed else _for_changes(fix)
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
    has_a_verb = len(failed.invocation.arguments) > 1 and not fix.goal.names(failed.task)
    return called_for(failed) if has_a_verb and failed.role is not Role.CHECK else called(failed)


def _problem_around(fix: Fix, command: str) -> str:
    """With the sandbox or the machine."""
    if Kind.ESCALATION in fix.kinds:
        if fix.cause is causes.NETWORK:
            return f"The sandbox has no network for commands such as {command}"
        return f"The sandbox blocks {command if fix.failed.family == fix.passed.family else f'`{fix.failed.program}`'}"
    if fix.episode.failure.result is Result.UNKNOWN:
        return f"{command} hangs"
    if fix.cause is causes.NO_COMMAND:
        program = fix.goal.missing or fix.failed.program
        installed = any(deed.installs for deed in fix.deeds)
        is_there = (
            program in (fix.passed.program, name_of(fix.passed.texts[0]))
            and not installed
            and (Kind.FOLDER not in fix.kinds or Kind.COMMAND in fix.kinds)
        )
        return f"`{program}` is not on the PATH" if is_there else f"`{program}` is not installed"
    return ""


def _problem_with_the_line(fix: Fix, command: str) -> str:
    if Kind.SYNTAX in fix.kinds:
        return f"The shell rejects `{fix.goal.offender}`"
    if Kind.QUOTING in fix.kinds and fix.goal.offender:
        return f"The shell rejects a bare `{fix.goal.offender}` in an argument of {command}"
    if Kind.SLASHES in fix.kinds:
        return "The shell drops the backslashes of a Windows path"
    if fix.cause is causes.GLOB:
        return f"zsh takes `{wildcard_in(fix.goal.symptom)}` in an argument of {command} for a glob"
    if fix.cause is not causes.NO_OPTION:
        return ""
    for change in fix.changes:
        if change.kind is Kind.FLAG and not change.new and change.name != "--" and fix.goal.names(change.name):
            return f"{command} does not take `{f'-{fix.goal.letter}' if fix.goal.letter else change.name}`"
    replaced = [each.old for each in fix.changes if each.kind is Kind.COMMAND and " " in each.old]
    return f"There is no {command}" if replaced and fix.goal.names(replaced[0].rpartition(" ")[2]) else ""


def wildcard_in(symptom: str) -> str:
    return next((wildcard for wildcard in ("[...]", "?", "(...)") if wildcard[0] in symptom), "*")


def _for_deed(deed: Deed, fix: Fix) -> str:
    step = hide_paths(deed_step(deed, fix), fix.episode.root)
    if deed.run is None:
        return step[0].lower() + step[1:]
    if deed.run.family == "git add":
        return "stage the files again"
    if deed.kills and (fix.cause is causes.PORT_TAKEN or "<pid>" in step):
        return "stop the old process first"
    bare = hide_paths(" ".join(word.raw for word in deed.run.words), fix.episode.root)
    briefly = " ".join([called_for(deed.run), *(text for text in deed.run.texts if text in ("--write", "--fix"))])
    return f"run `{next(filter(_is_short, (step, bare)), briefly)}` first"


def _for_changes(fix: Fix) -> str:
    if not fix.changes:
        return "run it again"
    first = fix.changes[0]
    if first.kind is Kind.FLAG:
        return _for_flags(fix)
    if first.kind is Kind.VARIABLE:
        return _for_variables([change for change in fix.changes if change.kind is Kind.VARIABLE])
    if first.kind is Kind.FOLDER:
        folder = folder_name(first.new, fix.episode.root)
        return f"run it from {project_root(fix.episode.root)}" if folder == "." else f"run it in `{folder}`"
    old, new = first.old, subject_of(first.new)
    if (
        first.kind is Kind.COMMAND
        and fix.failed.stem != fix.passed.stem
        and fix.passed.invocation.flags
        and not (fix.passed.operands or fix.passed.files)
    ):
        new = whole if _is_short(whole := " ".join(fix.passed.texts)) else new  # `od -c` says more than `od`
    if first.kind is Kind.COMMAND and new == called(fix.passed, in_full=True) and fix.failed.stem == fix.passed.stem:
        new += called_for(fix.passed).removeprefix(called(fix.passed))
    if first.kind is Kind.COMMAND and new == fix.goal.missing:
        new = fix.passed.texts[0]  # the point is where it lives
    if first.kind is Kind.QUOTING and "/" in new:
        return _BRIEFLY[Kind.QUOTING]
    with_new, without = _REMEDIES[first.kind]
    if not _is_short(new or old):
        return without.format(old="that argument") if not new else _BRIEFLY.get(first.kind, "change its arguments")
    if first.kind is Kind.WORDS and not old:
        return f"add `{new}`"
    return with_new.format(new=f"`{new}`") if new else without.format(old=f"`{old}`")


def _for_flags(fix: Fix) -> str:
    flags = [change for change in fix.differences if change.kind is Kind.FLAG]
    flags = [change for change in flags if change.name != "--"] or flags
    asked = [change for change in fix.changes if change in flags and change.new]
    for change in asked[:1]:
        lost = [item for item in re.split("[ =,]", change.old)[1:] if item not in re.split("[ =,]", change.new)]
        if "," in change.new and not _is_short(change.new) and len(lost) == 1:
            return f"leave `{lost[0]}` out of `{change.name}`"
    added = asked or [change for change in flags if change.new and not change.old]
    if not added:
        return f"leave out {_listed([change for change in fix.changes if change in flags])}"
    return f"{'use' if any(change.old for change in flags) or fix.heredoc_changed else 'add'} {_listed(added)}"


def _for_variables(changes: list[Change]) -> str:
    added = [change for change in changes if change.new]
    return f"set {_listed(added)}" if added else f"do not set {_listed(changes)}"


def _listed(changes: list[Change]) -> str:
    texts = [change.new or (change.old if change.kind is Kind.FLAG else "") for change in changes[:2]]
    shown = [text if text and _is_short(text) else change.name for text, change in zip(texts, changes, strict=False)]
    return " and ".join(f"`{text}`" for text in shown)


def _is_short(text: str) -> bool:
    return len(text) <= _LONGEST_QUOTE and "\n" not in text
