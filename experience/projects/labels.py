"""What a project is called where it is shown: the end of its key, and more of that where two would look alike."""

from __future__ import annotations

from contextvars import ContextVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

IN_USE: ContextVar[Mapping[str, str]] = ContextVar("labels")
"""The label for each name in the store that this thread last opened, so that a view needs only a lesson."""


def name_of(key: str | None) -> str:
    if key is None:
        return "everywhere"
    return IN_USE.get({}).get(key) or _ending(key, 1)


def told_apart(keys: Iterable[str]) -> dict[str, str]:
    """Each key with its shortest ending that no other has: `shop`, or `acme/shop` beside `mine/shop`."""
    labels, left, length = dict[str, str](), set(keys), 1
    while left:
        by_ending: dict[str, list[str]] = {}
        for key in left:
            by_ending.setdefault(_ending(key, length).lower(), []).append(key)
        for alike in by_ending.values():
            labels |= {key: _ending(key, length) for key in alike if not alike[1:] or length > len(_parts_of(key))}
        left, length = left - labels.keys(), length + 1
    return labels


def short_names(keys: Iterable[str]) -> set[str]:
    """The last part of each key, in lower case."""
    return {_ending(key, 1).lower() for key in keys if key}


def _parts_of(key: str) -> list[str]:
    return [part for part in key.replace("\\", "/").split("/") if part]


def _ending(key: str, length: int) -> str:
    parts = _parts_of(key)
    return key if length > len(parts) else "/".join(parts[-length:])
