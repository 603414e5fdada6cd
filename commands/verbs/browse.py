"""Reading the library: `list`, `search` and `show`."""

import shlex

import click

from commands.cli import arguments, trail, views
from commands.cli.arguments import Function, examples
from commands.cli.reply import Line, Reply, Span, Table, bold, count, dim
from commands.cli.request import Request
from commands.verbs import _shown
from experience import clock, projects, settings
from experience.decisions.concerns import concern
from experience.exchange.document import ExportedLesson, dossier
from experience.lessons import ageing
from experience.lessons.lesson import Lesson, Status
from experience.library import Library
from experience.review import pending
from experience.review.scope import is_outside_a_project
from experience.store import search

LATEST = 10
_ACTORS = {setting.key: setting.name for setting in settings.TABLE.values()}
"""The trail names a setting that acted by its stored key."""


def _filters(verb: Function) -> Function:
    statuses = click.Choice([one.value for one in Status], case_sensitive=False)
    verb = click.option("--archived", is_flag=True, help="The archive instead.")(verb)
    return click.option("--status", type=statuses, help="Only these.")(arguments.all_projects(verb))


@click.command("list", epilog=examples("list", "list --status verified --all-projects", "list --search 'pytest 模块'"))
@_filters
@click.option("--search", "text", metavar="TEXT", help="Only lessons with all of these words, best first.")
@click.pass_obj
def list_(request: Request, status: str | None, all_projects: bool, archived: bool, text: str | None) -> Reply:
    """List this project's lessons and those for everywhere, a line each."""
    return _listed(request, status, all_projects, archived, text or "")


@click.command(
    "search",
    context_settings=arguments.FREE_TEXT,
    epilog=examples("search pytest yaml", "search --all-projects --status verified sandbox"),
)
@_filters
@arguments.free_text("WORDS")
@click.pass_obj
def search_(request: Request, status: str | None, all_projects: bool, archived: bool, text: str) -> Reply:
    """Find the lessons and corrections that have all of these words, best first. Outside a project, in all projects."""
    if not text:
        raise click.UsageError("Give some words to look for.")
    return _listed(request, status, all_projects or is_outside_a_project(request.library), archived, text)


def _listed(request: Request, status: str | None, all_projects: bool, archived: bool, text: str) -> Reply:
    library = request.library
    for problem in pending.gather(library):
        request.warn(problem)
    lessons = _matching(library, text, status, all_projects, archived)
    listing = views.listing([views.for_reader(library, lesson) for lesson in lessons], all_projects)
    return Reply(lessons, [listing] if lessons else _nothing(request, text, status, all_projects, archived))


def _matching(library: Library, text: str, status: str | None, all_projects: bool, archived: bool) -> list[Lesson]:
    lessons = library.lessons(status, all_projects=all_projects, archived=archived)
    return search.narrowed(library.store.db, lessons, text) if text else lessons


@click.command(epilog=examples("show 12", "show exp-12 --json"))
@arguments.lesson_id
@click.pass_obj
def show(request: Request, lesson_id: str) -> Reply:
    """Show a lesson: its text, its evidence, how it has aged, and its audit trail."""
    library = request.library
    found = dossier(library.store, library.get(lesson_id))
    lesson, standing = views.for_reader(library, found.lesson), ageing.standing(found.lesson, clock.now())
    data, is_person = found.as_json() | {"decay": standing}, request.actor.is_person
    if views.is_withheld(library, lesson):
        return Reply(data, [views.heading(lesson), lesson.title, "It is not approved, so only the user can read it."])
    if is_person:
        _shown.note_shown(request, lesson)
    figures = f"rank {standing.rank:.2f} = freshness {standing.freshness:.2f} × utility {standing.utility:.2f}"
    view: list[Line | Table] = [
        views.heading(lesson),
        bold(lesson.title),
        *_text(lesson, with_exchange=is_person),
        *views.stop_lines(lesson.stop),
        *_section("Held", [lesson.held] if lesson.held and lesson.waits else []),
        *_section("To look at again", list(filter(None, [concern(library.store, library.project, lesson)]))),
        *_evidence(found),
        *_section("Decay", [figures, f"helped {lesson.helped}, harmed {lesson.harmed}; {_freshness(lesson)}"]),
        bold("History"),
        _history(found, with_texts=is_person),
    ]
    return Reply(data, view)


def _nothing(request: Request, text: str, status: str | None, all_projects: bool, archived: bool) -> list[Line]:
    library = request.library
    if not library.store.last_number():
        teach = request.command('teach "TITLE || STEP; STEP"')
        return [
            f"No lessons yet. Learn from your past sessions with: {request.command('learn')}",
            f"Or write one: {teach}",
        ]
    elsewhere = 0 if all_projects else len(_matching(library, text, status, True, archived))
    put_away = 0 if archived else len(_matching(library, text, status, all_projects, True))
    places = ((elsewhere, "in other projects", "--all-projects"), (put_away, "in the archive", "--archived"))
    given = [*(["--status", status] if status else []), *["--all-projects"] * all_projects, *["--archived"] * archived]

    def widened(option: str) -> str:
        words = ["search", *given, option, *text.split()] if text else ["list", *given, option]
        return request.command(shlex.join(words))

    return [
        f"No such lessons{'' if all_projects else f' in {library.project.name}'}.",
        *(f"{count(n, 'lesson')} {place}: {widened(option)}" for n, place, option in places if n),
    ]


def _section(title: str, lines: list[str]) -> list[Line]:
    return [bold(title), *(f"  {part}" for line in lines for part in line.split("\n"))] if lines else []


def _text(lesson: Lesson, with_exchange: bool) -> list[Line]:
    said = lesson.correction if with_exchange else None
    exchange = (
        [f"You: {said.user_input}", f"Agent: {said.agent_response}", f"Right: {said.corrected_response}"]
        if said
        else []
    )
    return [
        *_section("Symptom", [lesson.symptom] if lesson.symptom else []),
        *_section("Steps", [f"{number}. {step}" for number, step in enumerate(lesson.steps, start=1)]),
        *_section("Did not work", [f"- {pitfall}" for pitfall in lesson.pitfalls]),
        *_section("Also recalled by", [f"- {trigger}" for trigger in lesson.triggers]),
        *_section("Correction", exchange),
        *_section("New text, not yet approved", list(filter(None, lesson.revision.parts)) if lesson.revision else []),
    ]


def _evidence(found: ExportedLesson) -> list[Line | Table]:
    if not found.evidence:
        return []
    rows = [
        [f"  {views.day(one.time)}", one.host or "", one.session, projects.name_of(one.project), _cost(one.calls)]
        for one in found.evidence[-LATEST:]
    ]
    latest = f", the latest {LATEST}" if len(found.evidence) > LATEST else ""
    seen = f": seen {count(len(found.evidence), 'time')} in {count(found.lesson.sessions, 'session')}{latest}"
    return [(bold("Evidence"), seen), Table((), rows)]


def _history(found: ExportedLesson, with_texts: bool) -> Table:
    rows: list[list[Span]] = []
    for entry, rewordings in trail.with_rewordings(found.lesson, found.history):
        reason = entry.reason if with_texts else ""
        rows.append([f"  {clock.stamp(entry.time)}", entry.action, _ACTORS.get(entry.actor, entry.actor), dim(reason)])
        rows += [
            ["", "", "", f"{'+' if one.added else '-'} {one.part}: {one.text}"] for one in rewordings if with_texts
        ]
    return Table((), rows)


def _cost(calls: int) -> str:
    return count(calls, "call") if calls else ""


def _freshness(lesson: Lesson) -> str:
    return "it does not age" if lesson.ageless else f"fresh as of {views.day(lesson.refreshed)}"
