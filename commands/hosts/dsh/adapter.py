"""Reads what our plugin forwards from DeepSeek Harness.

A payload is the host's `event` with its `args`, and what only the plugin can ask the host: the `root` session,
the agent's `cwd` and the path of the `transcript`.
"""

import os

from commands.hosts import plugin_protocol
from commands.hosts.events import HookEvent, HookKind, Payload, Sender, items_at, text_at, value_at
from experience.hosts import DENIAL_PREFIX

SHELL_TOOLS = ("bash", "pwsh")
EDIT_TOOLS = {
    # The tool, the argument that names the file, and those that may hold the new text.
    "edit": ("file_path", ("new_string",)),
    "write": ("file_path", ("content",)),
    "str_replace_editor": ("path", ("file_text", "new_str")),
}
PERSISTENT_SHELL_STATUS = "[Command finished with exit code "

write = plugin_protocol.write


def read(payload: Payload) -> HookEvent | None:
    reader, args = _READERS.get(text_at(payload, "event")), payload.get("args")
    if reader is None or not isinstance(args, list) or not args:
        return None
    first, last = args[0], args[-1]
    session = value_at(first, "agent", "session") or first
    if not text_at(session, "id"):
        return None
    return reader(_located(payload, session), first, last)


def _located(payload: Payload, session: object) -> HookEvent:
    """A START event of this session, which the readers turn into the kind at hand."""
    own = text_at(session, "id")
    parent = text_at(session, "header", "parentSession") if text_at(session, "header", "origin") == "subagent" else ""
    return HookEvent(
        HookKind.START,
        session=text_at(payload, "root") or parent or own,
        agent=own if parent else "",
        folder=text_at(session, "header", "cwd") or text_at(payload, "cwd"),
        workdir=text_at(payload, "cwd"),
        transcript=text_at(payload, "transcript"),
    )


def _start(event: HookEvent, created: object, _: object) -> HookEvent:
    event.forgotten = text_at(created, "source") in ("compact", "clear")
    return event


def _prompt(event: HookEvent, step: object, _: object) -> HookEvent | None:
    """The host's notices have a kind of their own, but a subagent's task has the same kind as a person's prompt."""
    typed = [message for message in items_at(step, "messages") if text_at(message, "source", "kind") == "user"]
    event.kind = HookKind.PROMPT
    event.text = "\n".join(
        text_at(block, "text") for message in typed for block in items_at(message, "content")
    ).strip()
    return event if event.text and not event.agent else None


def _command(event: HookEvent, command: object, _: object) -> HookEvent:
    """Only the web front end dispatches commands, and the model has no tool that does."""
    event.kind, event.sender = HookKind.COMMAND, Sender.PERSON
    event.text = text_at(command, "rawInput").strip()
    return event


def _before_tool(event: HookEvent, call: object, _: object) -> HookEvent | None:
    tool, arguments = text_at(call, "name"), value_at(call, "arguments")
    event.kind, event.call = HookKind.BEFORE_TOOL, text_at(call, "callId")
    if tool in SHELL_TOOLS:
        return _with_command(event, call)
    if tool not in EDIT_TOOLS or text_at(arguments, "command") == "view":
        return None
    path, texts = EDIT_TOOLS[tool]
    event.paths = (os.path.join(event.workdir, text_at(arguments, path)),)
    event.text = "".join(text_at(arguments, key) for key in texts)
    return event


def _after_tool(event: HookEvent, call: object, result: object) -> HookEvent | None:
    """`isError` means that the command never ran. One that ran and failed shows only in its exit code."""
    event.kind, event.call = HookKind.AFTER_TOOL, text_at(call, "callId")
    if text_at(call, "name") not in SHELL_TOOLS:
        return _after_error(event, call, value_at(result, "error")) if value_at(result, "isError") else None
    if value_at(result, "isError"):
        return None
    value = value_at(result, "value")
    if isinstance(value, str):
        last_line = value.rstrip().rpartition("\n")[2]
        event.text = value
        event.failed = last_line.startswith(PERSISTENT_SHELL_STATUS) and not last_line.endswith(" 0]")
    else:
        code = value_at(value, "exitCode")
        event.text = "\n".join(filter(None, (text_at(value, stream, "text") for stream in ("stdout", "stderr"))))
        event.failed = code != 0 if isinstance(code, int) else None
        event.timed_out = value_at(value, "timedOut") is True or value_at(value, "kind") == "promoted"
    return _with_command(event, call)


def _after_error(event: HookEvent, call: object, error: object) -> HookEvent | None:
    event.tool, event.text, event.failed = text_at(call, "name"), text_at(error, "message"), True
    if path := text_at(call, "arguments", "file_path") or text_at(call, "arguments", "path"):
        event.paths = (os.path.join(event.workdir, path),)
    refused = event.text.startswith(DENIAL_PREFIX) or "user rejected" in event.text
    return None if refused or "ABORTED" in text_at(error, "info", "code") else event


def _stop(event: HookEvent, _: object, record: object) -> HookEvent | None:
    event.kind = HookKind.STOP
    return event if text_at(record, "type") == "turn/end" else None


def _with_command(event: HookEvent, call: object) -> HookEvent:
    event.command, event.powershell = text_at(call, "arguments", "command"), text_at(call, "name") == "pwsh"
    if workdir := text_at(call, "arguments", "workdir"):
        event.workdir = os.path.join(event.workdir, workdir)
    return event


_READERS = {
    "agent/created": _start,
    "agent/pre-step": _prompt,
    "command": _command,
    "tools/pre-execute": _before_tool,
    "tools/result": _after_tool,
    "session/event": _stop,
}
