"""How two attempts differed, and which of those differences only change what is printed."""

import re

from gates.episodes.episode import Attempt
from gates.fix.arguments import flag_name
from gates.fix.command_diff import Difference, DifferenceKind, changes_between
from gates.output import causes
from gates.patterns import vocabulary
from gates.problems.failure import Failure
from gates.shell.runs import called_for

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


def differences(failure: Failure, first: Attempt, second: Attempt) -> list[Difference]:
    """Everything that could matter, in the order of `DifferenceKind`."""
    changes = changes_between(first.run, second.run)
    if second.call.escalation and not first.call.escalation:
        changes.append(Difference(DifferenceKind.ESCALATION, new=second.call.escalation))
    if failure.cause not in _ANYWHERE and (moved := _folder_changes(first, second)):
        same_files = first.run.operands == second.run.operands  # only their paths start from elsewhere
        changes = [change for change in changes if not (same_files and change.kind is DifferenceKind.WORDS)] + moved
    is_other_task = first.run.family == second.run.family and second.run.task not in ("", first.run.task)
    if is_other_task and failure.unusable and failure.names(first.run.task):
        changes.append(Difference(DifferenceKind.COMMAND, called_for(first.run), called_for(second.run)))
    telling = [change for change in changes if not _is_cosmetic(change, failure)]
    return sorted(telling, key=lambda change: list(DifferenceKind).index(change.kind))


def _folder_changes(first: Attempt, second: Attempt) -> list[Difference]:
    old, new = first.run.folder(first.call), second.run.folder(second.call)
    is_known = (old or second.run.moves) and (new or first.run.moves)
    if old != new and is_known and not first.run.is_move:
        return [Difference(DifferenceKind.FOLDER, old, new or ".")]
    return []


def _is_cosmetic(change: Difference, failure: Failure) -> bool:
    """These are no fix, unless the symptom says that they were the trouble."""
    if change.old and failure.names(flag_name(change.old)):
        return False
    if change.kind is DifferenceKind.QUOTING:
        is_plain = re.fullmatch(_NEEDS_NO_QUOTES, change.old) is not None
        return is_plain or (failure.cause is not causes.SHELL_SYNTAX and _means_the_same(change))
    if change.kind is DifferenceKind.FLAG and re.fullmatch(_COSMETIC_CLUSTER, change.name):
        return True
    if change.kind is DifferenceKind.FLAG:
        return change.name in _COSMETIC_FLAGS and not (change.name == "--" and failure.outside_code)
    if change.kind is DifferenceKind.VARIABLE:
        return bool(re.search(_COSMETIC_VARIABLES, change.name)) and not failure.names(change.name)
    if change.kind is DifferenceKind.WRAPPER:
        return all(re.match(_STOPWATCHES, side) for side in (change.old, change.new) if side)
    return change.kind is DifferenceKind.ORDER and not any(map(failure.names, failure.suspects[0].texts[1:]))


def _means_the_same(quoting: Difference) -> bool:
    return all(re.fullmatch(f"{_NEEDS_NO_QUOTES}|{_QUOTED_PLAINLY}", side) for side in (quoting.old, quoting.new))
