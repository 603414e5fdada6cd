"""G3, recovery: the command really failed, and was not only asking a question."""

import re

from gates.fix.analysis import Fix
from gates.fix.command_diff import DifferenceKind
from gates.output import causes
from gates.shell.roles import Role

_EXPECTS_FAILURE = (
    r"(?i)\b(?:should|expect\w*( to)?|must) (?:fail|error)|\b(?:reject|invalid|error (?:handling|message|case))"
)
_NONSENSE = r"(?i)\b(?:bogus|non-?existent|invalid|fake|nope|does-?not-?exist|foobar|bad)\b"
_UNABLE = (causes.NO_COMMAND, causes.NO_OPTION, causes.DENIED, causes.NETWORK)


def why_no_failure(fix: Fix) -> str:
    failed, failure = fix.failed, fix.episode.failed_call
    got_a_version = "version" in " ".join(fix.passed.texts)
    only_asks = (fix.cause is causes.NO_OPTION and not got_a_version) or failed.program in ("which", "type", "command")
    if failed.role is Role.ASK and (only_asks or fix.cause not in _UNABLE):
        return "the command only asked a question, and no was an answer"
    if failed.role is Role.LOOK and fix.failure.symptom.strip("()").lower() in ("empty", "none"):
        return "the command only made a list, and it was empty"
    if fix.interventions or fix.kinds - {DifferenceKind.FLAG, DifferenceKind.WORDS}:
        return ""
    if re.search(_EXPECTS_FAILURE, failure.purpose) or any(
        re.search(_NONSENSE, each.old) for each in fix.key_differences
    ):
        return "the command was meant to fail"
    is_bare = len(failed.texts) - failed.program_at == len(failed.family.split())
    if is_bare and "usage:" in fix.output.lower() and DifferenceKind.WORDS in fix.kinds:
        return "the command was run bare, to see its usage"
    return ""
