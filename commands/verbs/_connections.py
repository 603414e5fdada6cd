"""Which of the hosts on this machine are connected, from a glance at their files. `doctor` looks properly."""

from datetime import datetime

from attrs import frozen

from commands.cli.request import Request
from commands.hosts import marks
from commands.hosts.install import installation
from commands.hosts.install.plan import Setup
from experience import clock
from experience.hosts import HOSTS


@frozen
class Connection:
    host: str
    connected: bool
    last_ran: datetime | None
    """When one of its hooks last called us."""


def connections(request: Request) -> list[Connection]:
    """One for each host that the user has. That in whose chat this was typed is connected, wherever it keeps us."""
    found = installation.found()
    return [
        Connection(
            host.name,
            connected=host.name == request.host or installation.is_installed(Setup(host=host)),
            last_ran=clock.at(ran) if (ran := marks.last_run(request.home, host.name)) else None,
        )
        for host in HOSTS.values()
        if host in found or host.name == request.host
    ]
