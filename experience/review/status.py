"""Where things stand: what waits, and what was given and stopped lately."""

from datetime import datetime, timedelta

from attrs import frozen

from experience import clock
from experience.lessons.lesson import Status
from experience.library import Library
from experience.projects import Project
from experience.review.scope import is_outside_a_project
from experience.store import tallies
from experience.store.tallies import LessonTally

DAYS = 7
NAMED = 3


@frozen
class Mention:
    id: str
    title: str | None
    """None when the reader is an agent and the lesson is not approved."""


@frozen
class Use:
    lesson: Mention
    times: int
    latest: datetime


@frozen
class Lately:
    times: int
    latest: list[Use]
    """The few lessons that were used last."""


@frozen(kw_only=True)
class Situation:
    project: str | None
    """None outside a project, where the figures are those of all projects."""
    here: LessonTally
    everywhere: LessonTally
    most_seen: list[Mention]
    """A few of those that wait."""
    given: Lately
    stopped: Lately


def situation(library: Library) -> Situation:
    """Changes nothing, and makes no store where there is none."""
    project = None if is_outside_a_project(library) else library.project
    if not library.has_store:
        library = library.rehearsal(empty=True)
    return Situation(
        project=project.name if project else None,
        here=tallies.of_lessons(library.store, project),
        everywhere=tallies.of_lessons(library.store, None),
        most_seen=[_mention(library, number) for number in tallies.most_seen_waiting(library.store, project, NAMED)],
        given=_lately(library, project, stops=False),
        stopped=_lately(library, project, stops=True),
    )


def _lately(library: Library, project: Project | None, stops: bool) -> Lately:
    uses = tallies.uses_since(library.store, project, clock.now() - timedelta(days=DAYS), stops=stops)
    latest = [Use(_mention(library, one.lesson), one.times, one.latest) for one in uses[:NAMED]]
    return Lately(sum(one.times for one in uses), latest)


def _mention(library: Library, number: int) -> Mention:
    lesson = library.get(number)
    return Mention(lesson.id, lesson.title if library.actor.is_person or lesson.status is Status.VERIFIED else None)
