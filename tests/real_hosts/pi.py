"""Drives the real pi."""

import json
from contextlib import contextmanager

from tests.real_hosts.machine import NEWER_NODE
from tests.real_hosts.terminal import RedrawingHost, terminal
from tests.real_hosts.wire import Call


class Pi(RedrawingHost):
    name = "pi"
    chat_command = "/memory"

    def __init__(self, machine, model):
        self.machine = machine
        self.model = model
        self.program = (NEWER_NODE, (machine.bin / "pi").resolve())
        machine.environment |= {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}
        provider = {"baseUrl": f"{model.url}/v1", "api": "openai-completions", "apiKey": "dummy-key"}
        models = {"providers": {"mock": {**provider, "models": [{"id": "scripted"}]}}}
        settings = {"defaultProvider": "mock", "defaultModel": "scripted", "enableInstallTelemetry": False}
        machine.write(machine.home / ".pi/agent/models.json", json.dumps(models))
        machine.write(machine.home / ".pi/agent/settings.json", json.dumps(settings))

    def install(self):
        self.machine.run("experience", "install", self.name)

    def shell(self, command):
        return Call("bash", {"command": command})

    def write(self, path, text):
        return Call("write", {"path": str(path), "content": text})

    def misedit(self, path):
        return [Call("edit", {"path": str(path), "edits": [{"oldText": "absent", "newText": "new"}]})]

    def our_tool(self, name, **arguments):
        return [Call(f"mcp__experience__{name}", arguments)]

    def unattended(self, prompt, status=0):
        return self.machine.run(*self.program, "-p", prompt, status=status)

    @contextmanager
    def window(self):
        with terminal(self.machine, *self.program) as window:
            window.wait_for("experience.js")
            yield window
