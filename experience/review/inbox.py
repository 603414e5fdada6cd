"""What waits for a person, best first, with all that is needed to decide."""

from collections.abc import Mapping
from itertools import islice

from attrs import evolve, frozen

from experience import clock
from experience.decisions import auto_verify, merging, written_rules
from experience.decisions.concerns import concern
from experience.decisions.stops import StopRecord, record_of
from experience.decisions.twins import twins_of
from experience.injection.selection import chosen, consider
from experience.lessons import ageing, wording
from experience.lessons.cost import calls_lost
from experience.lessons.lesson import Evidence, Lesson, Status
from experience.lessons.suggestion import Suggestion
from experience.library import Library
from experience.review import notes
from experience.store import failures, project_list, project_names, reflection
from experience.store.failures import OpenProblem
from recall import IndexKind
from recall.query.query import Query

HELPS_UNTIL_RULE = 3
OPEN_PROBLEMS = 3


@frozen(kw_only=True)
class Card:
    lesson: Lesson
    injected: str
    """The exact text that the agent would be given."""
    digest: str
    """Pass it to `approve`, to approve this text and no other."""
    reason: str
    """Why it has not been auto-verified, or why it needs a second look."""
    note: str
    """For a person, in a sentence: what speaks for it, or why it is held or needs a second look."""
    evidence: tuple[Evidence, ...]
    projects: tuple[str, ...]
    """Every project that it was seen in. With several, it is offered for everywhere."""
    rivals: tuple[str, ...] = ()
    """The lessons that fix the same symptom in another way."""
    suggestions: tuple[Suggestion, ...] = ()
    """What an agent has proposed about it, each with what its citations bear out."""

    @property
    def cost(self) -> int:
        return calls_lost((one.session, one.calls) for one in self.evidence)


@frozen(kw_only=True)
class Inbox:
    waiting: list[Card]
    raised: list[Card]
    """Lessons that were decided on once and need another look."""
    vetoed: list[Card]
    """Imported candidates that were turned down where they came from."""
    helping: list[Lesson]
    """Lessons that help often enough to become written rules."""
    elsewhere: int
    """How many candidates wait in other projects."""
    held: list[Card]
    """Candidates that one episode does not prove. Nobody is asked about them."""
    open_problems: list[OpenProblem]
    duplicates: list[tuple[str, ...]]
    """Lessons on one problem, to merge into the first."""


def inbox(library: Library, all_projects: bool = False) -> Inbox:
    everything = library.store.lessons()
    here = [lesson for lesson in everything if all_projects or library.project.holds(lesson.project)]
    waiting = [lesson for lesson in here if lesson.is_offered]
    raised = [
        lesson
        for lesson in here
        if not (lesson.waits or lesson.vetoed) and concern(library.store, library.project, lesson)
    ]
    raised += [one for one in here if one.waits and one.held and reflection.suggestions(library.store, one)]
    vetoed = [lesson for lesson in here if lesson.vetoed and not (lesson.status.decided or lesson.archived)]
    keys = project_list.current_keys(library.store)
    return Inbox(
        waiting=_with_rivals_together(_best_first([card(library, lesson) for lesson in waiting]), here, keys),
        raised=[card(library, lesson) for lesson in raised],
        vetoed=[card(library, lesson) for lesson in vetoed],
        helping=[lesson for lesson in here if _keeps_helping(library, lesson)],
        elsewhere=sum(lesson.is_offered for lesson in everything) - len(waiting),
        held=_best_first([card(library, lesson) for lesson in here if lesson.waits and lesson.held]),
        open_problems=open_problems(library, all_projects, OPEN_PROBLEMS),
        duplicates=[tuple(lesson.id for lesson in group) for group in merging.duplicates(here, keys)],
    )


def card(library: Library, lesson: Lesson) -> Card:
    sightings = library.store.evidence(lesson)
    seen_in = [
        lesson.project,
        *(one.project for one in sightings),
        *(one.project for one in twins_of(library.store, lesson)),
    ]
    here, worry = library.project, concern(library.store, library.project, lesson)
    reason = worry or _not_verified(library, lesson, sightings)
    return Card(
        lesson=lesson,
        injected=wording.render(lesson.as_offered),
        digest=lesson.offered_digest,
        reason=reason,
        note=notes.note_on(lesson, sightings, reason, bool(worry), library.settings),
        evidence=tuple(sightings),
        suggestions=reflection.suggestions(library.store, lesson),
        projects=tuple(dict.fromkeys(here.key if here.holds(key) else key for key in seen_in if key)),
    )


def open_problems(library: Library, all_projects: bool, limit: int) -> list[OpenProblem]:
    """The costliest, apart from those whose error a person has since answered with a lesson of their own."""
    pool, found = library.pool(), failures.open_problems(library.store, None if all_projects else library.project)
    unanswered = (one for one in found if not chosen(consider(pool, IndexKind.FAILURE, Query(one.symptom))))
    return list(islice(unanswered, limit))


def stop_record(library: Library, lesson: Lesson) -> str:
    """What its stop would have done so far: "would have stopped 12 calls, of which 0 passed"."""
    record = recorded_calls(library, lesson)
    return str(record) if record.calls else ""


def recorded_calls(library: Library, lesson: Lesson) -> StopRecord:
    """The calls on record that its stop matches. This reads them all, so ask only for the lessons that are shown."""
    if not lesson.stop:
        return StopRecord(0, 0)
    project = project_names.named(library.store.db, lesson.project) if lesson.project else None
    return record_of(library.store, project, lesson, lesson.stop)


def _keeps_helping(library: Library, lesson: Lesson) -> bool:
    is_rule = written_rules.is_rule(library.project, lesson)
    return lesson.status is Status.VERIFIED and not is_rule and lesson.helped - lesson.harmed >= HELPS_UNTIL_RULE


def _not_verified(library: Library, lesson: Lesson, sightings: list[Evidence]) -> str:
    if lesson.held and lesson.waits:
        return lesson.held
    if lesson.status is Status.AUTO_VERIFIED:
        recalled = "recalled" if library.settings.allow_auto_verified else "not recalled while allowAutoVerified is off"
        return f"auto-verified by {lesson.sessions} sessions; {recalled}"
    if lesson.status is not Status.CANDIDATE:
        return lesson.status
    if lesson.vetoed:
        return "it was turned down in the store that it came from"
    return auto_verify.shortfall(lesson, sightings, library.settings) or "it will be auto-verified when next repeated"


def _best_first(cards: list[Card]) -> list[Card]:
    """Corrections first, and then what has cost most calls in most sessions. The dormant come last."""
    now = clock.now()

    def merit(card: Card) -> tuple[float, ...]:
        lesson, standing = card.lesson, ageing.standing(card.lesson, now)
        spread = max(lesson.sessions, 1) + max(len(card.projects) - 1, 0)
        return not standing.dormant, lesson.correction is not None, spread * card.cost, spread, standing.rank

    return _each_problem_once_first(sorted(cards, key=merit, reverse=True))


def _each_problem_once_first(cards: list[Card]) -> list[Card]:
    """The same cards, with other projects' twins of a better one at the end: that card offers to approve them all."""
    first_in: dict[object, str | None] = {}

    def is_a_later_twin(card: Card) -> bool:
        lesson = card.lesson
        problem = (lesson.fingerprint.digest, lesson.platform, lesson.host) if lesson.fingerprint else lesson.id
        return first_in.setdefault(problem, lesson.project) != lesson.project

    return sorted(cards, key=is_a_later_twin)


def _with_rivals_together(cards: list[Card], lessons: list[Lesson], keys: Mapping[str | None, str]) -> list[Card]:
    def problem(lesson: Lesson) -> object:
        project = keys.get(lesson.project, lesson.project)
        return (lesson.symptom.lower(), project) if lesson.symptom and not lesson.correction else lesson.id

    fixes: dict[object, list[str]] = {}
    for lesson in lessons:
        if not (lesson.vetoed or lesson.archived):
            fixes.setdefault(problem(lesson), []).append(lesson.id)
    groups: dict[object, list[Card]] = {}
    for one in cards:
        rivals = tuple(other for other in fixes[problem(one.lesson)][:10] if other != one.lesson.id)
        groups.setdefault(problem(one.lesson), []).append(evolve(one, rivals=rivals))
    return [one for group in groups.values() for one in group]
