"""Other ways to say the same thing. Both a lesson and a prompt pass through here, so either may use any of them.

It holds only what most programmers say. What is particular to one lesson belongs in that lesson's trigger phrases.
"""

from functools import cache

from recall.text import lists, tokens

OF_ONE_CAUSE = frozenset(("!disk-full", "!too-large", "!too-many-connections", "!too-many-files"))
"""Within one field these have one cause, however each tool words them. "Permission denied" has dozens."""

OF_A_NAME = frozenset(("!module-not-found", "!command-not-found"))
"""In these, all that tells one problem from another is the name of what is missing."""


def _table(name: str) -> dict[str, str]:
    return {written: meant for written, _, meant in (pair.partition(":") for pair in lists.read(name).split())}


_SPELLED_OUT = _table("short-forms")


def plain_words(text: str) -> list[str]:
    """The words of a text, with short forms spelled out and common Chinese terms in English."""
    text = text.replace(": not found", ": command not found")  # As dash says it.
    if not text.isascii():
        for chinese, english in _translations():
            text = text.replace(chinese, english)
    return [_SPELLED_OUT.get(word, word) for word in tokens.words(text)]


@cache
def _translations() -> list[tuple[str, str]]:
    longest_first = sorted(_table("chinese").items(), key=lambda pair: -len(pair[0]))
    return [(chinese, f" {english.replace('+', ' ')} ") for chinese, english in longest_first]


def error_classes(text: str) -> dict[str, str]:
    """The kinds of error that a text names, each with the phrase that names it."""
    text = text.lower().replace("’", "'")
    return {name: phrase for name, phrase, start in _PHRASES if start in text and _is_said(phrase, text)}


_PHRASES = [
    (name, phrase, phrase.partition("…")[0])
    for name, phrases in lists.rows("error-classes").items()
    for phrase in phrases
]
_LONGEST_GAP = 28


def _is_said(phrase: str, text: str) -> bool:
    start, gap, end = phrase.partition("…")
    if gap:
        return any(end in after[:_LONGEST_GAP] for after in text.split(start)[1:])
    return len(phrase) > 4 or not phrase.isascii() or phrase in tokens.words(text)  # Not the `oom` in `room`.
