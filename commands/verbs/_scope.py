"""How `analyze`, `sql` and `mine` are told which transcripts to study."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypedDict

import click

from commands.cli.arguments import Function
from commands.cli.reply import View, count, dim
from commands.cli.request import Request
from experience.analysis.history import History
from experience.analysis.overview import Overview
from experience.review.scope import is_outside_a_project
from experience.transcripts import history_folders

_NAMED_SKIPS = 3


class Scope(TypedDict):
    paths: tuple[str, ...]
    project: str | None
    all_projects: bool
    since: str | None


def scoped(verb: Function) -> Function:
    """Gives the verb the keyword arguments of a `Scope`."""
    verb = click.option("--since", metavar="DATE", help="Only from this day on, such as 2026-03-18.")(verb)
    verb = click.option("--all-projects", is_flag=True, help="Every project; outside one, that is the default.")(verb)
    verb = click.option("--project", type=click.Path(), metavar="DIR", help="Only this folder's project.")(verb)
    return click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")(verb)


@contextmanager
def studying(request: Request, scope: Scope, *, read: bool = True) -> Iterator[History]:
    """Outside a project, a scope that names nothing is changed to all projects."""
    if _names_nothing(scope) and is_outside_a_project(request.library, lambda: _has_sessions(request)):
        scope["all_projects"] = True
        if read:
            request.warn("This folder is in no project, so all projects are read.")
    with History(**scope, library=request.library) as history:
        if read:
            with request.progress(f"Reading {history.size / 1e6:,.0f} MB of transcripts", history.size) as advance:
                history.load(advance)
            _warn_of_skips(request, history.overview())
        yield history


def _names_nothing(scope: Scope) -> bool:
    return not (scope["paths"] or scope["project"] or scope["all_projects"])


def _has_sessions(request: Request) -> bool:
    with History(library=request.library) as history:
        return bool(history.size)


def _warn_of_skips(request: Request, read: Overview) -> None:
    for file in read.skipped_files[:_NAMED_SKIPS]:
        request.warn(f"Skipped {file.file}: {file.reason}")
    if unnamed := read.skipped_files[_NAMED_SKIPS:]:
        request.warn(f"Skipped {count(len(unnamed), 'more file')}; the view `files` names them all.")
    if read.bad_lines:
        request.warn(f"Skipped {count(read.bad_lines, 'torn or invalid line')}.")


def nothing_found(request: Request, scope: Scope, verb: str) -> View:
    """What to say when the scope holds no session."""
    narrowed = scope["project"] or _names_nothing(scope)
    which = f" of {scope['project'] or 'this project'}" if narrowed else ""
    since = f" since {scope['since']}" if scope["since"] else ""
    return [
        f"There are no sessions{which}{since} in:",
        *(dim(f"  {folder}") for folder in scope["paths"] or history_folders()),
        f"Try: {request.command(f'{verb} --all-projects' if narrowed and not scope['paths'] else f'{verb} PATH')}",
    ]
