"""Whether a prompt is about what a lesson is about, or only mentions the same tool.

"Migrate to Spring Boot 3" and "write a Spring Boot controller" share as many words with a lesson on that migration.
They differ in how much of the title they say, how much else they say, and what they ask for.
"""

from recall import buckets
from recall.profile import Profile
from recall.prose import Passage, Prose
from recall.rarity import EVERYDAY, UNUSUAL
from recall.tokens import terms, unspaced

ENOUGH = 1.2
"""The evidence that makes a match."""

_BASE, _PER_TITLE, _PER_PASSAGE = 0.7, 0.5, 0.4
_RARE_IN_TITLE = 1.2
"""A rare word of the title is most likely what the lesson is about."""
_SECOND_OF_COMPOUND = 0.6
"""`GitHub Actions` is two words and one thing."""
_SAME_VERSION = 0.5
_PASTED = 0.35
"""Tools' messages share much vocabulary by chance. An error has to match a symptom rather than a topic."""
_PLAIN = 0.7
_TROUBLE_ON_BOTH_SIDES = 1.15
_NO_TROUBLE = 0.95
_LEAD = 1.1
_MENTION = 0.9


def evidence(lesson: Profile, prose: Prose) -> tuple[float, list[str]]:
    """The evidence of the passage that has most, and the terms that it shares with the lesson."""
    known = lesson.weights.keys()
    options = [_of_passage(lesson, passage) for passage in prose.passages if not passage.terms.isdisjoint(known)]
    weight, shared = max(options, default=(0.0, []))
    weight *= buckets.boost(set(lesson.buckets), prose.buckets)
    if lesson.symptom.wording:
        weight *= _TROUBLE_ON_BOTH_SIDES if prose.complains else _NO_TROUBLE
    if sum(lesson.weights.get(term, 1) > EVERYDAY for term in shared) < 2 and len(shared) < 3:
        weight = min(weight, _MENTION * ENOUGH)  # One telling word is a mention, not a topic.
    return weight, shared


def _of_passage(lesson: Profile, passage: Passage) -> tuple[float, list[str]]:
    shared = _shared(lesson, passage)
    of_title = sum(weight for term, weight in lesson.title.items() if not shared.keys().isdisjoint(terms(term)))
    in_chinese = any(map(unspaced, lesson.title)), any(map(unspaced, passage.words))
    title = sum(weight for term, weight in lesson.title.items() if in_chinese[1] or not unspaced(term))
    said = sum(in_chinese[0] or not unspaced(word) for word in passage.words)
    focus = _BASE + _PER_TITLE * of_title / (title or 1) + _PER_PASSAGE * len(shared) / (said or 1)
    if UNUSUAL in shared.values():
        focus *= _RARE_IN_TITLE
    if next(iter(lesson.title), "") in shared:
        focus *= _LEAD
    weights = dict(shared)
    for compound in passage.compounds.intersection(lesson.compounds):
        first, second = compound.split()
        if first in shared and second in shared:
            lighter = min(second, first, key=shared.__getitem__)
            weights[lighter] = shared[lighter] * _SECOND_OF_COMPOUND
        elif first in shared and second[0].isdigit():
            weights[second] = _SAME_VERSION
    return sum(weights.values()) * focus * (_PASTED if passage.pasted else _PLAIN if passage.plain else 1), list(weights)


def _shared(lesson: Profile, passage: Passage) -> dict[str, float]:
    """Each word counts once, by the best of its terms."""
    shared: dict[str, float] = {}
    for word in passage.words:
        if known := [term for term in terms(word) if term in lesson.weights and term not in shared]:
            best = max(known, key=lesson.weights.__getitem__)
            shared[best] = min(lesson.weights[best], UNUSUAL)
    return shared
