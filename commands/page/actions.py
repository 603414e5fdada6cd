"""What the page's buttons do. Each turns a form into the words of a verb, and the router does the rest."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import TypeAlias

from flask import jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from commands.page.reviewer import Reviewer
from experience.errors import ExperienceError, StoreError
from experience.lessons import wording
from experience.lessons.lesson import Lesson, Status, Text
from experience.library import UNDOABLE
from experience.textfile import visible

Form: TypeAlias = "MultiDict[str, str]"
Lines = Iterator[str]

MOST_AT_ONCE = 1000
_ID = re.compile(r"exp-[0-9]{1,17}")


def act(reviewer: Reviewer, action: str) -> ResponseReturnValue:
    """Answers with what was said, and with the ids that `undo` takes to reverse it, even if it stopped half-way."""
    ids = [] if action == "refresh" else _ids(request.form)
    before = _decisions(reviewer, ids)
    said, problem, status = [], None, 200
    try:
        for line in ACTIONS[action](reviewer, ids, request.form):
            said.append(visible(line))
    except ExperienceError as error:
        problem, status = visible(str(error)), 503 if isinstance(error, StoreError) else 409
    undo = list((_decisions(reviewer, ids) - before).elements())
    return jsonify(said=said, undo=undo, error=problem), status


def preview(reviewer: Reviewer) -> ResponseReturnValue:
    """What the agent would be given for the text in the editor."""
    with reviewer.reading() as library:
        lesson = library.get(_ids(request.form)[0])
        return jsonify(injected=wording.render(lesson.worded(library.storable(_text(request.form)))))


def _approve(reviewer: Reviewer, ids: list[str], form: Form) -> Lines:
    digests = form.getlist("shown")
    if len(digests) != len(ids):
        raise ExperienceError("Approving needs the digest of each text that was shown.")
    yield from _approve_as_shown(reviewer, dict(zip(ids, digests, strict=True)), form)


def _edit(reviewer: Reviewer, ids: list[str], form: Form) -> Lines:
    """Save the person's text, and approve that text and no other."""
    text = _text(form)
    fields = {
        "title": [text.title],
        "symptom": [text.symptom],
        "step": text.steps,
        "pitfall": text.pitfalls,
        "trigger": text.triggers,
    }
    options = [f"--{name}={value}" for name, values in fields.items() for value in values or [""]]
    edited = reviewer.run(["edit", ids[0], *options])[0].data
    assert isinstance(edited, Lesson)
    yield f"Edited {edited.id}."
    if edited.status is not Status.VERIFIED or edited.concern or form.get("everywhere"):
        yield from _approve_as_shown(reviewer, {edited.id: edited.offered_digest}, form)


def _supersede(reviewer: Reviewer, ids: list[str], form: Form) -> Lines:
    for lesson_id in ids:
        yield from _verb(reviewer, "supersede", lesson_id, "--", form.get("reason", ""))


def _undo(reviewer: Reviewer, ids: list[str], form: Form) -> Lines:
    """An id that is given twice has two decisions taken back."""
    remaining = Counter(ids)
    while remaining:
        yield from _verb(reviewer, "undo", *remaining)
        remaining -= Counter(remaining.keys())


def _refresh(reviewer: Reviewer, ids: list[str], form: Form) -> Lines:
    """`review` takes in what waits outside the store, which loading a page must not do."""
    yield from reviewer.run(["review"])[1] or ["Up to date."]


def _plainly(verb: str) -> Callable[[Reviewer, list[str], Form], Lines]:
    return lambda reviewer, ids, form: _verb(reviewer, verb, *ids)


ACTIONS = {
    "approve": _approve,
    "edit": _edit,
    "supersede": _supersede,
    "undo": _undo,
    "refresh": _refresh,
    **{verb: _plainly(verb) for verb in ("reject", "pin", "unpin", "archive", "restore")},
}


def _approve_as_shown(reviewer: Reviewer, digests: dict[str, str], form: Form) -> Lines:
    shown = [f"--shown={lesson_id}={digest}" for lesson_id, digest in digests.items()]
    yield from _verb(reviewer, "approve", *digests, *shown, *(["--everywhere"] if form.get("everywhere") else []))


def _verb(reviewer: Reviewer, *words: str) -> Lines:
    """The verb's own sentences. Its styled lines echo lessons, which the page has shown already."""
    reply, _ = reviewer.run(words)
    yield from (line for line in reply.view or () if isinstance(line, str))


def _ids(form: Form) -> list[str]:
    ids = form.getlist("id")
    if not 0 < len(ids) <= MOST_AT_ONCE or not all(map(_ID.fullmatch, ids)):
        raise ExperienceError(f"Name 1 to {MOST_AT_ONCE:,} lessons, each by an id such as exp-12.")
    return ids


def _text(form: Form) -> Text:
    steps, pitfalls, triggers = (tuple(form.getlist(name)) for name in ("step", "pitfall", "trigger"))
    text = Text(form.get("title", ""), steps, form.get("symptom", ""), pitfalls, triggers)
    return text.rewritten(lambda part: part.replace("\r\n", "\n").strip())


def _decisions(reviewer: Reviewer, ids: list[str]) -> Counter[str]:
    """How many decisions each lesson has had. One that changed nothing leaves none, and must not be undone."""
    with reviewer.reading() as library:
        return Counter({one: sum(change.action in UNDOABLE for change in library.history(one)) for one in ids})
