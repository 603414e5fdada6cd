"""Splitting an event that is too large to hold in memory.

A reader is given the line with a short mark for the middle of each long text. Wherever the mark then shows up in what
may be published, the text is read again from the file, and the entry becomes several.
"""

import codecs
import json
import re
import secrets
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import BinaryIO

from experience import textfile
from experience.errors import ExperienceError
from experience.transcripts.lines import MAX_LINE_BYTES, TOO_LONG, Line, read_lines
from gates.redaction import blocks
from gates.trace import Call, Entry, Message, Result, Tool

LONGEST_WHOLE = 4 << 20
_PIECE = 256 << 10
_LONGEST_ESCAPE = len(r"\u00e9")
_SECOND_HALF = re.compile(rb"(?i)\\ud[c-f]")
"""Of a surrogate pair."""


class HugeEvents:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            head = file.read(4)
        self._is_plain = textfile.encoding_of(head).startswith("utf-8") and not path.suffix.startswith(".zst")
        """Whether an offset in the file is an offset in its text."""
        self._is_json = head.decode("utf-8-sig", "ignore").startswith("{") or path.suffix.lower() == ".jsonl"
        self._name = f"huge{secrets.randbits(48)}"  # So that no transcript can hold a mark of its own.
        self._mark = re.compile(rf"\[{self._name} (\d+) to (\d+)\]")

    def read_lines(self, file: BinaryIO, offset: int) -> Iterator[Line]:
        for start, line, end in read_lines(file, offset):
            is_huge = line is TOO_LONG or len(line) > LONGEST_WHOLE
            abridged = self._abridged(start, end) if is_huge and self._is_plain else line
            if abridged is TOO_LONG:
                raise ExperienceError(
                    f"{self._path} has a line of over {MAX_LINE_BYTES >> 20} MiB that cannot be split, and it could "
                    "hold evidence. Save a copy as plain UTF-8, or without that line."
                )
            yield start, abridged, end

    def split(self, entry: Entry) -> Iterator[Entry]:
        """Only the last part of a call says how it ended."""
        if isinstance(entry, Message) and self._name in entry.text:
            yield from (entry._replace(text=part) for part in self._parts(entry.text))
        elif isinstance(entry, Call) and self._name in entry.output:
            tool = Tool.DELEGATE if entry.tool is Tool.DELEGATE else Tool.OTHER
            unended = entry._replace(tool=tool, edits=(), result=Result.UNKNOWN, exit_code=None)
            for part, following in pairwise(chain(self._parts(entry.output), [None])):
                yield (entry if following is None else unended)._replace(output=part or "")
        elif isinstance(entry, Call) and self._is_cut(entry):
            yield entry._replace(truncated=True)
        else:
            yield entry

    def _is_cut(self, call: Call) -> bool:
        return any(self._name in text for text in (call.command, *(edit.added + edit.removed for edit in call.edits)))

    def _abridged(self, start: int, end: int) -> bytes:
        line, gap, at = bytearray(), start, start
        for piece in self._pieces(start, end):
            if start == at or at + len(piece) == end or self._text(piece) is None:
                line += f"[{self._name} {gap} to {at}]".encode() + piece if gap < at else piece
                gap = at + len(piece)
            if len(line) > MAX_LINE_BYTES:
                return TOO_LONG
            at += len(piece)
        return bytes(line)

    def _parts(self, text: str) -> Iterator[str]:
        """The text in full, cut where no secret is."""
        rest = ""
        for piece in self._restored(text):
            *whole, rest = blocks(rest + piece)
            yield from whole
        yield rest

    def _restored(self, text: str) -> Iterator[str]:
        at = 0
        for mark in self._mark.finditer(text):
            yield text[at : mark.start()]
            yield from (self._text(piece) or "" for piece in self._pieces(int(mark[1]), int(mark[2])))
            at = mark.end()
        yield text[at:]

    def _pieces(self, start: int, end: int) -> Iterator[bytes]:
        with self._path.open("rb") as file:
            while file.seek(start) < end and (piece := file.read(min(end - start, _PIECE))):
                piece = piece if start + len(piece) == end else piece[: _last_cut(piece)]
                start += len(piece)
                yield piece

    def _text(self, piece: bytes) -> str | None:
        """None if the piece does not lie within one JSON string."""
        text = piece.decode(errors="replace")
        try:
            return json.loads(f'"{text}"') if self._is_json else text
        except ValueError:
            return None


def _last_cut(piece: bytes) -> int:
    """Between two characters, and not within an escape."""
    for at in range(len(piece) - _LONGEST_ESCAPE, _LONGEST_ESCAPE, -1):
        starts_an_escape = piece[at] == ord("\\") != piece[at - 1] and not _SECOND_HALF.match(piece, at)
        if starts_an_escape or b"\\" not in piece[at - _LONGEST_ESCAPE : at + 1]:
            decoder = codecs.getincrementaldecoder("utf-8")("replace")
            decoder.decode(piece[at - _LONGEST_ESCAPE : at])
            unfinished, _ = decoder.getstate()
            return at - len(unfinished)
    return len(piece)
