"""What the page's buttons do. All but `teach` turn a form into the words of a verb, and the router does the rest."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext

from flask import jsonify, request
from flask.typing import ResponseReturnValue

from commands.cli.reply import Reply, count
from commands.page import forms, state
from commands.page.forms import Form
from commands.page.reviewer import PageRequest, Reviewer
from experience.errors import ExperienceError, StoreError
from experience.lessons.lesson import Lesson, Status
from experience.library import UNDOABLE, Library
from experience.review.inbox import Card, inbox
from experience.review.problems import RecordedProblem, overview
from experience.store import project_names
from experience.textfile import visible

Lines = Iterator[str]

_NAME_NO_LESSON = ("refresh", "teach")


def act(reviewer: Reviewer, action: str) -> ResponseReturnValue:
    """Answers with what was said, and with what `undo` takes to reverse it. All of it is done, or none."""
    form = request.form
    ids, states = [] if action in _NAME_NO_LESSON else forms.ids_in(form), form.getlist("state")
    with reviewer.asking() as asked:
        library = asked.library
        for lesson_id in ids:  # One that does not exist makes a bad form, not a refusal.
            library.get(lesson_id)
        try:
            with library.store.writing() if ids else nullcontext():
                if states:
                    state.must_be_as_drawn(library, ids, states)
                before = _decisions(library, ids)
                said = [*map(visible, ACTIONS[action](asked, ids, form))]
                undo = list((_decisions(library, ids) - before).elements())
                bound = {"states": [state.of(library, library.get(one)) for one in undo]} if states else {}
        except ExperienceError as error:
            changed = {"changed": True} if isinstance(error, state.ChangedError) else {}
            status = 503 if isinstance(error, StoreError) else 409
            return jsonify(said=[], undo=[], error=visible(str(error)), **changed), status
    return jsonify(said=said, undo=undo, error=None, **bound)


def _approve(asked: PageRequest, ids: list[str], form: Form) -> Lines:
    digests = form.getlist("shown")
    if len(digests) != len(ids):
        raise ExperienceError("Approving needs the digest of each text that was shown.")
    yield from _approve_as_shown(asked, dict(zip(ids, digests, strict=True)), form)


def _edit(asked: PageRequest, ids: list[str], form: Form) -> Lines:
    """Save the person's text, and approve that text and no other."""
    lesson = asked.library.get(ids[0])
    if "state" not in form and form.get("shown") not in (None, lesson.offered_digest):
        raise state.ChangedError(lesson)
    text = forms.text_in(form, lesson.as_offered.text)
    fields = {
        "title": [text.title],
        "symptom": [text.symptom],
        "step": text.steps,
        "pitfall": text.pitfalls,
        "trigger": text.triggers,
    }
    options = [f"--{name}={value}" for name, values in fields.items() for value in values or [""]]
    reply = asked.run(["edit", lesson.id, *options])
    edited, (_, *loose_ends) = reply.data, _sentences(reply)
    assert isinstance(edited, Lesson)
    yield f"Edited {edited.id}."
    if edited.status is not Status.VERIFIED or edited.concern or form.get("everywhere"):
        yield from _approve_as_shown(asked, {edited.id: edited.offered_digest}, form)
    if edited.text != lesson.text:
        yield from loose_ends


def _supersede(asked: PageRequest, ids: list[str], form: Form) -> Lines:
    for lesson_id in ids:
        yield from _verb(asked, "supersede", lesson_id, "--", form.get("reason", ""))


def _stop(asked: PageRequest, ids: list[str], form: Form) -> Lines:
    if form.get("remove"):
        yield from _verb(asked, "stop", ids[0], "--none")
    else:
        stop = forms.stop_in(form, asked.library.get(ids[0]).stop)
        yield from _verb(asked, "stop", ids[0], "--once" if stop.once else "--always", "--", *stop.patterns)


def _teach(asked: PageRequest, ids: list[str], form: Form) -> Lines:
    """Not through the verb, which would take a step's `;` for syntax, and knows only the folder that it is run in."""
    library, text = asked.library, forms.taught_in(form)
    with library.store.writing():
        if not (problem := _open_problem(library, form)):
            raise state.ChangedError("This problem")
        if problem.project and not library.project.holds(problem.project):
            library.project = project_names.named(library.store.db, problem.project)
        lesson = library.teach(text.title, text.steps, symptom=text.symptom, everywhere=not problem.project)
        yield f"Taught {lesson.id}: verified and pinned."
        if _open_problem(library, form):
            yield "The error does not recall it, so the problem stays open. It still comes at prompts on its topic."


def _open_problem(library: Library, form: Form) -> RecordedProblem | None:
    wanted = form.get("problem")
    return next((one for one in overview(library, None).problems if one.name == wanted), None)


def _undo(asked: PageRequest, ids: list[str], form: Form) -> Lines:
    """An id that is given twice has two decisions taken back."""
    remaining = Counter(ids)
    while remaining:
        yield from _verb(asked, "undo", *remaining)
        remaining -= Counter(remaining.keys())


def _refresh(asked: PageRequest, ids: list[str], form: Form) -> Lines:
    """`review` takes in what waits outside the store, which loading a page must not do."""
    library, everywhere = asked.library, form.get("projects") == "all"
    newest_drawn = form.get("newest", library.store.last_number(), type=int)
    known = {(one.lesson.id, one.digest) for one in _due(library, everywhere) if one.lesson.number <= newest_drawn}
    asked.run(["review"])
    found = [one for one in _due(library, everywhere) if (one.lesson.id, one.digest) not in known]
    news = [f"Found {count(len(found), 'lesson')} to review."] if found else []
    yield from [*asked.warnings, *news] or ["Up to date."]


def _plainly(verb: str) -> Callable[[PageRequest, list[str], Form], Lines]:
    return lambda asked, ids, form: _verb(asked, verb, *ids)


ACTIONS = {
    "approve": _approve,
    "edit": _edit,
    "supersede": _supersede,
    "stop": _stop,
    "teach": _teach,
    "undo": _undo,
    "refresh": _refresh,
    **{verb: _plainly(verb) for verb in ("reject", "pin", "unpin", "archive", "restore", "merge")},
}


def _approve_as_shown(asked: PageRequest, digests: dict[str, str], form: Form) -> Lines:
    shown = [f"--shown={lesson_id}={digest}" for lesson_id, digest in digests.items()]
    scope = ["--everywhere"] if form.get("everywhere") else []
    scope += [f"--platform={form['platform']}"] if form.get("platform") else []
    yield from _verb(asked, "approve", *digests, *shown, *scope)


def _verb(asked: PageRequest, *words: str) -> Lines:
    yield from _sentences(asked.run(words))


def _sentences(reply: Reply) -> list[str]:
    """A verb's own words. Its styled lines echo lessons, which the page has shown already."""
    return [line for line in reply.view or () if isinstance(line, str)]


def _due(library: Library, all_projects: bool) -> list[Card]:
    found = inbox(library, all_projects)
    return found.waiting + found.raised


def _decisions(library: Library, ids: list[str]) -> Counter[str]:
    """How many decisions each lesson has had. One that changed nothing leaves none, and must not be undone."""
    return Counter({one: sum(change.action in UNDOABLE for change in library.history(one)) for one in ids})
