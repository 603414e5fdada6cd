"""What each decision does to a lesson. Pure: the library stores the result and writes the audit trail."""

from collections.abc import Iterable
from datetime import datetime

from attrs import evolve

from experience.errors import ExperienceError
from experience.lessons.lesson import Lesson, Status, Stop, Text
from gates.redaction import redact

HARMS_UNTIL_STALE = 2


def clean(text: Text) -> Text:
    """Text as it may be stored: trimmed, its title on one line, and with no secrets."""
    text = evolve(text, title=" ".join(text.title.split())).rewritten(lambda part: redact(part.strip()))
    if not text.title:
        raise ExperienceError("A lesson needs a title.")
    if not text.steps:
        raise ExperienceError("A lesson needs at least one step.")
    return text


def within(text: Text, max_chars: int) -> Text:
    if (size := sum(map(len, text.parts))) > max_chars:
        raise ExperienceError(f"The lesson has {size:,} characters, and maxRecordChars allows {max_chars:,}.")
    return text


def approved(lesson: Lesson, now: datetime, everywhere: bool = False) -> Lesson:
    return evolve(
        lesson.as_offered,
        status=Status.VERIFIED,
        project=None if everywhere else lesson.project,
        archived=False,
        vetoed=False,
        concern="",
        held="",
        stop=lesson.stop and evolve(lesson.stop, armed=True),
        refreshed=now,
    )


def rejected(lesson: Lesson) -> Lesson:
    """The lesson, turned down. If new text or a stop waits beside approved text, only that is turned down."""
    if (lesson.revision or lesson.stop_waits) and lesson.status is Status.VERIFIED:
        return evolve(lesson, revision=None, concern="", stop=None if lesson.stop_waits else lesson.stop)
    return retired(lesson, Status.REJECTED)


def retired(lesson: Lesson, status: Status) -> Lesson:
    return evolve(lesson, status=status, vetoed=True, pinned=False, revision=None, concern="", held="")


def edited(lesson: Lesson, text: Text) -> Lesson:
    """The lesson with its new text.

    A stop that was read from a correction's words follows them, and waits for approval if that changes it.
    """
    lesson = evolve(lesson.worded(text), revision=None)
    if lesson.correction and not (lesson.stop and lesson.stop.by_person):
        stop = stop_of_rule(text)
        is_the_same = stop and lesson.stop and stop.patterns == lesson.stop.patterns
        return lesson if is_the_same else evolve(lesson, stop=stop)
    return lesson


def stop_patterns(typed: Iterable[str]) -> tuple[str, ...]:
    """Patterns as they may be stored, or an error that says what is wrong with one."""
    from gates.stops.pattern import BadPattern, parse

    try:
        return tuple(parse(redact(text)).text for text in typed)
    except BadPattern as error:
        raise ExperienceError(str(error)) from None


def stop_of_rule(text: Text) -> Stop | None:
    """What a correction forbids, not yet armed; None if it can only be briefed."""
    from gates.correction import forbidden_by

    patterns, once = forbidden_by(text.steps[0], "".join(text.pitfalls[-1:]))
    return Stop(tuple(pattern.text for pattern in patterns), once) if patterns else None


def pinned(lesson: Lesson) -> Lesson:
    if lesson.archived:
        raise ExperienceError(f"{lesson.id} is archived. Bring it back with: experience restore {lesson.id}")
    return evolve(lesson, pinned=True)


def archived(lesson: Lesson) -> Lesson:
    if lesson.status is Status.VERIFIED:
        raise ExperienceError(
            f"{lesson.id} is verified, so it is never archived. Retire it with: experience supersede {lesson.id}"
        )
    if lesson.pinned:
        raise ExperienceError(f"{lesson.id} is pinned. Unpin it first: experience unpin {lesson.id}")
    return evolve(lesson, archived=True, concern="")


def restored(lesson: Lesson) -> Lesson:
    if not lesson.archived:
        raise ExperienceError(f"{lesson.id} is not archived.")
    return evolve(lesson, archived=False, concern="")


def judged(lesson: Lesson, helped: bool, now: datetime) -> Lesson:
    if helped:
        return evolve(lesson, helped=lesson.helped + 1, refreshed=max(lesson.refreshed, now))
    harmed = lesson.harmed + 1
    stale = harmed >= HARMS_UNTIL_STALE and not lesson.vetoed
    return evolve(lesson, harmed=harmed, concern=f"stale: it has harmed {harmed} times" if stale else lesson.concern)
