"""Who is acting. This guards against accidents; an agent with an unrestricted shell can get round it."""

import os
from typing import NamedTuple

from experience.errors import ExperienceError

# Codex and DeepSeek Harness set these in the shell that they give their agent, and not for hooks.
SHELL_ONLY_VARIABLES = (
    "CODEX_THREAD_ID",
    "CODEX_SESSION_ID",
    "CODEX_TOOL_CALL_ID",
    "CODEX_CI",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "DSH_SHELL",
    "DSH_SESSION_ID",
)
# Claude Code sets its own for both.
AGENT_VARIABLES = ("CLAUDECODE", "CLAUDE_CODE_SESSION_ID", *SHELL_ONLY_VARIABLES)


class Actor(NamedTuple):
    name: str
    """As the audit trail will show it."""
    is_person: bool

    @classmethod
    def detect(cls, where: str) -> "Actor":
        if marker := next((name for name in AGENT_VARIABLES if os.environ.get(name)), None):
            return cls(f"an agent's shell ({marker} is set)", is_person=False)
        return cls(f"person ({where})", is_person=True)

    def must_be_person(self) -> None:
        if not self.is_person:
            raise ExperienceError(
                f"Only a person may do this, and it came from {self.name}. "
                "Ask the user to type it, in the chat or in a terminal of their own."
            )
