"""Cutting records into files that fit a worker's context. A chunk has one JSON object on each line."""

import json
from collections.abc import Iterable, Iterator, Mapping

from experience.articles.records import SourceRecord
from experience.errors import ExperienceError

LARGEST, WHEN_UNKNOWN, SMALLEST = 32 << 10, 4 << 10, 512
BYTES_PER_TOKEN = 3
"""About right for code and for Chinese, and on the safe side for English."""
_SHARE_OF_CONTEXT = 0.4
ENOUGH_TOKENS = int(LARGEST / _SHARE_OF_CONTEXT / BYTES_PER_TOKEN)
"""The context beyond which chunks grow no more."""
_LONGEST_LINE = 1800
"""Hosts' file readers cut longer lines."""
_SMALLEST_PIECE = 128


def size_for(context_tokens: int | None) -> int:
    if context_tokens is None:
        return WHEN_UNKNOWN
    size = int(context_tokens * _SHARE_OF_CONTEXT * BYTES_PER_TOKEN)
    if size < SMALLEST:
        raise ExperienceError(f"A context of {context_tokens} tokens is too small. Give it in tokens, such as 200000.")
    return min(size, LARGEST)


def encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def lines_of(outline: SourceRecord, texts: Iterable[str], chunk_size: int) -> Iterator[bytes]:
    """A record in pieces that end at a line's end where they can. A piece that goes on says `from` where."""
    limit, offset = min(chunk_size, _LONGEST_LINE), 0
    facts = {"at": outline.at, "kind": outline.kind, "result": outline.result, "truncated": outline.truncated}
    head = {key: value for key, value in facts.items() if value}
    for text in texts:
        start = 0
        while start < len(text) or not offset:
            line, end = _piece({**head, "from": offset} if offset else head, text, start, limit)
            yield line
            start, offset = end, offset + (end - start or 1)


def _piece(head: Mapping[str, object], text: str, start: int, limit: int) -> tuple[bytes, int]:
    """As much from `start` on as fits the limit once it is encoded, and where that ends."""
    end = min(start + limit * 7 // 8, len(text))
    while True:
        if end < len(text):
            end = text.rfind("\n", (start + end) // 2, end) + 1 or end
        line = encoded({**head, "text": text[start:end]})
        if len(line) <= limit:
            return line, end
        end = start + (end - start) * limit // len(line) * 7 // 8


def text_at(at: str, chunks: list[bytes]) -> str:
    """Put a record's pieces together again."""
    start = encoded({"at": at})[:-2] + b","
    return "".join(
        json.loads(line)["text"] for chunk in chunks for line in chunk.split(b"\n") if line.startswith(start)
    )


def halves(chunk: bytes) -> tuple[bytes, bytes] | None:
    """None if it cannot get smaller."""
    lines = chunk.splitlines(keepends=True)
    if len(lines) > 1:
        middle = chunk.rfind(b"\n", 0, len(chunk) // 2 + 1) + 1 or len(lines[0])
        return chunk[:middle], chunk[middle:]
    piece = json.loads(chunk)
    middle = len(piece.get("text", "")) // 2
    if middle < _SMALLEST_PIECE:
        return None
    first = {**piece, "text": piece["text"][:middle]}
    return encoded(first), encoded({**piece, "from": piece.get("from", 0) + middle, "text": piece["text"][middle:]})
