"""A set of transcripts, ready to be analysed, queried and mined."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from datetime import date, datetime
from typing import Self

from attrs import evolve

from experience import clock, projects, transcripts
from experience.analysis import sequences
from experience.analysis.lessons import Lessons
from experience.analysis.mining.sequence import LEVELS, ToolSequence
from experience.analysis.overview import Overview, overview_of
from experience.analysis.ranking import ranked
from experience.analysis.report import Report
from experience.analysis.signals import SIGNALS, signals_named
from experience.analysis.study import Study
from experience.analysis.tables import loading, queries
from experience.analysis.tables.engine import Engine
from experience.analysis.tables.reading import Advance, size_of
from experience.errors import ExperienceError
from experience.library import Library

Path = str | os.PathLike[str]


class History:
    """With no `paths`, the hosts' own history of the current project; with some, every project in them.

    `confined` is for an agent: it may then only read, and only in the hosts' transcript folders.
    """

    def __init__(
        self,
        paths: Path | Iterable[Path] = (),
        *,
        project: Path | None = None,
        all_projects: bool = False,
        since: str | date | None = None,
        library: Library | None = None,
        confined: bool = False,
    ) -> None:
        named = [os.path.expanduser(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        if project is not None and all_projects:
            raise ExperienceError("Choose one project or all of them, not both.")
        self._confined, self._since = confined, _since(since)
        folders = [os.path.realpath(folder) for folder in transcripts.history_folders()] if confined else None
        if folders is not None:
            _must_be_inside(named, folders)
        with nullcontext(library) if library else Library() as library:
            self.project = None if named or all_projects else library.project
            """None is every project."""
            if project is not None:
                self.project = projects.locate(os.path.abspath(os.path.expanduser(project)))
            self._sources = loading.find_sources(named, self.project, self._since)
            self._paths, self._lessons = named, Lessons(library, {source.project for source in self._sources})
        if folders is not None:  # A link in a transcript folder can lead out of it.
            self._sources = [source for source in self._sources if _is_inside(source.path, folders)]
        self.size = size_of(self._sources)
        """How many bytes there are to read."""
        self._loaded = False
        self._engine = Engine(folders and [one for one in folders if not transcripts.holds_more_than_history(one)])
        loading.fill_lessons(self._engine, self._lessons.all, for_agent=confined)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.close()

    def load(self, advance: Advance = lambda _: None) -> None:
        """Read the transcripts. The other methods do so when they need to; call this first to follow the progress."""
        if not self._loaded:
            self._loaded = True
            loading.fill(self._engine, self._sources, self._since, advance)

    def analyze(self, signals: str | Iterable[str] = ()) -> Report:
        """The findings of the signals named, or of all, with the greatest saving first."""
        names = signals_named(signals)
        self.load()
        study = Study(self._engine, self._lessons, self._paths)
        findings = [evolve(finding, signal=name) for name in names for finding in SIGNALS[name](study)]
        return Report(self.overview(), names, ranked(self._engine, findings))

    def overview(self) -> Overview:
        self.load()
        return overview_of(self._engine, loading.saved_outputs(self._sources))

    def query(self, sql: str, most_rows: int = queries.MOST_ROWS) -> queries.QueryResult:
        """Any DuckDB query. `most_rows` applies only when confined."""
        if sql.encode(errors="replace").decode() != sql:
            raise ExperienceError("The query is not valid UTF-8.")
        if queries.needs_transcripts(sql):
            self.load()
        if self._confined:
            return queries.run_confined(self._engine, sql, most_rows)
        return queries.run_freely(self._engine, sql)

    def extract_tool_sequences(self, level: str = "tool") -> list[ToolSequence]:
        """What each agent did, in order: the `tool` names, or at the `command` level its shell commands too."""
        if level not in LEVELS:
            raise ExperienceError(f"There is no level {level[:40]}. The levels are {' and '.join(LEVELS)}.")
        self.load()
        return sequences.sequences_in(self._engine, level)


def extract_tool_sequences(paths: Path | Iterable[Path] = (), level: str = "tool") -> list[ToolSequence]:
    """The sequences in these transcripts, or in the current project's. `History` has finer ways to choose."""
    with History(paths) as history:
        return history.extract_tool_sequences(level)


def _since(given: str | date | None) -> datetime | None:
    if given is None:
        return None
    try:
        return clock.parse(str(given))
    except (ValueError, OverflowError):
        raise ExperienceError(f"{str(given)[:40]} is not a date. Write it as year-month-day: 2026-03-18") from None


def _is_inside(path: str, folders: list[str]) -> bool:
    return any((os.path.realpath(path) + os.sep).startswith(folder + os.sep) for folder in folders)


def _must_be_inside(paths: list[str], folders: list[str]) -> None:
    for path in paths:
        if "\0" in path or not _is_inside(path, folders):
            raise ExperienceError(f"{path} is outside the transcript folders: {', '.join(folders)}.")
