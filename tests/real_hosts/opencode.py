"""Drives the real OpenCode."""

import json
from contextlib import contextmanager

from tests.real_hosts.terminal import RedrawingHost, terminal
from tests.real_hosts.wire import Call


class OpenCode(RedrawingHost):
    name = "opencode"
    chat_command = "/experience"

    def __init__(self, machine, model):
        self.machine = machine
        self.model = model
        downloads = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "SHARE")
        machine.environment |= {f"OPENCODE_DISABLE_{name}": "1" for name in downloads}
        machine.environment["npm_config_offline"] = "true"  # At its start the host installs a package, and waits.
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{model.url}/v1", "apiKey": "dummy-key"},
            "models": {"scripted": {"limit": {"context": 200000, "output": 4000}}},
        }
        config = {
            "model": "mock/scripted",
            "provider": {"mock": provider},
            "enabled_providers": ["mock"],
            "snapshot": False,
            "permission": {"bash": "allow", "external_directory": "allow"},
        }
        machine.write(machine.home / ".config/opencode/opencode.json", json.dumps(config))

    def install(self):
        self.machine.run("experience", "install", self.name)

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run a command"})

    def write(self, path, text):
        return Call("write", {"filePath": str(path), "content": text})

    def misedit(self, path):
        return [Call("edit", {"filePath": str(path), "oldString": "absent", "newString": "new"})]

    def delegate(self, task):
        return [Call("task", {"description": "Delegate", "subagent_type": "general", "prompt": task})]

    def our_tool(self, name, **arguments):
        return [Call(f"experience_{name}", arguments)]

    def unattended(self, prompt, status=0):
        """Word by word, as the host puts quotes round an argument with a space."""
        return self.machine.run("opencode", "run", "--", *prompt.split(" "), status=status)

    @contextmanager
    def window(self):
        with terminal(self.machine, "opencode") as window:
            window.wait_for("Ask anything")
            window.wait_for("scripted")
            yield window
