"""The hosts that we plug into. Each has a package here, with an `adapter` and an `installer` module.

An adapter runs in every hook, so it imports next to nothing. It has two functions:

    read(payload) -> Event | None              None for an event that is none of our business
    write(payload, answer) -> dict | None      the reply, with only the keys that the host knows

An installer describes and touches nothing; `commands.hosts.install.installation` does the work:

    plan(setup) -> Plan
    check(setup) -> Iterable[Check]            what `doctor` cannot tell from the plan
"""

import os
from types import ModuleType


class Host:
    def __init__(self, name: str, title: str, program: str, folder_variable: str, folder: str, chat: str) -> None:
        self.name = name
        self.title = title
        self.program = program
        self.chat = chat
        """What a person types in the host to reach our verbs."""
        self._folder_variable = folder_variable
        self._folder = folder

    @property
    def folder(self) -> str:
        """Where the host keeps this user's settings."""
        return os.path.abspath(os.path.expanduser(os.environ.get(self._folder_variable) or self._folder))

    def part(self, module: str) -> ModuleType:
        """The host's `adapter` or `installer`."""
        return __import__(f"{__name__}.{self.name.replace('-', '_')}.{module}", fromlist=["*"])


HOSTS = {
    host.name: host
    for host in (
        Host("claude-code", "Claude Code", "claude", "CLAUDE_CONFIG_DIR", "~/.claude", chat="/experience"),
        Host("codex", "Codex", "codex", "CODEX_HOME", "~/.codex", chat="$memory"),
        Host("dsh", "DeepSeek Harness", "dsh", "DSH_HOME", "~/.dsh", chat="/memory"),
    )
}
