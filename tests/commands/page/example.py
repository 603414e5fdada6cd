"""An example store: four months of made-up sessions in one project, learned and reviewed the real way."""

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


def fill():
    """Fill the store in `EXPERIENCE_HOME`, for the current folder."""
    today = clock.now()
    with Library(actor=PERSON) as library, freeze_time(today - timedelta(days=110)) as calendar:
        python, locale = candidate(library, "python", 2), candidate(library, "locale")
        library.approve(python, everywhere=True)
        library.teach("The tests need the database", ["docker compose up -d db", "make test"])
        for n in range(4):
            calendar.tick(timedelta(days=24))
            recalled(library, "python", session=f"later-{n}")
        library.approve(locale)
        calendar.move_to(today)
        for fix, sessions in (("yaml", 3), ("heap", 2), ("compose", 1)):
            candidate(library, fix, sessions)
