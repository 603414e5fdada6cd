"""Drives the real Claude Code."""

import json
from contextlib import contextmanager

from tests.real_hosts.terminal import TerminalHost, terminal
from tests.real_hosts.wire import Call

KEY = "dummy-key"
OUR_TOOLS = "mcp__plugin_experience_experience"


class ClaudeCode(TerminalHost):
    name = "claude-code"
    chat_command = "/experience"
    reply_heading = "operation blocked by hook:"

    def __init__(self, machine, model):
        self.machine = machine
        self.model = model
        machine.environment |= {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS": "20000",  # So that a busy machine fails no test.
            "DISABLE_AUTOUPDATER": "1",
        }
        first_run_answers = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [KEY], "rejected": []},
            "projects": {str(machine.project): {"hasTrustDialogAccepted": True}},
        }
        machine.write(machine.home / ".claude.json", json.dumps(first_run_answers))

    def install(self):
        self.machine.run("experience", "install", self.name)

    def shell(self, command):
        return Call("Bash", {"command": command, "description": "Run a command"})

    def write(self, path, text):
        return Call("Write", {"file_path": str(path), "content": text})

    def misedit(self, path):
        change = {"file_path": str(path), "old_string": "absent", "new_string": "new"}
        return [Call("Read", {"file_path": str(path)}), Call("Edit", change)]

    def delegate(self, task):
        arguments = {"description": "Delegate", "prompt": task, "subagent_type": "general-purpose"}
        return [Call("Agent", {**arguments, "run_in_background": False})]

    def our_tool(self, name, **arguments):
        """Claude Code defers MCP tools: the model has to load one before calling it."""
        tool = f"{OUR_TOOLS}__{name}"
        return [Call("ToolSearch", {"query": f"select:{tool}", "max_results": 1}), Call(tool, arguments)]

    def unattended(self, prompt, status=0):
        return self.machine.run(
            "claude", "-p", prompt, "--allowedTools", f"Bash,Edit,Write,Agent,{OUR_TOOLS}", status=status
        )

    @contextmanager
    def window(self):
        with terminal(self.machine, "claude", "--permission-mode", "manual", "--allowedTools", "Bash") as window:
            window.wait_for("manual mode on")
            yield window
