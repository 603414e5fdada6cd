"""A file's lines as UTF-8, whether it is plain, UTF-16 or zstd, each with an offset from which it can be read again."""

import codecs
import errno
import io
import json
import os
from collections.abc import Callable, Iterator
from typing import BinaryIO

MAX_LINE_BYTES = 32 * 1024 * 1024
MAX_EXPANSION = 500
TOO_LONG = b"(too long)\n"
"""Stands in for a line past the limit, which is never held in memory. It is not JSON, so it counts as a bad line."""

Line = tuple[int, bytes, int]
"""Where to start to read the line again, the line, and where to start to read what follows it."""
LineReader = Callable[[BinaryIO, int], Iterator[Line]]

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_BLOCK = 64 * 1024
_COMPRESSED_BLOCK = 512  # Small, because that much zstd can unpack to 16 MB.
_LINE_WEIGHT = 100  # However short a line is, it takes as long to read as this many bytes.


def read_lines(file: BinaryIO, offset: int) -> Iterator[Line]:
    """The last line lacks its newline if the host is still writing it."""
    file.seek(0)
    head = file.read(4)
    if head == _ZSTD_MAGIC:
        return _unpacked(file, offset)
    encoding = json.detect_encoding(head)
    if not encoding.startswith("utf-8"):
        return _decoded(file, encoding)
    return _plain(file, offset or (len(codecs.BOM_UTF8) if encoding == "utf-8-sig" else 0))


def line_of(record: object) -> bytes:
    return json.dumps(record).encode() + b"\n"


def _plain(file: BinaryIO, offset: int) -> Iterator[Line]:
    file.seek(offset)
    while line := file.readline(MAX_LINE_BYTES):
        end = offset + len(line)
        if len(line) == MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = file.readline(_BLOCK)
            line, end = TOO_LONG, file.tell()
        yield offset, line, end
        offset = end


def _decoded(file: BinaryIO, encoding: str) -> Iterator[Line]:
    """Hosts write UTF-8. A copy that was saved otherwise does not grow, and is always read from its start."""
    file.seek(0)
    with io.TextIOWrapper(file, encoding, errors="replace") as text:
        while line := text.readline(MAX_LINE_BYTES):
            yield 0, TOO_LONG if len(line) == MAX_LINE_BYTES else line.encode(), 0


def _unpacked(file: BinaryIO, offset: int) -> Iterator[Line]:
    import zstandard

    file.seek(offset)
    decompressor = zstandard.ZstdDecompressor()
    frame, splitter, allowance = decompressor.decompressobj(), _Splitter(), 2 * MAX_LINE_BYTES
    while block := file.read(_COMPRESSED_BLOCK):
        try:
            piece = frame.decompress(block)
        except zstandard.ZstdError:
            after = _next_frame(file, offset + 1)
            yield offset, b"(damaged)\n", after
            frame, splitter, offset = decompressor.decompressobj(), _Splitter(), file.seek(after)
            continue
        allowance += MAX_EXPANSION * len(block) - len(piece) - _LINE_WEIGHT * piece.count(b"\n")
        if allowance < 0:
            raise OSError(errno.EFBIG, f"it unpacks to over {MAX_EXPANSION} times its size")
        splitter.position = offset
        yield from splitter.feed(piece, offset)
        if frame.eof:
            after = file.seek(-len(frame.unused_data), os.SEEK_CUR)
            frame = decompressor.decompressobj()
            if not splitter.holding:
                yield offset, b"", after
                offset = after
    if offset < file.tell() and not splitter.holding:
        yield offset, b"(torn frame)", offset
    yield from splitter.rest(offset)


def _next_frame(file: BinaryIO, offset: int) -> int:
    """Where the next frame seems to start, or else the file's end."""
    while True:
        file.seek(offset)
        block = file.read(_BLOCK)
        if (found := block.find(_ZSTD_MAGIC)) >= 0 or len(block) < _BLOCK:
            return offset + (found if found >= 0 else len(block))
        offset += _BLOCK - len(_ZSTD_MAGIC)


class _Splitter:
    """Cuts lines out of pieces of any size."""

    def __init__(self) -> None:
        self.position = 0
        self.holding = bytearray()

    def feed(self, piece: bytes, offset: int) -> Iterator[Line]:
        *ends, rest = piece.split(b"\n")
        for end in ends:
            whole = len(self.holding) + len(end) < MAX_LINE_BYTES
            line = b"".join((self.holding, end, b"\n")) if whole else TOO_LONG
            self.holding = bytearray()
            yield offset, line, self.position
        if len(self.holding) <= MAX_LINE_BYTES:
            self.holding += rest

    def rest(self, offset: int) -> Iterator[Line]:
        if len(self.holding) >= MAX_LINE_BYTES:
            yield offset, TOO_LONG, self.position
        elif self.holding:
            yield offset, bytes(self.holding), self.position
