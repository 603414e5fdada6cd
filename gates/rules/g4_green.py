"""G4, green: the same work really passed, and was not silenced or narrowed."""

import re

from gates.fix.analysis import Fix
from gates.fix.command_diff import SURROUNDINGS, Difference, DifferenceKind
from gates.output import causes
from gates.output.result import sounds_green
from gates.patterns import vocabulary
from gates.shell.roles import Role
from gates.shell.runs import Run, runs_of
from gates.trace import Call

_LEAVES_OUT = vocabulary(
    """-k -m -t -run -skip --skip --deselect --ignore --ignore-glob --exclude --exclude-group --grep --invert --filter
    --tests --only --lf --last-failed --lib -short -Dtest --testPathIgnorePatterns --testNamePattern --passWithNoTests
    --exit-zero --no-error-on-unmatched-pattern --max-warnings --disable --continue --allow-empty --test -p --select
    --testPathPattern --testPathPatterns --rule --no-run --skipLibCheck --ignore-missing-imports --omit"""
)
_ACCEPTS_THE_RESULT = r"(?i)^-u$|update.?snap|snap\w*.?update|^--?update$|--accept|--bless|^(?:insta_)?update_?\w*$"
_MOST_CALLS_BETWEEN = 20


def why_not_green(fix: Fix) -> str:
    is_mended_outside = fix.failure.outside_code and (fix.interventions or fix.has_new_surroundings)
    if len(fix.episode.between) > _MOST_CALLS_BETWEEN and not fix.source_edits:
        return "the pass came too many calls later to show what mended it"
    if _is_silenced(fix) and not is_mended_outside:
        return "the failure was silenced, or filtered out of sight"
    if fix.episode.failed_call.timed_out and not _ends_a_hang(fix):
        return "the command that hung was not seen to finish"
    if any(each.new and re.search(_ACCEPTS_THE_RESULT, each.name) for each in fix.all_differences if fix.failed.job):
        return "the check was told to accept the new result"
    is_a_check = fix.failed.role is Role.CHECK or fix.failed.job == "build"
    return _why_it_did_less(fix) if is_a_check and not (fix.failure.unusable or fix.source_edits) else ""


def _why_it_did_less(fix: Fix) -> str:
    """Of a check that could run: `lint:css` is no proof of `lint`, nor one test of the suite."""
    failed, passed, differences = fix.failed, fix.passed, fix.key_differences
    is_a_sibling = failed.program == passed.program and (failed.family, failed.task) != (passed.family, passed.task)
    if is_a_sibling and not fix.has_new_surroundings:
        return "it was another check that passed"
    is_blamed = any(map(fix.blames, fix.all_differences))
    if differences and not any(each.new for each in differences) and not (is_blamed or fix.failure.outside_code):
        return "the check passed only without what makes it strict"
    was_supplied = fix.interventions or any(each.new and not each.kind.is_of_the_arguments for each in differences)
    is_proved = not fix.failure.in_code and (was_supplied or is_blamed)
    if any(map(_narrows, fix.all_differences)) and not (is_proved or fix.episode.failed_call.timed_out):
        return "the check passed only by leaving something out"
    return ""


def _narrows(difference: Difference) -> bool:
    return bool(difference.new) and (difference.kind is DifferenceKind.WORDS or difference.name in _LEAVES_OUT)


def _ends_a_hang(fix: Fix) -> bool:
    """Whether the same work finished, once it was told not to watch, page or ask."""
    is_narrower = any(_narrows(each) and each.new != "run" for each in fix.all_differences)
    return bool(fix.key_differences) and fix.failed.operands <= fix.passed.operands and not is_narrower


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
