"""What was read, and what was skipped."""

from datetime import date

from attrs import frozen

from experience.analysis.rows import FileRow, SessionRow
from experience.analysis.tables.engine import Engine


@frozen
class Skipped:
    file: str
    reason: str


@frozen(kw_only=True)
class Overview:
    sessions: int
    hosts: dict[str, int]
    """The sessions of each."""
    projects: int
    first: date | None
    last: date | None
    files: int
    subagent_files: int
    saved_outputs: int
    calls: int
    inherited_calls: int
    """Those of `calls` that are a fork's copies."""
    failed_calls: int
    error_classes: dict[str, int]
    """The failed calls of each, whether they recur or not."""
    record_types: dict[str, int]
    bad_lines: int
    skipped_files: tuple[Skipped, ...]


def overview_of(engine: Engine, saved_outputs: int) -> Overview:
    files, sessions = list(engine.select(FileRow, "ORDER BY file")), list(engine.select(SessionRow))
    ((inherited,),) = engine.rows("SELECT count(*) FROM calls WHERE inherited")
    failed = _counts(engine, "SELECT error_class, count(*) FROM calls WHERE error_class <> '' AND NOT inherited")
    return Overview(
        sessions=len(sessions),
        hosts=_counts(engine, "SELECT host, count(*) FROM sessions"),
        projects=len({session.project for session in sessions}),
        first=min((session.started.date() for session in sessions if session.started), default=None),
        last=max((session.ended.date() for session in sessions if session.ended), default=None),
        files=len(files),
        subagent_files=sum(bool(file.agent) for file in files),
        saved_outputs=saved_outputs,
        calls=sum(file.calls for file in files),
        inherited_calls=inherited,
        failed_calls=sum(failed.values()),
        error_classes=failed,
        record_types=_counts(engine, "SELECT type, sum(count) FROM records"),
        bad_lines=sum(file.bad_lines for file in files),
        skipped_files=tuple(Skipped(file.file, file.problem) for file in files if file.problem),
    )


def _counts(engine: Engine, query: str) -> dict[str, int]:
    return dict(engine.run(f"{query} GROUP BY 1 ORDER BY 2 DESC, 1").fetchall())
