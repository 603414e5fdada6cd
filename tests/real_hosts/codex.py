"""Drives the real Codex CLI."""

import json
from contextlib import contextmanager

import tomlkit

from tests.real_hosts.machine import PATIENCE
from tests.real_hosts.terminal import TerminalHost, terminal
from tests.real_hosts.wire import Call

READY = " default · "  # The status line, which comes once the session has started.
OLDER_MODEL = "gpt-5.6-luna"  # Only its subagents fire the prompt hook.


class Codex(TerminalHost):
    name = "codex"
    chat_command = "$memory"
    reply_heading = "Blocked by hook"
    model_name = "gpt-6.3-astra"
    options = ()

    def __init__(self, machine, model):
        self.machine = machine
        self.model = model
        machine.environment["SCRIPTED_API_KEY"] = "dummy-key"
        provider = {
            "name": "scripted",
            "base_url": f"{model.url}/v1",
            "wire_api": "responses",
            "env_key": "SCRIPTED_API_KEY",
            "request_max_retries": 0,
            "stream_max_retries": 0,
        }
        config = {
            "model": Codex.model_name,
            "model_provider": "scripted",
            "approval_policy": "never",
            "sandbox_mode": "workspace-write",
            "check_for_update_on_startup": False,
            "disable_paste_burst": True,
            "notice": {"model_migrations": {OLDER_MODEL: "gpt-6-luna"}},
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "model_providers": {"scripted": provider},
            # The scratch home lies under /tmp, and must be as read-only to the agent as a real one.
            "sandbox_workspace_write": {"exclude_slash_tmp": True},
            "projects": {str(machine.project): {"trust_level": "trusted"}},
        }
        machine.write(machine.home / ".codex/config.toml", tomlkit.dumps(config))

    def install(self):
        self.machine.run("experience", "install", self.name)
        self.trust_hooks()

    def trust_hooks(self):
        """Answers the question that Codex asks at its next start."""
        with terminal(self.machine, "codex", "--no-daemon") as window:
            window.wait_for("Hooks need review")
            # A dialog that has just opened drops keys, so choose until the choice shows.
            window.wait_until(lambda screen: "› 2. Trust all" in screen or window.type("2"))
            window.press("Enter")
            window.wait_for(READY)

    def call(self, tool, arguments):
        return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")

    def shell(self, command):
        return self.call("exec_command", {"cmd": command, "yield_time_ms": 30000})

    def write(self, path, text):
        return self.call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\n")

    def misedit(self, path):
        """No hook fires for it, so we hear of it with the next command."""
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-absent\n+new\n*** End Patch\n"
        return [self.call("apply_patch", patch), self.shell(f"cat {path}")]

    def delegate(self, task):
        spawn = Call("spawn_agent", {"task_name": "helper", "message": task, "fork_turns": "none"}, "collaboration")
        return [spawn, Call("wait_agent", {"timeout_ms": PATIENCE * 1000}, "collaboration")]

    def our_tool(self, name, **arguments):
        """Codex goes ahead without a server that takes over a second to start, and our model does not stop to think."""
        self.options = ("--config", f"mcp_optional_startup_grace_ms={PATIENCE * 1000}")
        return [self.call(f"mcp__experience__{name}", arguments)]

    def unattended(self, prompt, status=0):
        return self.machine.run("codex", "exec", "--model", self.model_name, *self.options, prompt, status=status)

    @contextmanager
    def window(self, *options):
        with terminal(self.machine, "codex", "--no-daemon", *options) as window:
            window.wait_for(READY)
            yield window


class DirectCodex(Codex):
    """With this model Codex takes plain tool calls. With all its others, the model calls tools from JavaScript."""

    model_name = "gpt-5.5"

    def call(self, tool, arguments):
        namespace, _, name = tool.rpartition("__")
        return Call(name, arguments, namespace)
