"""Hook definitions in the form that Claude Code and Codex share."""

from attrs import frozen

from commands.hosts.install.json_settings import Document
from commands.hosts.install.plan import Setup


@frozen
class Hook:
    event: str
    timeout: int
    matcher: str = ""

    def group(self, setup: Setup) -> Document:
        command = f"{setup.quoted_launcher} hook {setup.host.name}"
        handlers = {"hooks": [{"type": "command", "command": command, "timeout": self.timeout}]}
        return {"matcher": self.matcher, **handlers} if self.matcher else handlers


# Seconds. Each is a little more than the deadline that `commands.hook.main` sets itself for that kind of event.
QUICK = 5
PATIENT = 10

PARTING = 3
"""For a person who has interrupted or is leaving. If the host cuts us short, `learn` finds the turn later."""
