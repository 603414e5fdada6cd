"""G2 to G4: whether something really failed, something was really changed, and the goal was really reached."""

import re

from gates.fix.analysis import Fix
from gates.fix.command_diff import SURROUNDINGS, Change, Kind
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
_EXPECTS_FAILURE = (
    r"(?i)\b(?:should|expect\w*( to)?|must) (?:fail|error)|\b(?:reject|invalid|error (?:handling|message|case))"
)
_NONSENSE = r"(?i)\b(?:bogus|non-?existent|invalid|fake|nope|does-?not-?exist|foobar|bad)\b"
_A_SETTING = r"(?i)[= ]\S|band|serial|parallel|cache"
"""A flag with a value, or one that stops tests from disturbing each other."""
_UP_TO_THE_PERSON = (None, causes.NETWORK, causes.NO_SERVICE, causes.DENIED, causes.TRANSIENT)
"""Once the person has spoken, they may have mended these themselves."""
_UNABLE = (causes.NO_COMMAND, causes.NO_OPTION, causes.DENIED, causes.NETWORK)


def why_unchanged(fix: Fix) -> str:
    """G2."""
    if not (fix.changes or fix.deeds or fix.source_edits or fix.heredoc_changed):
        return "only a note was edited" if fix.edits else "nothing changed between the failure and the pass"
    telling = [change for change in fix.changes if change.new or fix.cause or not fix.episode.said]
    if fix.source_edits or fix.kinds & SURROUNDINGS or any(map(fix.points_at, telling)):
        return ""
    if any(deed.edit or deed.prepares or fix.explains(deed) for deed in fix.deeds) or not _may_pass_by_itself(fix):
        return ""
    return "the trouble passed by itself, and nothing shows that what changed had a part in it"


def _may_pass_by_itself(fix: Fix) -> bool:
    """Asked when only unexplained arguments or other work stand between the failure and the pass."""
    if fix.kinds - {Kind.FLAG, Kind.WORDS} or fix.episode.failure.result is Result.UNKNOWN:
        return False
    if fix.episode.said and fix.cause in _UP_TO_THE_PERSON:
        return True
    if fix.waited and not fix.deeds and fix.cause in (None, causes.NO_SERVICE, causes.TRANSIENT):
        return True
    in_vain = {change.name for attempt in fix.episode.attempts for change in fix.differences_in(attempt)}
    if any(_is_a_setting(change) and change.name not in in_vain for change in fix.changes):
        return False
    return fix.cause is causes.TRANSIENT or (fix.cause is causes.ASSERTION and not fix.deeds)


def _is_a_setting(change: Change) -> bool:
    """Less patience than before has mended nothing."""
    old, new = (re.findall(r"(?i)time\w*[= ](\d{1,9})(\w*)", side) for side in (change.old, change.new))
    is_hastier = bool(old and new) and old[0][1] == new[0][1] and int(new[0][0]) < int(old[0][0])
    return change.kind is Kind.FLAG and bool(re.search(_A_SETTING, change.new)) and not is_hastier


def why_no_failure(fix: Fix) -> str:
    """G3."""
    failed, failure = fix.failed, fix.episode.failure
    got_a_version = "version" in " ".join(fix.passed.texts)
    only_asks = (fix.cause is causes.NO_OPTION and not got_a_version) or failed.program in ("which", "type", "command")
    if failed.role is Role.ASK and (only_asks or fix.cause not in _UNABLE):
        return "the command only asked a question, and no was an answer"
    if failed.role is Role.LOOK and fix.goal.symptom.strip("()").lower() in ("empty", "none"):
        return "the command only made a list, and it was empty"
    if fix.deeds or fix.kinds - {Kind.FLAG, Kind.WORDS}:
        return ""
    if re.search(_EXPECTS_FAILURE, failure.purpose) or any(re.search(_NONSENSE, each.old) for each in fix.changes):
        return "the command was meant to fail"
    is_bare = len(failed.texts) - failed.program_at == len(failed.family.split())
    if is_bare and "usage:" in fix.output.lower() and Kind.WORDS in fix.kinds:
        return "the command was run bare, to see its usage"
    return ""


def why_not_green(fix: Fix) -> str:
    """G4."""
    if _is_silenced(fix) and not (fix.goal.outside_code and (fix.deeds or fix.kinds & SURROUNDINGS)):
        return "the failure was silenced, or filtered out of sight"
    if fix.episode.failure.result is Result.UNKNOWN and not _ends_a_hang(fix):
        return "the command that hung was not seen to finish"
    if fix.failed.role is Role.CHECK:
        return _why_a_check_proves_nothing(fix)
    builds_less = fix.failed.job == "build" and any(each.name in _LEAVES_OUT and not each.old for each in fix.changes)
    return "the build passed only by leaving something out" if builds_less and not fix.goal.unusable else ""


def _why_a_check_proves_nothing(fix: Fix) -> str:
    if any(change.new and re.search(_ACCEPTS_THE_RESULT, change.name) for change in fix.differences):
        return "the check was told to accept the new result"
    if _is_another_check(fix):
        return "it was another check that passed"
    # Going from `bun run test` to `bun test` only gets round the task.
    kinds = {change.kind for change in fix.changes if change.old.replace(" run ", " ") != change.new}
    moved = Kind.FOLDER in kinds and fix.goal.outside_code
    mended = fix.deeds or moved or kinds & {Kind.ESCALATION, Kind.WRAPPER, Kind.COMMAND}
    variables = [change for change in fix.changes if change.kind is Kind.VARIABLE]
    added = any(change.new for change in variables)
    if variables and not (added or mended or any(_is_in_output(change, fix) for change in variables)):
        return "the check passed only without the variable that turns it on"
    misused = fix.cause is causes.NO_OPTION or any(map(fix.blames, fix.differences))
    dropped = fix.kinds <= {Kind.FLAG, Kind.WORDS} and not any(change.new for change in fix.changes)
    if fix.changes and dropped and not (misused or fix.goal.outside_code):
        return "the check passed only without the flag that makes it strict"
    proved = not fix.goal.in_code and (mended or added or misused)
    if any(map(_narrows, fix.differences)) and not (proved or fix.source_edits):
        return "the check passed only by leaving something out"
    return ""


def _is_another_check(fix: Fix) -> bool:
    """`lint:css` is no proof of `lint`, unless there is no `lint`."""
    failed, passed = fix.failed, fix.passed
    if fix.goal.unusable or fix.source_edits:
        return False
    if failed.program == passed.program and (failed.family, failed.task) != (passed.family, passed.task):
        return not fix.kinds & SURROUNDINGS
    return not fix.goal.outside_code and not fix.deeds and bool(fix.changes) and all(map(_picks_another, fix.changes))


def _picks_another(change: Change) -> bool:
    """A folder beside the first one, or another named mode."""
    if change.kind is Kind.FOLDER:
        return not change.new.startswith(change.old) and not change.old.startswith(change.new)
    return change.kind is Kind.VARIABLE and all(re.fullmatch(r"\w+=[a-z-]+", side) for side in (change.old, change.new))


def _narrows(change: Change) -> bool:
    return bool(change.new) and (change.kind is Kind.WORDS or change.name in _LEAVES_OUT)


def _is_in_output(variable: Change, fix: Fix) -> bool:
    return any(mentions(fix.output, part) for part in variable.old.split("=", 1) if len(part) > 3)


def _ends_a_hang(fix: Fix) -> bool:
    """Of a command that timed out: the same work finished, once it was told not to watch, page or ask."""
    return (
        bool(fix.changes)
        and fix.failed.operands <= fix.passed.operands
        and not any(_narrows(change) and change.new != "run" for change in fix.differences)
    )


def _is_silenced(fix: Fix) -> bool:
    added = _mufflers(fix.passed, fix.success) - _mufflers(fix.failed, fix.episode.failure)
    if not added or fix.source_edits or (sounds_green(fix.success.output) and "head" not in added):
        return False
    if added <= {"grep", "head"} and (fix.deeds or fix.kinds & {*SURROUNDINGS, Kind.FOLDER}):
        return False
    is_mended = fix.goal.unusable or fix.cause is causes.GLOB or any(map(fix.points_at, fix.changes))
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
