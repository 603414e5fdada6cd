"""What Codex's tools were asked to do: by a direct call, by a script in code mode, or as a completed item tells it."""

import json
import ntpath
import re
import shlex

from experience.transcripts.patches import edit_of, edits_in
from experience.transcripts.reader import Pending, platform_of, within
from experience.transcripts.values import Record, embedded, fields, items, text
from gates.trace import Edit, Tool

TOOLS = {
    "container.exec": Tool.SHELL,
    "exec_command": Tool.SHELL,
    "local_shell": Tool.SHELL,
    "shell": Tool.SHELL,
    "shell_command": Tool.SHELL,
    "apply_patch": Tool.EDIT,
    "read_file": Tool.READ,
    "view_image": Tool.READ,
    "grep_files": Tool.SEARCH,
    "list_dir": Tool.SEARCH,
    "spawn_agent": Tool.DELEGATE,
}
SCRIPT = "exec"

_SHELL_FLAGS = ("-c", "-lc", "-ic", "-lic", "-command", "/c")
_SHELLS = ("bash", "cmd", "dash", "fish", "powershell", "pwsh", "sh", "zsh")
_PATCH_START, _PATCH_END = "*** Begin Patch", "*** End Patch"
_JS_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
# A tool's call, a property with a literal value, or any other string, which is matched so that it is skipped whole.
_JS_PART = re.compile(
    rf"""\btools\.(?P<tool>\w++)\(|["']?\b(?P<key>\w++)["']?\s*+:\s*+(?P<value>{_JS_STRING}|\d++|true)"""
    rf"""|(?P<string>{_JS_STRING})|["'`].*""",
    re.DOTALL,
)
_JS_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def direct(name: str, arguments: Record, folder: str) -> Pending:
    # Some open models leak a control token into the tool's name: `shell<|channel|>`.
    tool = TOOLS.get(name.partition("<|")[0], Tool.OTHER)
    call: Pending = {"tool": tool, "name": name, "arguments": arguments}
    call["folder"] = within(folder, text(arguments.get("workdir") or arguments.get("working_directory")))
    if tool is Tool.SHELL:
        command = arguments.get("cmd") or arguments.get("command")
        call.update(_shell(command), powershell=_is_powershell(command, text(arguments.get("shell")), folder))
        call.update(purpose=text(arguments.get("justification")), escalation=escalation(arguments))
    elif tool is Tool.EDIT:
        call.update(_changing(edits_in(text(arguments.get("input")))))
    elif tool is Tool.DELEGATE:
        call["purpose"] = text(arguments.get("task_name") or arguments.get("message"))[:200]
        call.update(delegate=text(arguments.get("agent_type")) or "default", model=text(arguments.get("model")))
    elif path := text(arguments.get("file_path") or arguments.get("dir_path") or arguments.get("path")):
        call["paths"] = (path,)
    return call


def escalation(arguments: Record) -> str:
    if arguments.get("sandbox_permissions") == "require_escalated":
        return 'sandbox_permissions: "require_escalated"'
    return "with_escalated_permissions: true" if arguments.get("with_escalated_permissions") is True else ""


def calls_in_script(source: str) -> list[tuple[str, Record]]:
    """The tools that a script calls, each with those of its arguments that are literals."""
    calls: list[tuple[str, Record]] = []
    patches = []
    for part in _JS_PART.finditer(source):
        if part["tool"]:
            calls.append((part["tool"], {}))
        elif part["key"] and calls:
            calls[-1][1].setdefault(part["key"], _js_value(part["value"]))
        elif part["string"] and _PATCH_START in part["string"]:
            patches.append(_js_value(part["string"]))
    for (_, arguments), patch in zip((call for call in calls if call[0] == "apply_patch"), patches, strict=False):
        arguments["input"] = patch
    return calls


def scripted(source: str, inner: list[tuple[str, Record]], folder: str) -> Pending:
    """A whole script as one call, for versions and cases in which the calls inside it leave no record."""
    calls = [direct(name, arguments, folder) for name, arguments in inner]
    commands = [call for call in calls if call.get("command")]
    main = (commands or calls or [direct(SCRIPT, {"input": source}, folder)])[0]
    edits = tuple(edit for call in calls for edit in call.get("edits", ()))
    return {**main, "command": "\n".join(call["command"] for call in commands), **(_changing(edits) if edits else {})}


def completed(item: Record, folder: str) -> Pending | None:
    kind = item.get("type")
    if kind == "CommandExecution" and item.get("source") != "user_shell":
        return direct("exec_command", {"cmd": item.get("command"), "workdir": _local(text(item.get("cwd")))}, folder)
    if kind == "FileChange":
        edits = tuple(_change(text(path), fields(change)) for path, change in fields(item.get("changes")).items())
        return {"tool": Tool.EDIT, "name": "apply_patch", "folder": folder, **_changing(edits)}
    if kind == "McpToolCall":
        name = f"mcp__{text(item.get('server'))}__{text(item.get('tool'))}"
        return direct(name, embedded(item.get("arguments")), folder)
    return None


def _shell(command: object) -> Pending:
    words = [text(word) for word in items(command)]
    if words[:1] == ["apply_patch"]:
        return {"tool": Tool.EDIT, **_changing(edits_in(words[-1]))}
    if len(words) > 2 and words[-2].lower() in _SHELL_FLAGS and _program(words[0]) in _SHELLS:
        line = words[-1]
    else:
        line = shlex.join(words) or text(command)
    if _PATCH_START not in line or "apply_patch" not in line:
        return {"command": line}
    # After the patch comes the end of its here-document and then, if this is more than an edit, further commands.
    only_a_patch = len(line.rpartition(_PATCH_END)[2].split()) <= 1
    return {**({"tool": Tool.EDIT} if only_a_patch else {"command": line}), **_changing(edits_in(line))}


def _is_powershell(command: object, shell: str, folder: str) -> bool:
    """A list of words names its own program. A line goes to the shell asked for, which on Windows is PowerShell."""
    program = text(next(iter(items(command)), shell))
    return _program(program) in ("powershell", "pwsh") if program else platform_of(folder) == "win32"


def _program(path: str) -> str:
    return ntpath.basename(path).lower().removesuffix(".exe")


def _changing(edits: tuple[Edit, ...]) -> Pending:
    return {"edits": edits, "paths": tuple(edit.path for edit in edits)}


def _change(path: str, change: Record) -> Edit:
    if change.get("type") == "add":
        return Edit(path=path, added=text(change.get("content")))
    return edit_of(path, text(change.get("unified_diff")), deleted=change.get("type") == "delete")


def _local(url: str) -> str:
    path = url.removeprefix("file://")
    if path != url and "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    return path[1:] if path[2:3] == ":" else path


def _js_value(literal: str) -> object:
    try:
        return json.loads(literal)
    except ValueError:
        return _JS_ESCAPE.sub(lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), literal[1:-1])
