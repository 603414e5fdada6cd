"""The sentence under a lesson in review, which says why it is there."""

from experience.lessons.cost import calls_lost
from experience.lessons.lesson import Evidence, Lesson, Origin, Status
from experience.settings import Settings

_SOURCES = {
    Origin.MANUAL: "It was written by hand",
    Origin.AGENT: "An agent or a program proposed it",
    Origin.IMPORTED: "It was imported",
    Origin.SHARED: "It comes from the repository's shared lessons",
}


def note_on(lesson: Lesson, sightings: list[Evidence], reason: str, is_concern: bool, settings: Settings) -> str:
    """Words the card's `reason` for a person. What auto-verifying still needs is told only where that is on."""
    if lesson.waits and lesson.held:
        return f"Held: {reason}."
    if is_concern:
        return f"Look again: {reason}."
    if lesson.vetoed or lesson.status is not Status.CANDIDATE:
        return f"{reason[:1].upper()}{reason[1:]}."
    shortfall = f" Not auto-verified: {reason}." if settings.auto_promote else ""
    return f"{_case_for(lesson, sightings)}.{shortfall}"


def _case_for(lesson: Lesson, sightings: list[Evidence]) -> str:
    sessions = _counted(lesson.sessions, "session")
    if source := _SOURCES.get(lesson.origin):
        return source + (f", and it has come up in {sessions}" if lesson.sessions else "")
    if not lesson.sessions:
        return "It waits for your approval"
    if lesson.correction:
        return f"You said this in {sessions}"
    if lesson.is_recipe:
        return f"This task came up in {sessions}"
    often = f"{len(sightings):,} times in {sessions}" if len(sightings) > 1 else "once"
    cost = calls_lost((one.session, one.calls) for one in sightings)
    return f"This went wrong {often}, and cost {_counted(cost, 'call')}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
