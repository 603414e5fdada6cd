"""Finds the transcripts that are asked for, and fills the views from them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime
from functools import cache, partial

from attrs import evolve

from experience import projects, transcripts, workers
from experience.analysis.rows import SESSIONS_FROM_FILES, LessonRow
from experience.analysis.tables.engine import Engine
from experience.analysis.tables.packing import batches
from experience.analysis.tables.reading import Advance, TranscriptFile, read, read_share, size_of
from experience.errors import ExperienceError
from experience.lessons.lesson import Lesson, Status
from gates.trace import Session

JOB_BYTES = 12 << 20
"""Small files are read together, as each batch that the engine loads has its price."""

_RANDOM_ID = "length(id) >= 20"
"""A call id this long is unique. Shorter ones are counters."""
# A fork's copy of a call may lack the mark of its original, or have a new time, but not both.
_COPIES = (
    ("calls", f"root, id, CASE WHEN NOT {_RANDOM_ID} THEN (agent, time) END", "true"),
    ("calls", "time, id", _RANDOM_ID),
    ("turns", "root, agent, time, request", "true"),
    ("events", "root, agent, time, detail", "true"),
)
"""A view, what makes two of its rows the same, and for which rows that holds."""
_COSTS = """
    UPDATE calls SET reply = cost.reply, tokens = cost.tokens, seconds = if(cost.gap <= 660, cost.gap, NULL) FROM (
        SELECT c.rowid AS row, r.line AS reply, r.tokens // count(*) OVER (PARTITION BY c.file, r.line) AS tokens,
            epoch(lead(time) OVER (PARTITION BY c.file, agent, turn ORDER BY time, c.line, step) - time) AS gap
        FROM (SELECT rowid, hash(file) AS file, agent, turn, time, line, step FROM calls) c
        ASOF LEFT JOIN (SELECT hash(file) AS file, line, tokens FROM replies) r ON c.file = r.file AND c.line <= r.line
    ) cost WHERE calls.rowid = cost.row
"""
"""No host lets a command run for over ten minutes, so a longer gap is a person who was away."""


def find_sources(
    paths: Iterable[str], project: projects.Project | None, since: datetime | None
) -> list[TranscriptFile]:
    """The transcripts under `paths`, or else in the hosts' history. Sessions come before their forks and subagents."""
    paths = list(paths)
    for path in paths:
        if not os.path.exists(path):
            raise ExperienceError(f"{path}: no such file or folder.")
    locate = cache(projects.locate)
    sources, unreadable = [], []
    for path in transcripts.transcripts_in(paths) if paths else transcripts.history():
        size, changed = transcripts.size_and_time(path)
        if since and not paths and changed < since.timestamp():
            continue  # Only a host's own files are sure to have true times; a copy's could be anything.
        try:
            session = transcripts.open_trace(path).session
        except transcripts.NotATranscript as error:
            unreadable.append(TranscriptFile(path, size, Session(host="", id=""), problem=error.reason))
            continue
        home = locate(session.folder, session.remote)
        if project is None or any(map(project.holds, home.keys)):
            sources.append(
                (bool(session.agent), session.started, changed, TranscriptFile(path, size, session, home.key))
            )
    # A fork starts when its original does, so the file that was finished first is taken for the original.
    found = list(_rooted(source for *_, source in sorted(sources, key=lambda entry: entry[:3])))
    folders = {os.path.dirname(source.path) for source in found}
    return found + [file for file in unreadable if project is None or os.path.dirname(file.path) in folders]


def _rooted(sources: Iterable[TranscriptFile]) -> Iterator[TranscriptFile]:
    roots: dict[str, str] = {}
    for source in sources:
        session = source.session
        root = roots.setdefault(session.id, roots.get(session.lineage, session.id))
        if session.lineage:
            roots.setdefault(session.lineage, root)
        yield evolve(source, root=root)


def saved_outputs(sources: Iterable[TranscriptFile]) -> int:
    """How many long outputs lie in `SESSION/tool-results/`. The readers join them to their calls."""
    folders = (os.path.join(os.path.splitext(source.path)[0], "tool-results") for source in sources)
    return sum(len(names) for folder in folders for _, _, names in os.walk(folder))


def fill(engine: Engine, sources: Iterable[TranscriptFile], since: datetime | None, advance: Advance) -> None:
    start, sizes = since.timestamp() if since else 0, {job: size_of(job) for job in _jobs(sources)}
    with closing(workers.results(partial(read_share, start), sizes)) as results:
        for job, ready in zip(sizes, results, strict=True):
            for batch in read(job, start, advance) if ready is None else ready:
                engine.load(batch)
            advance(0 if ready is None else sizes[job])
    engine.run(f"INSERT INTO sessions {SESSIONS_FROM_FILES}")
    engine.run(_COSTS)
    for view, same, among in _COPIES:
        original = f"arg_min(hash(file), rowid) OVER (PARTITION BY hash({same}))"
        copies = f"SELECT rowid FROM {view} WHERE {among} QUALIFY hash(file) <> {original}"
        engine.run(f"UPDATE {view} SET inherited = true WHERE rowid IN ({copies})")


def _jobs(sources: Iterable[TranscriptFile]) -> Iterator[tuple[TranscriptFile, ...]]:
    job: list[TranscriptFile] = []
    size = 0
    for source in sources:
        if job and size + source.size > JOB_BYTES:
            yield tuple(job)
            job, size = [], 0
        job.append(source)
        size += source.size
    yield tuple(job)


def fill_lessons(engine: Engine, lessons: Iterable[Lesson], *, for_agent: bool) -> None:
    for batch in batches(_lesson_row(lesson, for_agent) for lesson in lessons):
        engine.load(batch)


def _lesson_row(lesson: Lesson, for_agent: bool) -> LessonRow:
    """An agent gets no steps that a person has not approved."""
    withheld = for_agent and (lesson.status is not Status.VERIFIED or lesson.archived)
    return LessonRow(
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
