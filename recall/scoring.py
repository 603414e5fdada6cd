"""The one scorer: how much a lesson bears on a query, from 0 to 1.

A score depends on that lesson and that query alone, so it is the same in a library of any size.
"""

from recall import buckets, symptoms, topics
from recall.glossary import OF_ONE_CAUSE, plain_words
from recall.profile import Profile
from recall.prose import Passage
from recall.query import Query
from recall.rarity import FAMILIAR, UNUSUAL, rarity
from recall.tokens import terms, unspaced

THRESHOLD = 0.5
"""A lesson matches from here up."""

_TRIGGERED, _NAMED = 0.8, 0.55
_MOST_FOREIGN_WORDS = 2
_LOOK_ALIKE = "the error looks alike, but is about something else"


class Match:
    def __init__(self, score: float, terms: list[str], reason: str) -> None:
        self.score = round(score, 3)
        self.terms = terms
        """Those of the lesson's terms that were found."""
        self.reason = reason


def for_prompt(lesson: Profile, query: Query) -> Match:
    by_symptom = for_failure(lesson, query)
    triggered = [term for phrase in lesson.triggers if phrase in query.phrasing for term in phrase.split()]
    by_trigger = _decided(triggered, "it has a trigger phrase")
    if by_symptom.reason == _LOOK_ALIKE:
        return max(by_symptom, by_trigger, key=_score)
    by_action = _decided(_corrected(lesson, query), "it names the corrected action")
    return max(_by_topic(lesson, query), _by_sign(lesson, query), by_symptom, by_trigger, by_action, key=_score)


def for_failure(lesson: Profile, query: Query) -> Match:
    coverage, shared = symptoms.compare(lesson.symptom, query)
    if coverage == symptoms.LOOK_ALIKE:
        return Match(0, shared, _LOOK_ALIKE)
    return Match(coverage and THRESHOLD + coverage / 2, shared, "it shows the symptom")


def for_action(lesson: Profile, query: Query) -> Match:
    """A correction that names no action is known by its topic."""
    by_action = _decided(_corrected(lesson, query, tuple(lesson.triggers)), "it is the corrected action")
    names_one = lesson.action.phrases or lesson.triggers
    return by_action if by_action.score or names_one else _by_topic(lesson, query)


def _score(match: Match) -> float:
    return match.score


def _decided(found: list[str], reason: str) -> Match:
    return Match(_TRIGGERED if found else 0, list(dict.fromkeys(found)), reason)


def _corrected(lesson: Profile, query: Query, triggers: tuple[str, ...] = ()) -> list[str]:
    """The terms by which some line of the query is the corrected action."""
    action = lesson.action
    for ban in action.bans:
        if query.terms.issuperset(ban) and set.intersection(*(query.places[term] for term in ban)):
            return ban
    for phrase in (*action.phrases, *triggers):
        for before in query.phrasing.split(phrase)[:-1]:
            if not any(term in action.wanted for term in before.rpartition("\n")[2].split()):
                return phrase.split()
    return []


def _by_topic(lesson: Profile, query: Query) -> Match:
    evidence, shared = topics.evidence(lesson, query.prose)
    if _is_lookup(lesson, query):
        evidence = max(evidence, topics.ENOUGH)
    return Match(evidence / (evidence + topics.ENOUGH), shared, "it shares words")


def _is_lookup(lesson: Profile, query: Query) -> bool:
    """The whole query is a few telling words of the title, as when a person asks for a lesson by name."""
    in_title = bool(query.words) and all(terms(word)[0] in lesson.title for word in query.words)
    return in_title and all(map(_is_name, query.words))


def _is_name(word: str) -> bool:
    return rarity(word) >= (FAMILIAR if unspaced(word) or buckets.is_tool(word) else UNUSUAL)


def _by_sign(lesson: Profile, query: Query) -> Match:
    """The prompt names the kind of error, and nothing that would make it another problem than the lesson's."""
    signs = [sign for sign in lesson.signs if sign in query.terms]
    if signs and not buckets.at_odds(set(lesson.buckets), query.prose.buckets):
        same_field = buckets.same_field(set(lesson.buckets), query.prose.buckets)
        for passage in query.prose.passages:
            named = [sign for sign in signs if sign in passage.terms]
            if same_field and not OF_ONE_CAUSE.isdisjoint(named):
                return Match(_NAMED, named, "it is the same kind of error")
            if named and not passage.pasted and not _names_something_else(lesson, passage):
                return Match(_NAMED, named, "it names the kind of error")
    return Match(0, [], "")


def _names_something_else(lesson: Profile, passage: Passage) -> bool:
    if not (passage.classes or lesson.symptom.subjects or lesson.symptom.essentials):
        return False  # It gives the error's own code, and the lesson holds wherever that comes up.
    of_the_class = set(plain_words(" ".join(passage.classes.values())))
    foreign = [word for word in passage.words if word not in of_the_class and terms(word)[0] not in lesson.weights]
    telling = [word for word in foreign if rarity(word) >= FAMILIAR]
    return len(telling) > _MOST_FOREIGN_WORDS or any(_is_name(word) and not unspaced(word) for word in telling)
