"""G3, recovery: the command really failed, and was not only asking a question."""

from gates.fix.analysis import Fix
from gates.fix.command_diff import DifferenceKind
from gates.output import causes
from gates.shell.roles import Role


def why_no_failure(fix: Fix) -> str:
    failed = fix.failed
    could_not_run = fix.cause in (causes.NO_COMMAND, causes.DENIED) and failed.program not in (
        "which",
        "type",
        "command",
    )
    if failed.role is Role.ASK and not could_not_run:
        return "the command only asked a question, and no was an answer"
    is_bare = len(failed.texts) - failed.program_at == len(failed.family.split())
    if is_bare and "usage:" in fix.output.lower() and DifferenceKind.WORDS in fix.kinds:
        return "the command was run bare, to see its usage"
    return ""
