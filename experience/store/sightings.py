"""Where a lesson's or a problem's failed calls can be found in the transcripts."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from experience.lessons.lesson import Lesson
from experience.store.lessons import Store


class Sighting(NamedTuple):
    path: str
    host: str
    time: float
    symptom: str
    call: str
    pass_call: str | None = None
    """None if nothing was seen to pass."""


def of_lessons(store: Store, lessons: Iterable[Lesson]) -> dict[int, list[Sighting]]:
    """By lesson number. Those that show the lesson's own steps come first, then any with a pass, the latest first."""
    query = """
        WITH seen AS (
            SELECT lesson, session, call, evidence.steps = lessons.steps AS shows_steps
            FROM json_each(?) CROSS JOIN lessons ON number = value CROSS JOIN evidence ON lesson = number
        ), located AS (
            SELECT session, fail_call AS call, pass_call, path, host, time, symptom FROM episodes
            WHERE lesson NOTNULL AND path != '' AND fail_call IN (SELECT call FROM seen)
            UNION SELECT session, call, (SELECT pass_call FROM episodes WHERE key = failures.key AND lesson NOTNULL),
                path, host, time, symptom FROM failures WHERE call IN (SELECT call FROM seen)
        )
        SELECT lesson, path, host, time, symptom, call, pass_call FROM located JOIN seen USING (session, call)
        ORDER BY shows_steps AND pass_call NOTNULL DESC, pass_call NOTNULL DESC, time DESC"""
    found: dict[int, list[Sighting]] = {}
    for row in store.select(query, json.dumps([lesson.number for lesson in lessons])):
        found.setdefault(row.pop("lesson"), []).append(Sighting(**row))
    return found
