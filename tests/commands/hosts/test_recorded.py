"""Payloads recorded from the real hosts, where they are at hand."""

import json

import pytest

from commands.hosts import HOSTS
from commands.hosts.events import Kind, Sender
from tests.support import SHARED, need


def recorded(host, name):
    path = SHARED / "hosts" / host / "payloads" / f"{name}.json"
    need(path.exists(), "the recorded payloads are absent")
    return HOSTS[host].part("adapter").read(json.loads(path.read_text()))


@pytest.mark.parametrize(
    ("host", "name", "expected"),
    [
        ("claude-code", "SessionStart.compact", {"kind": Kind.START, "forgotten": True}),
        ("claude-code", "SessionStart.resume", {"kind": Kind.START, "forgotten": False}),
        ("claude-code", "UserPromptSubmit", {"kind": Kind.PROMPT}),
        ("claude-code", "UserPromptExpansion", {"kind": Kind.COMMAND, "sender": Sender.UNKNOWN}),
        ("claude-code", "UserPromptExpansion.user-skill", {"kind": Kind.COMMAND}),
        ("claude-code", "PostToolUse.piped-failure", {"kind": Kind.AFTER_TOOL, "failed": False}),
        ("claude-code", "PostToolUseFailure.subagent", {"kind": Kind.AFTER_TOOL, "failed": True}),
        ("claude-code", "SubagentStop.compaction", {"kind": Kind.STOP}),
        ("codex", "UserPromptSubmit", {"kind": Kind.PROMPT}),
        ("codex", "PreToolUse.apply_patch", {"kind": Kind.BEFORE_TOOL, "command": ""}),
        ("codex", "PostToolUse.bash-failed-code-mode", {"kind": Kind.AFTER_TOOL, "failed": None}),
        ("codex", "Stop.ephemeral", {"kind": Kind.STOP, "transcript": ""}),
        ("dsh", "0.2.1-rc.2.pre-step-first", {"kind": Kind.PROMPT}),
        ("dsh", "0.2.1-rc.2.result-bash-failed", {"kind": Kind.AFTER_TOOL, "failed": True}),
        ("dsh", "0.2.1-rc.2.result-bash-persistent-shell", {"kind": Kind.AFTER_TOOL, "failed": True}),
        ("dsh", "0.2.1-rc.2.result-bash-timeout", {"kind": Kind.AFTER_TOOL, "failed": None}),
        ("dsh", "0.1.5-rc.1.result-bash-passed", {"kind": Kind.AFTER_TOOL, "failed": False}),
        ("dsh", "0.2.1-rc.2.turn-end-error", {"kind": Kind.STOP}),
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
        ("claude-code", "PostToolUse.timeout"),
        ("claude-code", "PostToolUseFailure.Read"),
        ("codex", "PostToolUse.mcp"),
        ("dsh", "0.2.1-rc.2.subagent-pre-step"),
        ("dsh", "0.2.1-rc.2.result-denied"),
    ],
)
def test_a_recorded_payload_is_none_of_our_business(host, name):
    assert recorded(host, name) is None
