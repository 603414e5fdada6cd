"""`reflect` and `propose`: the two commands that the reflect skill drives. An agent's shell may run both."""

import click

from commands.cli import arguments
from commands.cli.arguments import examples
from commands.cli.reply import Reply, Span, Table, count, dim
from commands.cli.request import Request
from experience import textfile
from experience.reflection.dossier import PARTS, dossier
from experience.reflection.proposing import propose_all

_ABOUT = {
    "problems": "open problems, each with a few sightings",
    "candidates": "candidates beside their calls",
    "session": "turns of the session",
    "lessons": "approved lessons",
}
_session = click.option("--session", default="", metavar="ID|FILE", help="Another session than the current one.")


@click.command(epilog=examples("reflect", "reflect --json problems", "reflect --json session --session 0199a213"))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@_session
@click.option("--skip", type=click.IntRange(0), default=0, metavar="N", help="Start after the first N of each part.")
@click.pass_obj
def reflect(request: Request, parts: tuple[str, ...], session: str, skip: int) -> Reply:
    """Say how much your agent would read to reflect on this project. With --json, print that evidence, redacted.

    It changes nothing and calls no model. To have the evidence studied, ask your agent to use the reflect skill.
    """
    found = dossier(request.library, parts, session, skip)
    rows: list[list[Span]] = [
        [name, f"{part.shown} of {part.total} {_ABOUT[name]}", dim(count(part.tokens, "token"))]
        for name, part in found.reading.items()
    ]
    how = "Ask your agent to use the reflect skill." if request.actor.is_person else "Read a part with --json PART."
    size = f"Reflecting on {request.library.project.name} reads about {count(found.tokens, 'token')}:"
    return Reply(found.as_json(), [size, Table((), rows), how])


@click.command(epilog=examples("propose proposals.json", "propose --json < proposals.json"))
@click.argument("file", default="-")
@_session
@click.pass_obj
def propose(request: Request, file: str, session: str) -> Reply:
    """Check an agent's proposals, a JSON array in FILE or stdin, and leave those that pass for review.

    It changes no status and no approved text. The exit code is 1 if any was refused.
    """
    written = textfile.parse_json(arguments.text_of(file), "The input" if file == "-" else file)
    receipts = propose_all(request.library, written, session)
    waiting = sum(one.outcome == "waits" for one in receipts)
    lines = [f"{n}. {one.lesson or 'Refused'}: {one.note}" for n, one in enumerate(receipts, start=1)]
    summary = f"{waiting} of {len(receipts)} left for the user to decide on, with: {request.command('review')}"
    return Reply(receipts, [*lines, summary], exit_code=int(waiting < len(receipts)))
