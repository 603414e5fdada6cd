"""The API of the `correction-logger` plugin, on our store."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

from experience import clock, settings
from experience.actor import Actor
from experience.corrections import health, statistics, sync, ways_in
from experience.corrections.errors import Code, CorrectionError, coded
from experience.corrections.health import Health
from experience.corrections.records import CorrectionRecord, record_of
from experience.corrections.statistics import CorrectionStatistics
from experience.corrections.sync import ImportedLines, LineFault
from experience.diagnosis import explain
from experience.errors import ExperienceError
from experience.lessons.lesson import Correction, Status
from experience.library import Library
from experience.store import corrections as stored
from experience.store import search

SORT_KEYS = ("timestamp", "priority", "effectiveness", "sessions")
_PLUGINS_KEYS = {
    "corrections_file": "correctionsFile",
    "max_lines_per_file": "correctionsMaxLines",
    "archive_directory": "correctionsArchiveDir",
}


@runtime_checkable
class MemoryAdapter(Protocol):
    def log_correction(
        self, user_input: str, agent_response: str, corrected_response: str, context: object = None
    ) -> str: ...

    def get_recent_corrections(self, limit: int = 50) -> list[CorrectionRecord]: ...

    def get_stats(self) -> CorrectionStatistics: ...

    def health_check(self) -> Health: ...


class CorrectionLogger:
    """Logs and finds corrections from Python. It holds nothing open, so threads and forks may share one.

    `config` overrides the three settings of the file, by our names or the plugin's.
    """

    def __init__(
        self,
        config: Mapping[str, object] | None = None,
        *,
        home: str | os.PathLike[str] | None = None,
        folder: str | os.PathLike[str] | None = None,
        actor: Actor | None = None,
    ) -> None:
        self._overrides = _overrides(config or {})
        self._home, self._folder, self._actor = home, folder, actor
        self._has_taken_in = False
        self.unreadable: list[LineFault] = []
        """The lines of the file and its archives that could not be read when we last looked."""

    def log_correction(
        self, user_input: str, agent_response: str, corrected_response: str, context: object = None
    ) -> str:
        """Store a candidate, append it to the file, and return its id."""
        with self._library(take_in=not self._has_taken_in) as library:
            return ways_in.log(library, Correction(user_input, agent_response, corrected_response, context)).id

    def get_recent_corrections(
        self,
        limit: int = 50,
        *,
        status: str | None = None,
        error_type: str | None = None,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        context: Mapping[str, object] | None = None,
        sort_by: Literal["timestamp", "priority", "effectiveness", "sessions"] = "timestamp",
        descending: bool = True,
    ) -> list[CorrectionRecord]:
        """The corrections of every project, newest first. Those turned down are listed only by `status`."""
        _choice("status", status, (None, *Status))
        _choice("sort_by", sort_by, SORT_KEYS)
        with self._library() as library:
            records = map(record_of, stored.listed(library.store, status, _stamp(since), _stamp(until)))
        wanted = [one for one in records if error_type in (None, one["error_type"]) and _holds(one["context"], context)]
        wanted.sort(key=lambda one: (one[sort_by], one["timestamp"]))
        return (wanted[::-1] if descending else wanted)[: _count(limit)]

    def search_corrections(self, query: str, limit: int = 20) -> list[CorrectionRecord]:
        """The corrections that match, best first, candidates included. No character of the query is syntax."""
        with self._library() as library:
            lessons = map(library.get, search.search(library.store.db, query, corrections_only=True))
            return [record_of(one) for one in islice((one for one in lessons if not one.vetoed), _count(limit))]

    def check_corrections_for_action(self, action: str, session: str = "") -> list[CorrectionRecord]:
        """The approved corrections that bear on a planned command or edit; once each, if a `session` is named."""
        with self._library(take_in=False) as library:
            records = [record_of(library.get(finding.id)) for finding in explain.check(library, action, session)]
        return [record | {"corrected_response": record["rule"]} for record in records]

    def helped(self, correction_id: str | int, helped: bool = True) -> float:
        """Count a person's feedback, and return the new effectiveness. In an agent's shell it is refused."""
        with self._library(take_in=False, decides=True) as library:
            if not library.get(correction_id).correction:
                raise CorrectionError(f"{correction_id} is a lesson, but not a correction.")
            return record_of(library.feedback(correction_id, helped))["effectiveness"]

    def import_file(self, path: str | os.PathLike[str]) -> ImportedLines:
        """Take in any file in the format of corrections.md, as candidates. It is left as it is."""
        with self._library(take_in=False) as library:
            try:
                return sync.import_file(library, Path(path))
            except OSError as error:
                raise CorrectionError(f"Cannot read {path}: {error.strerror}.") from None

    def get_stats(self) -> CorrectionStatistics:
        with self._library() as library:
            return statistics.measure(library)

    def health_check(self) -> Health:
        """A report on what is wrong, which is never raised."""
        with self._library(take_in=False) as library:
            return health.check(library)

    @contextmanager
    def _library(self, *, take_in: bool = True, decides: bool = False) -> Iterator[Library]:
        actor = self._actor or Actor.detect("Python")
        # Logging is a program's work: it needs no person's rights, nor the backup that follows a person's decision.
        with (
            coded(),
            Library(self._home, self._folder, actor if decides else actor._replace(is_person=False)) as library,
        ):
            vars(library.settings).update(self._overrides)
            if take_in:
                self.unreadable, self._has_taken_in = sync.take_in(library), True
            yield library


class CorrectionLoggerAdapter(CorrectionLogger):
    """The `MemoryAdapter` that the entry point `experience.memory_adapters` names."""

    name = health.PLUGIN


def _overrides(config: Mapping[str, object]) -> dict[str, object]:
    """Our settings among the plugin's. Its other keys concern machinery that we lack, and are passed over."""
    if not isinstance(config, Mapping):
        raise CorrectionError(f"The configuration must be a mapping, not {type(config).__name__}.", Code.CONFIGURATION)
    overrides: dict[str, object] = {}
    for key, value in config.items():
        if (ours := _PLUGINS_KEYS.get(key, key)) in _PLUGINS_KEYS.values():
            setting = settings.find(ours)
            try:
                overrides[setting.attribute] = setting.coerce(str(value) if isinstance(value, Path) else value)
            except ExperienceError as error:
                raise CorrectionError(str(error), Code.CONFIGURATION) from None
    return overrides


def _choice(name: str, given: str | None, known: tuple[str | None, ...]) -> None:
    if given not in known:
        raise CorrectionError(f"{name} must be one of {', '.join(filter(None, known))}, not {given}.")


def _count(limit: int) -> int:
    if not isinstance(limit, int) or limit < 0:
        raise CorrectionError(f"The limit must be a whole number from 0 up, not {limit!r}.")
    return limit


def _stamp(time: datetime | str | None) -> str | None:
    try:
        return None if time is None else clock.stamp(clock.parse(time) if isinstance(time, str) else time)
    except ValueError:
        raise CorrectionError(f"{time} is not a time such as 2026-03-18 or 2026-03-18T15:30:00Z.") from None


def _holds(context: object, wanted: Mapping[str, object] | None) -> bool:
    return all(isinstance(context, dict) and context.get(key) == value for key, value in (wanted or {}).items())
