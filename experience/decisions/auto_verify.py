"""Weighing evidence: when two texts say the same, and when a candidate has been repeated enough."""

from attrs import evolve

from experience.lessons.lesson import Evidence, Lesson, Origin, Status, Text
from experience.settings import Settings
from experience.store.lessons import Store
from recall.text.tokens import words

_ONLY_BY_A_PERSON = {
    Origin.MANUAL: "a lesson written by hand",
    Origin.AGENT: "an agent's proposal",
    Origin.IMPORTED: "an imported lesson",
    Origin.SHARED: "a shared lesson",
}


def jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0


def alike(text: Text, lessons: list[Lesson], threshold: float) -> list[Lesson]:
    """The lessons whose title and steps are at least that similar, the closest first."""
    ours = _words(text.title, *text.steps)
    scored = [(jaccard(ours, _words(lesson.title, *lesson.steps)), lesson) for lesson in lessons]
    return [lesson for score, lesson in sorted(scored, key=lambda pair: -pair[0]) if score >= threshold]


def shortfall(lesson: Lesson, sightings: list[Evidence], settings: Settings) -> str:
    """Why the evidence does not make a candidate auto-verified, or nothing if it does."""
    needed = settings.min_distinct_sessions
    too_few = f"{lesson.sessions} of {needed} sessions" if lesson.sessions < needed else ""
    if kind := "a correction" if lesson.correction else _ONLY_BY_A_PERSON.get(lesson.origin):
        return f"{f'{too_few}, and ' if lesson.sessions and too_few else ''}only a person can approve {kind}"
    if too_few:
        return too_few
    steps = _words(*lesson.steps)
    agreeing = {
        one.session for one in sightings if one.steps and jaccard(steps, _words(*one.steps)) >= settings.steps_jaccard
    }
    if len(agreeing) < needed:
        return f"seen in {lesson.sessions} sessions, but the steps agree in {len(agreeing)} of the {needed} needed"
    return "" if settings.auto_promote else f"{len(agreeing)} sessions agree, but autoVerify is off"


def verify_if_due(store: Store, lesson: Lesson, settings: Settings) -> Lesson:
    eligible = settings.auto_promote and lesson.status is Status.CANDIDATE and lesson.is_offered
    if not eligible or shortfall(lesson, store.evidence(lesson), settings):
        return lesson
    verified = evolve(lesson, status=Status.AUTO_VERIFIED)
    return store.change(lesson, verified, "autoPromote", "auto-verified", f"{lesson.sessions} sessions agree")


def _words(*parts: str) -> set[str]:
    return set(words("\n".join(parts)))
