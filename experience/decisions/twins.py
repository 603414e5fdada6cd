"""Twins: lessons with one fingerprint, each in its own project."""

from experience.lessons import lifecycle
from experience.lessons.lesson import Lesson
from experience.store import evidence
from experience.store.lessons import Store


def absorb_twins(store: Store, actor: str, lesson: Lesson) -> Lesson:
    """A lesson for everywhere with the evidence of its candidate twins in other projects, which it archives."""
    united = lesson
    for twin in waiting_twins(store, lesson):
        for sighting in store.evidence(twin):
            united = store.attest(united, sighting)
        if twin.archivable:
            store.change(twin, lifecycle.archived(twin), actor, "archived", _covered_by(lesson))
    return store.change(lesson, united, actor, "repeated", "in other projects")


def release_twins(store: Store, actor: str, lesson: Lesson) -> Lesson:
    """A lesson that is back in its own project, without the evidence that it took from its twins."""
    alone = lesson
    for twin in twins_of(store, lesson):
        alone = evidence.give_back(store, alone, twin)
        if twin.archived and store.history(twin)[-1].reason == _covered_by(lesson):
            store.change(twin, lifecycle.restored(twin), actor, "restored")
    return store.change(lesson, alone, actor, "recounted", "without the other projects")


def waiting_twins(store: Store, lesson: Lesson) -> list[Lesson]:
    return [twin for twin in twins_of(store, lesson) if twin.waits]


def archived_with(store: Store, lesson: Lesson) -> list[Lesson]:
    """The twins that approving it for everywhere would archive."""
    return [twin for twin in waiting_twins(store, lesson) if twin.archivable]


def _covered_by(lesson: Lesson) -> str:
    return f"{lesson.id} says this for every project"


def twins_of(store: Store, lesson: Lesson) -> list[Lesson]:
    if not lesson.fingerprint:
        return []
    same = store.lessons(digest=lesson.fingerprint.digest, platform=lesson.platform, host=lesson.host)
    return [twin for twin in same if twin.id != lesson.id and not twin.vetoed]
