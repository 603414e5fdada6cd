"""Whether a prompt is about what a lesson is about, or only mentions the same tool.

"Migrate to Spring Boot 3" and "write a Spring Boot controller" share as many words with a lesson on that migration.
They differ in how much of the title they say, how much else they say, and what they ask for. A logistic regression
weighs those features.
"""

from __future__ import annotations

from math import log, log1p

from recall.text import buckets
from recall.text.rarity import EVERYDAY, UNUSUAL, rarity
from recall.text.tokens import terms, unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from recall.lesson.profile import Profile
    from recall.query.passages import Passage, Prose

BIAS = -0.63
WEIGHTS = {
    "shared weight": 5.9,
    "share of the title": 5.06,
    "other words": -1.19,
    "length": -0.71,
    "pasted": -4.1,
    "another wish": -3.85,
    "no complaint": -1.66,
    "buckets": 1.3,
}
"""These and the bias are what `python -m benchmarks.fitting` prints."""

_PASSAGES_SCORED = 6
_HALFWAY = 6.0
"""The log-odds that score 0.75. A probability would put all clear matches at 1, level with the very symptom."""


def compare(lesson: Profile, prose: Prose, common: Container[str] = ()) -> tuple[float, list[str]]:
    """The score of the best passage, from 0 to 1, and the terms that it shares with the lesson."""
    weighed = [
        (BIAS + sum(WEIGHTS[name] * value for name, value in features.items()), shared)
        for features, shared in candidates(lesson, prose, common)
    ]
    if not weighed:
        return 0.0, []
    odds, shared = max(weighed)
    return (1 + odds / (abs(odds) + _HALFWAY)) / 2, shared


def candidates(lesson: Profile, prose: Prose, common: Container[str] = ()) -> list[tuple[dict[str, float], list[str]]]:
    """The features and the shared terms of the few passages that have most in common with the lesson."""
    touching = (passage for passage in prose.passages if not passage.terms.isdisjoint(lesson.weights))
    sharing = [(passage, shared) for passage in touching if (shared := _shared(lesson, passage, common))]
    sharing.sort(key=lambda pair: (-sum(pair[1].values()), len(pair[0].words)))
    return [(_features(lesson, passage, prose, shared), list(shared)) for passage, shared in sharing[:_PASSAGES_SCORED]]


def _features(lesson: Profile, passage: Passage, prose: Prose, shared: dict[str, float]) -> dict[str, float]:
    """The values that the topic score weighs, by name. Chinese counts only if both sides have some."""
    title_in_chinese, passage_in_chinese = any(map(unspaced, lesson.title)), any(map(unspaced, passage.words))
    title = {term: weight for term, weight in lesson.title.items() if passage_in_chinese or not unspaced(term)}
    of_title = sum(weight for term, weight in title.items() if not shared.keys().isdisjoint(terms(term)))
    others = (word for word in passage.words if lesson.weights.keys().isdisjoint(terms(word)))
    return {
        "shared weight": log(sum(shared.values())),
        "share of the title": of_title / (sum(title.values()) or 1),
        "other words": log1p(sum(rarity(word) for word in others if title_in_chinese or not unspaced(word))),
        # Each further passage is one more chance to share words by accident.
        "length": log(len(prose.passages)),
        # Tools' messages share much vocabulary. An error has to match a symptom rather than a topic.
        "pasted": passage.pasted,
        # Whoever asks for something new, or for an explanation, seldom needs a lesson on repairing the same thing.
        "another wish": passage.wish not in ("", lesson.wish) and not prose.complains,
        "no complaint": bool(lesson.symptom.wording) and not (passage.complains or passage.pasted),
        "buckets": buckets.agreement(set(lesson.buckets), prose.buckets),
    }


def _shared(lesson: Profile, passage: Passage, common: Container[str]) -> dict[str, float]:
    """The terms that the passage shares with the lesson, with their weights.

    Each word counts once, by the best of its terms. A number counts after the same word, as in `JDK 21`.
    """
    shared: dict[str, float] = {}
    for word in passage.words:
        if known := [term for term in terms(word) if term in lesson.weights and term not in shared]:
            best = max(known, key=lesson.weights.__getitem__)
            shared[best] = min(lesson.weights[best], EVERYDAY if best in common else UNUSUAL)
    versions = (version.partition(" ")[2] for version in lesson.versions if _names_version(passage, version))
    return dict.fromkeys(versions, UNUSUAL) | shared


def _names_version(passage: Passage, version: str) -> bool:
    return any(f"{named}.".startswith(f"{version}.") for named in passage.versions)
