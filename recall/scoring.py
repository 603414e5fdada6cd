"""The one scorer: how much a lesson bears on a query, from 0 to 1.

A score depends on that lesson and that query alone, so it is the same in a library of any size.
"""

from recall import buckets, symptoms
from recall.profile import Profile
from recall.query import Passage, Query
from recall.rarity import EVERYDAY, FAMILIAR, UNUSUAL, rarity
from recall.tokens import terms, unspaced, words

THRESHOLD = 0.5
"""A lesson matches from here up."""

_ENOUGH_EVIDENCE = 1.2
"""The weight of shared words that reaches the threshold."""
_RARE_IN_TITLE = 1.2
"""A rare word of the title is most likely what the lesson is about."""
_PASTED = 0.35
"""Tools' messages share much vocabulary by chance. An error has to match a symptom rather than a topic."""
_TRIGGERED, _NAMED = 0.8, 0.55


class Match:
    def __init__(self, score: float, terms: list[str], reason: str) -> None:
        self.score = round(score, 3)
        self.terms = terms
        """Those of the lesson's terms that were found."""
        self.reason = reason


def for_prompt(lesson: Profile, query: Query) -> Match:
    by_symptom = for_failure(lesson, query)
    by_trigger = _by_phrase(lesson.triggers, query, "it has a trigger phrase")
    if by_symptom.reason == _LOOK_ALIKE:
        return max(by_symptom, by_trigger, key=_score)
    by_action = _by_phrase(lesson.cues, query, "it names the corrected action")
    return max(_by_topic(lesson, query), _by_sign(lesson, query), by_symptom, by_trigger, by_action, key=_score)


_LOOK_ALIKE = "the error looks alike, but is about something else"


def for_failure(lesson: Profile, query: Query) -> Match:
    coverage, shared = symptoms.compare(lesson.symptom, query)
    if coverage == symptoms.LOOK_ALIKE:
        return Match(0, shared, _LOOK_ALIKE)
    return Match(coverage and THRESHOLD + coverage / 2, shared, "it shows the symptom")


def for_action(lesson: Profile, query: Query) -> Match:
    by_action = _by_phrase([*lesson.cues, *lesson.triggers], query, "it is the corrected action")
    return by_action if by_action.score or lesson.cues else _by_topic(lesson, query)


def _score(match: Match) -> float:
    return match.score


def _by_phrase(phrases: list[str], query: Query, reason: str) -> Match:
    found = [term for phrase in phrases if phrase in query.phrasing for term in phrase.split()]
    return Match(_TRIGGERED if found else 0, list(dict.fromkeys(found)), reason)


def _by_topic(lesson: Profile, query: Query) -> Match:
    known = lesson.weights.keys()
    options = [_evidence(lesson, passage) for passage in query.passages if not passage.terms.isdisjoint(known)]
    evidence, shared = max(options, default=(0.0, []))
    evidence *= buckets.boost(set(lesson.buckets), query.buckets)
    if sum(lesson.weights[term] > EVERYDAY for term in shared) < 2 and len(shared) < 3:
        evidence = min(evidence, 0.9 * _ENOUGH_EVIDENCE)  # One telling word is a mention, not a topic.
    if _is_lookup(lesson, query):
        evidence = max(evidence, _ENOUGH_EVIDENCE)
    return Match(evidence / (evidence + _ENOUGH_EVIDENCE), shared, "it shares words")


def _evidence(lesson: Profile, passage: Passage) -> tuple[float, list[str]]:
    """The weight of the shared words, and more the more of the title and of the passage they make up."""
    shared: dict[str, float] = {}
    for word in passage.words:
        if known := [term for term in terms(word) if term in lesson.weights and term not in shared]:
            best = max(known, key=lesson.weights.__getitem__)
            shared[best] = min(lesson.weights[best], UNUSUAL)
    of_title = sum(weight for term, weight in lesson.title.items() if not shared.keys().isdisjoint(terms(term)))
    focus = 0.7 + 0.5 * of_title / (sum(lesson.title.values()) or 1) + 0.4 * len(shared) / len(passage.words)
    if UNUSUAL in shared.values():
        focus *= _RARE_IN_TITLE
    return sum(shared.values()) * focus * (_PASTED if passage.pasted else 1), list(shared)


def _is_lookup(lesson: Profile, query: Query) -> bool:
    """The whole query is a few telling words of the title, as when a person asks for a lesson by name."""
    return bool(query.words) and all(terms(word)[0] in lesson.title and _is_name(word) for word in query.words)


def _is_name(word: str) -> bool:
    return rarity(word) >= (FAMILIAR if unspaced(word) or buckets.is_tool(word) else UNUSUAL)


def _by_sign(lesson: Profile, query: Query) -> Match:
    """A person names the kind of error, and nothing that would make it another problem than the lesson's."""
    signs = [sign for sign in lesson.signs if sign in query.terms]
    if signs and not buckets.at_odds(set(lesson.buckets), query.buckets):
        for passage in query.passages:
            named = [sign for sign in signs if sign in passage.terms]
            if named and not passage.pasted and not _names_something_else(lesson, passage):
                return Match(_NAMED, named, "it names the kind of error")
    return Match(0, [], "")


def _names_something_else(lesson: Profile, passage: Passage) -> bool:
    of_the_class = set(words(" ".join(passage.classes.values())))
    foreign = [word for word in passage.words if word not in of_the_class and terms(word)[0] not in lesson.weights]
    return any(rarity(word) >= UNUSUAL for word in foreign)
