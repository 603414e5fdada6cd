"""What really became of a call, whatever the host reported."""

from gates.symptom import hides_failure, reports_failure
from gates.trace import Call, Result, Tool


def real_result(call: Call) -> Result:
    """A pipe hides the exit code and some hosts record none; then the output is believed when it reports a failure."""
    if call.tool is not Tool.SHELL or call.result is not Result.OK or not call.output:
        return call.result
    failed = reports_failure if call.exit_code is None else hides_failure
    return Result.FAILED if failed(call.command, call.output) else Result.OK
