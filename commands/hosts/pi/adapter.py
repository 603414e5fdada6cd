"""Reads what our extension forwards from pi.

A payload names the host's `event`, the `session`, its `transcript`, the `cwd`, and the `mode` that pi runs in.
"""

from commands.hosts import plugin_protocol
from commands.hosts.events import HookEvent, HookKind, Payload, Sender, items_at, text_at

SHELL_TOOLS = ("bash", "powershell")
EDIT_TOOLS = ("edit", "write")
_TIMED_OUT = "Command timed out after"

write = plugin_protocol.write


def read(payload: Payload) -> HookEvent | None:
    reader = _READERS.get(text_at(payload, "event"))
    event = HookEvent(
        HookKind.START,
        session=text_at(payload, "session"),
        folder=text_at(payload, "cwd"),
        transcript=text_at(payload, "transcript"),
        call=text_at(payload, "toolCallId"),
        powershell=payload.get("toolName") == "powershell",
        watched=payload.get("mode") == "tui",
    )
    return reader(event, payload) if reader else None


def _start(event: HookEvent, payload: Payload) -> HookEvent:
    event.forgotten = payload["event"] == "session_compact"
    return event


def _prompt(event: HookEvent, payload: Payload) -> HookEvent | None:
    event.kind, event.text = HookKind.PROMPT, text_at(payload, "prompt")
    return None if payload.get("source") == "extension" else event


def _command(event: HookEvent, payload: Payload) -> HookEvent:
    """The command also runs under `pi -p` and for RPC clients."""
    event.kind, event.text = HookKind.COMMAND, text_at(payload, "words").strip()
    event.sender = Sender.PERSON if event.watched else Sender.UNKNOWN
    return event


def _before_tool(event: HookEvent, payload: Payload) -> HookEvent | None:
    event.kind, tool, arguments = HookKind.BEFORE_TOOL, payload.get("toolName"), payload.get("input")
    if tool in SHELL_TOOLS:
        event.command = text_at(arguments, "command")
    elif tool in EDIT_TOOLS:
        changes = items_at(arguments, "edits") or [arguments]
        event.text = "\n".join(text_at(change, "newText") or text_at(change, "content") for change in changes)
        event.paths = _paths(arguments)
    else:
        return None
    return event


def _after_tool(event: HookEvent, payload: Payload) -> HookEvent | None:
    """A denied call has no result."""
    event.kind, event.text, tool = HookKind.AFTER_TOOL, text_at(payload, "output"), text_at(payload, "toolName")
    if tool in SHELL_TOOLS:
        code = payload.get("exit")
        event.command = text_at(payload, "input", "command")
        event.failed = code != 0 if isinstance(code, int) else None
        event.timed_out = event.failed is None and event.text.rpartition("\n")[2].startswith(_TIMED_OUT)
        return event
    event.tool, event.failed, event.paths = tool, True, _paths(payload.get("input"))
    return event if payload.get("isError") and event.text != "Operation aborted" else None


def _stop(event: HookEvent, _: Payload) -> HookEvent:
    event.kind = HookKind.STOP
    return event


def _paths(arguments: object) -> tuple[str, ...]:
    """pi drops a leading `@` from a path."""
    path = text_at(arguments, "path").removeprefix("@")
    return (path,) if path else ()


_READERS = {
    "session_start": _start,
    "session_compact": _start,
    "before_agent_start": _prompt,
    "command": _command,
    "tool_call": _before_tool,
    "tool_result": _after_tool,
    "agent_settled": _stop,
}
