"""Codex's hook payloads as events, and our answers as its replies."""

import os

from commands.hosts import hook_protocol
from commands.hosts.apply_patch import added_text, patched_files
from commands.hosts.codex import rollout
from commands.hosts.events import HookEvent, HookKind, Payload, Sender, text_at
from commands.hosts.hook_protocol import command_words, ending, event, start
from experience.hosts import request_to_codex

SHELL_TOOL = "Bash"
EDIT_TOOL = "apply_patch"
_COMMANDS = ("$memory", "/memory")  # The terminal UI lets the second through after a leading space.
_SENDERS = {"user": Sender.PERSON, "composer": Sender.PERSON, "goal": Sender.BUSY_PERSON}
"""By what started the turn. The desktop app calls a typed turn `composer`."""

write = hook_protocol.write


def read(payload: Payload) -> HookEvent | None:
    reader = _READERS.get(text_at(payload, "hook_event_name"))
    found = reader(payload) if reader else None
    if found and found.command:
        found.powershell = os.name == "nt"  # Whatever the tool is called.
    return found


def _prompt(payload: Payload) -> HookEvent | None:
    prompt = request_to_codex(text_at(payload, "prompt"))
    if (words := command_words(prompt, *_COMMANDS)) is not None:
        return event(HookKind.COMMAND, payload, text=words, sender=_sender(payload))
    return None if payload.get("agent_id") else event(HookKind.PROMPT, payload, text=prompt)


def _sender(payload: Payload) -> str:
    """Typed, queued and scripted prompts have the same payload; only the rollout tells them apart."""
    if payload.get("agent_id") or rollout.is_a_subagents(text_at(payload, "transcript_path")):
        return Sender.UNKNOWN
    if rollout.under_way(*_turn(payload)):
        return Sender.BUSY_PERSON
    return _SENDERS.get(rollout.trigger(*_turn(payload)), Sender.UNKNOWN)


def _turn(payload: Payload) -> tuple[str, str]:
    return text_at(payload, "transcript_path"), text_at(payload, "turn_id")


def _before_tool(payload: Payload) -> HookEvent | None:
    command = text_at(payload, "tool_input", "command")
    if payload.get("tool_name") == SHELL_TOOL:
        return event(HookKind.BEFORE_TOOL, payload, command=command)
    if payload.get("tool_name") == EDIT_TOOL:
        return event(HookKind.BEFORE_TOOL, payload, paths=patched_files(command), text=added_text(command))
    return None


def _after_tool(payload: Payload) -> HookEvent | None:
    if payload.get("tool_name") != SHELL_TOOL:
        return None
    code, output = rollout.result(text_at(payload, "transcript_path"), text_at(payload, "tool_use_id"))
    # No hook fires for a failed patch or MCP call. So that is told late, in place of the next command that passes.
    if code == 0 and (missed := rollout.unreported_failure(text_at(payload, "transcript_path"))):
        found = event(
            HookKind.AFTER_TOOL, payload, tool=missed.tool, text=missed.error, failed=True, paths=missed.paths
        )
        found.call = missed.call
        return found
    return event(
        HookKind.AFTER_TOOL,
        payload,
        command=text_at(payload, "tool_input", "command"),
        text=max(text_at(payload, "tool_response"), output, key=len),  # Of a polled command we get only the last chunk.
        failed=None if code is None else code != 0,
    )


def _stop(payload: Payload) -> HookEvent:
    return event(HookKind.STOP, payload, watched=rollout.trigger(*_turn(payload)) != "exec")


_READERS = {
    "SessionStart": start,
    "SubagentStart": start,
    "UserPromptSubmit": _prompt,
    "PreToolUse": _before_tool,
    "PostToolUse": _after_tool,
    "Stop": _stop,
    "SubagentStop": _stop,
    "Interrupt": ending,
    "SessionEnd": ending,
}
