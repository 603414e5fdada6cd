"""The pages. None of them can change anything."""

import math
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar
from urllib.parse import urlencode

from attrs import frozen
from flask import abort, render_template, request

from commands.cli import trail
from commands.page import cards, listing, problem_rows, state
from commands.page.plot import BEHIND, arrival, plot
from commands.page.reviewer import Reviewer
from experience import clock
from experience.decisions import merging
from experience.decisions.concerns import concern
from experience.errors import ExperienceError, StoreError
from experience.lessons import ageing, wording
from experience.lessons.lesson import Lesson
from experience.library import Library
from experience.review import inbox
from experience.review.problems import overview
from experience.review.statistics import statistics
from experience.store import project_names, search

Item = TypeVar("Item")

PAGE_SIZE = 50
PROBLEMS_A_PAGE = 20
MERGES_OFFERED = 10
TRANSCRIPT_BYTES = 30 << 20
"""How much a list may read for its calls. A lesson's own page reads what it needs."""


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
        sections = {"held": found.held} if request.args.get("held") else sections
        page = _page([(section, card) for section, listed in sections.items() for card in listed], PAGE_SIZE)
        drawn = cards.drawn(library, [card for _, card in page.items], reviewer.call_reader(TRANSCRIPT_BYTES))
        merges = [(library.get(kept), other) for kept, *others in found.duplicates for other in others][:MERGES_OFFERED]
        newest = library.store.last_number()
        return _render("inbox.html", library, inbox=found, page=page, drawn=drawn, merges=merges, newest=newest)


def problems(reviewer: Reviewer) -> str:
    view = _choice("show", problem_rows.VIEWS)
    reader = reviewer.call_reader(TRANSCRIPT_BYTES) if view == "open" else None
    with reviewer.reading() as library:
        scope = None if _all_projects() else library.project
        found = overview(library, scope)
        views = {name: choice.pick(found.problems) for name, choice in problem_rows.VIEWS.items()}
        page = _page(views[view], PROBLEMS_A_PAGE)
        return _render(
            "problems.html",
            library,
            page=page,
            rows=problem_rows.rows(library, found, page.items, reader),
            totals=problem_rows.totals(library, found, scope),
            tabs=[(name, problem_rows.VIEWS[name].label, len(listed)) for name, listed in views.items()],
            view=view,
        )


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
        page = _page(listing.arrange(entries, kind, order, is_ranked=bool(text)), PAGE_SIZE)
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
        recorded = overview(library, project_names.named(library.store.db, found.project) if found.project else None)
        own = [one for one in recorded.problems if one.lesson and one.lesson.id == found.id]
        return _render(
            "lesson.html",
            library,
            drawn=cards.drawn(library, [inbox.card(library, found)], reviewer.call_reader(math.inf))[0],
            rows=problem_rows.rows(library, recorded, own),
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


def stop_form(reviewer: Reviewer, number: int) -> str:
    with reviewer.reading() as library:
        return _render("stop.html", library, lesson=_lesson(library, number), suggested=request.args.getlist("pattern"))


def merge_form(reviewer: Reviewer, number: int) -> str:
    with reviewer.reading() as library:
        kept, other = library.get(request.args.get("into", "")), _lesson(library, number)
        merging.must_be_mergeable(kept, other)
        return _render("merge.html", library, kept=kept, other=other)


ROUTES: dict[str, Callable[..., str]] = {
    "/": inbox_page,
    "/problems": problems,
    "/library": library,
    "/lessons/exp-<int:number>": lesson,
    "/lessons/exp-<int:number>/edit": editor,
    "/lessons/exp-<int:number>/stop": stop_form,
    "/lessons/exp-<int:number>/merge": merge_form,
}


def link(path: str, **query: str | int | None) -> str:
    """The address of one of our pages. The choice of projects is kept unless `query` says otherwise."""
    wanted = {name: value for name, value in ({"projects": request.args.get("projects")} | query).items() if value}
    return f"{request.script_root}{path}{'?' if wanted else ''}{urlencode(wanted)}"


def _render(template: str, library: Library, **context: object) -> str:
    shared = {"project": library.project, "problem": library.settings.problem, "injected": wording.render}
    shared |= {"state": partial(state.of, library), "stops_are_on": library.settings.stops}
    return render_template(template, all_projects=_all_projects(), **shared, **context)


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


def _page(items: Sequence[Item], size: int) -> Page[Item]:
    """A number past the end gives the last page, as happens when all of a page has been decided."""
    last = max(1, -(-len(items) // size))
    number = min(max(request.args.get("page", 1, type=int), 1), last)
    return Page(items[(number - 1) * size : number * size], number, last, len(items))
