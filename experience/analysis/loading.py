"""Finds the transcripts that are asked for, and fills the views from them."""

import os
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache

from attrs import frozen

from experience import projects, transcripts
from experience.analysis.engine import Engine
from experience.analysis.filling import Filler, moment
from experience.analysis.rows import SESSIONS_FROM_FILES, FileRow, LessonRow, RecordRow
from experience.errors import ExperienceError
from experience.lesson import Lesson, Status
from gates.trace import Session

Advance = Callable[[float], None]
"""Is told how many more bytes have been read."""


@frozen
class Source:
    path: str
    size: int
    session: Session
    project: str = ""
    problem: str = ""
    """Why it cannot be read."""


def find_sources(paths: Iterable[str], project: projects.Project | None, since: datetime | None) -> list[Source]:
    """The transcripts under `paths`, or else in the hosts' history. Sessions come before their forks and subagents."""
    paths = list(paths)
    for path in paths:
        if not os.path.exists(path):
            raise ExperienceError(f"{path}: no such file or folder.")
    locate = cache(projects.locate)
    sources, unreadable = [], []
    for path in transcripts.transcripts_in(paths) if paths else transcripts.history():
        size, changed = _size_and_time(path)
        if since and not paths and changed < since.timestamp():
            continue  # Only a host's own files are sure to have true times; a copy's could be anything.
        try:
            session = transcripts.open_trace(path).session
        except transcripts.NotATranscript as error:
            unreadable.append(Source(path, size, Session(host="", id=""), problem=error.reason))
            continue
        home = locate(session.folder, session.remote)
        if project is None or any(map(project.holds, home.keys)):
            sources.append((bool(session.agent), session.started, changed, Source(path, size, session, home.key)))
    # A fork starts when its original does, so the file that was finished first is taken for the original.
    found = [source for *_, source in sorted(sources, key=lambda entry: entry[:3])]
    folders = {os.path.dirname(source.path) for source in found}
    return found + [file for file in unreadable if project is None or os.path.dirname(file.path) in folders]


def saved_outputs(sources: Iterable[Source]) -> int:
    """How many long outputs lie in `SESSION/tool-results/`. The readers join them to their calls."""
    folders = (os.path.join(os.path.splitext(source.path)[0], "tool-results") for source in sources)
    return sum(len(names) for folder in folders for _, _, names in os.walk(folder))


def fill(engine: Engine, sources: Iterable[Source], since: datetime | None, advance: Advance) -> None:
    roots: dict[str, str] = {}
    seen: set[int] = set()
    for source in sources:
        session = source.session
        root = roots.setdefault(session.id, roots.get(session.lineage, session.id))
        if session.lineage:
            roots.setdefault(session.lineage, root)
        filler = Filler(session, source.path, root, source.project, seen, engine.add)
        for row in _read(source, root, filler, since.timestamp() if since else 0, advance):
            engine.add(row)
    engine.flush()
    engine.run(f"INSERT INTO sessions {SESSIONS_FROM_FILES}")


def fill_lessons(engine: Engine, lessons: Iterable[Lesson], *, for_agent: bool) -> None:
    """An agent gets no steps that a person has not approved."""
    for lesson in lessons:
        withheld = for_agent and (lesson.status is not Status.VERIFIED or lesson.archived)
        engine.add(
            LessonRow(
                id=lesson.id,
                status=lesson.status.value,
                title=lesson.title,
                symptom=lesson.symptom,
                steps=[] if withheld else list(lesson.steps),
                pitfalls=[] if withheld else list(lesson.pitfalls),
                project=lesson.project,
                platform=lesson.platform,
                archived=lesson.archived,
                fingerprint=lesson.fingerprint.digest if lesson.fingerprint else "",
                sessions=lesson.sessions,
                helped=lesson.helped,
                harmed=lesson.harmed,
            )
        )
    engine.flush()


def _read(source: Source, root: str, filler: Filler, since: float, advance: Advance) -> Iterator[FileRow | RecordRow]:
    """Feed a file's entries to the filler, and give the rows about the file itself."""
    trace, problem, reported = None, source.problem, 0
    try:
        for entry in () if problem else (trace := transcripts.open_trace(source.path)):
            if (entry.time or source.session.started) >= since:
                filler.feed(entry)
            if trace and trace.offset > reported + (4 << 20):
                advance(trace.offset - reported)
                reported = trace.offset
    except (OSError, ExperienceError) as error:  # It was moved or damaged while we read; the other files still count.
        problem = str(error)
    filler.finish()
    advance(source.size - reported)
    if since and not (filler.last or filler.calls or problem):
        return
    session = source.session
    yield FileRow(
        file=source.path,
        session=session.id,
        root=root,
        host=session.host,
        version=session.version,
        platform=session.platform,
        project=source.project,
        folder=session.folder,
        agent=session.agent,
        started=moment(filler.first or session.started),
        ended=moment(filler.last or session.started),
        calls=filler.calls,
        bad_lines=trace.bad_lines if trace else 0,
        problem=problem,
    )
    yield from (RecordRow(source.path, kind, count) for kind, count in (trace.record_types.items() if trace else ()))


def _size_and_time(path: str) -> tuple[int, float]:
    try:
        status = os.stat(path)
    except OSError:
        return 0, 0
    return status.st_size, status.st_mtime
