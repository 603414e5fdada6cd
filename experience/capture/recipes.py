"""Keeps a scan's turns, offers the recipes that they repeat, and counts them for or against the known ones."""

from datetime import UTC, datetime

from attrs import evolve

from experience import intake
from experience.capture import outcomes
from experience.capture.requests import AskedTurn, digested
from experience.capture.scanning import Scan
from experience.intake import Proposal
from experience.lessons.lesson import Evidence, Lesson, Origin, Status, Text
from experience.library import Library
from experience.projects import Project
from experience.store import injections, turns
from experience.store.injections import Observation
from gates.recipes.mining import Precedents, Recipe
from gates.recipes.turns import TurnRecord, Work, work_in
from gates.verdict import Verdict
from recall.match.triggers import asks_for, names_a_task

_ACTOR = "capture"


def keep(library: Library, scan: Scan, root: str, limited: bool) -> list[str]:
    """Store the turns as those of the session `root`, and return the ids of new recipes. Call it while writing."""
    store, project = library.store, scan.project
    asked = [one._replace(turn=one.turn._replace(session=root)) for one in scan.turns if one.words]
    turns.record(store, project, (one.turn for one in asked))
    known = turns.recipes(store, project)
    for lesson in known:
        phrases = [tuple(digested(phrase)) for phrase in lesson.triggers]
        met = [(one.turn, words) for one in asked for words in phrases if asks_for(one.turn.words, words)]
        for turn, _ in met:
            _count(library, scan, lesson, turn)
        if met:
            _weigh(library, project, library.get(lesson.id), met[0][1])
    for one in asked:
        if one.turn.work.is_green and one.turn.work.parts:
            _look_for_a_recipe(library, project, one, limited)
    earlier = {lesson.id for lesson in known}
    return [lesson.id for lesson in turns.recipes(store, project) if lesson.id not in earlier]


def _work_of(lesson: Lesson) -> Work:
    """The recipe's files and commands. It has none if they are not known, as in a shared file that lists none."""
    return work_in(lesson.fingerprint) if lesson.fingerprint else Work()


def _count(library: Library, scan: Scan, lesson: Lesson, turn: TurnRecord) -> None:
    """Record whether the recipe helped a turn that had it. A turn that did the same without it is evidence."""
    work = _work_of(lesson)
    is_followed = turn.work.is_green and turn.work.follows(work)
    given = [row["id"] for row in injections.latest_in(library.store, scan.session) if row["lesson"] == lesson.number]
    if given and work.parts:
        outcome = "helped" if is_followed else "unused"
        seen = Observation(given[0], lesson.number, outcome, "the turn followed it and went green", None, None)
        outcomes.record(library, scan.session, seen)
    elif is_followed:
        same = Proposal(lesson.text, Origin.AUTO, scan.project, fingerprint=lesson.fingerprint)
        intake.count_towards(library, same, _evidence(turn, scan.project, lesson.steps))


def _weigh(library: Library, project: Project, lesson: Lesson, words: tuple[str, ...]) -> None:
    """Hold a candidate whose words have stopped foretelling its work, and raise an approved one, once."""
    store, work = library.store, _work_of(lesson)
    if lesson.vetoed or lesson.archived or not work.parts:
        return
    against = Precedents(turns.of_project(store, project, words), asks_for).why_unfollowed(words, work)
    if lesson.status is Status.CANDIDATE:
        store.change(lesson, evolve(lesson, held=against), _ACTOR, "held" if against else "offered", against)
    elif against and not any(entry.action == "raised" for entry in store.history(lesson)):
        store.change(lesson, evolve(lesson, concern=f"stale: {against}"), _ACTOR, "raised", f"stale: {against}")


def _look_for_a_recipe(library: Library, project: Project, asked: AskedTurn, limited: bool) -> None:
    store = library.store
    near = turns.of_project(store, project, asked.turn.words)
    turn = next((one for one in near if one.key == asked.turn.key), None)  # As stored, it has its first session.
    if not (turn and Precedents(near, asks_for).wordings(turn)):  # Few turns get further, and need the whole history.
        return
    for recipe in Precedents(turns.of_project(store, project), asks_for).recipes_of(turn, asked.typed):
        words = [asked.words[digest] for digest in recipe.words if digest in asked.words]
        if names_a_task(words):
            known = next((one for one in turns.recipes(store, project) if recipe.work.follows(_work_of(one))), None)
            if known:
                _add_phrase(library, known, turn, " ".join(words))
            else:
                _offer(library, project, recipe, " ".join(words), limited)
            return


def _add_phrase(library: Library, lesson: Lesson, turn: TurnRecord, phrase: str) -> None:
    """Offer the phrase, once, if the turn did a known recipe and was asked in words that would not have recalled it."""
    store, text, reason = library.store, lesson.as_offered.text, f'it was also asked for as "{phrase}"'
    is_recalled = any(asks_for(turn.words, digested(known)) for known in text.triggers)
    if not (
        is_recalled or lesson.vetoed or lesson.archived or any(one.reason == reason for one in store.history(lesson))
    ):
        revised = evolve(lesson, revision=evolve(text, triggers=(*text.triggers, phrase)))
        store.change(lesson, revised, _ACTOR, "proposed", reason)


def _offer(library: Library, project: Project, recipe: Recipe, task: str, limited: bool) -> None:
    from gates.recipes import wording  # It loads the gates, which most stop hooks never need.

    verdicts = wording.verdicts_on(recipe, task, library.settings.max_record_chars)
    if all(verdict.ok for verdict in verdicts):
        text = Text(wording.title_of(task), wording.steps_of(recipe), triggers=(task,))
        proposal = Proposal(text, Origin.AUTO, project, fingerprint=wording.fingerprint_of(recipe.work))
        for turn in recipe.turns:
            intake.admit(library, proposal, _evidence(turn, project, text.steps, verdicts), limited)


def _evidence(
    turn: TurnRecord, project: Project, steps: tuple[str, ...], verdicts: tuple[Verdict, ...] = ()
) -> Evidence:
    return Evidence(
        session=turn.session,
        call=turn.call,
        time=datetime.fromtimestamp(int(turn.time), UTC),
        host=turn.host,
        project=project.key,
        calls=turn.calls,
        steps=steps,
        verdicts=verdicts,
    )
