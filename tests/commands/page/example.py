"""An example store: four months of made-up sessions in one project, learned and reviewed the real way."""

import math
import time
from datetime import timedelta

from freezegun import freeze_time

from experience import capture, clock
from experience.actor import Actor
from experience.injection import moments
from experience.library import Library
from tests.builders import failed, injected, ran, story

PERSON = Actor("person (terminal)", is_person=True)
FIXES = {
    "yaml": (
        failed("pytest tests/", "ModuleNotFoundError: No module named 'yaml'"),
        failed("python3 -m pytest tests/", "ModuleNotFoundError: No module named 'yaml'"),
        ran("uv run pytest tests/", "41 passed in 2.10s"),
    ),
    "heap": (
        failed("npm run build", "FATAL ERROR: JavaScript heap out of memory"),
        ran("NODE_OPTIONS=--max-old-space-size=4096 npm run build", "built in 48s"),
    ),
    "compose": (
        failed("docker-compose up -d db", "docker-compose: command not found", code=127),
        ran("docker compose up -d db", "Container db Started"),
    ),
    "python": (
        failed("python report.py", "python: command not found", code=127),
        ran("python3 report.py", "Wrote 12 rows."),
    ),
    "locale": (
        failed("make docs", "locale.Error: unsupported locale setting"),
        ran("LC_ALL=C.UTF-8 make docs", "build succeeded."),
    ),
}
NO_DATABASE = failed(
    "make migrate", "psql: error: connection to server at localhost, port 5432 failed: Connection refused"
)


def candidate(library, fix, sessions=1):
    """Learn one of the fixes from that many sessions, and return the lesson's id."""
    stories = [
        story(
            *FIXES[fix], session=f"{fix}-{n}", host=("claude-code", "codex")[n % 2], start=time.time() - 3600 * (n + 1)
        )
        for n in range(sessions)
    ]
    learned = capture.learn(library, [str(one.write(library.home)) for one in stories])
    (lesson_id,) = {finding.lesson for finding in learned.episodes if finding.lesson}
    return lesson_id


def recalled(library, fix, session):
    """The mistake is made again, the lesson is injected, and the agent follows it."""
    failure, *_, success = FIXES[fix]
    context = moments.Context(library.home, library.project.root, "claude-code", session)
    given = moments.at_failure(context, failure.text, failure.output, failed=True)
    path = story(failure, injected(given.text), success, session=session).write(library.home)
    capture.learn(library, [str(path)])


def session(library, name, *steps):
    capture.learn(library, [str(story(*steps, session=name, start=time.time() - 600).write(library.home))])


def stopped(library, fix, name):
    """The mistake is about to be made again, the stop denies it, and the agent does as it says."""
    failure, *_, success = FIXES[fix]
    context = moments.Context(library.home, library.project.root, "claude-code", name)
    denial = moments.before_action(context, moments.Planned(failure.text))
    assert denial.denies
    session(library, name, success)


WEEKS = {
    "python": (3, 4, 2, 5, 4, 3, 4, 2, 3, 1, 2, 1, 1, 1),
    "locale": (1, 2, 3, 2, 3, 2, 3, 2, 2, 0, 0, 0, 0, 0),
    "yaml": (0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 2, 1, 3),
    "database": (0, 0, 0, 0, 0, 1, 0, 1, 2, 1, 0, 2, 3, 2),
}
"""How often each mistake was made, or was about to be."""
APPROVED_IN_WEEK = {"python": 6, "locale": 9}


def fill():
    """Fill the store in `EXPERIENCE_HOME`, for the current folder."""
    today = clock.now()
    with Library(actor=PERSON) as library, freeze_time(today) as calendar:
        for week, counts in enumerate(zip(*WEEKS.values(), strict=True)):
            calendar.move_to(today - timedelta(weeks=len(WEEKS["python"]) - week, days=today.weekday()))
            for fix in (fix for fix, when in APPROVED_IN_WEEK.items() if when == week):
                library.approve(next(one.id for one in library.lessons() if FIXES[fix][0].text[:4] in one.title))
            for fix, n in ((fix, n) for fix, times in zip(WEEKS, counts, strict=True) for n in range(times)):
                calendar.tick(timedelta(hours=9))
                name = f"{fix}-{week}-{n}"
                if week >= APPROVED_IN_WEEK.get(fix, math.inf):
                    stopped(library, fix, name)
                else:
                    session(library, name, *FIXES.get(fix, [NO_DATABASE]))
        calendar.move_to(today)
        candidate(library, "compose")
