"""How much it means that a lesson and a prompt share a word.

Rarity is judged against programming talk in general, never against the library. Among three lessons every word is
rare, and among ten thousand about one tool none is, so counting there would make a score depend on the other lessons.
`vocabulary` has the words that one project uses all day.
"""

from functools import cache, lru_cache

from recall.text import lists
from recall.text.buckets import BUCKET_OF, is_tool
from recall.text.tokens import is_filler, terms, unspaced

EVERYDAY, FAMILIAR, UNUSUAL, UNIQUE = 0.25, 0.55, 0.8, 1.0

_LISTS = [
    (" " + listed.replace("\n", " "), weight)
    for listed, weight in (
        (" ".join(BUCKET_OF), FAMILIAR),
        (lists.read("familiar"), FAMILIAR),
        (lists.read("everyday"), EVERYDAY),
    )
]


@lru_cache(maxsize=8192)
def rarity(word: str) -> float:
    """From 0 for a filler or a version number, to `UNIQUE` for an identifier."""
    if is_filler(word):
        return 0.0
    whole, *parts = terms(word)
    if known := _listed(whole):
        return known
    if word.removeprefix("v")[:1].isdigit():
        return FAMILIAR if word.isdigit() and 3 <= len(word) <= 5 else 0.0  # A status, an error code or a port.
    if unspaced(word):
        return FAMILIAR
    if parts:
        return FAMILIAR if all(map(_listed, parts)) and not word.startswith("--") else UNIQUE
    if len(word.removeprefix("-")) == 1:
        return EVERYDAY
    return UNUSUAL if word.isalpha() and len(word) < 14 else UNIQUE


def is_name(word: str) -> bool:
    """Whether the word by itself could say what a text is about."""
    return rarity(word) >= (FAMILIAR if unspaced(word) or is_tool(word) else UNUSUAL)


def _listed(term: str) -> float:
    return _starting_with(term[:2]).get(term, 0)


@cache
def _starting_with(letters: str) -> dict[str, float]:
    """The weights of the listed words that start with these letters, by their stems.

    Stemming the whole of the lists, or even splitting them, would cost a hook more than all of its scoring.
    """
    return {
        terms((letters + rest).partition(" ")[0])[0]: weight
        for listed, weight in _LISTS
        for rest in listed.split(f" {letters}")[1:]
    }
