"""Payloads recorded from the real hosts, where they are at hand."""

import json

import pytest

from commands.hosts import part_of
from commands.hosts.events import HookKind, Sender
from experience.hosts import HOSTS
from tests.support import SHARED, need


def recorded(host, name):
    path = SHARED / "hosts" / host / "payloads" / f"{name}.json"
    need(path.exists(), "the recorded payloads are absent")
    return part_of(HOSTS[host], "adapter").read(json.loads(path.read_text()))


@pytest.mark.parametrize(
    ("host", "name", "expected"),
    [
        ("claude-code", "SessionStart.compact", {"kind": HookKind.START, "forgotten": True}),
        ("claude-code", "SessionStart.resume", {"kind": HookKind.START, "forgotten": False}),
        ("claude-code", "UserPromptSubmit", {"kind": HookKind.PROMPT}),
        ("claude-code", "UserPromptExpansion", {"kind": HookKind.COMMAND, "sender": Sender.UNKNOWN}),
        ("claude-code", "UserPromptExpansion.user-skill", {"kind": HookKind.COMMAND}),
        ("claude-code", "PostToolUse.piped-failure", {"kind": HookKind.AFTER_TOOL, "failed": False}),
        ("claude-code", "PostToolUse.timeout", {"kind": HookKind.AFTER_TOOL, "timed_out": True}),
        ("claude-code", "PostToolUseFailure.subagent", {"kind": HookKind.AFTER_TOOL, "failed": True}),
        ("claude-code", "SubagentStop.compaction", {"kind": HookKind.STOP}),
        ("codex", "UserPromptSubmit", {"kind": HookKind.PROMPT}),
        ("codex", "PreToolUse.apply_patch", {"kind": HookKind.BEFORE_TOOL, "command": ""}),
        ("codex", "PostToolUse.bash-failed-code-mode", {"kind": HookKind.AFTER_TOOL, "failed": None}),
        ("codex", "Stop.ephemeral", {"kind": HookKind.STOP, "transcript": ""}),
        ("dsh", "0.2.1-rc.2.pre-step-first", {"kind": HookKind.PROMPT}),
        ("dsh", "0.2.1-rc.2.result-bash-failed", {"kind": HookKind.AFTER_TOOL, "failed": True}),
        ("dsh", "0.2.1-rc.2.result-bash-persistent-shell", {"kind": HookKind.AFTER_TOOL, "failed": True}),
        ("dsh", "0.2.1-rc.2.result-bash-timeout", {"kind": HookKind.AFTER_TOOL, "failed": None, "timed_out": True}),
        ("dsh", "0.1.5-rc.1.result-bash-passed", {"kind": HookKind.AFTER_TOOL, "failed": False}),
        ("dsh", "0.2.1-rc.2.turn-end-error", {"kind": HookKind.STOP}),
        ("claude-code", "PostToolUseFailure.Read", {"tool": "Read", "paths": ("/home/user/proj/missing",)}),
        ("gemini-cli", "BeforeAgent--headless", {"text": "make app.py run @@fix", "watched": False}),
        ("gemini-cli", "BeforeAgent--typed-command", {"kind": HookKind.COMMAND, "text": "review"}),
        ("gemini-cli", "AfterTool--failed-tui", {"kind": HookKind.AFTER_TOOL, "failed": True}),
        ("gemini-cli", "AfterTool--ok", {"failed": False}),
        ("gemini-cli", "AfterTool--background", {"failed": None}),
        ("gemini-cli", "AfterTool--cancelled", {"failed": None}),
        ("gemini-cli", "AfterTool--tool-error", {"tool": "read_file", "failed": True, "paths": ("absent",)}),
        ("gemini-cli", "SessionStart--clear", {"forgotten": True}),
    ],
)
def test_a_recorded_payload_is_understood(host, name, expected):
    event = recorded(host, name)

    assert {field: getattr(event, field) for field in expected} == expected


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("claude-code", "UserPromptSubmit.agent-message"),
        ("claude-code", "UserPromptSubmit.task-notification"),
        ("claude-code", "UserPromptSubmit.scheduled-command"),
        ("gemini-cli", "PreCompress--auto"),
        ("gemini-cli", "AfterTool--mcp"),
        ("codex", "PostToolUse.mcp"),
        ("dsh", "0.2.1-rc.2.subagent-pre-step"),
        ("dsh", "0.2.1-rc.2.result-denied"),
    ],
)
def test_a_recorded_payload_is_none_of_our_business(host, name):
    assert recorded(host, name) is None
