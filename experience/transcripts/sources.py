"""Where a transcript's records are kept: in a file of lines, in one JSON object, or in OpenCode's database."""

import errno
import os
import stat
from collections.abc import Generator
from typing import NamedTuple, Protocol

from experience.transcripts.documents import document_lines, is_document
from experience.transcripts.lines import Line, LineReader, read_lines

_BUFFER = 64 * 1024


class RecordSource(Protocol):
    """Each method raises `OSError` if it cannot be read."""

    def size_and_time(self) -> tuple[int, float]:
        """Its bytes, and when it last changed."""

    def end(self) -> int:
        """The offset after its last record."""

    def lines(self, offset: int) -> Generator[Line, None, None]: ...

    def children(self) -> list[str]:
        """The transcripts of subagents that are kept with it."""


class TranscriptOnDisk(NamedTuple):
    path: str
    read: LineReader

    def end(self) -> int:
        return self.size_and_time()[0]

    def size_and_time(self) -> tuple[int, float]:
        status = os.stat(self.path)
        if stat.S_ISDIR(status.st_mode):
            os.listdir(self.path)  # If this fails, its reason is the one to give.
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
            raise OSError(errno.EINVAL, "not a file")
        return status.st_size, status.st_mtime

    def lines(self, offset: int) -> Generator[Line, None, None]:
        with open(self.path, "rb", buffering=_BUFFER) as file:
            yield from (document_lines if is_document(file) else self.read)(file, offset)

    def children(self) -> list[str]:
        return []


def source_at(path: str, read: LineReader = read_lines) -> RecordSource:
    database, session = os.path.split(path)
    if session.startswith("ses_") and os.path.isfile(database):
        from experience.transcripts.opencode.database import StoredSession

        return StoredSession(database, session)
    return TranscriptOnDisk(path, read)
