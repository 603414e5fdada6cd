"""G4, green: the same work really passed, and was not silenced or narrowed."""

import re

from gates.fix.analysis import Fix
from gates.fix.command_diff import SURROUNDINGS, Difference, DifferenceKind
from gates.output import causes
from gates.output.result import sounds_green
from gates.patterns import vocabulary
from gates.shell.roles import Role
from gates.shell.runs import Run, mentions, runs_of
from gates.trace import Call, Result

_LEAVES_OUT = vocabulary(
    """-k -m -t -run -skip --skip --deselect --ignore --ignore-glob --exclude --exclude-group --grep --invert --filter
    --tests --only --lf --last-failed --lib -short -Dtest --testPathIgnorePatterns --testNamePattern --passWithNoTests
    --exit-zero --no-error-on-unmatched-pattern --max-warnings --disable --continue --allow-empty --test -p --select
    --testPathPattern --testPathPatterns --rule --no-run --skipLibCheck --ignore-missing-imports --omit"""
)
_ACCEPTS_THE_RESULT = r"(?i)^-u$|update.?snap|snap\w*.?update|^--?update$|--accept|--bless|^(?:insta_)?update_?\w*$"


def why_not_green(fix: Fix) -> str:
    if _is_silenced(fix) and not (fix.failure.outside_code and (fix.interventions or fix.kinds & SURROUNDINGS)):
        return "the failure was silenced, or filtered out of sight"
    if fix.episode.failed_call.result is Result.UNKNOWN and not _ends_a_hang(fix):
        return "the command that hung was not seen to finish"
    if fix.failed.role is Role.CHECK:
        return _why_a_check_proves_nothing(fix)
    builds_less = fix.failed.job == "build" and any(
        each.name in _LEAVES_OUT and not each.old for each in fix.key_differences
    )
    return "the build passed only by leaving something out" if builds_less and not fix.failure.unusable else ""


def _why_a_check_proves_nothing(fix: Fix) -> str:
    if any(change.new and re.search(_ACCEPTS_THE_RESULT, change.name) for change in fix.all_differences):
        return "the check was told to accept the new result"
    if _is_another_check(fix):
        return "it was another check that passed"
    # Going from `bun run test` to `bun test` only gets round the task.
    kinds = {change.kind for change in fix.key_differences if change.old.replace(" run ", " ") != change.new}
    moved = DifferenceKind.FOLDER in kinds and fix.failure.outside_code
    mended = (
        fix.interventions
        or moved
        or kinds & {DifferenceKind.ESCALATION, DifferenceKind.WRAPPER, DifferenceKind.COMMAND}
    )
    variables = [change for change in fix.key_differences if change.kind is DifferenceKind.VARIABLE]
    added = any(change.new for change in variables)
    if variables and not (added or mended or any(_is_in_output(change, fix) for change in variables)):
        return "the check passed only without the variable that turns it on"
    misused = fix.cause is causes.NO_OPTION or any(map(fix.blames, fix.all_differences))
    dropped = fix.kinds <= {DifferenceKind.FLAG, DifferenceKind.WORDS} and not any(
        change.new for change in fix.key_differences
    )
    if fix.key_differences and dropped and not (misused or fix.failure.outside_code):
        return "the check passed only without the flag that makes it strict"
    proved = not fix.failure.in_code and (mended or added or misused)
    if any(map(_narrows, fix.all_differences)) and not (proved or fix.source_edits):
        return "the check passed only by leaving something out"
    return ""


def _is_another_check(fix: Fix) -> bool:
    """`lint:css` is no proof of `lint`, unless there is no `lint`."""
    failed, passed = fix.failed, fix.passed
    if fix.failure.unusable or fix.source_edits:
        return False
    if failed.program == passed.program and (failed.family, failed.task) != (passed.family, passed.task):
        return not fix.kinds & SURROUNDINGS
    return (
        not fix.failure.outside_code
        and not fix.interventions
        and bool(fix.key_differences)
        and all(map(_picks_another, fix.key_differences))
    )


def _picks_another(change: Difference) -> bool:
    """A folder beside the first one, or another named mode."""
    if change.kind is DifferenceKind.FOLDER:
        return not change.new.startswith(change.old) and not change.old.startswith(change.new)
    return change.kind is DifferenceKind.VARIABLE and all(
        re.fullmatch(r"\w+=[a-z-]+", side) for side in (change.old, change.new)
    )


def _narrows(change: Difference) -> bool:
    return bool(change.new) and (change.kind is DifferenceKind.WORDS or change.name in _LEAVES_OUT)


def _is_in_output(variable: Difference, fix: Fix) -> bool:
    return any(mentions(fix.output, part) for part in variable.old.split("=", 1) if len(part) > 3)


def _ends_a_hang(fix: Fix) -> bool:
    """Of a command that timed out: the same work finished, once it was told not to watch, page or ask."""
    return (
        bool(fix.key_differences)
        and fix.failed.operands <= fix.passed.operands
        and not any(_narrows(change) and change.new != "run" for change in fix.all_differences)
    )


def _is_silenced(fix: Fix) -> bool:
    added = _mufflers(fix.passed, fix.success) - _mufflers(fix.failed, fix.episode.failed_call)
    if not added or fix.source_edits or (sounds_green(fix.success.output) and "head" not in added):
        return False
    if added <= {"grep", "head"} and (fix.interventions or fix.kinds & {*SURROUNDINGS, DifferenceKind.FOLDER}):
        return False
    is_mended = fix.failure.unusable or fix.cause is causes.GLOB or any(map(fix.points_at, fix.key_differences))
    return not is_mended and (added != {"head"} or fix.failed.role is Role.CHECK)


def _mufflers(run: Run, call: Call) -> set[str]:
    """Whatever in the line could keep a failure of this command from being seen."""
    command = run.invocation.command
    filters = {each.program for each in runs_of(call) if each.piped and command.after == "|"}
    discards = any(redirect.target.text == "/dev/null" for redirect in command.redirects)
    found = {
        "||": command.after == "||",
        "/dev/null": discards and command.after in (";", "|"),
        "grep": bool(filters & {"grep", "rg"}),
        "head": "head" in filters and bool(call.output.strip()),
    }
    return {name for name, present in found.items() if present}
