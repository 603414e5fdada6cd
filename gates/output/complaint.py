"""What a failed call said about itself, as against what it only displayed."""

from gates.output.symptom import excerpt
from gates.shell.roles import ONLOOKERS
from gates.shell.runs import runs_of
from gates.shell.tables import SHELLS
from gates.trace import Call, Result, Tool

_SHOWN_BY = ("cat", "head", "tail", "grep", "egrep", "rg", "sed", "awk", "nl", "diff", "less", "bat", "git", "echo")
_QUOTED_LINE = 12
"""A line of the output that is this long and stands in the command was only echoed."""


def own_complaint(call: Call) -> str:
    """`cat build.log; false` has not failed for the reason that the log gives."""
    if call.tool is not Tool.SHELL or call.result is Result.REFUSED:
        return call.output
    lines = excerpt(call.output).split("\n")
    lines = [line for line in lines if not _is_echoed(line.strip(), call.command)]
    runs = runs_of(call)
    only_displays = all(run.role in ONLOOKERS for run in runs) and any(
        run.program in _SHOWN_BY and not run.piped for run in runs
    )
    if only_displays and not call.powershell:
        programs = {run.program for run in runs}
        lines = [line for line in lines if _is_said_by(line, programs)] or _if_brief(lines, call)
    return "\n".join(lines)


def _is_echoed(line: str, command: str) -> bool:
    """A lone word may be a path that the error lists."""
    return len(line) >= _QUOTED_LINE and " " in line and line in command


def _is_said_by(line: str, programs: set[str]) -> bool:
    speaker = line.partition(":")[0].strip().rpartition("/")[2]
    return speaker in programs or speaker in SHELLS or speaker == "(eval)" or (speaker == "fatal" and "git" in programs)


def _if_brief(lines: list[str], call: Call) -> list[str]:
    """A single command that fails has displayed nothing, whoever speaks for it."""
    return lines if call.result is Result.FAILED and sum(not run.piped for run in runs_of(call)) == 1 else []
