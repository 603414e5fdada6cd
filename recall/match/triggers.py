"""Whether a prompt has one of a lesson's trigger phrases: word for word, or else loosely."""

from __future__ import annotations

from itertools import product

from recall.text.rarity import EVERYDAY, FAMILIAR, UNUSUAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from recall.lesson.profile import Profile
    from recall.query.query import Query

_ENOUGH_SHARE = 0.5
_ENOUGH_WEIGHT = UNUSUAL + FAMILIAR
_MOST_PASSAGES = 20
"""About ten sentences. A longer prompt has most of some phrase by chance."""


def exactly(lesson: Profile, query: Query) -> list[str]:
    """The terms of the phrases that the query has, word for word."""
    return [term for phrase in lesson.triggers if phrase in query.phrasing for term in phrase.split()]


def loosely(lesson: Profile, query: Query, common: Container[str] = ()) -> list[str]:
    """The terms by which one sentence has half of a phrase's weight, in any order. One word is never enough."""
    if not lesson.trigger_weights or len(query.prose.passages) > _MOST_PASSAGES:
        return []
    sentences = [passage for passage in query.prose.passages if passage.sentences == 1 and not passage.pasted]
    for phrase, sentence in product(lesson.trigger_weights, sentences):
        shared = [term for term in phrase if term in sentence.terms]
        weight = sum(EVERYDAY if term in common else phrase[term] for term in shared)
        if weight >= max(_ENOUGH_WEIGHT, _ENOUGH_SHARE * sum(phrase.values())):
            return shared
    return []
