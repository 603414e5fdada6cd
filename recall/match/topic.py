"""Whether a prompt is about what a lesson is about, or only mentions the same tool.

"Migrate to Spring Boot 3" and "write a Spring Boot controller" share as many words with a lesson on that migration.
They differ in how much of the title they say, how much else they say, and what they ask for.
"""

from recall.lesson.profile import Profile
from recall.query.passages import Passage, Prose
from recall.text import buckets
from recall.text.rarity import EVERYDAY, UNUSUAL, rarity
from recall.text.tokens import terms, unspaced

ENOUGH = 1.0
"""The evidence that makes a match. It starts as the weight of the shared words, and is scaled by the factors below."""

_MOST_SUPPORT = 1.1
_BASE, _PER_TITLE, _PER_PASSAGE = 0.6, 0.9, 0.3
_DISTINCTIVE = 1.25
"""A rare word of the title, other than a product's name, is most likely what the lesson is about."""
_ACROSS_SENTENCES = 0.8
_PASTED, _PASTED_AND_DISTINCTIVE = 0.28, 0.46
"""Tools' messages share much vocabulary by chance. An error has to match a symptom rather than a topic."""
_OTHER_WISH = 0.35
_NO_COMPLAINT = 0.75
"""The lesson mends something, and the passage does not say that anything is wrong."""
_COMPLAINT, _COMPLAINT_BY_NAME = 1.15, 1.4
"""A sentence says that something is wrong, perhaps with a rare word of the title. One such word is then no mention."""
_MENTION = 0.9
"""The most, as a share of what is enough, for a single telling word."""


def evidence(lesson: Profile, prose: Prose) -> tuple[float, list[str]]:
    """The evidence of the passage that has most, and the terms that it shares with the lesson."""
    touching = (passage for passage in prose.passages if not passage.terms.isdisjoint(lesson.weights))
    return max((_of_passage(lesson, passage, prose) for passage in touching), default=(0.0, []))


def _of_passage(lesson: Profile, passage: Passage, prose: Prose) -> tuple[float, list[str]]:
    shared = _shared(lesson, passage)
    distinctive = any(lesson.weights.get(term, 0) >= UNUSUAL for term in shared.keys() - lesson.products)
    weight = _weight(lesson, shared) * _focus(lesson, passage, shared)
    weight *= buckets.boost(set(lesson.buckets), prose.buckets)
    weight *= (_DISTINCTIVE if distinctive else 1) * (_ACROSS_SENTENCES if passage.sentences > 1 else 1)
    if passage.complains and not passage.pasted and passage.sentences == 1:
        if any(lesson.title.get(term, 0) >= UNUSUAL for term in shared.keys() - lesson.products):
            return weight * _COMPLAINT_BY_NAME, list(shared)
        weight *= _COMPLAINT
    weight *= _intent(lesson, passage, prose, distinctive)
    if weight > _MENTION * ENOUGH and _is_mention(lesson, shared, distinctive, passage.complains):
        weight = _MENTION * ENOUGH
    return weight, list(shared)


def _is_mention(lesson: Profile, shared: dict[str, float], distinctive: bool, complains: bool) -> bool:
    """It shares a single telling word, or of the title only a product's name and nothing rare or symptomatic."""
    in_title = _in_title(lesson, shared)
    if sum(weight > EVERYDAY for weight in shared.values()) < 2 and len(shared) < 3:
        return not (distinctive and len(in_title) > 1)
    telling = [term for term in in_title if shared[term] > EVERYDAY]
    only_the_field = len(telling) < 2 and set(telling) <= set(lesson.products)
    elsewhere = shared.keys() - in_title
    if complains and any(lesson.symptom.weights.get(term, 0) > EVERYDAY for term in elsewhere):
        return False
    return only_the_field and all(term.isalpha() and rarity(term) < UNUSUAL for term in elsewhere)


def _in_title(lesson: Profile, shared: dict[str, float]) -> set[str]:
    return {term for word in lesson.title for term in terms(word) if term in shared}


def _shared(lesson: Profile, passage: Passage) -> dict[str, float]:
    """Each word counts once, by the best of its terms. A number counts after the same word, as in `JDK 21`."""
    shared: dict[str, float] = {}
    for word in passage.words:
        if known := [term for term in terms(word) if term in lesson.weights and term not in shared]:
            best = max(known, key=lesson.weights.__getitem__)
            shared[best] = min(lesson.weights[best], UNUSUAL)
    versions = (version.partition(" ")[2] for version in lesson.versions if _names_version(passage, version))
    return dict.fromkeys(versions, UNUSUAL) | shared


def _names_version(passage: Passage, version: str) -> bool:
    return any(f"{named}.".startswith(f"{version}.") for named in passage.versions)


def _weight(lesson: Profile, shared: dict[str, float]) -> float:
    """Steps are full of words that any work with the same tool would use, so they can only support the title."""
    in_title = _in_title(lesson, shared)
    support = sum(weight for term, weight in shared.items() if term not in in_title)
    return sum(shared[term] for term in sorted(in_title)) + min(support, _MOST_SUPPORT)


def _focus(lesson: Profile, passage: Passage, shared: dict[str, float]) -> float:
    """How much of the title and of the passage is shared. Chinese that the other side could not have is left out."""
    title_in_chinese, passage_in_chinese = any(map(unspaced, lesson.title)), any(map(unspaced, passage.words))
    title = {term: weight for term, weight in lesson.title.items() if passage_in_chinese or not unspaced(term)}
    of_title = sum(weight for term, weight in title.items() if not shared.keys().isdisjoint(terms(term)))
    said = sum(title_in_chinese or not unspaced(word) for word in passage.words)
    return (
        _BASE + _PER_TITLE * of_title / (sum(title.values()) or 1) + _PER_PASSAGE * len(shared) / max(said, len(shared))
    )


def _intent(lesson: Profile, passage: Passage, prose: Prose, distinctive: bool) -> float:
    """Whoever asks for something new, or for an explanation, seldom needs a lesson on repairing the same thing."""
    if passage.pasted:
        return _PASTED_AND_DISTINCTIVE if distinctive else _PASTED
    if passage.complains:
        return 1
    if passage.wish and passage.wish != lesson.wish and not prose.complains:
        return _OTHER_WISH
    return _NO_COMPLAINT if lesson.symptom.wording else 1
