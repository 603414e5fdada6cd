"""Making a lesson's profile from its text."""

from collections.abc import Sequence

from recall.lesson.profile import Profile
from recall.lesson.symptom import codes, error_in, read_symptom
from recall.query.passages import versions_in, wish_of
from recall.query.query import phrasing
from recall.text.buckets import buckets_of
from recall.text.glossary import error_classes, plain_words
from recall.text.rarity import is_name, rarity
from recall.text.tokens import is_filler, terms, unspaced

_TITLE, _SYMPTOM, _STEPS, _PITFALLS = 1.0, 0.75, 0.5, 0.65
_PART = 0.8
"""What the `asyncio` of `pytest-asyncio` is worth, next to the same word on its own."""
_HOST_GAVE_UP = "command timed out"
"""How hosts begin their own line on a command that hung. It is the same for every command, and so no symptom."""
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
    captured: bool = False,
    recipe: bool = False,
    forbidden: Sequence[str] = (),
) -> Profile:
    """All that a lesson is matched by: its weighted terms, its symptom and its trigger phrases.

    A correction's symptom is what the person said and its pitfalls are what the agent had done.
    """
    title, symptom, advice, avoided, phrases = (
        "\n".join(field)[:_CHARACTERS_READ] for field in ([title], [symptom], steps, pitfalls, triggers)
    )
    fields = [(title, _TITLE), (symptom, _SYMPTOM), (advice, _STEPS)]
    fields.append((avoided, _TITLE if correction else _PITFALLS))
    weights: dict[str, float] = {}
    for text, share in fields:
        for term, weight in _weighed(text).items():
            weights[term] = max(round(weight * share, 2), weights.get(term, 0))
    error = "" if correction else symptom or error_in(title)
    if captured and error.lower().startswith(_HOST_GAVE_UP):
        error = ""
    worded = [words for words in map(plain_words, phrases.split("\n")) if words]
    return Profile(
        captured=captured,
        recipe=recipe,
        weights=weights,
        title=_rarities(plain_words(title)),
        keys=[] if correction else _keys(title, f"{symptom}\n{advice}"),
        wish=wish_of(title),
        versions=sorted(versions_in(plain_words(f"{title}\n{advice}"))),
        buckets=sorted(buckets_of(set(plain_words(f"{title}\n{symptom}\n{advice}")))),
        signs=[*error_classes(f"{title}\n{error}"), *(terms(code)[0] for code in codes(error))],
        triggers=list(map(phrasing, worded)),
        trigger_weights=list(map(_rarities, worded)),
        forbidden=[phrasing(words) for words in map(plain_words, forbidden) if words],
        symptom=read_symptom(error, title, advice),
    )


def _rarities(words: list[str]) -> dict[str, float]:
    return {terms(word)[0]: rarity(word) for word in words if rarity(word)}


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
