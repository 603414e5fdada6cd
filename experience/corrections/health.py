"""Whether corrections can be kept: each part is really tried, and nothing is added to the file."""

import os
from collections.abc import Callable
from typing import TypedDict

import experience
from experience import clock
from experience.corrections import file_format, sync
from experience.corrections.errors import Code, CorrectionError, coded
from experience.corrections.markdown_file import FileText
from experience.corrections.sync import LineFault
from experience.library import Library
from experience.store import corrections as stored

PLUGIN = "correction-logger"
_PROBLEMS_NAMED = 5


class Figures(TypedDict):
    total_corrections: int
    last_correction_time: str | None
    file_size_bytes: int
    file_writable: bool


class Health(TypedDict):
    healthy: bool
    status: str
    """`healthy`, `degraded` when only some lines cannot be read, or `unhealthy`."""
    message: str
    error_code: str | None
    stats: Figures
    unreadable: list[str]
    plugin: str
    version: str
    timestamp: str


def check(library: Library) -> Health:
    journal = sync.file_of(library)
    figures = Figures(total_corrections=0, last_correction_time=None, file_size_bytes=0, file_writable=False)
    problems: list[LineFault] = []

    def settings() -> None:
        if library.settings.problem:
            raise CorrectionError(library.settings.problem, Code.CONFIGURATION)

    def file() -> None:
        if os.path.isfile(journal.file):
            figures["file_size_bytes"] = journal.file.stat().st_size
            problems.extend(_unreadable(str(journal.file), journal.current()))
        journal.try_writing()
        figures["file_writable"] = True

    def store() -> None:
        problems.extend(set(sync.take_in(library)).difference(problems))
        figures["total_corrections"], figures["last_correction_time"] = stored.count_and_latest(library.store)
        stored.try_writing(library.store)

    errors = [error for error in map(_failure, (settings, file, store)) if error]
    unreadable = [str(problem) for problem in sorted(problems, key=lambda one: (one.path, one.line))]
    return Health(
        healthy=not (errors or problems),
        status="unhealthy" if errors else "degraded" if problems else "healthy",
        message=" ".join(map(str, errors)) or _summary(unreadable, str(journal.file)),
        error_code=errors[0].code.value if errors else None,
        stats=figures,
        unreadable=unreadable,
        plugin=PLUGIN,
        version=experience.__version__,
        timestamp=clock.stamp(clock.now()),
    )


def _failure(trial: Callable[[], None]) -> CorrectionError | None:
    try:
        with coded():
            trial()
    except CorrectionError as error:
        return error
    return None


def _unreadable(path: str, page: FileText) -> list[LineFault]:
    found = file_format.read(page.text)
    return [LineFault(path, each.number, each.reason) for each in found if isinstance(each, file_format.Unreadable)]


def _summary(unreadable: list[str], path: str) -> str:
    if not unreadable:
        return f"{path} can be written and read."
    more = f"; and {len(unreadable) - _PROBLEMS_NAMED:,} more" if len(unreadable) > _PROBLEMS_NAMED else ""
    return f"Not everything can be read. {'; '.join(unreadable[:_PROBLEMS_NAMED])}{more}."
