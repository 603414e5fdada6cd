"""G2, change: something was changed between the failure and the pass, and had a part in it."""

from gates.fix.analysis import Fix
from gates.fix.command_diff import ARGUMENTS, SURROUNDINGS
from gates.output import causes


def why_unchanged(fix: Fix) -> str:
    if not (fix.key_differences or fix.interventions or fix.source_edits):
        return "only a note was edited" if fix.edits else "nothing changed between the failure and the pass"
    only_lost = fix.kinds - ARGUMENTS and not any(each.new or fix.blames(each) for each in fix.key_differences)
    if only_lost and not (fix.interventions or fix.failure.unusable):
        return "a setting was only left out, and the error does not blame it"
    if _may_pass_by_itself(fix) and not _was_answered(fix):
        return "the trouble passed by itself, and nothing shows that what changed had a part in it"
    return ""


def _may_pass_by_itself(fix: Fix) -> bool:
    """Whether it was a dropped connection or a flaky test, or the person spoke and may have mended it themselves."""
    if fix.episode.failed_call.timed_out or fix.source_edits:
        return False
    if fix.cause in (causes.TRANSIENT, causes.NETWORK) or (fix.cause is causes.ASSERTION and not fix.interventions):
        return True
    return bool(fix.episode.said) and not (fix.episode.problem.known or fix.interventions) and fix.kinds <= ARGUMENTS


def _was_answered(fix: Fix) -> bool:
    """Whether a setting was supplied, or what changed is what the error or the person named."""
    was_set = any(each.new for each in fix.key_differences if each.kind in SURROUNDINGS)
    is_named = any(map(fix.points_at, fix.key_differences)) or any(map(fix.explains, fix.interventions))
    return was_set or is_named
