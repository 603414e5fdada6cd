"""What Codex's tools were asked to do: by a direct call, by a script in code mode, or as a completed item tells it."""

import json
import ntpath
import posixpath
import re
import shlex

from experience.transcripts.reader import Pending, platform_of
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
_PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)$", re.MULTILINE)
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
    call["folder"] = _within(folder, text(arguments.get("workdir") or arguments.get("working_directory")))
    if tool is Tool.SHELL:
        call.update(_shell(arguments.get("cmd") or arguments.get("command")))
        call.update(purpose=text(arguments.get("justification")), escalation=escalation(arguments))
    elif tool is Tool.EDIT:
        call.update(_changing(_edits(text(arguments.get("input")))))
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
        return {"tool": Tool.EDIT, **_changing(_edits(words[-1]))}
    if len(words) > 2 and words[-2].lower() in _SHELL_FLAGS and _program(words[0]) in _SHELLS:
        line = words[-1]
    else:
        line = shlex.join(words) or text(command)
    if _PATCH_START not in line or "apply_patch" not in line:
        return {"command": line}
    # After the patch comes the end of its here-document and then, if this is more than an edit, further commands.
    only_a_patch = len(line.rpartition(_PATCH_END)[2].split()) <= 1
    return {**({"tool": Tool.EDIT} if only_a_patch else {"command": line}), **_changing(_edits(line))}


def _program(path: str) -> str:
    return ntpath.basename(path).lower().removesuffix(".exe")


def _changing(edits: tuple[Edit, ...]) -> Pending:
    return {"edits": edits, "paths": tuple(edit.path for edit in edits)}


def _edits(patch: str) -> tuple[Edit, ...]:
    _, *parts = _PATCHED_FILE.split(patch)
    files = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return tuple(_diff(path.strip(), body, deleted=action == "Delete") for action, path, body in files)


def _change(path: str, change: Record) -> Edit:
    if change.get("type") == "add":
        return Edit(path=path, added=text(change.get("content")))
    return _diff(path, text(change.get("unified_diff")), deleted=change.get("type") == "delete")


def _diff(path: str, body: str, deleted: bool) -> Edit:
    lines = body.split("\n")
    removed = "\n".join([line[1:] for line in lines if line[:1] == "-"])
    added = "\n".join([line[1:] for line in lines if line[:1] == "+"])
    return Edit(path=path, removed=removed, added=added, deleted=deleted, patch=body)


def _within(folder: str, workdir: str) -> str:
    if not workdir or workdir == folder:
        return folder
    paths = ntpath if platform_of(folder) == "win32" else posixpath
    joined: str = paths.normpath(paths.join(folder, workdir))
    return joined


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
