"""Who is acting. This guards against accidents; an agent with an unrestricted shell can get round it."""

import os
from typing import NamedTuple

from experience.errors import ExperienceError
from experience.hosts import HOSTS

SHELL_ONLY_VARIABLES = tuple(name for host in HOSTS.values() for name in host.shell_variables)
"""A hook that sees one of these belongs to a host that an agent started."""
AGENT_VARIABLES = (*(name for host in HOSTS.values() for name in host.process_variables), *SHELL_ONLY_VARIABLES)
SESSION_VARIABLES = tuple(host.session_variable for host in HOSTS.values() if host.session_variable)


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
