"""How two attempts differed, and which of those differences only change what is printed."""

import re

from gates.episodes.episode import Attempt
from gates.episodes.failure import Goal
from gates.fix.arguments import flag_name
from gates.fix.command_diff import Change, Kind, changes_between
from gates.output import causes
from gates.patterns import vocabulary
from gates.shell.runs import called_for, mentions

_COSMETIC_FLAGS = vocabulary(
    """-v -vv -vvv --verbose -q -qq --quiet --silent -s -x -ra --tb --color --no-color --colors --nocapture
    --no-header --reporter --stacktrace --info --debug --trace --no-pager --progress -count --maxfail --bail
    --durations --pretty --short --stat --oneline --message-format --output-format --console --no-ansi --verbosity
    --"""
)
_COSMETIC_CLUSTER = r"-[svqxS]{2,4}"
_NEEDS_NO_QUOTES = r"[\w./:-]+"
_QUOTED_PLAINLY = r"""['"][^$`!\\'"]*['"]"""
_COSMETIC_VARIABLES = r"DEBUG|TRACE|VERBOSE|COLOR|_LOG$|LOG_LEVEL|UNBUFFERED|BYTECODE"
_ANYWHERE = (causes.NETWORK, causes.NO_SERVICE, causes.TRANSIENT, causes.SHELL_SYNTAX)
"""The folder has no part in these. A shell's folder drifts, so it often differs by chance."""
_STOPWATCHES = r"(?:g?timeout|time|nice|stdbuf)\b[^a-z]*[a-z]?$"


def differences(goal: Goal, first: Attempt, second: Attempt) -> list[Change]:
    """Everything that could matter, in the order of `Kind`."""
    changes = changes_between(first.run, second.run)
    if second.call.escalation and not first.call.escalation:
        changes.append(Change(Kind.ESCALATION, new=second.call.escalation))
    if goal.offender and not mentions(second.call.command, goal.offender):
        changes.append(Change(Kind.SYNTAX, old=goal.offender))
    if goal.cause not in _ANYWHERE and (moved := _folder_changes(first, second)):
        same_files = first.run.operands == second.run.operands  # only their paths start from elsewhere
        changes = [change for change in changes if not (same_files and change.kind is Kind.WORDS)] + moved
    is_other_task = first.run.family == second.run.family and second.run.task not in ("", first.run.task)
    if is_other_task and goal.unusable and goal.names(first.run.task):
        changes.append(Change(Kind.COMMAND, called_for(first.run), called_for(second.run)))
    telling = [change for change in changes if not _is_cosmetic(change, goal)]
    return sorted(telling, key=lambda change: list(Kind).index(change.kind))


def _folder_changes(first: Attempt, second: Attempt) -> list[Change]:
    old, new = first.run.folder(first.call), second.run.folder(second.call)
    is_known = (old or second.run.moves) and (new or first.run.moves)
    if old != new and is_known and not first.run.is_move:
        return [Change(Kind.FOLDER, old, new or ".")]
    return []


def is_cosmetic_setting(setting: str) -> bool:
    """Such as `RUST_LOG=debug`."""
    return " " not in setting and bool(re.search(_COSMETIC_VARIABLES, flag_name(setting)))


def _is_cosmetic(change: Change, goal: Goal) -> bool:
    """These are no fix, unless the symptom says that they were the trouble."""
    if change.old and goal.names(flag_name(change.old)):
        return False
    if change.kind is Kind.QUOTING:
        is_plain = re.fullmatch(_NEEDS_NO_QUOTES, change.old) is not None
        return is_plain or (goal.cause is not causes.SHELL_SYNTAX and _means_the_same(change))
    if change.kind is Kind.FLAG and re.fullmatch(_COSMETIC_CLUSTER, change.name):
        return True
    if change.kind is Kind.FLAG:
        return change.name in _COSMETIC_FLAGS and not (change.name == "--" and goal.outside_code)
    if change.kind is Kind.VARIABLE:
        return is_cosmetic_setting(change.name)
    if change.kind is Kind.WRAPPER:
        return all(re.match(_STOPWATCHES, side) for side in (change.old, change.new) if side)
    return change.kind is Kind.ORDER and not any(map(goal.names, goal.suspects[0].texts[1:]))


def _means_the_same(quoting: Change) -> bool:
    return all(re.fullmatch(f"{_NEEDS_NO_QUOTES}|{_QUOTED_PLAINLY}", side) for side in (quoting.old, quoting.new))
