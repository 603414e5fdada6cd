"""Learning from sessions that are over."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from experience.capture.findings import Finding
from experience.capture.live import left_over
from experience.capture.path import capture, release
from experience.capture.reading import Reading
from experience.lesson import Status
from experience.library import Library
from experience.projects import name_of
from experience.transcripts import NotATranscript


class File(NamedTuple):
    """The counts are of what had not been read before."""

    path: str
    host: str
    session: str
    tool_calls: int
    bad_lines: int


class Learned:
    def __init__(self) -> None:
        self.files: list[File] = []
        self.skipped: list[NotATranscript] = []
        self.episodes: list[Finding] = []
        self.corrections: list[str] = []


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


def learn(
    library: Library,
    files: Iterable[str],
    *,
    again: bool = False,
    rehearsal: bool = False,
    progress: Callable[[str], None] = lambda path: None,
) -> Learned:
    """Read these files, then whatever live capture left waiting. `again` judges refused episodes afresh.

    For a dry run, pass `library.rehearsal()` and set `rehearsal`.
    """
    learned = Learned()
    learned.episodes += release(library, live=False)
    for path in files:
        try:
            reading = Reading(library, path, live=False, again=again, rehearsal=rehearsal)
            if reading.has_news:
                capture(library, reading)
        except NotATranscript as problem:
            learned.skipped.append(problem)
        else:
            session = reading.session
            learned.files.append(File(path, session.host, session.id, reading.tool_calls, reading.bad_lines))
            learned.episodes += reading.findings
            learned.corrections += reading.corrections
        progress(path)
    if not rehearsal:
        learned.episodes += [one for one in left_over(library, None) if one.outcome != "deferred"]
        learned.episodes += release(library, live=False)
    return learned


_MOST_REPEATED = """
SELECT digest, count(*) AS times, count(DISTINCT session) AS sessions, sum(calls) AS calls
FROM lessons JOIN evidence ON lesson = number
WHERE digest IS NOT NULL AND origin = 'auto' AND NOT vetoed AND NOT archived
GROUP BY digest ORDER BY count(DISTINCT session) DESC, times DESC, sum(calls) DESC, min(number) LIMIT ?
"""


def most_repeated(library: Library, limit: int = 5) -> list[Mistake]:
    """Across all projects: the same mistake in two of them is two lessons with one fingerprint."""
    mistakes = []
    for row in library.store.select(_MOST_REPEATED, limit):
        lessons = library.store.where("digest = ? AND NOT vetoed AND NOT archived", row.pop("digest"))
        mistakes.append(
            Mistake(
                title=lessons[0].title,
                lessons=tuple(lesson.id for lesson in lessons),
                waiting=tuple(lesson.id for lesson in lessons if lesson.status is not Status.VERIFIED),
                projects=tuple(dict.fromkeys(name_of(lesson.project) for lesson in lessons)),
                **row,
            )
        )
    return mistakes
