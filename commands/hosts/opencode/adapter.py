"""Reads what our plugin forwards from OpenCode.

A payload names the host's `hook`, the `session` and its `root`, the `directory`, and the `program` that runs.
"""

import os

from commands.hosts import plugin_protocol
from commands.hosts.apply_patch import added_text, patched_files
from commands.hosts.events import HookEvent, HookKind, Payload, Sender, items_at, text_at, value_at
from experience.hosts import DENIAL_PREFIX, HOSTS

SHELL_TOOL = "bash"
EDIT_TOOLS = ("edit", "write", "multiedit", "apply_patch", "patch")
_NEVER_RAN = (DENIAL_PREFIX, "The user ", "Tool execution aborted")
_TIMED_OUT = "terminated command after exceeding timeout"

write = plugin_protocol.write


def read(payload: Payload) -> HookEvent | None:
    reader, own = _READERS.get(text_at(payload, "hook")), text_at(payload, "session")
    if reader is None or not own:
        return None
    root = text_at(payload, "root") or own
    event = HookEvent(
        HookKind.START,
        session=root,
        agent="" if own == root else own,
        folder=text_at(payload, "directory"),
        transcript=os.path.join(_database(), own),
        call=text_at(payload, "callID"),
        # No argument tells the terminal UI from `opencode run`, `serve` or another client; the script that runs does.
        watched=text_at(payload, "program").replace("\\", "/").endswith("tui/worker.js"),
    )
    return reader(event, payload)


def _database() -> str:
    """A build that is no release names its database after its channel."""
    [folder] = HOSTS["opencode"].history
    usual = os.path.join(folder, os.environ.get("OPENCODE_DB") or "opencode.db")
    if os.path.exists(usual) or not os.path.isdir(folder):
        return usual
    others = (entry.path for entry in os.scandir(folder) if entry.name.startswith("opencode-"))
    return max((path for path in others if path.endswith(".db")), key=os.path.getmtime, default=usual)


def _start(event: HookEvent, payload: Payload) -> HookEvent:
    event.forgotten = payload["hook"] == "session.compacted"
    return event


def _prompt(event: HookEvent, payload: Payload) -> HookEvent | None:
    typed = (part for part in items_at(payload, "parts") if not value_at(part, "synthetic"))
    event.kind, event.text = HookKind.PROMPT, "\n".join(text_at(part, "text") for part in typed).strip()
    return event if event.text and not event.agent else None


def _command(event: HookEvent, payload: Payload) -> HookEvent:
    event.kind, event.text = HookKind.COMMAND, text_at(payload, "words").strip()
    event.sender = Sender.PERSON if event.watched else Sender.UNKNOWN
    return event


def _before_tool(event: HookEvent, payload: Payload) -> HookEvent | None:
    event.kind, tool, arguments = HookKind.BEFORE_TOOL, payload.get("tool"), payload.get("args")
    if tool == SHELL_TOOL:
        return _with_command(event, arguments)
    if tool not in EDIT_TOOLS:
        return None
    changes = items_at(arguments, "edits") or [arguments]
    added = (text_at(change, "newString") or text_at(change, "content") for change in changes)
    event.paths, event.text = _paths(arguments), added_text(text_at(arguments, "patchText")) or "\n".join(added)
    return event


def _after_command(event: HookEvent, payload: Payload) -> HookEvent:
    code = payload.get("exit")
    event.kind, event.text = HookKind.AFTER_TOOL, text_at(payload, "output")
    event.failed = code != 0 if isinstance(code, int) else None
    event.timed_out = event.failed is None and _TIMED_OUT in event.text.rpartition("_metadata>\n")[2]
    return _with_command(event, payload.get("args"))


def _after_error(event: HookEvent, payload: Payload) -> HookEvent | None:
    """A command that fails is no error to this host. One that is an error never ran."""
    event.kind, event.failed, event.paths = HookKind.AFTER_TOOL, True, _paths(payload.get("args"))
    event.tool, event.text = text_at(payload, "tool"), text_at(payload, "error")
    return None if event.tool == SHELL_TOOL or event.text.removeprefix("Error: ").startswith(_NEVER_RAN) else event


def _stop(event: HookEvent, _: Payload) -> HookEvent:
    event.kind = HookKind.STOP
    return event


def _with_command(event: HookEvent, arguments: object) -> HookEvent:
    event.command = text_at(arguments, "command")
    if workdir := text_at(arguments, "workdir"):
        event.workdir = os.path.join(event.workdir, workdir)
    return event


def _paths(arguments: object) -> tuple[str, ...]:
    path = text_at(arguments, "filePath") or text_at(arguments, "path")
    return (path,) if path else patched_files(text_at(arguments, "patchText"))


_READERS = {
    "session.started": _start,
    "session.compacted": _start,
    "chat.message": _prompt,
    "command.execute.before": _command,
    "tool.execute.before": _before_tool,
    "tool.execute.after": _after_command,
    "tool.error": _after_error,
    "session.idle": _stop,
}
