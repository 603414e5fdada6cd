"""G2, change: something was changed between the failure and the pass, and had a part in it."""

import re

from gates.fix.analysis import Fix
from gates.fix.command_diff import SURROUNDINGS, Difference, DifferenceKind
from gates.output import causes
from gates.trace import Result

_A_SETTING = r"(?i)[= ]\S|band|serial|parallel|cache"
"""A flag with a value, or one that stops tests from disturbing each other."""
_UP_TO_THE_PERSON = (None, causes.NETWORK, causes.NO_SERVICE, causes.DENIED, causes.TRANSIENT)
"""Once the person has spoken, they may have mended these themselves."""


def why_unchanged(fix: Fix) -> str:
    if not (fix.key_differences or fix.interventions or fix.source_edits or fix.heredoc_changed):
        return "only a note was edited" if fix.edits else "nothing changed between the failure and the pass"
    telling = [change for change in fix.key_differences if change.new or fix.cause or not fix.episode.said]
    if fix.source_edits or fix.kinds & SURROUNDINGS or any(map(fix.points_at, telling)):
        return ""
    if any(
        intervention.edit or intervention.prepares or fix.explains(intervention) for intervention in fix.interventions
    ) or not _may_pass_by_itself(fix):
        return ""
    return "the trouble passed by itself, and nothing shows that what changed had a part in it"


def _may_pass_by_itself(fix: Fix) -> bool:
    """Asked when only unexplained arguments or other work stand between the failure and the pass."""
    if fix.kinds - {DifferenceKind.FLAG, DifferenceKind.WORDS} or fix.episode.failed_call.result is Result.UNKNOWN:
        return False
    if fix.episode.said and fix.cause in _UP_TO_THE_PERSON:
        return True
    if fix.waited and not fix.interventions and fix.cause in (None, causes.NO_SERVICE, causes.TRANSIENT):
        return True
    in_vain = {change.name for attempt in fix.episode.attempts for change in fix.differences_in(attempt)}
    if any(_is_a_setting(change) and change.name not in in_vain for change in fix.key_differences):
        return False
    return fix.cause is causes.TRANSIENT or (fix.cause is causes.ASSERTION and not fix.interventions)


def _is_a_setting(change: Difference) -> bool:
    """Less patience than before has mended nothing."""
    old, new = (re.findall(r"(?i)time\w*[= ](\d{1,9})(\w*)", side) for side in (change.old, change.new))
    is_hastier = bool(old and new) and old[0][1] == new[0][1] and int(new[0][0]) < int(old[0][0])
    return change.kind is DifferenceKind.FLAG and bool(re.search(_A_SETTING, change.new)) and not is_hastier
