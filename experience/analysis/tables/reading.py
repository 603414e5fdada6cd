"""Reads transcripts into batches of rows. It runs in workers too, so it knows nothing of the engine."""

from collections.abc import Callable, Iterable, Iterator

from attrs import frozen

from experience import transcripts
from experience.analysis.rows import FileRow, RecordRow, ReplyRow, Row
from experience.analysis.tables.filling import Filler, moment
from experience.analysis.tables.packing import Batch, batches
from experience.errors import ExperienceError
from gates.trace import Session

MOST_HELD = 64 << 20
"""A worker holds all the rows of a job, so it leaves a job of more bytes than this to its parent, which streams."""
_BETWEEN_REPORTS = 4 << 20

Advance = Callable[[float], None]
"""Is told how many more bytes have been read."""


@frozen
class TranscriptFile:
    path: str
    size: int
    session: Session
    project: str = ""
    root: str = ""
    """The same for a session and its forks."""
    problem: str = ""
    """Why it cannot be read."""


def size_of(sources: Iterable[TranscriptFile]) -> int:
    return sum(source.size for source in sources)


def read(sources: Iterable[TranscriptFile], since: float, advance: Advance = lambda _: None) -> Iterator[Batch]:
    return batches(row for source in sources for row in _rows(source, since, advance))


def read_share(since: float, jobs: list[tuple[TranscriptFile, ...]]) -> Iterator[list[Batch] | None]:
    for sources in jobs:
        yield list(read(sources, since)) if size_of(sources) <= MOST_HELD else None


def _rows(source: TranscriptFile, since: float, advance: Advance) -> Iterator[Row]:
    filler = Filler(source.session, source.path, source.root, source.project)
    trace, problem, reported = None, source.problem, 0
    replies: dict[str, tuple[int, int]] = {}
    try:
        if not problem:
            trace = transcripts.open_trace(source.path)
            trace.replies = replies
        for entry in trace or ():
            if (entry.time or source.session.started) >= since:
                filler.feed(entry)
            if trace and trace.offset > reported + _BETWEEN_REPORTS:
                yield from filler.rows
                filler.rows.clear()
                advance(trace.offset - reported)
                reported = trace.offset
    except (OSError, ExperienceError) as error:  # It was moved or damaged while we read; the other files still count.
        problem = str(error)
    filler.finish()
    yield from filler.rows
    advance(source.size - reported)
    if since and not (filler.last or filler.calls or problem):
        return
    yield from (ReplyRow(source.path, *reply) for reply in replies.values())
    session = source.session
    yield FileRow(
        file=source.path,
        session=session.id,
        root=source.root,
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
