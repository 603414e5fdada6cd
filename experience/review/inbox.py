"""What waits for a person, best first, with all that is needed to decide."""

from attrs import evolve, frozen

from experience import clock
from experience.decisions import auto_verify, written_rules
from experience.decisions.concerns import concern
from experience.decisions.twins import twins_of
from experience.lessons import ageing, wording
from experience.lessons.lesson import Evidence, Lesson, Status
from experience.library import Library

HELPS_UNTIL_RULE = 3


@frozen(kw_only=True)
class Card:
    lesson: Lesson
    injected: str
    """The exact text that the agent would be given."""
    digest: str
    """Pass it to `approve`, to approve this text and no other."""
    reason: str
    """Why it has not been promoted, or why it needs a second look."""
    evidence: tuple[Evidence, ...]
    projects: tuple[str, ...]
    """Every project that it was seen in. With several, it is offered for everywhere."""
    rivals: tuple[str, ...] = ()
    """The lessons that fix the same symptom in another way."""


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


def inbox(library: Library, all_projects: bool = False) -> Inbox:
    everything = library.store.lessons()
    here = [lesson for lesson in everything if all_projects or library.project.holds(lesson.project)]
    waiting = [lesson for lesson in here if lesson.waits]
    raised = [
        lesson
        for lesson in here
        if not (lesson.waits or lesson.vetoed) and concern(library.store, library.project, lesson)
    ]
    vetoed = [lesson for lesson in here if lesson.vetoed and not (lesson.status.decided or lesson.archived)]
    return Inbox(
        waiting=_with_rivals_together(_best_first([card(library, lesson) for lesson in waiting]), here),
        raised=[card(library, lesson) for lesson in raised],
        vetoed=[card(library, lesson) for lesson in vetoed],
        helping=[lesson for lesson in here if _keeps_helping(library, lesson)],
        elsewhere=sum(lesson.waits for lesson in everything) - len(waiting),
    )


def card(library: Library, lesson: Lesson) -> Card:
    sightings = library.store.evidence(lesson)
    seen_in = [
        lesson.project,
        *(one.project for one in sightings),
        *(one.project for one in twins_of(library.store, lesson)),
    ]
    here = library.project
    return Card(
        lesson=lesson,
        injected=wording.render(lesson.as_offered),
        digest=lesson.offered_digest,
        reason=concern(library.store, library.project, lesson) or _not_promoted(library, lesson, sightings),
        evidence=tuple(sightings),
        projects=tuple(dict.fromkeys(here.key if here.holds(key) else key for key in seen_in if key)),
    )


def _keeps_helping(library: Library, lesson: Lesson) -> bool:
    is_rule = written_rules.is_rule(library.project, lesson)
    return lesson.status is Status.VERIFIED and not is_rule and lesson.helped - lesson.harmed >= HELPS_UNTIL_RULE


def _not_promoted(library: Library, lesson: Lesson, sightings: list[Evidence]) -> str:
    if lesson.status is Status.AUTO_VERIFIED:
        recalled = "recalled" if library.settings.allow_auto_verified else "not recalled while allowAutoVerified is off"
        return f"auto-verified by {lesson.sessions} sessions; {recalled}"
    if lesson.status is not Status.CANDIDATE:
        return lesson.status
    if lesson.vetoed:
        return "G8: it was turned down in the store that it came from"
    return auto_verify.shortfall(lesson, sightings, library.settings) or "it will be auto-verified when next repeated"


def _best_first(cards: list[Card]) -> list[Card]:
    """What is repeated most widely comes first; then what a person had to say; then what cost the most calls."""
    now = clock.now()

    def merit(card: Card) -> tuple[float, ...]:
        lesson, calls = card.lesson, sum(sighting.calls for sighting in card.evidence)
        standing = ageing.standing(lesson, now)
        spread = lesson.sessions + max(len(card.projects) - 1, 0)
        return not standing.dormant, spread, lesson.correction is not None, calls, standing.rank

    return sorted(cards, key=merit, reverse=True)


def _with_rivals_together(cards: list[Card], lessons: list[Lesson]) -> list[Card]:
    def problem(lesson: Lesson) -> object:
        return (lesson.symptom.lower(), lesson.project) if lesson.symptom and not lesson.correction else lesson.id

    fixes: dict[object, list[str]] = {}
    for lesson in lessons:
        if not (lesson.vetoed or lesson.archived):
            fixes.setdefault(problem(lesson), []).append(lesson.id)
    groups: dict[object, list[Card]] = {}
    for one in cards:
        rivals = tuple(other for other in fixes[problem(one.lesson)][:10] if other != one.lesson.id)
        groups.setdefault(problem(one.lesson), []).append(evolve(one, rivals=rivals))
    return [one for group in groups.values() for one in group]
