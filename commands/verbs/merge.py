"""`merge`: lessons on one problem become one."""

import click

from commands.cli import arguments, views
from commands.cli.arguments import examples
from commands.cli.reply import Reply, count
from commands.cli.request import Request
from experience.errors import ExperienceError


@click.command(epilog=examples("merge 12 15", "merge 3 4 7"))
@arguments.lesson_ids
@click.pass_obj
def merge(request: Request, ids: list[str]) -> Reply:
    """The first lesson keeps its text, and takes over the problems and evidence of the others, which are archived."""
    library = request.library
    kept, *others = arguments.named(library, ids)
    if not others:
        raise ExperienceError(f"Name the lesson to keep, and then the others: {request.command('merge 12 15')}")
    names = ", ".join(other.id for other in others)
    request.confirm(f"Merge {names} into {kept.id}?", [*views.wording_of(kept), views.listing(others)])
    with library.store.writing():
        for other in others:
            kept = library.merge(kept.id, other.id)
    return Reply(kept, [f"{kept.id} stands for {names} too, and has {count(kept.sessions, 'session')}."])
