"""The one tokenizer, for lessons, prompts, outputs and searches.

A *word* is what stands in the text, in lower case: `pytest-asyncio`, `--frozen`, or two neighbouring characters of a
script that has no spaces. A *term* is what is compared: the stem of a word, or of one of its parts.
"""

import re
from functools import lru_cache
from itertools import groupby, pairwise

from recall.text import lists, snowball

_WORD = re.compile(r"(?<![\w-])--?[a-z][a-z\d-]*|\w+(?:[.'-]\w+)*(?:\+\+)?")
_JOINTS = str.maketrans("._-", "   ")
_LONGEST = 80
"""Anything longer is a hash or an encoded blob."""
_ERROR_KINDS = ("error", "exception", "warning")
_FIRST_UNSPACED = "\u2e80"
"""Chinese, Japanese and Korean start here."""

STOP_WORDS = frozenset(lists.read("fillers").split())
_STOP_CHARACTERS = frozenset("的了吗呢吧啊把被和与或是在我你他她它们这那就都也还又很请帮给让着个么里")


def words(text: str) -> list[str]:
    """The words of a text, in order."""
    if text.isascii():
        return [word.removesuffix("'s") for word in _WORD.findall(text.lower()) if len(word) <= _LONGEST]
    import unicodedata

    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("‐", "-")
    found = []
    for is_unspaced, characters in groupby(text, key=lambda character: character >= _FIRST_UNSPACED):
        for word in _WORD.findall("".join(characters)):
            if is_unspaced:
                found += [first + second for first, second in pairwise(word)] or [word]
            elif len(word) <= _LONGEST:
                found.append(word.removesuffix("'s"))
    return found


def unspaced(word: str) -> bool:
    return word >= _FIRST_UNSPACED


def is_filler(word: str) -> bool:
    """Whether the word says nothing of a topic."""
    if unspaced(word):
        return len(word) == 1 or not _STOP_CHARACTERS.isdisjoint(word)
    return word in STOP_WORDS


@lru_cache(maxsize=8192)
def terms(word: str) -> tuple[str, ...]:
    """The word as a whole and then, if it is a compound such as `go.sum` or `--dry-run`, its parts."""
    if word.isalnum():
        return (stem(word),)
    whole = stem(_without_version(_unqualified(word)))
    parts = (stem(part) for part in word.translate(_JOINTS).split() if len(part) > 1 and part not in STOP_WORDS)
    return (whole, *(part for part in parts if part != whole))


def _unqualified(word: str) -> str:
    """An error's name without the module before it: `OperationalError` for `sqlite3.OperationalError`."""
    name = word.rpartition(".")[2]
    return name if name.endswith(_ERROR_KINDS) and name not in _ERROR_KINDS else word


def _without_version(word: str) -> str:
    """The name without its version, as `glibc` for `glibc_2.34`. `python3` stays as it is."""
    name = word.rstrip("0123456789.")
    is_versioned = "." in word[len(name) :] and (word[len(name)] == "." or name.endswith(("_", "-")))
    return name.rstrip("_-") if is_versioned and name[:1].isalpha() else word


def stem(word: str) -> str:
    """Make the forms of an English word equal: `migrate`, `migrated` and `migrations` all give `migrat`."""
    if len(word) < 4 or not word.isalpha():
        return word
    return snowball.english(word)
