"""Reading one event from a host, which may keep stdin open after it."""

import json
import os

from commands.hosts.events import Payload
from experience.errors import ExperienceError
from experience.textfile import encoding_of

MAX_BYTES = 64 << 20
_CHUNK_BYTES = 1 << 16
_END_BYTES = 1 << 16
_PADDING = b" \t\r\n\0"  # The zero is half of a UTF-16 character.


class Incoming:
    """Decoding megabytes of a command's output costs more than all else that a hook does, so it is put off."""

    def __init__(self, payload: Payload, unabridged: bytearray | None = None) -> None:
        self.payload = payload
        self.unabridged = unabridged
        """The event as it came, if `payload` was read from its two ends."""


def read_event() -> Incoming:
    """The JSON object on stdin, as soon as all of it is there."""
    data = bytearray()
    while chunk := os.read(0, _CHUNK_BYTES):
        data += chunk
        if len(data) > MAX_BYTES:
            raise ExperienceError(f"The host's event is over the limit of {MAX_BYTES >> 20} MiB.")
        # Waiting for a pause keeps a large event that is full of braces from being parsed over and over.
        may_be_whole = chunk.rstrip(_PADDING).endswith(b"}") and (len(data) <= _CHUNK_BYTES or _pauses())
        if may_be_whole and (incoming := _read(data)):
            return incoming
    if not data:
        raise ExperienceError("The host sent no event.")
    return _read(data) or Incoming(in_full(data))


def in_full(data: bytearray) -> Payload:
    if (payload := _parse(data)) is None:
        raise ExperienceError("The host's event was not a whole JSON object.")
    return payload


def _read(data: bytearray) -> Incoming | None:
    if len(data) > 4 * _END_BYTES and (payload := _parse(_ends(data))):
        return Incoming(payload, data)
    return None if (payload := _parse(data)) is None else Incoming(payload)


def _ends(data: bytearray) -> bytearray:
    """This is JSON too, if the middle was all one string. The zeros complete any escape that the cut has split."""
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
    except OSError:  # Windows cannot wait on a pipe.
        return True
