"""Why a command or an edit would be stopped, or why not."""

from attrs import frozen

from experience.diagnosis import explain
from experience.injection.context import Context
from experience.injection.log import Log
from experience.lessons.lesson import Lesson, Status, Stop
from experience.library import Library


@frozen
class StopExplanation:
    id: str
    pattern: str
    stops: bool
    reason: str


def explain_stops(library: Library, action: str, session: str = "", host: str | None = None) -> list[StopExplanation]:
    """Every lesson whose stop matches, whatever its status. `action` is a command line, or `edit PATH`."""
    log = Log(library.store.db, Context(library.home, library.project.root, host or "", session))
    lifted, stopped, found = log.lifted(), log.stopped(), []
    for lesson, stop, pattern in explain.matching_stops(library, action):
        if lesson.number in lifted:
            hindrance = "it is lifted for this session"
        elif stop.once and lesson.number in stopped:
            hindrance = "it has stopped once in this session, so the next try goes through"
        else:
            hindrance = _hindrance(library, lesson, stop, host)
        reason = hindrance or ("once in a context" if stop.once else "every time")
        found.append(StopExplanation(lesson.id, pattern, not hindrance, reason))
    return found


def _hindrance(library: Library, lesson: Lesson, stop: Stop, host: str | None) -> str:
    if excluded := explain.exclusion(library, lesson, host):
        return excluded
    if not (stop.armed and lesson.status is Status.VERIFIED):
        return "its stop waits for approval in review"
    return next(
        (f"the setting `{name}` is off" for name in ("recall", "stops") if not getattr(library.settings, name)), ""
    )
