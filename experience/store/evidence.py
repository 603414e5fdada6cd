"""Giving back evidence that a lesson took over from its twins. The twins keep their own copy throughout."""

from attrs import evolve

from experience.lessons.lesson import Lesson
from experience.store.lessons import Store


def give_back(store: Store, lesson: Lesson, twin: Lesson) -> Lesson:
    """The lesson, not yet stored, without the sessions that only the twin's evidence gave it."""

    def sessions() -> set[str]:
        return {one.session for one in store.evidence(lesson) if one.session}

    before = sessions()
    store.db.execute(
        "DELETE FROM evidence WHERE lesson = ? AND project IS NOT ?"
        " AND (session, call) IN (SELECT session, call FROM evidence WHERE lesson = ?)",
        (lesson.number, lesson.project, twin.number),
    )
    return evolve(lesson, sessions=lesson.sessions - len(before - sessions()))
