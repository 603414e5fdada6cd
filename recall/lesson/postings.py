"""The terms under which an index files a lesson, so that a query finds every lesson that it could match.

Tool hooks mostly have nothing to say. For them a lesson is filed only under terms that a match cannot do without, so
that one look-up is enough to tell.
"""

from recall.lesson.profile import Profile
from recall.text.rarity import EVERYDAY, UNUSUAL

_TO_EXPLAIN = 0.01
"""A captured fix is filed under its other words only so that `why` can say that they do not recall it."""


def for_prompt(lesson: Profile) -> dict[str, float]:
    """Every term, with the most that it can add to a match."""
    decisive = [*lesson.signs, *(term for phrase in _phrases(lesson) for term in phrase)]
    topic = dict.fromkeys(lesson.weights, _TO_EXPLAIN) if lesson.captured else lesson.weights
    postings = topic | dict.fromkeys(decisive, 1.0)
    return postings | {term: max(weight, postings.get(term, 0)) for term, weight in lesson.symptom.weights.items()}


def for_failure(lesson: Profile) -> dict[str, float]:
    """The subjects, or else the terms that make up the heavier half of the symptom. Each has its share of them."""
    symptom = lesson.symptom
    needed = dict.fromkeys(symptom.subjects, 1.0)
    if not needed:
        for term in sorted(symptom.weights, key=symptom.weights.__getitem__, reverse=True):
            if 2 * sum(needed.values()) <= sum(symptom.weights.values()):
                needed[term] = symptom.weights[term]
        needed |= {term: weight for term, weight in symptom.extras.items() if weight >= UNUSUAL}
    return {term: weight / sum(needed.values()) for term, weight in needed.items()}


def for_action(lesson: Profile) -> dict[str, float]:
    """A correction's trigger phrases or, if it has none and names no command, its topic."""
    known = lesson.weights
    topic = (
        {} if lesson.forbidden or lesson.triggers else {term: known[term] for term in known if known[term] > EVERYDAY}
    )
    return topic | {term: 1.0 for phrase in lesson.triggers for term in phrase.split()}


def _phrases(lesson: Profile) -> list[list[str]]:
    return [*map(str.split, (*lesson.triggers, *lesson.forbidden))]
