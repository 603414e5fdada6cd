"""Reading one event from a host, which may keep stdin open after it."""

import json
import os
from collections.abc import Iterator

from commands.hosts.events import Payload
from experience.errors import ExperienceError
from experience.textfile import encoding_of

MAX_BYTES = 64 << 20
_CHUNK_BYTES = 1 << 16
_END_BYTES = 1 << 16
_LARGE_BYTES = 4 * _END_BYTES
_PADDING = b" \t\r\n\0"  # The zero is half of a UTF-16 character.


class Incoming:
    """An event that has been read. The middle of a huge one is decoded only if needed, as that is slow."""

    def __init__(self, payload: Payload, unabridged: bytearray | None = None) -> None:
        self.payload = payload
        self.unabridged = unabridged
        """The event as it came, if `payload` was read from its two ends."""


def read_event() -> Incoming:
    """The JSON object on stdin, as soon as all of it is there."""
    data = bytearray()
    for chunk in _chunks():
        data += chunk
        if len(data) > MAX_BYTES:
            raise ExperienceError(f"The host's event is over the limit of {MAX_BYTES >> 20} MiB.")
        # Waiting for a pause keeps a large event that is full of braces from being parsed over and over.
        if chunk.rstrip(_PADDING).endswith(b"}"):
            incoming = _read(data) if len(data) <= _LARGE_BYTES or _pauses() else _read_ends(data)
            if incoming:
                return incoming
    if not data:
        raise ExperienceError("The host sent no event.")
    return _read(data) or Incoming(in_full(data))


def _chunks() -> Iterator[bytes]:
    """What the launcher has already read, and then the rest."""
    if start := os.environ.pop("EXPERIENCE_EVENT", ""):
        yield os.fsencode(start)
    while chunk := os.read(0, _CHUNK_BYTES):
        yield chunk


def in_full(data: bytearray) -> Payload:
    if (payload := _parse(data)) is None:
        raise ExperienceError("The host's event was not a whole JSON object.")
    return payload


def _read(data: bytearray) -> Incoming | None:
    if len(data) > _LARGE_BYTES and (incoming := _read_ends(data)):
        return incoming
    return None if (payload := _parse(data)) is None else Incoming(payload)


def _read_ends(data: bytearray) -> Incoming | None:
    return Incoming(payload, data) if (payload := _parse(_ends(data))) else None


def _ends(data: bytearray) -> bytearray:
    """The two ends of an event, joined.

    This is JSON too, if the middle was all one string. The zeros complete any escape that the cut has split.
    """
    return data[:_END_BYTES].rstrip(b"\\") + b"0000\\n" + data[-_END_BYTES:].lstrip(b'\\"')


def _parse(data: bytearray) -> Payload | None:
    try:
        payload = json.loads(data.decode(encoding_of(data), errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    return payload if isinstance(payload, dict) else None


def _pauses() -> bool:
    import select

    try:
        return not select.select([0], [], [], 0.01)[0]
    except OSError:  # Windows cannot wait on a pipe. What the two ends do not show is read once stdin closes.
        return False
