"""`status`, which is also what `experience` and the chat command show with no verb."""

from datetime import datetime

import click

from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, bold, count, dim
from commands.cli.request import Request
from commands.verbs._connections import Connection, connections
from commands.verbs._next_step import NextStep, next_step
from experience import clock
from experience.hosts import HOSTS
from experience.lessons import wording
from experience.review import pending
from experience.review.status import DAYS, Lately, Mention, Situation, situation

_LABEL_WIDTH = 10
_TITLE_WIDTH = 78


@click.command(epilog=examples("status", "status --json"))
@click.pass_obj
def status(request: Request) -> Reply:
    """See what waits, what was given and stopped lately, which hosts are connected, and the next step.

    With no verb at all, you get the same.
    """
    for problem in pending.gather(request.library, catch_up=False):
        request.warn(problem)
    now, hosts, settings = situation(request.library), connections(request), request.library.settings
    step = next_step(request, now, hosts)
    off = [key for key in ("capture", "recall", "stops") if not getattr(settings, key)]
    view = [
        bold(f"experience in {now.project}" if now.project else "experience, in all projects"),
        *_rows("Approved", [_approved(now)]),
        *_rows("Waiting", [_waiting(now), *(_named(one) for one in now.most_seen if one.title)]),
        *_rows("Given", _lately(now.given, "time")),
        *_rows("Stopped", _lately(now.stopped, "call")),
        *_rows("Hosts", [_host(one) for one in hosts] or ["none was found on this machine"]),
        *_rows("Off", [f"the setting{'s' * (len(off) > 1)} {' and '.join(off)}"] if off else []),
        "",
        _next(request, step),
        dim(f"{'Help':{_LABEL_WIDTH}}{request.command('help')}"),
    ]
    data = {
        "project": now.project,
        **now.here._asdict(),
        "waiting_elsewhere": now.everywhere.waiting - now.here.waiting,
        "most_seen": now.most_seen,
        "days": DAYS,
        "given": now.given,
        "stopped": now.stopped,
        "hosts": hosts,
        "switched_off": off,
        "next": step,
    }
    return Reply(data, view)


def _rows(label: str, lines: list[str]) -> list[Line]:
    return [(bold(("" if place else label).ljust(_LABEL_WIDTH)), line) for place, line in enumerate(lines)]


def _approved(now: Situation) -> str:
    stopping = f", of which {now.here.stopping:,} can stop a command" if now.here.stopping else ""
    elsewhere = now.everywhere.approved - now.here.approved
    here = count(now.here.approved, "lesson") + stopping if now.here.approved else "none here" if elsewhere else "none"
    return here + (f"; {elsewhere:,} in other projects" if elsewhere else "")


def _waiting(now: Situation) -> str:
    parts = (
        (now.here.waiting, "to review"),
        (now.here.raised, "to look at again"),
        (now.here.held, "held for more proof"),
        (now.everywhere.waiting - now.here.waiting, "to review in other projects"),
    )
    return "; ".join(f"{number:,} {what}" for number, what in parts if number) or "nothing"


def _lately(uses: Lately, noun: str) -> list[str]:
    total = f"{count(uses.times, noun) if uses.times else 'nothing'} in the last {DAYS} days"
    return [total, *(f"{_named(one.lesson)} ({one.times:,}×, {_ago(one.latest)})" for one in uses.latest)]


def _named(lesson: Mention) -> str:
    return f"  {lesson.id} {wording.shortened(wording.inert(lesson.title or ''), _TITLE_WIDTH)}".rstrip()


def _host(one: Connection) -> str:
    heard = f"last active {_ago(one.last_ran)}" if one.last_ran else "no session yet"
    return f"{HOSTS[one.host].title}: {f'connected, {heard}' if one.connected else 'not connected'}"


def _ago(time: datetime) -> str:
    seconds = (clock.now() - time).total_seconds()
    units = (("day", 86_400), ("hour", 3600), ("minute", 60))
    return next((f"{count(int(seconds // size), unit)} ago" for unit, size in units if seconds >= size), "just now")


def _next(request: Request, step: NextStep | None) -> Line:
    if step is None:
        return bold("Next".ljust(_LABEL_WIDTH)), "Nothing needs you. New lessons will wait here as your agent works."
    whose = "" if request.actor.is_person else " (this is for the user)"
    return bold("Next".ljust(_LABEL_WIDTH)), f"{step.what}{whose}: ", bold(step.command)
