"""Opening a transcript of any host, and reading it as a stream of entries."""

import os
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice, takewhile

from experience.errors import ExperienceError
from experience.hosts import HOSTS
from experience.transcripts.formats import FORMATS
from experience.transcripts.lines import MAX_LINE_BYTES, Line, LineReader, line_of, read_lines
from experience.transcripts.reader import Reader
from experience.transcripts.records import parse, quick_parser, salvage
from experience.transcripts.sources import source_at
from experience.transcripts.values import Record, integer
from gates.trace import Entry, Place

HEAD_LINES = 500
HEAD_BYTES = 2 * MAX_LINE_BYTES
"""A file is no transcript unless one of its first lines shows which host wrote it."""

_BUFFER = 64 * 1024
_OTHER_SHAPES = {
    rb"\s*\[\s*(?:\{|$)": "it is a JSON array, and we read one record a line",
    rb"\s*\{\s*$": "it is indented JSON, and we read one record a line",
    rb"[^\r]*\}\r\{": "its lines end in CR alone",
    rb"SQLite format 3": "it is a database, and holds no session of OpenCode's that can be read",
    rb"\x1f\x8b|PK\x03\x04": "it is an archive: unpack it first",
}


class NotATranscript(ExperienceError):
    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path}: {reason}")
        self.path = path
        self.reason = reason


class Trace:
    """One pass over a transcript. A call comes when its result is known; the counts are those of what was read."""

    def __init__(self, path: str, reader: Reader, lines: Iterable[Line], offset: int = 0, size: int = 0) -> None:
        self.path = path
        self.size = size
        self.session = reader.session
        self.record_types: Counter[str] = Counter()
        self.faults: Counter[str] = Counter()
        """The lines that were skipped, by cause."""
        self.torn = False
        """Whether the last line was cut off. It is counted as bad, and read again once the host has finished it."""
        self.offset = offset
        """Where what has not been read yet starts."""
        self.replies: dict[str, tuple[int, int]] | None = None
        """Set it to an empty dict to be given the last line and the tokens of each of the model's replies."""
        self._reader = reader
        self._lines = lines

    @property
    def bad_lines(self) -> int:
        return self.faults.total()

    @property
    def unknown_lines(self) -> int:
        """Sound records of a type that we have not seen the host write. Hosts keep adding some."""
        known = self._reader.TYPES
        return sum(lines for kind, lines in self.record_types.items() if kind.partition("/")[0] not in known)

    @property
    def tool_calls(self) -> int:
        return self._reader.calls.count

    def neighbours(self) -> Iterable[str]:
        """The folders in which the session's subagents would have their files."""
        return self._reader.neighbours()

    @property
    def oldest_open(self) -> Place | None:
        """The first call that still waits for its result."""
        return self._reader.calls.oldest_open

    def __iter__(self) -> Iterator[Entry]:
        """Every entry, and at the end the calls that were never answered."""
        for entries in self.by_line():
            yield from entries
        yield from self._reader.calls.abandon()

    def by_line(self, *, briefly: bool = False) -> Iterator[list[Entry]]:
        """What each line adds, for a file that may still grow: a call without a result stays open.

        `briefly` says that the caller will soon stop, however much is left.
        """
        number = 0
        parse_line = parse if briefly else quick_parser()
        for start, line, end in self._lines:
            number += bool(line)
            record = parse_line(line)
            if isinstance(record, str):
                if bad := bool(line.strip()):
                    self.faults[record] += 1
                self.torn = bad and not line.endswith(b"\n")
                self.offset = start if self.torn else end
                whole = salvage(line) if bad and not self.torn else []
                yield [entry for one in whole for entry in self._read(one, number, start)]
            else:
                self.offset = end
                yield self._read(record, number, start)

    def _read(self, record: Record, line: int, offset: int) -> list[Entry]:
        kind = self._reader.kind_of(record)
        self.record_types[kind] += 1
        if self.replies is not None:
            reply, tokens = self._reader.usage(record)
            if (tokens := integer(tokens) or 0) > 0:
                self.replies[str(reply or line)] = line, tokens
        return self._reader.read(kind, record, line, offset)


def open_trace(
    path: str | os.PathLike[str], offset: int = 0, *, whole: bool = False, read: LineReader = read_lines
) -> Trace:
    """The trace from `offset` on, with lines counted from there. Long outputs are cut, unless asked for `whole`."""
    path = os.fspath(path)
    try:
        size = source_at(path).end()
    except OSError as error:
        raise _unreadable(path, error) from error
    with closing(_lines_of(path, 0, read)) as head:
        reader = _reader_for(path, head, whole)
    return Trace(path, reader, _lines_of(path, offset, read), offset, size)


def trace_of(records: Iterable[object], name: str) -> Trace:
    """The whole trace of a host's records that were saved some other way, such as in one JSON array."""
    lines = [(0, line_of(record), 0) for record in records]
    return Trace(name, _reader_for(name, lines, whole=True), lines)


def _lines_of(path: str, offset: int, read: LineReader) -> Generator[Line, None, None]:
    try:
        yield from source_at(path, read).lines(offset)
    except OSError as error:
        raise _unreadable(path, error) from error


def _unreadable(path: str, error: OSError) -> NotATranscript:
    reason = "no such file or directory" if isinstance(error, FileNotFoundError) else error.strerror
    return NotATranscript(path, (reason or "cannot be read").lower())


def _reader_for(path: str, lines: Iterable[Line], whole: bool) -> Reader:
    near = takewhile(lambda line: line[0] <= HEAD_BYTES, lines)
    head = islice((line for _, line, _ in near if line.strip()), HEAD_LINES)
    first = next(head, None)
    if first is None:
        raise NotATranscript(path, "the file is empty")
    records = (record for record in map(parse, chain([first], head)) if isinstance(record, dict))
    for record in records:
        for format in FORMATS:
            if format.recognises(record):
                reader = format.reader(path, chain([record], records))
                if whole:
                    reader.calls.max_output = MAX_LINE_BYTES
                return reader
    cause = (
        f"its first line is {fault}" if isinstance(fault := parse(first), str) else "its records are of another kind"
    )
    cause = next((cause for sign, cause in _OTHER_SHAPES.items() if re.match(sign, first[:_BUFFER])), cause)
    *titles, last = (host.title for host in HOSTS.values())
    raise NotATranscript(path, f"not a transcript of {', '.join(titles)} or {last} ({cause})")
