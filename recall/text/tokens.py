"""The one tokenizer, for lessons, prompts, outputs and searches.

A *word* is what stands in the text, in lower case: `pytest-asyncio`, `--frozen`, or two neighbouring characters of a
script that has no spaces. A *term* is what is compared: the stem of a word, or of one of its parts.
"""

import re
from functools import lru_cache
from itertools import groupby, pairwise

_WORD = re.compile(r"(?<![\w-])--?[a-z][a-z\d-]*|\w+(?:[.'-]\w+)*(?:\+\+)?")
_JOINTS = str.maketrans("._-", "   ")
_LONGEST = 80
"""Anything longer is a hash or an encoded blob."""
_ERROR_KINDS = ("error", "exception", "warning")
_FIRST_UNSPACED = "\u2e80"
"""Chinese, Japanese and Korean start here."""

STOP_WORDS = frozenset(
    """
    a about above actually after again all almost already also although always am an and another any anything anyway
    anymore anywhere are aren't around as at be because been before being below between both but by can can't cannot
    could couldn't did didn't do does doesn't doing don't done during each either else etc even ever every everything
    few for from further had has hasn't have haven't having he hello her here hey hi him his how however i i'd i'll i'm
    i've if in instead into is isn't it its itself just let maybe me might mine more most much must my neither never no
    nor not nothing now of off ok okay on once only onto or other our ours own per perhaps please pretty quite rather
    really same shall she should shouldn't since so some somehow someone something still such sure than thank thanks
    that the their them then there these they they're this those though through thus to too under unless until upon us
    very via was wasn't we we'll we're we've well were what whatever when whenever where whether which while who whose
    why will with within without won't would wouldn't yeah yes yet you you're your yours
    """.split()  # noqa: SIM905
)
_STOP_CHARACTERS = frozenset("的了吗呢吧啊把被和与或是在我你他她它们这那就都也还又很请帮给让着个么里")

_ENDINGS = (
    *(("ies", "y"), ("ied", "y"), ("sses", "ss"), ("ss", "ss"), ("us", "us"), ("sis", "sis"), ("s", "")),
    *(("eed", "eed"), ("ing", ""), ("ed", "")),
)
_DERIVATIONS = (("ency", ""), ("ently", ""), ("ent", ""), ("llation", "ll"), ("uration", "ur"), ("tion", "t"))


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
    """Each library that passes an `OperationalError` on puts its own name before it."""
    name = word.rpartition(".")[2]
    return name if name.endswith(_ERROR_KINDS) and name not in _ERROR_KINDS else word


def _without_version(word: str) -> str:
    """`glibc_2.34` and `libssl.so.3` name the same things as their other versions. `python3` is not `python`."""
    name = word.rstrip("0123456789.")
    is_versioned = "." in word[len(name) :] and (word[len(name)] == "." or name.endswith(("_", "-")))
    return name.rstrip("_-") if is_versioned and name[:1].isalpha() else word


def stem(word: str) -> str:
    """Make the forms of an English word equal: `migrate`, `migrated` and `migrations` all give `migrat`."""
    if len(word) < 4 or not word.isalpha():
        return word
    word = _replace_ending(word, _ENDINGS, shortest=3)
    if len(word) > 3 and word[-1] == word[-2] and word[-1] in "bdgmnprt":
        word = word[:-1]
    word = _replace_ending(word, _ENDINGS[-2:], shortest=3) if word.endswith("ing") else word
    word = _replace_ending(word, _DERIVATIONS, shortest=5)
    return word.removesuffix("e") if len(word) > 3 else word


def _replace_ending(word: str, endings: tuple[tuple[str, str], ...], shortest: int) -> str:
    for ending, replacement in endings:
        if word.endswith(ending):
            base = word.removesuffix(ending) + replacement
            return base if len(base) >= shortest and base != "str" else word
    return word
