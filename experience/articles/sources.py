"""A session's file, read as a stream of entries whatever its format."""

import codecs
import json
from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from experience import projects, textfile
from experience.articles import plain_sources
from experience.articles.oversized import HugeEvents
from experience.errors import ExperienceError
from experience.transcripts import NotATranscript, Trace, is_one_piece, open_trace, trace_of, values
from experience.transcripts.history import SUFFIXES
from gates.trace import Entry, Event, Happening, Session

LARGEST_JSON = 16 << 20
_NO_HOST = Session(host="", id="")


@frozen
class Source:
    path: Path
    session: Session

    @property
    def root(self) -> str:
        """The top of the working tree that the session ran in. Paths under it become relative."""
        return projects.locate(self.session.folder).root

    def read(self) -> "SourceReading":
        return SourceReading(self.path)


def source_at(path: Path) -> Source:
    if path.is_file() and not path.stat().st_size:
        raise ExperienceError(f"{path} is empty.")
    return Source(path.absolute(), SourceReading(path).session)


class SourceReading:
    """One pass over a source. `bad_lines` and `broke_off` are known once it is over."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._trace: Trace | None = None
        self.bad_lines = 0
        self.broke_off = False
        """Whether the file ends in the middle of a line, or with a request that failed."""
        self._is_one_piece = is_one_piece(str(path))
        if self._is_one_piece:
            self._trace = open_trace(path, whole=True)
        else:
            self._huge = HugeEvents(path)
        self._entries = iter(self._trace) if self._trace else self._open()
        self.session = self._trace.session if self._trace else _NO_HOST

    def __iter__(self) -> Iterator[Entry]:
        last = None
        for last in self._entries:
            yield from [last] if self._is_one_piece else self._huge.split(last)
        if self._trace:
            self.bad_lines, self.broke_off = self._trace.bad_lines, self._trace.torn
        self.broke_off |= isinstance(last, Event) and last.kind is Happening.API_ERROR

    def _open(self) -> Iterator[Entry]:
        name = self._path.name.lower()
        saved = self._saved_records() if name.endswith(".json") else None
        try:
            if saved is None:
                self._trace = open_trace(self._path, whole=True, read=self._huge.read_lines)
            else:
                self._trace = trace_of(saved, str(self._path))
        except NotATranscript:
            if saved is not None:
                return plain_sources.from_messages(enumerate(saved, 1))
            if name.endswith(SUFFIXES):
                return plain_sources.from_messages(self._json_lines())
            return plain_sources.from_text(self._lines())
        return iter(self._trace)

    def _saved_records(self) -> list[object]:
        """One JSON value cannot be streamed, hence the limit."""
        if self._path.stat().st_size > LARGEST_JSON:
            raise ExperienceError(f"{self._path} is over the limit of 16 MiB for .json. Save it as .jsonl instead.")
        saved = textfile.parse_json(textfile.read(self._path), str(self._path))
        lists = [values.items(values.fields(saved).get(key)) for key in ("messages", "items", "records", "events")]
        return values.items(saved) or max(lists, key=len)

    def _json_lines(self) -> Iterator[tuple[int, object]]:
        for number, line in enumerate(self._lines(), 1):
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                self.bad_lines += bool(line.strip())
                self.broke_off = bool(line.strip()) and not line.endswith("\n")

    def _lines(self) -> Iterator[str]:
        with self._path.open("rb") as file:
            for start, line, _ in self._huge.read_lines(file, 0):
                if start == 0 and b"\0" in line:
                    raise ExperienceError(f"{self._path} is not a text file.")
                text = self._decoded(line)
                yield from [text] if start or text.endswith("\n") else text.split("\r")

    def _decoded(self, line: bytes) -> str:
        """A log may hold any bytes that a program printed, but a document in another encoding would be garbled."""
        errors = "strict" if self._path.suffix.lower() in (".md", ".txt") else "replace"
        try:
            return codecs.getincrementaldecoder("utf-8")(errors).decode(line)  # Leaves out a character that is torn.
        except UnicodeDecodeError:
            raise ExperienceError(f"{self._path} is not valid UTF-8. Save it as UTF-8.") from None
