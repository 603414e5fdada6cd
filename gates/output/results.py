"""What really became of a call, whatever the host reported."""

from gates.output.result import hides_failure, reports_failure
from gates.shell.runs import runs_of
from gates.trace import Call, Result, Tool


def real_result(call: Call) -> Result:
    """A pipe hides the exit code and some hosts record none; then the output is believed when it reports a failure."""
    if call.tool is not Tool.SHELL or call.result is not Result.OK or not call.output:
        return call.result
    if call.exit_code is None:
        failed = reports_failure(call.command, call.output)
    else:
        failed = hides_failure(call.command, call.output) and _loses_an_exit_code(call)
    return Result.FAILED if failed else Result.OK


def timed_out(call: Call) -> str:
    """The host's own line about it, if the host gave up waiting for the command."""
    if call.result is Result.UNKNOWN:
        for line in (*call.output[:200].splitlines(), *call.output[-200:].splitlines()):
            if line.lower().startswith("command timed out"):
                return line
    return ""


def _loses_an_exit_code(call: Call) -> bool:
    """The quick test also takes a `;` or `|` within quotes for the shell's."""
    return any(run.invocation.command.after in ("|", ";", "||") for run in runs_of(call))
