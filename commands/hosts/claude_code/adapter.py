"""Claude Code's hook payloads as events, and our answers as its replies."""

import os

from commands.hosts import hook_protocol
from commands.hosts.events import Answer, HookEvent, HookKind, Payload, Sender, items_at, text_at, value_at
from commands.hosts.hook_protocol import command_words, ending, event, start

SHELL_TOOLS = ("Bash", "PowerShell")
EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
PLUGIN_COMMAND = "experience:experience"
MEMORY_COMMAND = "memory"
_COMMANDS = (PLUGIN_COMMAND, "experience", MEMORY_COMMAND)
_CANCELLED = ("Sibling tool call errored", "Cancelled:", "Blocked:", "PreToolUse:")
_NOT_FROM_A_PERSON = ("<task-notification", "<agent-message", "<teammate-message")


def read(payload: Payload) -> HookEvent | None:
    reader = _READERS.get(text_at(payload, "hook_event_name"))
    found = reader(payload) if reader else None
    if found:
        found.watched = found.watched and _attended() != "0"
        found.powershell = bool(found.command) and payload.get("tool_name") == "PowerShell"
        found.folder = _session_folder(found.workdir)
    return found


def write(payload: Payload, answer: Answer) -> Payload | None:
    reply = hook_protocol.write(payload, answer)
    if reply and answer.reply:
        reply["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], "suppressOriginalPrompt": True}
    return reply


def _attended() -> str | None:
    """It is "1" in the terminal UI and "0" under `claude -p`, even one started from an attended session."""
    return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")


def _session_folder(workdir: str) -> str:
    """`cwd` follows the agent's `cd`, also into a submodule, which would pass for another project."""
    started_in = os.environ.get("CLAUDE_PROJECT_DIR", "").replace("/", os.sep)  # Git Bash turns the slashes.
    return started_in if started_in and workdir.startswith(os.path.join(started_in, "")) else workdir


def _prompt(payload: Payload) -> HookEvent | None:
    # Never a command here: the model can schedule any text, and it then arrives exactly as typed text does.
    prompt = text_at(payload, "prompt")
    is_our_command = command_words(prompt, *(f"/{name}" for name in _COMMANDS)) is not None
    if is_our_command or prompt.lstrip().startswith(_NOT_FROM_A_PERSON):
        return None
    return event(HookKind.PROMPT, payload, text=prompt)


def _command(payload: Payload) -> HookEvent | None:
    if payload.get("command_name") not in _COMMANDS:
        return None
    typed = _attended() == "1" and not payload.get("agent_id")
    sender = Sender.PERSON if typed else Sender.UNKNOWN
    return event(HookKind.COMMAND, payload, text=text_at(payload, "command_args"), sender=sender)


def _before_tool(payload: Payload) -> HookEvent | None:
    arguments = payload.get("tool_input")
    if payload.get("tool_name") in SHELL_TOOLS:
        return event(HookKind.BEFORE_TOOL, payload, command=text_at(arguments, "command"))
    if payload.get("tool_name") in EDIT_TOOLS:
        return event(HookKind.BEFORE_TOOL, payload, paths=_paths(arguments), text=_added_text(arguments))
    return None


def _paths(arguments: object) -> tuple[str, ...]:
    path = text_at(arguments, "file_path") or text_at(arguments, "notebook_path") or text_at(arguments, "path")
    return (path,) if path else ()


def _added_text(arguments: object) -> str:
    edits = value_at(arguments, "edits")
    if isinstance(edits, list):
        return "\n".join(text_at(edit, "new_string") for edit in edits)
    return text_at(arguments, "new_string") or text_at(arguments, "content") or text_at(arguments, "new_source")


def _after_tool(payload: Payload) -> HookEvent | None:
    response = payload.get("tool_response")
    if value_at(response, "timedOutAfterMs"):  # It hung, and the host moved it to the background.
        return event(HookKind.AFTER_TOOL, payload, command=text_at(payload, "tool_input", "command"), timed_out=True)
    if value_at(response, "interrupted") or value_at(response, "backgroundTaskId"):
        return None
    output = "\n".join(filter(None, (text_at(response, "stdout"), text_at(response, "stderr"))))
    return _finished(payload, output, failed=False)


def _after_failure(payload: Payload) -> HookEvent | None:
    return None if payload.get("is_interrupt") else _finished(payload, text_at(payload, "error"), failed=True)


def _finished(payload: Payload, output: str, *, failed: bool) -> HookEvent | None:
    if payload.get("tool_name") not in SHELL_TOOLS:
        return _tool_error(payload, output) if failed else None
    command = text_at(payload, "tool_input", "command")
    return event(HookKind.AFTER_TOOL, payload, command=command, text=output, failed=failed)


def _after_batch(payload: Payload) -> HookEvent | None:
    """A call whose arguments the host rejects, such as an edit of text that is not there, has no event of its own."""
    for call in items_at(payload, "tool_calls"):
        before, rejected, error = text_at(call, "tool_response").partition("<tool_use_error>")
        if rejected and not before and isinstance(call, dict) and not error.startswith(_CANCELLED):
            return _finished(payload | call, error.removesuffix("</tool_use_error>"), failed=True)
    return None


def _tool_error(payload: Payload, error: str) -> HookEvent:
    tool, paths = text_at(payload, "tool_name"), _paths(payload.get("tool_input"))
    return event(HookKind.AFTER_TOOL, payload, tool=tool, text=error, failed=True, paths=paths)


def _stop(payload: Payload) -> HookEvent:
    return event(HookKind.STOP, payload)


_READERS = {
    "SessionStart": start,
    "SubagentStart": start,
    "UserPromptSubmit": _prompt,
    "UserPromptExpansion": _command,
    "PreToolUse": _before_tool,
    "PostToolUse": _after_tool,
    "PostToolUseFailure": _after_failure,
    "PostToolBatch": _after_batch,
    "Stop": _stop,
    "SubagentStop": _stop,
    "SessionEnd": ending,
}
