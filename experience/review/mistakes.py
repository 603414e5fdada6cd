"""The mistakes that a library has seen most often."""

from typing import NamedTuple

from experience.lessons.cost import calls_lost
from experience.lessons.lesson import Status
from experience.library import Library
from experience.projects import name_of


class Mistake(NamedTuple):
    title: str
    lessons: tuple[str, ...]
    """One for each project and platform in which it was made."""
    waiting: tuple[str, ...]
    """Those of them that nobody has approved yet."""
    projects: tuple[str, ...]
    times: int
    sessions: int
    calls: int


def most_repeated(library: Library, limit: int = 5) -> list[Mistake]:
    """Across all projects: the same mistake in two of them is two lessons with one fingerprint."""
    mistakes = []
    for row in library.store.most_repeated(limit):
        lessons = library.store.lessons(digest=row.pop("digest"), vetoed=False, archived=False, held="")
        mistakes.append(
            Mistake(
                title=max(lessons, key=lambda lesson: lesson.sessions).title,
                lessons=tuple(lesson.id for lesson in lessons),
                waiting=tuple(lesson.id for lesson in lessons if lesson.status is not Status.VERIFIED),
                projects=tuple(dict.fromkeys(name_of(lesson.project) for lesson in lessons)),
                calls=calls_lost(
                    (one.session, one.calls) for lesson in lessons for one in library.store.evidence(lesson)
                ),
                **row,
            )
        )
    return mistakes
