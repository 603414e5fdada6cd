"""Keeping the store and corrections.md in step: what we learn goes out, and what others append comes in, once."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from datetime import UTC
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from experience import home, intake
from experience.corrections import drafting, file_format
from experience.corrections.errors import CorrectionError
from experience.corrections.file_format import Line, Unreadable
from experience.corrections.markdown_file import PATIENCE, CorrectionsFile, FileText
from experience.errors import ExperienceError, StoreError
from experience.lessons.lesson import Correction, Evidence, Lesson, Origin
from experience.store import corrections as stored
from gates.redaction.credentials import MASK

if TYPE_CHECKING:
    from experience.library import Library

_LINES_PER_TRANSACTION = 100
"""Few enough that hooks are not kept waiting by a long import."""
_BRIEF_PATIENCE = 0.5


@frozen
class LineFault:
    path: str
    line: int
    """0 when the whole file cannot be read."""
    reason: str

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}: {self.reason}" if self.line else f"{self.path}: {self.reason}"


@frozen
class ImportedLines:
    imported: int = 0
    known: int = 0
    unreadable: tuple[LineFault, ...] = ()


def file_of(library: Library) -> CorrectionsFile:
    return CorrectionsFile.of(library.settings, library.home)


def write(library: Library, lesson: Lesson, correction: Correction, patience: float = PATIENCE) -> None:
    """Append a correction while it is being stored. If we are killed in between, the line is taken in later."""
    line = Line(lesson.created.astimezone(), correction)
    with library.store.writing():
        file_of(library).append(line, patience)
        stored.add_line(library.store, line.key)


def reflect(library: Library, lesson: Lesson) -> None:
    """Mirror a correction for those who keep the file. The lesson matters more than its copy, so this never fails."""
    if lesson.correction and os.path.exists(file_of(library).file) and not library.store.is_in_memory:
        try:
            write(library, lesson, lesson.correction, _BRIEF_PATIENCE)
        except CorrectionError as error:
            home.log(library.home, f"{lesson.id} was not mirrored. {error}")


def take_in(library: Library) -> list[LineFault]:
    """Make candidates of new lines in the file and its archives, and return what cannot be read in them."""
    problems = []
    for path in file_of(library).files():
        try:
            with suppress(FileNotFoundError):  # It has just been archived, and is found there next time.
                problems += _take_in_if_changed(library, path)
        except OSError as error:
            problems.append(LineFault(str(path), 0, error.strerror or str(error)))
        except StoreError:  # A read-only store can still be read, and a damaged one speaks for itself.
            break
    return problems


def import_file(library: Library, path: Path) -> ImportedLines:
    found = list(file_format.read(FileText.read(path).text))
    problems = [LineFault(str(path), each.number, each.reason) for each in found if isinstance(each, Unreadable)]
    readable = [each for each in found if isinstance(each, Line)]
    new = [line for line in readable if not stored.has_line(library.store, line.key)]
    imported = refused = 0
    for start in range(0, len(new), _LINES_PER_TRANSACTION):
        with library.store.writing():
            for line in new[start : start + _LINES_PER_TRANSACTION]:
                try:
                    imported += _import_line(library, line)
                except CorrectionError as error:
                    problems.append(LineFault(str(path), line.number, error.message))
                    refused += 1
    return ImportedLines(
        imported, len(readable) - imported - refused, tuple(sorted(problems, key=lambda one: one.line))
    )


def scrub(library: Library, secret: str) -> list[Path]:
    """Mask a leaked secret in the file, its archives and its backups, and name those that held it."""
    if not secret:
        raise ExperienceError("Say which text to erase.")

    spellings = "|".join(map(re.escape, sorted(file_format.spellings(secret), key=len, reverse=True)))
    return file_of(library).rewrite(lambda text: re.sub(spellings, MASK, text, flags=re.IGNORECASE))


def _take_in_if_changed(library: Library, path: Path) -> list[LineFault]:
    status = path.stat()
    signature = f"{status.st_size} {status.st_mtime_ns}"
    if (known := stored.unreadable_lines(library.store, str(path), signature)) is not None:
        return [LineFault(str(path), *problem) for problem in known]
    problems = list(import_file(library, path).unreadable)
    stored.note_file(library.store, str(path), signature, [(problem.line, problem.reason) for problem in problems])
    return problems


def _import_line(library: Library, line: Line) -> bool:
    correction = drafting.cleaned(line.correction)
    text, time = drafting.text_of(correction, correction.agent_response), line.time.astimezone(UTC)
    if not stored.add_line(library.store, line.key):  # Another process got there first.
        return False
    # A line has a key that this store never saw once it is scrubbed, or once the store is restored from an export.
    twins = stored.made_at(library.store, time, correction.corrected_response)
    if any(twin.correction == correction for twin in twins):
        return False
    intake.admit(
        library, intake.Proposal(text, Origin.IMPORTED, correction=correction), Evidence(session="", time=time)
    )
    return True
