"""JSON for the hooks, straight from the C code that `json` uses. Importing `json` would cost a twentieth more."""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Decoding:
    """What the parser asks of a decoder."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


_scan = _json.make_scanner(_Decoding)  # type: ignore[arg-type]


def loads(text: str, strict: bool = True) -> Any:
    try:
        value, end = _scan(text, 0)
        if not text[end:].strip(" \t\r\n"):
            return value
    except Exception:  # `json` has the last word, and the proper error.
        pass
    import json

    return json.loads(text, strict=strict)


def dumps(value: object) -> str:
    """As `json.dumps` writes it: in ASCII."""
    if isinstance(value, str):
        return _json.encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dumps(key)}: {dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(dumps, value)) + "]"
    return "null" if value is None else repr(value).lower()
