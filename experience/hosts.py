"""The agents that we plug into. This is the one place where each is described; every hook imports it."""

import os


class Host:
    def __init__(
        self, name: str, *, title: str, program: str, variable: str, folder: str, history: tuple[str, ...], chat: str
    ) -> None:
        self.name, self.title, self.program = name, title, program
        self.history = history
        """Where in its folder it keeps its transcripts."""
        self.chat = chat
        """What a person types in the host to reach our verbs."""
        self._variable, self._folder = variable, folder

    @property
    def folder(self) -> str:
        """Where the host keeps this user's settings: its usual place, unless its variable names another."""
        return os.path.abspath(os.path.expanduser(os.environ.get(self._variable) or self._folder))


HOSTS = {
    host.name: host
    for host in (
        Host(
            "claude-code",
            title="Claude Code",
            program="claude",
            variable="CLAUDE_CONFIG_DIR",
            folder="~/.claude",
            history=("projects",),
            chat="/experience",
        ),
        Host(
            "codex",
            title="Codex",
            program="codex",
            variable="CODEX_HOME",
            folder="~/.codex",
            history=("sessions", "archived_sessions"),
            chat="$memory",
        ),
        Host(
            "dsh",
            title="DeepSeek Harness",
            program="dsh",
            variable="DSH_HOME",
            folder="~/.dsh",
            history=("sessions",),
            chat="/memory",
        ),
    )
}
