"""Drives the real Gemini CLI."""

import json
from contextlib import contextmanager

from tests.real_hosts.machine import wait_for
from tests.real_hosts.terminal import RedrawingHost, terminal
from tests.real_hosts.wire import Call


class GeminiCli(RedrawingHost):
    name = "gemini-cli"
    chat_command = "/experience"
    subagents_last_steps = (Call("complete_task", {"result": {"response": "Done."}}),)

    def __init__(self, machine, model):
        self.machine = machine
        self.model = model
        machine.environment |= {
            "GEMINI_API_KEY": "dummy-key",
            "GOOGLE_GEMINI_BASE_URL": model.url,
            "GEMINI_CLI_NO_RELAUNCH": "true",  # It would start twice, to get more memory.
        }
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "tools": {"useRipgrep": False},
        }
        machine.write(machine.home / ".gemini/settings.json", json.dumps(settings))
        machine.write(machine.home / ".gemini/trustedFolders.json", json.dumps({str(machine.project): "TRUST_FOLDER"}))

    def install(self):
        self.machine.run("experience", "install", self.name)

    def shell(self, command):
        return Call("run_shell_command", {"command": command, "description": "Run a command"})

    def write(self, path, text):
        return Call("write_file", {"file_path": str(path), "content": text})

    def misedit(self, path):
        """An edit that finds no text asks the model for help, so this one names no file that exists."""
        change = {"old_string": "absent", "new_string": "new", "instruction": "Change it"}
        return [Call("replace", {"file_path": f"{path}.gone", **change})]

    def delegate(self, task):
        return [Call("invoke_agent", {"agent_name": "generalist", "prompt": task})]

    def our_tool(self, name, **arguments):
        return [Call(f"mcp_experience_{name}", arguments)]

    def unattended(self, prompt, status=0):
        return self.machine.run(
            "gemini", "--yolo", "--include-directories", self.machine.home, "-p", prompt, status=status
        )

    def _sessions_started(self):
        chats = self.machine.home.glob(".gemini/tmp/*/chats/*.jsonl")
        return sum(b"<hook_context>" in chat.read_bytes() for chat in chats)

    @contextmanager
    def window(self):
        earlier = self._sessions_started()
        with terminal(self.machine, "gemini", "--yolo") as window:
            window.wait_for("Type your message")
            wait_for(lambda: self._sessions_started() > earlier, window.screen)  # The input box is there sooner.
            yield window
