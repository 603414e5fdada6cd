"""Sessions that are saved as one JSON object with a list of `messages`: OpenCode's export, Gemini CLI's older chats."""

import errno
import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from experience.transcripts.lines import Line, line_of
from experience.transcripts.values import fields, items

MAX_DOCUMENT_BYTES = 128 << 20

_HEAD_BYTES = 4096
_OPENING = re.compile(r'\s*+\{(?:\s*+"info"\s*+:\s*+\{.*"ses_|(?=[^{]*"projectHash")[^{]*"messages"\s*+:)', re.DOTALL)


def is_document(file: BinaryIO) -> bool:
    file.seek(0)
    head = _decoded(file.read(_HEAD_BYTES))
    return bool(_OPENING.match(head)) and not re.search(r"\}\s*\n\{", head)  # That would be one record a line.


def document_lines(file: BinaryIO, offset: int) -> Iterator[Line]:
    """The object without its messages, then each message. The host rewrites the file, so all are at offset 0."""
    size = file.seek(0, 2)
    if size > MAX_DOCUMENT_BYTES:
        raise OSError(errno.EFBIG, f"it is a single value of over {MAX_DOCUMENT_BYTES >> 20} megabytes")
    if offset >= size:
        return
    file.seek(0)
    try:
        header = fields(json.loads(_decoded(file.read())))
    except (ValueError, RecursionError):
        raise OSError(errno.EINVAL, "the saved session is cut off or damaged") from None
    messages = items(header.pop("messages", None))
    for record in (header, *messages):
        yield 0, line_of(record), 0
    yield 0, b"", size


def _decoded(content: bytes) -> str:
    return content.decode(json.detect_encoding(content), "replace")
