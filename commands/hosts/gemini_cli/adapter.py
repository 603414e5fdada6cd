"""Gemini CLI's hook payloads as events, and our answers as its replies."""

import json
import os

from commands.hosts.events import Answer, HookEvent, HookKind, Payload, Sender, items_at, text_at
from commands.hosts.gemini_cli import outbox
from commands.hosts.hook_protocol import command_words, ending, event, start
from experience.hosts import HOSTS

SHELL_TOOL = "run_shell_command"
EDIT_TOOLS = ("replace", "write_file")

_CONTEXT_START, _CONTEXT_END = "<hook_context>", "</hook_context>"
_NO_BRIEFING = " "
"""A session always starts with some context: where the host puts it tells its terminal UI from `gemini -p`."""
_TAKE_CONTEXT = ("SessionStart", "BeforeAgent", "AfterTool")
_TIMED_OUT = "Command was automatically cancelled because it exceeded the timeout"
_TRAILERS = ("</untrusted_context>", "Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ")
"""What may follow a command's output, from the last line up."""


def read(payload: Payload) -> HookEvent | None:
    reader = _READERS.get(text_at(payload, "hook_event_name"))
    return reader(payload) if reader else None


def write(payload: Payload, answer: Answer) -> Payload | None:
    name, session = text_at(payload, "hook_event_name"), text_at(payload, "session_id")
    if name == "SessionEnd":
        return None
    reply: Payload = {"systemMessage": answer.notice} if answer.notice else {}
    if refusal := answer.reply or answer.denial:
        return reply | {"decision": "deny", "reason": refusal}
    if name not in _TAKE_CONTEXT:
        if answer.context:
            outbox.add(session, answer.context)
        return reply or None
    context = "\n\n".join(filter(None, (outbox.take(session), answer.context)))
    if context and (error := text_at(payload, "tool_response", "error", "message")):
        # Context is dropped beside a tool's error, but the error itself can be replaced.
        return reply | {"decision": "deny", "reason": f"{error}\n\n{context}"}
    if context or name == "SessionStart":
        reply["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": context or _NO_BRIEFING}
    return reply or None


def _compress(payload: Payload) -> HookEvent | None:
    """With the trigger `auto` this fires before every request, whether or not anything is compressed."""
    return event(HookKind.START, payload, forgotten=True) if payload.get("trigger") == "manual" else None


def _prompt(payload: Payload) -> HookEvent:
    prompt, headless = text_at(payload, "prompt"), _is_headless(payload)
    if headless:
        prompt = prompt.partition(_CONTEXT_END)[2].strip()
    words = command_words(prompt, HOSTS["gemini-cli"].chat)
    if words is None:
        return event(HookKind.PROMPT, payload, text=prompt, watched=not headless)
    typed = not headless and _began_in_the_terminal_ui(text_at(payload, "transcript_path"))
    return event(HookKind.COMMAND, payload, text=words, sender=Sender.PERSON if typed else Sender.UNKNOWN)


def _is_headless(payload: Payload) -> bool:
    return text_at(payload, "prompt").startswith(_CONTEXT_START)


def _began_in_the_terminal_ui(transcript: str) -> bool:
    """Only there is a session's context saved as a message of its own."""
    try:
        with open(transcript, "rb") as file:
            return any(_is_only_context(line) for line in file if _CONTEXT_START.encode() in line)
    except (OSError, ValueError):
        return False


def _is_only_context(line: bytes) -> bool:
    try:
        record = json.loads(line)
    except ValueError:
        return False
    texts = [text_at(part, "text") for part in items_at(record, "content")]
    is_context = len(texts) == 1 and texts[0].startswith(_CONTEXT_START) and texts[0].partition(_CONTEXT_END)[2] == ""
    return is_context and text_at(record, "type") == "user"


def _before_tool(payload: Payload) -> HookEvent | None:
    if payload.get("tool_name") == SHELL_TOOL:
        return _with_command(event(HookKind.BEFORE_TOOL, payload), payload)
    if payload.get("tool_name") in EDIT_TOOLS:
        added = text_at(payload, "tool_input", "new_string") or text_at(payload, "tool_input", "content")
        return event(HookKind.BEFORE_TOOL, payload, paths=_paths(payload), text=added)
    return None


def _after_tool(payload: Payload) -> HookEvent | None:
    """A denied call has no such event."""
    tool, error = text_at(payload, "tool_name"), text_at(payload, "tool_response", "error", "message")
    if tool == SHELL_TOOL:
        output, failed = (error, True) if error else _exited(text_at(payload, "tool_response", "llmContent"))
        finished = event(HookKind.AFTER_TOOL, payload, text=output, failed=failed)
        finished.timed_out = failed is not False and output.startswith(_TIMED_OUT)
        return _with_command(finished, payload)
    if not error:
        return None
    return event(HookKind.AFTER_TOOL, payload, tool=tool, text=error, failed=True, paths=_paths(payload))


def _exited(said: str) -> tuple[str, bool | None]:
    """The output, and whether the command failed. Only a failure has a line for its exit code."""
    said, found = said.removeprefix("<untrusted_context>\n"), set()
    for label in _TRAILERS:
        rest, _, last = said.rpartition("\n")
        if last.startswith(label):
            said = rest
            found.add(label)
    if "Exit Code: " in found:
        return said.removeprefix("Output: "), True
    return said.removeprefix("Output: "), False if said.startswith("Output: ") and "Signal: " not in found else None


def _with_command(found: HookEvent, payload: Payload) -> HookEvent:
    found.command, found.powershell = text_at(payload, "tool_input", "command"), os.name == "nt"
    if workdir := text_at(payload, "tool_input", "dir_path"):
        found.workdir = os.path.join(found.workdir, workdir)
    return found


def _paths(payload: Payload) -> tuple[str, ...]:
    path = text_at(payload, "tool_input", "file_path") or text_at(payload, "tool_input", "dir_path")
    return (path,) if path else ()


def _stop(payload: Payload) -> HookEvent:
    return event(HookKind.STOP, payload, watched=not _is_headless(payload))


_READERS = {
    "SessionStart": start,
    "PreCompress": _compress,
    "BeforeAgent": _prompt,
    "BeforeTool": _before_tool,
    "AfterTool": _after_tool,
    "AfterAgent": _stop,
    "SessionEnd": ending,
}
