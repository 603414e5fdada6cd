"""Reading a lesson's symptom: which words carry it, which are volatile, and which names it is about."""

import re

from recall.buckets import is_tool
from recall.glossary import plain_words
from recall.profile import Symptom
from recall.query import phrasing
from recall.rarity import EVERYDAY, UNUSUAL, rarity
from recall.tokens import is_filler, terms, unspaced, words

_SELF_SUFFICIENT = 3.0
"""Wording of this weight tells the problem by itself, whichever name the lesson happened to meet it with."""

_PLACEHOLDER = r"<[\w -]{1,20}>|\[REDACTED[^\]]{0,40}\]"
_QUOTED = r"""(?<![\w=])['"`‘“]([^'"`‘’“”]{1,80})['"`’”]"""
_PATH = r"[^\s'\"`/\\]{0,80}[/\\][^\s'\"`]*"
_ERROR_NUMBER = r"(?i)(?:^|\b(?:error|errno|code|status|signal|http) )(\d{1,5})\b"
_OPTION_LETTER = r"option -- '?(\w)\b"
_LABELS = ("error", "exception", "fatal", "warning", "panic", "failed", "remote", "err", "sh", "bash", "zsh", "eval")


def read_symptom(symptom: str, advice: str) -> Symptom:
    """`advice` is the title and the steps: a name that they repeat is what the lesson is about."""
    text = re.sub(_PLACEHOLDER, " ", symptom)
    advised = {term for word in plain_words(advice) for term in terms(word)}
    wording = plain_words(text)
    outside_paths = set(plain_words(re.sub(_PATH, " ", text)))
    weights = {}
    for word in wording:
        volatile = word.isdigit() or (word not in outside_paths and terms(word)[0] not in advised)
        weights[terms(word)[0]] = min(rarity(word), 0.1) if volatile else rarity(word)
    subjects = _subjects(text, advised, weights)
    weights = {term: weight for term, weight in weights.items() if weight} | dict.fromkeys(subjects, 1.0)
    preamble, _, cause = text.rpartition(": ")
    new = set(phrasing(plain_words(cause)).split()) - set(phrasing(plain_words(preamble)).split())
    cause_terms = sorted(term for term in new if weights.get(term, 0) >= EVERYDAY) if preamble else []
    return Symptom(phrasing(wording).split(), weights, subjects, cause_terms)


def _subjects(text: str, advised: set[str], weights: dict[str, float]) -> list[str]:
    names = {terms(word)[0] for word in _names(text)} & weights.keys()
    if sum(weight for term, weight in weights.items() if term not in names) >= _SELF_SUFFICIENT:
        names &= advised
    names |= {terms(word)[0] for word in plain_words(text) if _is_proper(word) and _is_advised(word, advised)}
    codes_and_letters = re.findall(_ERROR_NUMBER, text) + re.findall(_OPTION_LETTER, text.lower())
    return sorted(names.union(codes_and_letters) & weights.keys())


def _is_advised(word: str, advised: set[str]) -> bool:
    """Advice on `intl` is about `ext-intl`."""
    whole, *parts = terms(word)
    return whole in advised or (len(parts) == 2 and parts[1] in advised and rarity(parts[1]) >= UNUSUAL)


def _is_proper(word: str) -> bool:
    """Whether the word could be the name of a package, a tool or a symbol."""
    if unspaced(word) or _is_label(word) or word[0].isdigit():
        return False
    return rarity(word) >= UNUSUAL or not word.isalpha() and not is_filler(word) or is_tool(word)


def _names(text: str) -> list[str]:
    """What the message sets apart: in quotes, between colons, as a flag or as an identifier."""
    set_apart = [quoted for quoted in re.findall(_QUOTED, text) if "://" not in quoted]
    set_apart += [part for part in text.split(": ") if len(part.split()) == 1]
    names = [word for part in set_apart for word in plain_words(_last_name(part)) if not unspaced(word)]
    names += [word for word in plain_words(re.sub(_PATH, " ", text)) if word.startswith("-") or "_" in word]
    return [name for name in names if not (_is_label(name) or name[0].isdigit() or name == "localhost")]


def _last_name(part: str) -> str:
    """The folders of an absolute path differ from one machine to the next."""
    return re.split(r"[/\\]", part)[-1] if re.match(r"\s*(?:[/~]|\w:\\)", part) else part


def _is_label(word: str) -> bool:
    return word in _LABELS or word.endswith(("error", "exception", "warning"))


def codes(symptom: str) -> list[str]:
    """The words by which people refer to an error: `EADDRINUSE`, `TS2307`, `externally-managed-environment`."""
    shaped = re.findall(
        r"\b(?:E[A-Z]{4,}|[A-Z]+_[A-Z_]+|[A-Z]+\d{3,}|\w+(?:Error|Exception)|\w+(?:-\w+){2,})\b", symptom
    )
    return [word for word in words(" ".join(shaped)) if rarity(word) >= UNUSUAL]
