"""`projects`, `projects merge` and `projects split`."""

import shlex

import click

from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, Span, Table, bold, count, dim
from commands.cli.request import Channel, Request
from experience.errors import ExperienceError
from experience.review import projects as known
from experience.store.project_list import ListedProject

_NAMES_SHOWN = 8


@click.group(invoke_without_command=True, epilog=examples("projects", "projects merge old-name", "projects --json"))
@click.pass_context
def projects(context: click.Context) -> Reply | None:
    """List the projects with their lessons and folders, and say which of them may be one."""
    if context.invoked_subcommand:
        return None
    request: Request = context.obj
    library = request.library
    if request.channel is Channel.TERMINAL:
        known.learn_first_commits(library)
    here = known.find(library, None)
    found = sorted(known.with_this_one(library), key=lambda one: (one.key != here.key, one.name.lower()))
    doubts = known.doubts(library, found)
    view: list[Line | Table] = [Table((), [_row(one, here) for one in found])]
    if former := [name for name in here.names if name not in (here.key, *known.folders_of(here))]:
        more = [f"  and {len(former) - _NAMES_SHOWN:,} more"] if former[_NAMES_SHOWN:] else []
        view += ["", f"{here.name} also has the lessons of:", *(f"  {name}" for name in former[:_NAMES_SHOWN]), *more]
    for doubt in doubts:
        merging = request.command(f"projects merge {shlex.join([doubt.project.name, doubt.into.name])}")
        view += ["", f"{doubt}.", f"  If so: {merging}"]
    if not doubts and any(one.lessons and not known.folders_of(one) for one in found):
        view += [
            "",
            dim(f"If a project has moved, go to its new folder and run: {request.command('projects merge NAME')}"),
        ]
    return Reply([_data(one, here, doubts) for one in found], view)


@projects.command(epilog=examples("projects merge old-name", "projects merge shop ~/code/storefront"))
@click.argument("name")
@click.argument("into", required=False)
@click.pass_obj
def merge(request: Request, name: str, into: str | None) -> Reply:
    """Make two projects one, or give a project a new home. Each is a name or a folder; INTO is this one by default."""
    library = request.library
    one, other = known.find(library, name), known.find(library, into)
    if one.key in other.names and other.key in one.names:
        raise ExperienceError(f"{name} is already part of {other.name}.")
    both = [f"{project.key}: {count(project.lessons, 'lesson')}" for project in (one, other)]
    request.confirm(f"Merge {one.name} into {other.name}, so that each gets the other's lessons?", both)
    known.merge(library, one, other)
    back = request.command(f"projects split {shlex.quote(one.key)}")
    done: list[Line] = [f"{one.name} is now part of {other.name}.", dim(f"To take that back, run this there: {back}")]
    return Reply({"merged": one.key, "into": other.key}, done)


@projects.command(epilog=examples("projects split github.com/acme/template"))
@click.argument("name")
@click.pass_obj
def split(request: Request, name: str) -> Reply:
    """Say that NAME is not this project. What was learned under it no longer applies here, and no merge is offered."""
    library = request.library
    key = name if name in library.project.keys else known.find(library, name).key
    if key in known.own_names(library, library.project.key):
        raise ExperienceError(f"{key} is what this project is called now, so it cannot be split off.")
    here = library.project.name
    request.confirm(f"Keep {key} apart from {here}?")
    known.split(library, key)
    return Reply({"split": key, "from": library.project.key}, [f"{key} is now apart from {here}."])


def _row(project: ListedProject, here: ListedProject) -> list[Span]:
    folders = known.folders_of(project)
    where = ", ".join(folders) if folders else f"{project.key} (no folder on this machine)"
    name = bold(f"{project.name} (here)") if project.key == here.key else project.name
    return [name, count(project.lessons, "lesson"), dim(where)]


def _data(project: ListedProject, here: ListedProject, doubts: list[known.Doubt]) -> dict[str, object]:
    return {
        "name": project.name,
        "key": project.key,
        "here": project.key == here.key,
        "lessons": project.lessons,
        "folders": known.folders_of(project),
        "names": project.names,
        "may_be": [{"key": one.into.key, "reason": one.reason} for one in doubts if one.project is project],
    }
