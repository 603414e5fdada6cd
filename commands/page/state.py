"""The state of a lesson as it was drawn. Every action sends it back, and is refused if it is no longer so."""

from contextlib import suppress

from experience.errors import ExperienceError
from experience.lessons.lesson import Lesson
from experience.library import Library
from gates.digest import digest_of


class ChangedError(ExperienceError):
    def __init__(self, subject: Lesson | str) -> None:
        now = f", and is now {subject.status}" if isinstance(subject, Lesson) and subject.status.decided else ""
        name = subject.id if isinstance(subject, Lesson) else subject
        super().__init__(f"{name} has changed since it was shown{now}. Nothing was done.")


def of(library: Library, lesson: Lesson) -> str:
    """A digest of its texts, its stop, its standing and its latest decision. New evidence changes none of these."""
    decision = None
    with suppress(ExperienceError):
        decision, _ = library.before_last_decision(lesson.id)
    texts = (lesson.text.digest, lesson.offered_digest, lesson.stop)
    standing = (lesson.status, lesson.project, lesson.platform, lesson.pinned, lesson.archived)
    return digest_of(repr((texts, standing, decision)).encode())


def must_be_as_drawn(library: Library, ids: list[str], states: list[str]) -> None:
    if len(states) != len(ids):
        raise ExperienceError("Give one state for each id.")
    for lesson, drawn in zip(map(library.get, ids), states, strict=True):
        if of(library, lesson) != drawn:
            raise ChangedError(lesson)
