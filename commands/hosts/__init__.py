"""The hosts that we plug into. Each has a package here, with an `adapter` and an `installer` module.

An adapter runs in every hook, so it imports next to nothing. It has two functions:

    read(payload) -> Event | None              None for an event that is none of our business
    write(payload, answer) -> dict | None      the reply, with only the keys that the host knows

An installer describes and touches nothing; `commands.hosts.install.installation` does the work:

    plan(setup) -> Plan
    check(setup) -> Iterable[Check]            what `doctor` cannot tell from the plan
"""

from types import ModuleType

from experience.hosts import Host


def part_of(host: Host, module: str) -> ModuleType:
    """The host's `adapter` or `installer`."""
    return __import__(f"{__name__}.{host.name.replace('-', '_')}.{module}", fromlist=["*"])
