"""What Claude Code's tools were asked to do, and how that ended."""

import os
import re

from experience.transcripts.reader import MAX_OUTPUT_CHARS, Pending
from experience.transcripts.values import Record, fields, items, text, texts
from gates.trace import Edit, Place, Result, Tool

TOOLS = {
    "Bash": Tool.SHELL,
    "PowerShell": Tool.SHELL,
    "Edit": Tool.EDIT,
    "MultiEdit": Tool.EDIT,
    "NotebookEdit": Tool.EDIT,
    "Write": Tool.EDIT,
    "NotebookRead": Tool.READ,
    "Read": Tool.READ,
    "Glob": Tool.SEARCH,
    "Grep": Tool.SEARCH,
    "LS": Tool.SEARCH,
    "Agent": Tool.DELEGATE,
    "Task": Tool.DELEGATE,
}

_DECLINED = ("The user doesn't want to", "User chose to stay in plan mode", "User rejected")
_OBJECTION = "the user said:"
# The host's own words for a call that never ran. All of them are flagged as errors, like a failure.
_NOT_FAILURES = {
    Result.CANCELLED: r"Sibling tool call errored|Cancelled: parallel tool call",
    Result.REFUSED: r"PreToolUse:|Hook PreToolUse:|Permission (?:to use|for this)|Claude requested permissions"
    r"|This (?:Bash )?command (?:requires|contains multiple)|\w+ operation blocked by hook|Blocked: ",
}
_TIMED_OUT = "Command timed out after"
_STOPPED = (_TIMED_OUT, "[Request interrupted", "Interrupted by")
_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (-?\d{1,10})\n?")
_CUT = re.compile(r"\[\d+ (?:characters|lines) truncated\]")
_OUTRAN = re.compile(r"^Command did not complete within its \w+ timeout and was moved to the background", re.MULTILINE)
_NOTICE_WITHIN = 1000
_IN_BACKGROUND = "Command running in background"


def request(block: Record, line: int, offset: int, path: str) -> Pending:
    name, arguments = text(block.get("name")), fields(block.get("input"))
    tool = TOOLS.get(name, Tool.OTHER)
    call: Pending = {"id": text(block.get("id")), "tool": tool, "name": name, "arguments": arguments}
    call["purpose"] = text(arguments.get("description"))
    if tool is Tool.SHELL:
        call.update(command=text(arguments.get("command")), powershell=name == "PowerShell")
        call["escalation"] = "dangerouslyDisableSandbox: true" if arguments.get("dangerouslyDisableSandbox") else ""
    elif tool is Tool.DELEGATE:
        call["delegate"] = text(arguments.get("subagent_type")) or "general-purpose"
        call["model"] = text(arguments.get("model"))
    elif file := text(arguments.get("file_path") or arguments.get("notebook_path") or arguments.get("path")):
        call["paths"] = (file,)
        if tool is Tool.EDIT:
            call["edits"] = tuple(
                _edit(file, fields(change)) for change in items(arguments.get("edits")) or [arguments]
            )
    call["place"] = Place(line, offset, f"{path}.input{'.command' if tool is Tool.SHELL else ''}")
    return call


def _edit(file: str, change: Record) -> Edit:
    added = change.get("new_string") or change.get("content") or change.get("new_source")
    return Edit(path=file, removed=text(change.get("old_string")), added=text(added))


def outcome(call: Pending, block: Record, record: Record, transcript: str) -> Pending:
    output = "\n".join(texts(block.get("content")))
    if block.get("is_error") is True:
        output = output.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
        return _error(output, record.get("toolDenialKind"))
    if call["tool"] is not Tool.SHELL:
        return {"result": Result.OK, "output": output}
    details = fields(record.get("toolUseResult"))
    if details.get("timedOutAfterMs") or _OUTRAN.search(output[-_NOTICE_WITHIN:]):
        return {"result": Result.UNKNOWN, "output": output, "timed_out": True}
    unfinished = details.get("interrupted") or details.get("backgroundTaskId") or output.startswith(_IN_BACKGROUND)
    if unfinished or call["arguments"].get("run_in_background"):
        return {"result": Result.UNKNOWN, "output": output}
    truncated = "truncated]" in output and bool(_CUT.search(output))
    if saved := text(details.get("persistedOutputPath")):
        whole = _saved_output(transcript, saved)
        output, truncated = whole or text(details.get("stdout")) or output, not whole
    # The host explains away an exit code of 1 from programs such as grep and diff.
    exit_code = 1 if details.get("returnCodeInterpretation") else 0
    return {"result": Result.OK, "exit_code": exit_code, "output": output, "truncated": truncated}


def _error(output: str, denial: object) -> Pending:
    if denial == "user-rejected" or output.startswith(_DECLINED):
        objection = output.partition(_OBJECTION)[2].partition("\n\nNote: ")[0].strip()
        return {"result": Result.REFUSED, "output": output, "declined": True, "objection": objection}
    exited = _EXIT_CODE.match(output)
    start = exited.end() if exited else 0
    if output.startswith(_STOPPED, start):
        return {"result": Result.UNKNOWN, "output": output, "timed_out": output.startswith(_TIMED_OUT, start)}
    for result, wording in () if exited else _NOT_FAILURES.items():
        if re.match(wording, output):
            return {"result": result, "output": output}
    if denial:
        return {"result": Result.REFUSED, "output": output}
    output, cuts = _CUT.subn("", output[start:])
    exit_code = int(exited[1]) if exited else None
    return {"result": Result.FAILED, "exit_code": exit_code, "output": output, "truncated": bool(cuts)}


def _saved_output(transcript: str, recorded_path: str) -> str:
    """A long output from `SESSION/tool-results/`. Only the name is taken from the transcript, never the folder."""
    import ntpath

    session = os.path.splitext(transcript)[0].partition(f"{os.sep}subagents{os.sep}")[0]
    path = os.path.join(session, "tool-results", ntpath.basename(recorded_path))
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            start = file.read(MAX_OUTPUT_CHARS)
            file.seek(max(len(start), os.path.getsize(path) - MAX_OUTPUT_CHARS))
            return (start + file.read(MAX_OUTPUT_CHARS)).decode(errors="replace")
    except OSError:
        return ""
