"""`export` and `import`."""

import os

import click
from attrs import evolve

from commands.cli import views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, count
from commands.cli.request import Request
from experience.exchange import document, merging
from experience.lessons.lesson import Lesson, Status


@click.command(epilog=examples("export > lessons.json"))
@click.pass_obj
def export(request: Request) -> Reply:
    """Print every lesson of every project as JSON, with the archive, the evidence and the audit trail."""
    return Reply(document.export(request.library.store))


@click.command("import", epilog=examples("import from-laptop.json", "import backup.json --trust"))
@click.argument("file", type=click.Path())
@click.option("--trust", is_flag=True, help="Keep their statuses. Otherwise they all arrive as candidates.")
@click.pass_obj
def import_(request: Request, file: str, trust: bool) -> Reply:
    """Take in an export. Lessons that are here already gain its evidence; importing twice adds nothing."""
    dossiers = document.read(file)
    if trust:
        trusted = [one.lesson for one in dossiers if one.lesson.status in (Status.VERIFIED, Status.AUTO_VERIFIED)]
        question = f"Import {count(len(dossiers), 'lesson')}, of which {len(trusted)} can reach the agent at once?"
        request.confirm(question, _preview(trusted))
    imported = merging.take_in(request.library, dossiers, os.path.basename(file), trust)
    view = [f"{len(imported.added)} added, {len(imported.merged)} merged, {len(imported.unchanged)} already here."]
    if imported.added and not trust:
        view.append(f"They wait for your approval: {request.command('review --all-projects')}")
    return Reply(imported, view)


def _preview(lessons: list[Lesson]) -> list[Line]:
    return [line for lesson in lessons for line in views.wording_of(evolve(lesson, id=lesson.id or "new"))]
