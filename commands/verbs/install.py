"""`install` and `uninstall`."""

from collections.abc import Callable, Mapping, Sequence

import click

from commands.cli.reply import Line, Reply, bold
from commands.cli.request import Request
from commands.hosts.install import installation
from commands.hosts.install.plan import Setup
from experience import home
from experience.errors import ExperienceError, suggestion
from experience.hosts import HOSTS, Host

Report = tuple[Mapping[str, object], list[Line]]

_hosts_argument = click.argument(
    "names",
    metavar="[HOST]...",
    nargs=-1,
    shell_complete=lambda _, __, start: [n for n in HOSTS if n.startswith(start)],
)


@click.command()
@_hosts_argument
@click.option("--as-memory", is_flag=True, help="In Claude Code, also answer /memory, in place of the built-in.")
@click.pass_obj
def install(request: Request, names: tuple[str, ...], as_memory: bool) -> Reply:
    """Connect the hosts named, or all that are found. Run it again after an upgrade.

    The hosts are claude-code, codex, dsh, opencode, pi and gemini-cli.

    \b
    Examples:
      experience install
      experience install claude-code --as-memory
    """
    hosts = _named(names) or installation.found()
    if not hosts:
        raise ExperienceError(f"No host was found. Name the one you use: experience install {'|'.join(HOSTS)}")

    def connect(host: Host) -> Report:
        setup = Setup(host=host, as_memory=as_memory)
        notes = installation.install(setup, home.locate()).notes
        data = {"host": host.name, "folder": str(setup.folder), "launcher": str(setup.launcher), "notes": notes}
        return data, [(bold(host.title), f" is connected, in {setup.folder}"), *(f"  {note}" for note in notes)]

    return _for_each(hosts, connect, request)


@click.command()
@_hosts_argument
@click.pass_obj
def uninstall(request: Request, names: tuple[str, ...]) -> Reply:
    """Disconnect the hosts named, or all of them. Their settings go back to what they were, and the store stays.

    \b
    Examples:
      experience uninstall
      experience uninstall codex
    """

    def disconnect(host: Host) -> Report:
        removed = installation.uninstall(Setup(host=host))
        line = (bold(host.title), " is disconnected." if removed else " was not connected.")
        return {"host": host.name, "removed": removed}, [line]

    reply = _for_each(_named(names) or installation.found(), disconnect, request)
    view = [*(reply.view or ["No host is connected."]), f"Your lessons stay in {home.locate()}"]
    return Reply(reply.data, view, reply.exit_code)


def _named(names: Sequence[str]) -> list[Host]:
    spellings = {spelling: host for host in HOSTS.values() for spelling in (host.name, host.program)}
    for name in names:
        if name.lower() not in spellings:
            raise ExperienceError(f"There is no host {name}.{suggestion(name, list(HOSTS))} Hosts: {', '.join(HOSTS)}")
    return list(dict.fromkeys(spellings[name.lower()] for name in names))


def _for_each(hosts: list[Host], work: Callable[[Host], Report], request: Request) -> Reply:
    """One host's broken settings do not hold up the others."""
    reports, problems = [], []
    for host in hosts:
        try:
            reports.append(work(host))
        except ExperienceError as error:
            problems.append(f"{host.title}: {error}")
    if problems and not reports:
        raise ExperienceError("\n".join(problems))
    for problem in problems:
        request.warn(problem)
    view = [line for _, lines in reports for line in lines]
    return Reply([data for data, _ in reports], view, exit_code=2 if problems else 0)
