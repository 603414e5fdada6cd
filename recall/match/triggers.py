"""Whether a prompt has one of a lesson's trigger phrases: word for word, loosely, or as what it asks for."""

from __future__ import annotations

import re
from itertools import product

from recall.text.glossary import plain_words
from recall.text.rarity import EVERYDAY, FAMILIAR, UNUSUAL, rarity
from recall.text.tokens import is_filler, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Container

    from recall.lesson.profile import Profile
    from recall.query.query import Query

_ENOUGH_SHARE = 0.5
_ENOUGH_WEIGHT = UNUSUAL + FAMILIAR
_MOST_PASSAGES = 20
"""About ten sentences. A longer prompt has most of some phrase by chance."""
_OPENING = 300
_MOST_REQUEST_WORDS = 9
"""People say first what they want. Further on, a task is only mentioned."""
_WORDS_ASKED_PER_WORD = 3


def exactly(lesson: Profile, query: Query) -> list[str]:
    """The terms of the phrases that the query has, word for word."""
    return [term for phrase in lesson.triggers if phrase in query.phrasing for term in phrase.split()]


def loosely(lesson: Profile, query: Query, common: Container[str] = ()) -> list[str]:
    """The terms by which one sentence has half of a phrase's weight, in any order. One word is never enough."""
    if lesson.recipe or not lesson.trigger_weights or len(query.prose.passages) > _MOST_PASSAGES:
        return []
    sentences = [passage for passage in query.prose.passages if passage.sentences == 1 and not passage.pasted]
    for phrase, sentence in product(lesson.trigger_weights, sentences):
        shared = [term for term in phrase if term in sentence.terms]
        weight = sum(EVERYDAY if term in common else phrase[term] for term in shared)
        if weight >= max(_ENOUGH_WEIGHT, _ENOUGH_SHARE * sum(phrase.values())):
            return shared
    return []


def request_words(prompt: str) -> dict[str, str]:
    """The words by which a prompt's first clause says what is wanted, in order, each under its term."""
    asked: dict[str, str] = {}
    for clause in re.split(r"[,.;:!?]\s|[\n，。；：！？、]", prompt.lstrip()[:_OPENING]):
        asked |= {terms(word)[0]: word for word in plain_words(clause) if word.isalpha() and not is_filler(word)}
        if len(asked) > 1:  # One word alone may only lead in, as in "when ready, bump the version".
            break
    return dict(list(asked.items())[:_MOST_REQUEST_WORDS])


def asks_for(request: Collection[str], phrase: Collection[str]) -> bool:
    """Whether the request has all of the phrase's words, in any order, and they are a good part of it."""
    return len(phrase) * _WORDS_ASKED_PER_WORD >= len(request) > 0 and all(word in request for word in phrase)


def names_a_task(words: Collection[str]) -> bool:
    """Whether these words could be a recipe's phrase: "release" and "add setting" can, and "fix" cannot."""
    return len(words) > 1 or any(rarity(word) > EVERYDAY for word in words)


def as_request(lesson: Profile, query: Query) -> list[str]:
    """The terms of the first phrase that the prompt asks for. This is how a recipe comes."""
    request = request_words(query.text)
    phrases = ([term for term in phrase if term.isalpha()] for phrase in lesson.trigger_weights)
    return next((phrase for phrase in phrases if asks_for(request, phrase)), [])
