"""Keeping the store and corrections.md in step: what we learn goes out, and what others append comes in, once."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from datetime import UTC
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import astuple, frozen

from experience import clock, home, intake
from experience.corrections import drafting, file_format
from experience.corrections.errors import CorrectionError
from experience.corrections.file_format import Line, Unreadable
from experience.corrections.markdown_file import PATIENCE, Journal, Page
from experience.errors import ExperienceError, StoreError
from experience.lessons.lesson import Correction, Evidence, Lesson, Origin
from gates.redaction.credentials import MASK

if TYPE_CHECKING:
    from experience.library import Library

_LINES_PER_TRANSACTION = 100
"""Few enough that hooks are not kept waiting by a long import."""
_BRIEF_PATIENCE = 0.5
_SAME_TIME_AND_ANSWER = (
    "correction IS NOT NULL AND created = ? AND json_extract(correction, '$.corrected_response') = ?"
)


@frozen
class Problem:
    path: str
    line: int
    """0 when the whole file cannot be read."""
    reason: str

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}: {self.reason}" if self.line else f"{self.path}: {self.reason}"


@frozen
class Imported:
    imported: int = 0
    known: int = 0
    unreadable: tuple[Problem, ...] = ()


def journal_of(library: Library) -> Journal:
    return Journal.of(library.settings, library.home)


def write(library: Library, lesson: Lesson, correction: Correction, patience: float = PATIENCE) -> None:
    """Append a correction while it is being stored. If we are killed in between, the line is taken in later."""
    line = Line(lesson.created.astimezone(), correction)
    with library.store.writing():
        journal_of(library).append(line, patience)
        _mark(library, line)


def reflect(library: Library, lesson: Lesson) -> None:
    """Mirror a correction for those who keep the file. The lesson matters more than its copy, so this never fails."""
    is_rehearsal = not library.store.select("PRAGMA database_list")[0]["file"]
    if lesson.correction and os.path.exists(journal_of(library).file) and not is_rehearsal:
        try:
            write(library, lesson, lesson.correction, _BRIEF_PATIENCE)
        except CorrectionError as error:
            home.log(library.home, f"{lesson.id} was not mirrored. {error}")


def take_in(library: Library) -> list[Problem]:
    """Make candidates of new lines in the file and its archives, and return what cannot be read in them."""
    problems = []
    for path in journal_of(library).files():
        try:
            with suppress(FileNotFoundError):  # It has just been archived, and is found there next time.
                problems += _take_in_if_changed(library, path)
        except OSError as error:
            problems.append(Problem(str(path), 0, error.strerror or str(error)))
        except StoreError:  # A read-only store can still be read, and a damaged one speaks for itself.
            break
    return problems


def import_file(library: Library, path: Path) -> Imported:
    found = list(file_format.read(Page.read(path).text))
    problems = [Problem(str(path), each.number, each.reason) for each in found if isinstance(each, Unreadable)]
    readable = [each for each in found if isinstance(each, Line)]
    new = [line for line in readable if not _is_marked(library, line)]
    imported = refused = 0
    for start in range(0, len(new), _LINES_PER_TRANSACTION):
        with library.store.writing():
            for line in new[start : start + _LINES_PER_TRANSACTION]:
                try:
                    imported += _import_line(library, line)
                except CorrectionError as error:
                    problems.append(Problem(str(path), line.number, error.message))
                    refused += 1
    return Imported(imported, len(readable) - imported - refused, tuple(sorted(problems, key=lambda one: one.line)))


def scrub(library: Library, secret: str) -> list[Path]:
    """Mask a leaked secret in the file, its archives and its backups, and name those that held it."""
    if not secret:
        raise ExperienceError("Say which text to erase.")

    def masked(text: str) -> str:
        for spelling in sorted(file_format.spellings(secret), key=len, reverse=True):
            text = text.replace(spelling, MASK)
        return text

    return journal_of(library).rewrite(masked)


def _take_in_if_changed(library: Library, path: Path) -> list[Problem]:
    status = path.stat()
    signature = f"{status.st_size} {status.st_mtime_ns}"
    query = "SELECT unreadable FROM correction_files WHERE path = ? AND signature = ?"
    if unchanged := library.store.select(query, str(path), signature):
        return [Problem(str(path), *problem) for problem in json.loads(unchanged[0]["unreadable"])]
    problems = list(import_file(library, path).unreadable)
    unreadable = json.dumps([astuple(problem)[1:] for problem in problems])
    with library.store.writing():
        library.store.db.execute("REPLACE INTO correction_files VALUES (?, ?, ?)", (str(path), signature, unreadable))
    return problems


def _import_line(library: Library, line: Line) -> bool:
    correction = drafting.cleaned(line.correction)
    text, time = drafting.text_of(correction, correction.agent_response), line.time.astimezone(UTC)
    if not _mark(library, line):  # Another process got there first.
        return False
    # A line has a key that this store never saw once it is scrubbed, or once the store is restored from an export.
    twins = library.store.where(_SAME_TIME_AND_ANSWER, clock.stamp(time), correction.corrected_response)
    if any(twin.correction == correction for twin in twins):
        return False
    intake.admit(
        library, intake.Proposal(text, Origin.IMPORTED, correction=correction), Evidence(session="", time=time)
    )
    return True


def _is_marked(library: Library, line: Line) -> bool:
    return bool(library.store.select("SELECT 1 FROM correction_lines WHERE key = ?", line.key))


def _mark(library: Library, line: Line) -> bool:
    """Note that the store holds this line, and say whether that is news."""
    return library.store.db.execute("INSERT OR IGNORE INTO correction_lines VALUES (?)", (line.key,)).rowcount == 1
