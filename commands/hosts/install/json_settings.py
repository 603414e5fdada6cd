"""Changing a host's JSON settings while keeping the rest, in its order and indentation."""

import copy
import json
import re
from collections.abc import Callable
from typing import Any

Document = dict[str, Any]


def parse(text: str) -> Document:
    document = json.loads(text) if text.strip() else {}
    if not isinstance(document, dict):
        raise ValueError("it does not hold a JSON object")
    return document


def editing(change: Callable[[Document], None]) -> Callable[[str], str]:
    """Turn a change to a document into a change to its text, as a `Patch` needs."""

    def edit(text: str) -> str:
        before = parse(text)
        after = copy.deepcopy(before)
        change(after)
        if after == before:
            return text
        indentation = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
        return json.dumps(after, indent=indentation[0] if indentation else 2, ensure_ascii="\\u" in text) + "\n"

    return edit


def section(document: Document, key: str) -> Document:
    """The object under `key`, added if there is none."""
    found = document.setdefault(key, {})
    if not isinstance(found, dict):
        raise ValueError(f'"{key}" is not an object')
    return found


def drop(document: Document, key: str, entry: str) -> None:
    """Remove an entry of a section, and the section with it if that leaves it empty."""
    if isinstance(document.get(key), dict) and entry in document[key]:
        del document[key][entry]
        if not document[key]:
            del document[key]
