"""Opening a transcript of any host, and reading it as a stream of entries."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from experience.errors import ExperienceError
from experience.transcripts.formats import FORMATS
from experience.transcripts.lines import read_lines
from experience.transcripts.reader import Reader
from experience.transcripts.values import Record
from gates.trace import Entry, Place

HEAD_LINES = 500
"""A file is no transcript unless one of its first lines shows which host wrote it."""

_BUFFER = 256 * 1024
_decode = json.JSONDecoder().decode


class NotATranscript(ExperienceError):
    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path}: {reason}")
        self.path = path
        self.reason = reason


class Trace:
    """One pass over a transcript. A call comes when its result is known; the counts are those of what was read."""

    def __init__(self, path: str, reader: Reader, offset: int, line: int) -> None:
        self.path = path
        self.session = reader.session
        self.bad_lines = 0
        self.record_types: Counter[str] = Counter()
        self.offset = offset
        """Where what has not been read yet starts."""
        self._line = line
        self._reader = reader

    @property
    def tool_calls(self) -> int:
        return self._reader.calls.count

    @property
    def oldest_open(self) -> Place | None:
        """The first call that still waits for its result."""
        return self._reader.calls.oldest_open

    def __iter__(self) -> Iterator[Entry]:
        """Every entry, and at the end the calls that were never answered."""
        for entries in self.by_line():
            yield from entries
        yield from self._reader.calls.abandon()

    def by_line(self) -> Iterator[list[Entry]]:
        """What each line adds, for a file that may still grow: a call without a result stays open."""
        reader = self._reader
        with open(self.path, "rb", buffering=_BUFFER) as file:
            for start, line, end in read_lines(file, self.offset):
                self._line += bool(line)
                record = _parse(line)
                if record is not None or not line or line.endswith(b"\n"):
                    self.offset = end
                if record is None:
                    self.bad_lines += bool(line.strip())
                    yield []
                    continue
                kind = reader.kind_of(record)
                self.record_types[kind] += 1
                yield reader.read(kind, record, self._line, start)


def open_trace(path: str | os.PathLike[str], offset: int = 0, *, line: int = 0) -> Trace:
    """The trace from `offset` on, where `line` lines come before it. The format is told from the content."""
    path = os.fspath(path)
    if not os.path.isfile(path):
        raise NotATranscript(path, "not a file" if os.path.exists(path) else "no such file")
    try:
        with open(path, "rb") as file:
            lines = (text for _, text, _ in read_lines(file, 0) if text.strip())
            return Trace(path, _reader_for(path, islice(lines, HEAD_LINES)), offset, line)
    except OSError as error:
        raise NotATranscript(path, error.strerror or "cannot be read") from error


def _reader_for(path: str, head: Iterator[bytes]) -> Reader:
    first = next(head, None)
    if first is None:
        raise NotATranscript(path, "the file is empty")
    records = (record for record in map(_parse, chain([first], head)) if record is not None)
    for record in records:
        for format in FORMATS:
            if format.recognises(record):
                return format.reader(path, chain([record], records))
    raise NotATranscript(path, "not a transcript of Claude Code, Codex or DeepSeek Harness (one JSON record a line)")


def _parse(line: bytes) -> Record | None:
    try:
        record = _decode(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
