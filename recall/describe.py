"""Making a lesson's profile from its text."""

from collections.abc import Sequence

from recall.actions import cues_of
from recall.buckets import buckets_of
from recall.glossary import error_classes, plain_words
from recall.profile import Profile
from recall.prose import compounds
from recall.query import phrasing
from recall.rarity import rarity
from recall.subjects import codes, read_symptom
from recall.tokens import is_filler, terms

_TITLE, _SYMPTOM, _STEPS, _PITFALLS = 1.0, 0.6, 0.6, 0.45
_PART = 0.8
"""What the `asyncio` of `pytest-asyncio` is worth, next to the same word on its own."""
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
    error = "" if correction else symptom
    return Profile(
        weights=weights,
        title={terms(word)[0]: rarity(word) for word in plain_words(title) if rarity(word)},
        compounds=sorted(set[str]().union(*(compounds(plain_words(line)) for line in f"{title}\n{advice}".split("\n")))),
        buckets=sorted(buckets_of(plain_words(f"{title}\n{symptom}\n{advice}"))),
        signs=[*error_classes(f"{title}\n{error}"), *(terms(code)[0] for code in codes(error))],
        triggers=[phrasing(words) for words in map(plain_words, phrases.split("\n")) if words],
        cues=cues_of(f"{title}\n{symptom}\n{advice}", avoided) if correction else [],
        symptom=read_symptom(error, f"{title}\n{advice}"),
    )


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
