"""The pages. None of them can change anything."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar
from urllib.parse import urlencode

from attrs import frozen
from flask import abort, render_template, request

from commands.cli import trail
from commands.page import listing, state
from commands.page.plot import BEHIND, arrival, plot
from commands.page.reviewer import Reviewer
from experience import clock
from experience.decisions.concerns import concern
from experience.decisions.twins import archived_with
from experience.errors import ExperienceError, StoreError
from experience.lessons import ageing, wording
from experience.lessons.lesson import Lesson
from experience.library import Library
from experience.review import inbox
from experience.review.statistics import statistics
from experience.store import search

Item = TypeVar("Item")

PAGE_SIZE = 50


@frozen
class Page(Generic[Item]):
    items: Sequence[Item]
    number: int
    last: int
    total: int


def inbox_page(reviewer: Reviewer) -> str:
    with reviewer.reading() as library:
        found = inbox.inbox(library, _all_projects())
        sections = {"waiting": found.waiting, "raised": found.raised, "vetoed": found.vetoed}
        sections |= {"held": found.held} if request.args.get("held") else {}
        page = _page([(section, card) for section, cards in sections.items() for card in cards])
        return _render("inbox.html", library, inbox=found, page=page, newest=library.store.last_number())


def library(reviewer: Reviewer) -> str:
    text, status = request.args.get("q", "").strip(), _choice("status", listing.STATUSES)
    kind, order = _choice("show", listing.KINDS), _choice("sort", listing.ORDERS)
    with reviewer.reading() as library:
        now, report = clock.now(), library.decay()
        suggested = set(report.suggested)
        found = library.store.lessons(**({"status": status} if status else {}))
        found = search.narrowed(library.store.db, found, text) if text else found
        here = [one for one in found if _all_projects() or library.project.holds(one.project)]
        lessons = [one for one in here if one.archived == (kind == "archived")]
        entries = [listing.ListedLesson(one, ageing.standing(one, now), one.id in suggested) for one in lessons]
        page = _page(listing.arrange(entries, kind, order, is_ranked=bool(text)))
        return _render(
            "library.html",
            library,
            page=page,
            plots=[plot(entry.lesson, library.store.history(entry.lesson), now) for entry in page.items],
            in_archive=len(here) - len(lessons) if kind != "archived" else 0,
            elsewhere=sum(not one.archived for one in found) - sum(not one.archived for one in here),
            report=report,
            figures=statistics(library, _all_projects()),
            filters=listing.FILTERS,
        )


def lesson(reviewer: Reviewer, number: int) -> str:
    with reviewer.reading() as library:
        found, now = _lesson(library, number), clock.now()
        history = library.store.history(found)
        undoable = None
        with suppress(ExperienceError):
            undoable, _ = library.before_last_decision(found.id)
        return _render(
            "lesson.html",
            library,
            card=inbox.card(library, found),
            concern=concern(library.store, library.project, found),
            trail=trail.with_rewordings(found, history),
            undoable=undoable,
            standing=ageing.standing(found, now),
            plot=plot(found, history, now, max(now - arrival(found, history), BEHIND)),
        )


def editor(reviewer: Reviewer, number: int) -> str:
    with reviewer.reading() as library:
        stored = _lesson(library, number)
        return _render("editor.html", library, stored=stored, lesson=stored.as_offered)


ROUTES: dict[str, Callable[..., str]] = {
    "/": inbox_page,
    "/library": library,
    "/lessons/exp-<int:number>": lesson,
    "/lessons/exp-<int:number>/edit": editor,
}


def link(path: str, **query: str | int | None) -> str:
    """The address of one of our pages. The choice of projects is kept unless `query` says otherwise."""
    wanted = {name: value for name, value in ({"projects": request.args.get("projects")} | query).items() if value}
    return f"{request.script_root}{path}{'?' if wanted else ''}{urlencode(wanted)}"


def _render(template: str, library: Library, **context: object) -> str:
    shared = {"project": library.project, "problem": library.settings.problem, "injected": wording.render}
    of_a_lesson = {
        "state": partial(state.of, library),
        "twins": partial(archived_with, library.store),
        "stop_record": partial(inbox.stop_record, library),
    }
    return render_template(template, all_projects=_all_projects(), **shared, **of_a_lesson, **context)


def _lesson(library: Library, number: int) -> Lesson:
    try:
        return library.get(number)
    except StoreError:
        raise
    except ExperienceError as error:
        abort(404, str(error))


def _all_projects() -> bool:
    return request.args.get("projects") == "all"


def _choice(name: str, choices: Collection[str]) -> str:
    if (value := request.args.get(name, "")) not in choices:
        raise ExperienceError(f"{name} must be one of: {', '.join(filter(None, choices))}.")
    return value


def _page(items: Sequence[Item]) -> Page[Item]:
    """A number past the end gives the last page, as happens when all of a page has been decided."""
    last = max(1, -(-len(items) // PAGE_SIZE))
    number = min(max(request.args.get("page", 1, type=int), 1), last)
    return Page(items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, last, len(items))
