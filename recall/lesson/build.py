"""Making a lesson's profile from its text."""

import re
from collections.abc import Sequence

from recall.lesson.action import action_of
from recall.lesson.profile import Profile
from recall.lesson.symptom import codes, error_in, read_symptom
from recall.query.passages import versions_in, wish_of
from recall.query.query import phrasing
from recall.text.buckets import buckets_of, is_product
from recall.text.glossary import error_classes, plain_words
from recall.text.rarity import UNUSUAL, is_name, rarity
from recall.text.tokens import is_filler, terms, unspaced

_TITLE, _SYMPTOM, _STEPS, _PITFALLS = 1.0, 0.75, 0.5, 0.65
_PART = 0.8
"""What the `asyncio` of `pytest-asyncio` is worth, next to the same word on its own."""
_PROPER_NAME = r"(?a)(?<!^)(?<![\w.])\w*[A-Z][a-z][\w.]*|^[A-Z]\w+(?= \d| ?[^\0-\x7f])"
"""A capitalised word. Any title starts with one, so that counts only before a version or before Chinese."""
_PERVASIVE = ("git", "github", "go", "python", "java", "nod", "rust")
"""Whoever works with one of these names it all day."""
_CHARACTERS_READ = 4000
"""Of each field."""


def profile_of(
    title: str,
    symptom: str = "",
    steps: Sequence[str] = (),
    pitfalls: Sequence[str] = (),
    triggers: Sequence[str] = (),
    *,
    correction: bool = False,
) -> Profile:
    """A correction's symptom is what the person said and its pitfalls are what the agent had done."""
    title, symptom, advice, avoided, phrases = (
        "\n".join(field)[:_CHARACTERS_READ] for field in ([title], [symptom], steps, pitfalls, triggers)
    )
    fields = [(title, _TITLE), (phrases, _TITLE), (symptom, _SYMPTOM), (advice, _STEPS)]
    fields.append((avoided, _TITLE if correction else _PITFALLS))
    weights: dict[str, float] = {}
    for text, share in fields:
        for term, weight in _weighed(text).items():
            weights[term] = max(round(weight * share, 2), weights.get(term, 0))
    products = _products(title)
    weights |= {term: max(weights[term], UNUSUAL) for term in products if term in weights and term not in _PERVASIVE}
    error = "" if correction else symptom or error_in(title)
    return Profile(
        weights=weights,
        title={terms(word)[0]: rarity(word) for word in plain_words(title) if rarity(word)},
        products=products,
        keys=[] if correction else _keys(title, f"{symptom}\n{advice}"),
        wish=wish_of(title),
        versions=sorted(versions_in(plain_words(f"{title}\n{advice}"))),
        buckets=sorted(buckets_of(set(plain_words(f"{title}\n{symptom}\n{advice}")))),
        signs=[*error_classes(f"{title}\n{error}"), *(terms(code)[0] for code in codes(error))],
        triggers=[phrasing(words) for words in map(plain_words, phrases.split("\n")) if words],
        action=action_of(f"{title}\n{symptom}\n{advice}", avoided) if correction else action_of("", ""),
        symptom=read_symptom(error, title, advice),
    )


def _products(title: str) -> list[str]:
    products = [*plain_words(" ".join(re.findall(_PROPER_NAME, title))), *filter(is_product, plain_words(title))]
    return sorted({terms(word)[0] for word in products})


def _keys(title: str, body: str) -> list[str]:
    names = {terms(word)[0] for word in plain_words(title) if is_name(word) and not unspaced(word)}
    return sorted(names & _weighed(body).keys())


def _weighed(text: str) -> dict[str, float]:
    weights: dict[str, float] = {}
    for word in plain_words(text):
        if is_filler(word) or not rarity(word):
            continue
        whole, *parts = terms(word)
        for term, weight in ((whole, rarity(word)), *((part, _PART * rarity(part)) for part in parts)):
            if weight > weights.get(term, 0):
                weights[term] = weight
    return weights
