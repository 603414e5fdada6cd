"""What Gemini CLI's tools were asked to do, and how that ended."""

import re

from experience.transcripts.prompts import without_ours
from experience.transcripts.reader import Pending, platform_of, within
from experience.transcripts.values import Record, text
from gates.trace import Edit, Result, Tool

TOOLS = {
    "run_shell_command": Tool.SHELL,
    "replace": Tool.EDIT,
    "write_file": Tool.EDIT,
    "read_file": Tool.READ,
    "read_many_files": Tool.READ,
    "glob": Tool.SEARCH,
    "grep_search": Tool.SEARCH,
    "list_directory": Tool.SEARCH,
    "search_file_content": Tool.SEARCH,
    "delegate_to_agent": Tool.DELEGATE,
    "invoke_agent": Tool.DELEGATE,
}

_PATH_KEYS = ("file_path", "absolute_path", "dir_path", "path")
_WRAPPER = "<untrusted_context>\n", "\n</untrusted_context>"
_CONTEXT = "\n\n<hook_context>"
_REPLACED = "Tool result blocked: "
"""Starts an error that a hook has reworded, as ours does to add a lesson."""
_CUT = "Output too large."
_TIMED_OUT = "Command was automatically cancelled because it exceeded the timeout"
_REFUSAL = re.compile(r"Tool execution (?:blocked|denied|for .{1,100} (?:denied|requires user confirmation))")
# What follows a command's output, from the last line up. The output itself can hold the same words.
_TRAILERS = ("Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ", "Error: (none)")
_OUTPUT = re.compile(r"(?:Command: .*?\nDirectory: [^\n]*\n)?(?:Output|Stdout): ", re.DOTALL)


def request(name: str, arguments: Record, folder: str) -> Pending:
    tool = TOOLS.get(name, Tool.OTHER)
    call: Pending = {"tool": tool, "name": name, "arguments": arguments, "folder": folder}
    call["purpose"] = text(arguments.get("description") or arguments.get("instruction"))
    if tool is Tool.SHELL:
        call.update(command=text(arguments.get("command")), powershell=platform_of(folder) == "win32")
        call["folder"] = within(folder, text(arguments.get("dir_path") or arguments.get("directory")))
    elif tool is Tool.DELEGATE:
        call["delegate"] = text(arguments.get("agent_name")) or name
    elif path := next((text(arguments[key]) for key in _PATH_KEYS if key in arguments), ""):
        call["paths"] = (path,)
        if tool is Tool.EDIT:
            added = text(arguments.get("new_string") or arguments.get("content"))
            call["edits"] = (Edit(path=path, removed=text(arguments.get("old_string")), added=added),)
    return call


def outcome(tool: Tool, status: str, response: str) -> Pending:
    """`response` is the text that the model was given, as output or as an error."""
    said = without_ours(response.partition(_CONTEXT)[0]).removeprefix(_REPLACED)
    said = said.replace(_WRAPPER[0], "", 1).rpartition(_WRAPPER[1])[0] if _WRAPPER[1] in said else said
    if status == "cancelled":
        declined = "User denied" in said or "did not allow" in said
        return {"result": Result.REFUSED if declined else Result.UNKNOWN, "output": said, "declined": declined}
    if said.startswith(_TIMED_OUT):
        return {"result": Result.UNKNOWN, "output": said, "timed_out": True}
    if status == "error":
        return {"result": Result.REFUSED if _REFUSAL.match(said) else Result.FAILED, "output": said}
    return _exited(said) if tool is Tool.SHELL else {"result": Result.OK, "output": said}


def _exited(said: str) -> Pending:
    """A failed command is a success to this host: only a line after its output tells."""
    opening, truncated = _OUTPUT.match(said), said.startswith(_CUT)
    if not (opening or truncated):  # Sent to the background, or cancelled.
        return {"result": Result.UNKNOWN, "output": said}
    output, trailers = said[opening.end() if opening else 0 :], {}
    for label in _TRAILERS:
        rest, newline, last = output.rpartition("\n")
        if newline and last.startswith(label):
            output, trailers[label] = rest, last.removeprefix(label)
    spelled = trailers.get("Exit Code: ", "0")
    code = int(spelled) if re.fullmatch(r"-?\d{1,10}", spelled) else None
    if code is None or trailers.get("Signal: ", "0") not in ("0", "(none)"):
        return {"result": Result.UNKNOWN, "output": output}
    output = "" if output == "(empty)" else output
    return {"result": Result.FAILED if code else Result.OK, "exit_code": code, "output": output, "truncated": truncated}
