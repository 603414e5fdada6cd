"""The one scorer: how much a lesson bears on a query, from 0 to 1.

A score does not depend on the other lessons, so it is the same in a library of any size. `common` is the terms that
the project's own prompts use all day.
"""

from collections.abc import Container
from itertools import pairwise

from recall.lesson.profile import Profile
from recall.match import symptom, topic, triggers
from recall.query.passages import Passage
from recall.query.query import Query
from recall.text import buckets
from recall.text.glossary import OF_A_NAME, OF_ONE_CAUSE, plain_words
from recall.text.rarity import EVERYDAY, FAMILIAR, is_name, rarity
from recall.text.tokens import terms, unspaced

THRESHOLD = 0.5
"""A lesson matches from here up."""

_TRIGGERED, _NAMED, _LOOSELY_TRIGGERED = 0.8, 0.55, THRESHOLD
_MOST_FOREIGN_WORDS = 2
_LONGEST_LOOKUP = 12
_BESIDE_A_NAME = ("module", "package", "command", "named", "found", "import")
LOOK_ALIKE = "the error looks alike, but is about something else"
_NOT_ASKED = "a recipe comes only when the prompt begins by asking for its task"
_NO_TOPIC = "a captured fix comes only by its symptom or a trigger phrase"


class Match:
    def __init__(self, score: float, terms: list[str], reason: str) -> None:
        self.score = round(score, 3)
        self.terms = terms
        """Those of the lesson's terms that were found."""
        self.reason = reason


def for_prompt(lesson: Profile, query: Query, common: Container[str] = ()) -> Match:
    if lesson.recipe:
        asked = _decided(triggers.as_request(lesson, query), "it asks for this task")
        return max(Match(0, [term for term in lesson.weights if term in query.terms], _NOT_ASKED), asked, key=_score)
    by_symptom = _by_symptom(lesson, query, symptom.MOSTLY_IN_ORDER if lesson.captured else symptom.IN_ORDER)
    ways = [by_symptom, _decided(triggers.exactly(lesson, query), "it has a trigger phrase")]
    if by_symptom.reason == LOOK_ALIKE or by_symptom.score == 1:
        return max(ways, key=_score)
    if lesson.captured:
        return max(Match(0, [term for term in lesson.weights if term in query.terms], _NO_TOPIC), *ways, key=_score)
    by_action = _decided(
        next((one.split() for one in lesson.forbidden if one in query.phrasing), []), "it names the corrected action"
    )
    return max(_by_topic(lesson, query, common), _by_sign(lesson, query), *ways, by_action, key=_score)


def as_fallback(lesson: Profile, query: Query, common: Container[str] = ()) -> Match | None:
    """A looser match on the trigger phrases, for a prompt that no lesson matches in any other way."""
    shared = triggers.loosely(lesson, query, common)
    if not shared or for_failure(lesson, query).reason == LOOK_ALIKE:
        return None
    return Match(_LOOSELY_TRIGGERED, shared, "it has much of a trigger phrase, and nothing else matches")


def for_failure(lesson: Profile, query: Query) -> Match:
    return _by_symptom(lesson, query, symptom.IN_ORDER)


def for_action(lesson: Profile, query: Query) -> Match:
    """How a correction matches a planned action: by a trigger phrase or, with no stop and no phrase, by topic."""
    by_trigger = _decided(triggers.exactly(lesson, query), "it has a trigger phrase")
    return by_trigger if lesson.forbidden or lesson.triggers else _by_topic(lesson, query)


def _score(match: Match) -> float:
    return match.score


def _decided(found: list[str], reason: str) -> Match:
    return Match(_TRIGGERED if found else 0, list(dict.fromkeys(found)), reason)


def _by_symptom(lesson: Profile, query: Query, in_order: float) -> Match:
    coverage, shared = symptom.compare(lesson.symptom, query, in_order)
    if coverage == symptom.LOOK_ALIKE:
        return Match(0, shared, LOOK_ALIKE)
    return Match(coverage and THRESHOLD + coverage / 2, shared, "it shows the symptom")


def _by_topic(lesson: Profile, query: Query, common: Container[str] = ()) -> Match:
    score, shared = topic.compare(lesson, query.prose, common)
    if _is_lookup(lesson, query):
        score = max(score, THRESHOLD)
    if any(term in common for term in shared):
        return Match(score, shared, "it shares words, some of them common in this project's prompts")
    return Match(score, shared, "it shares words")


def _is_lookup(lesson: Profile, query: Query) -> bool:
    """Whether the prompt asks for the lesson by name: it is short, names it, and says nothing else of weight."""
    if not 0 < len(query.words) <= _LONGEST_LOOKUP:
        return False
    if all(terms(word)[0] in lesson.title and is_name(word) for word in query.words):
        return True
    said = [weight for term, weight in lesson.title.items() if term in query.terms]
    says_title = len(said) == len(lesson.title) > 1
    says_most = len(said) > 1 and max(said) > EVERYDAY and 2 * sum(said) >= sum(lesson.title.values())
    if not (says_title or says_most) and query.terms.isdisjoint(lesson.keys):
        return False
    passages = query.prose.passages
    if any(passage.pasted or (passage.wish and not says_title) for passage in passages):
        return False
    return all(rarity(word) <= EVERYDAY for passage in passages for word in _foreign(lesson, passage.words))


def _foreign(lesson: Profile, words: list[str]) -> list[str]:
    return [word for word in words if terms(word)[0] not in lesson.weights]


def _by_sign(lesson: Profile, query: Query) -> Match:
    """The match of a prompt that names the kind of error, and nothing that would make it another problem."""
    signs = [sign for sign in lesson.signs if sign in query.terms]
    if not signs or buckets.at_odds(set(lesson.buckets), query.prose.buckets):
        return Match(0, [], "")
    in_title = [sign for sign in signs if sign in lesson.title]
    if in_title and query.prose.complains and query.terms.issuperset(lesson.symptom.subjects):
        return Match(_NAMED, in_title, "it has the error that the title names")
    same_field = buckets.same_field(set(lesson.buckets), query.prose.buckets)
    for passage in query.prose.passages:
        named = [sign for sign in signs if sign in passage.terms]
        if same_field and not OF_ONE_CAUSE.isdisjoint(named):
            return Match(_NAMED, named, "it is the same kind of error")
        if not named or passage.pasted:
            continue
        if not (_misses_another(lesson, query) if OF_A_NAME.issuperset(named) else _is_elsewhere(lesson, passage)):
            return Match(_NAMED, named, "it names the kind of error")
    return Match(0, [], "")


def _misses_another(lesson: Profile, query: Query) -> bool:
    """Whether the prompt says which module or command is missing, and it is not the lesson's."""
    beside = [
        word
        for line in query.lines.values()
        for pair in pairwise(line)
        for word, neighbour in (pair, pair[::-1])
        if neighbour in _BESIDE_A_NAME and word not in _BESIDE_A_NAME and not unspaced(word)
    ]
    typed = query.text.lower()  # A word that the glossary put there is no name.
    return any(rarity(word) >= FAMILIAR and word in typed for word in _foreign(lesson, beside))


def _is_elsewhere(lesson: Profile, passage: Passage) -> bool:
    """Whether the passage says where the error comes up, and that is not where the lesson met it."""
    if not (passage.classes or lesson.symptom.subjects):
        return False  # It gives the error's own code, and the lesson holds wherever that comes up.
    of_the_class = plain_words(" ".join(passage.classes.values()))
    foreign = [word for word in _foreign(lesson, passage.words) if word not in of_the_class]
    telling = [word for word in foreign if rarity(word) >= FAMILIAR]
    return len(telling) > _MOST_FOREIGN_WORDS or any(is_name(word) and not unspaced(word) for word in telling)
