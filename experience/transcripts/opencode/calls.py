"""What OpenCode's tools were asked to do, and how that ended."""

import re

from experience.transcripts.patches import edits_in
from experience.transcripts.prompts import is_our_denial, without_ours
from experience.transcripts.reader import Pending, within
from experience.transcripts.values import Record, fields, integer, items, text
from gates.trace import Edit, Result, Tool

TOOLS = {
    "bash": Tool.SHELL,
    "apply_patch": Tool.EDIT,
    "edit": Tool.EDIT,
    "multiedit": Tool.EDIT,
    "patch": Tool.EDIT,
    "write": Tool.EDIT,
    "read": Tool.READ,
    "glob": Tool.SEARCH,
    "grep": Tool.SEARCH,
    "list": Tool.SEARCH,
    "task": Tool.DELEGATE,
}

_DECLINED = ("The user rejected permission", "The user dismissed")
_OBJECTION = "with the following feedback:"
_RULE = "The user has specified a rule which prevents"
_ABORTED = "Tool execution aborted"
_COULD_NOT_START = re.compile(r"invalid arguments|ENOENT|NotFound")
_TIMED_OUT = re.compile(r"<(?:bash|shell)_metadata>[^<]{0,300}terminated command after exceeding timeout")


def request(name: str, arguments: Record, folder: str) -> Pending:
    tool = TOOLS.get(name, Tool.OTHER)
    call: Pending = {"tool": tool, "name": name, "arguments": arguments, "purpose": text(arguments.get("description"))}
    call["folder"] = within(folder, text(arguments.get("workdir")))
    if tool is Tool.SHELL:
        call["command"] = text(arguments.get("command"))
    elif tool is Tool.DELEGATE:
        call["delegate"] = text(arguments.get("subagent_type")) or "general"
    elif patch := text(arguments.get("patchText")):
        edits = edits_in(patch)
        call.update(edits=edits, paths=tuple(edit.path for edit in edits))
    elif path := text(arguments.get("filePath") or arguments.get("path")):
        call["paths"] = (path,)
        if tool is Tool.EDIT:
            changes = map(fields, items(arguments.get("edits")) or [arguments])
            call["edits"] = tuple(
                Edit(path, text(one.get("oldString")), text(one.get("newString") or one.get("content")))
                for one in changes
            )
    return call


def outcome(tool: Tool, state: Record) -> Pending:
    if state.get("status") == "error":
        return _error(tool, without_ours(text(state.get("error"))))
    if state.get("status") != "completed":
        return {"result": Result.UNKNOWN}
    metadata, output = fields(state.get("metadata")), without_ours(text(state.get("output")))
    ended: Pending = {"result": Result.OK, "output": output, "truncated": metadata.get("truncated") is True}
    if tool is not Tool.SHELL:
        return ended
    code = integer(metadata.get("exit"))
    if code is None:
        return {**ended, "result": Result.UNKNOWN, "timed_out": bool(_TIMED_OUT.search(output))}
    return {**ended, "result": Result.FAILED if code else Result.OK, "exit_code": code}


def _error(tool: Tool, error: str) -> Pending:
    said = error.removeprefix("Error: ")
    if said.startswith(_DECLINED):
        objection = said.partition(_OBJECTION)[2].strip()
        return {"result": Result.REFUSED, "output": error, "declined": True, "objection": objection}
    if said.startswith(_ABORTED):
        return {"result": Result.UNKNOWN, "output": error}
    # A command that fails is `completed`. One that is an error never ran, and the words are those of a plugin.
    by_plugin = is_our_denial(said) or (tool is Tool.SHELL and not _COULD_NOT_START.search(said))
    return {"result": Result.REFUSED if by_plugin or said.startswith(_RULE) else Result.FAILED, "output": error}
