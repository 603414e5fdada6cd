"""Two lessons on one problem, in one place: finding them, and making them one."""

from collections.abc import Mapping

from attrs import evolve

from experience.errors import ExperienceError
from experience.lessons.lesson import Lesson, Status
from experience.store.lessons import Store


def duplicates(lessons: list[Lesson], keys: Mapping[str | None, str]) -> list[list[Lesson]]:
    """The groups of fixes that are about one problem in one scope, each with the one to keep first.

    `keys` gives the current key for each former name of a project.
    """
    groups: dict[object, list[Lesson]] = {}
    for lesson in lessons:
        if lesson.fingerprint and not (lesson.correction or lesson.vetoed or lesson.archived):
            scope = (keys.get(lesson.project, lesson.project), lesson.platform, lesson.host)
            groups.setdefault((lesson.fingerprint.digest, scope), []).append(lesson)
    return [sorted(group, key=_claim, reverse=True) for group in groups.values() if len(group) > 1]


def must_be_mergeable(kept: Lesson, other: Lesson) -> None:
    if kept.id == other.id:
        raise ExperienceError(f"Name two lessons: {kept.id} is one with itself already.")
    if bool(kept.correction) != bool(other.correction):
        raise ExperienceError("A correction and a fix cannot be merged.")
    if kept.vetoed or kept.archived or other.vetoed:
        raise ExperienceError(
            f"{kept.id if kept.vetoed or kept.archived else other.id} is no longer in use, so it cannot be merged."
        )
    if other.status is Status.VERIFIED and kept.status is not Status.VERIFIED:
        raise ExperienceError(
            f"{other.id} is approved and {kept.id} is not. Approve {kept.id} first, or keep {other.id}."
        )


def merge(store: Store, actor: str, kept: Lesson, other: Lesson) -> Lesson:
    """Fold `other` and its evidence into `kept`, and return that. Call it while writing."""
    must_be_mergeable(kept, other)
    stop = kept.stop or (other.stop and evolve(other.stop, armed=False))  # It was agreed to with other words.
    united = evolve(kept, refreshed=max(kept.refreshed, other.refreshed), stop=stop, held=other.held and kept.held)
    for sighting in store.evidence(other):
        united = store.attest(united, sighting)
    if theirs := other.fingerprint:
        ours = kept.fingerprint or evolve(theirs, is_restaged=True)  # A written lesson is still found by its words.
        digests = dict.fromkeys((*ours.aliases, theirs.digest, *theirs.aliases))
        united = evolve(united, fingerprint=evolve(ours, aliases=tuple(one for one in digests if one != ours.digest)))
    retired = evolve(other, status=Status.CANDIDATE, archived=True, pinned=False, revision=None, concern="")
    store.change(other, retired, actor, "absorbed", f"merged into {kept.id}")
    return store.change(kept, united, actor, "united", f"with {other.id}")


def _claim(lesson: Lesson) -> tuple[bool, int, int, int]:
    return lesson.status is Status.VERIFIED, lesson.helped - lesson.harmed, lesson.sessions, -lesson.number
