"""What was read, and what was skipped."""

from datetime import date

from attrs import frozen

from experience.analysis.engine import Engine
from experience.analysis.rows import FileRow, SessionRow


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
    record_types: dict[str, int]
    bad_lines: int
    skipped_files: tuple[Skipped, ...]


def overview_of(engine: Engine, saved_outputs: int) -> Overview:
    files, sessions = list(engine.select(FileRow, "ORDER BY file")), list(engine.select(SessionRow))
    ((inherited, failed),) = engine.run(
        "SELECT count(*) FILTER (inherited), count(*) FILTER (error_class <> '' AND NOT inherited) FROM calls"
    ).fetchall()
    return Overview(
        sessions=len(sessions),
        hosts=dict(engine.run("SELECT host, count(*) FROM sessions GROUP BY 1 ORDER BY 2 DESC, 1").fetchall()),
        projects=len({session.project for session in sessions}),
        first=min((session.started.date() for session in sessions if session.started), default=None),
        last=max((session.ended.date() for session in sessions if session.ended), default=None),
        files=len(files),
        subagent_files=sum(bool(file.agent) for file in files),
        saved_outputs=saved_outputs,
        calls=sum(file.calls for file in files),
        inherited_calls=inherited,
        failed_calls=failed,
        record_types=dict(engine.run("SELECT type, sum(count) FROM records GROUP BY 1 ORDER BY 2 DESC, 1").fetchall()),
        bad_lines=sum(file.bad_lines for file in files),
        skipped_files=tuple(Skipped(file.file, file.problem) for file in files if file.problem),
    )
