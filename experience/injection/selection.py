"""From a text to the lessons that go in: relevance decides which match, rank orders them, the budget cuts."""

from __future__ import annotations

from experience.injection.pool import IndexedLesson, Pool
from experience.lessons import wording
from recall import IndexKind, budget
from recall.match import scoring
from recall.text import vocabulary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from recall.query.query import Query

_SHORTLIST = 10
_TERMS_PER_EXTRA_LESSON = 8
"""A long text touches more lessons by chance, so its shortlist is longer."""
_SCORERS = {IndexKind.FAILURE: scoring.for_failure, IndexKind.ACTION: scoring.for_action}


class Fate:
    CHOSEN, DROPPED, MISSED = "chosen", "dropped", "missed"


class Considered:
    def __init__(self, entry: IndexedLesson, match: scoring.Match) -> None:
        self.entry, self.score, self.terms, self.reason = entry, match.score, match.terms, match.reason
        self.fate = Fate.MISSED

    @property
    def record(self) -> tuple[int, float, list[str], str, str]:
        """What the log keeps. The terms are the lesson's own, so nothing of the prompt is in it."""
        return self.entry.number, self.score, self.terms, self.fate, self.reason


def consider(pool: Pool, kind: str, query: Query, seen: Container[int] = ()) -> list[Considered]:
    """What became of each lesson that has anything in common with the text: the matches in order, then the misses."""
    entries = pool.shortlist(kind, query.terms, _SHORTLIST + min(len(query.terms) // _TERMS_PER_EXTRA_LESSON, 100))
    if kind == IndexKind.PROMPT:
        scored = _for_prompt(entries, query, vocabulary.common(pool.vocabulary))
    else:
        scored = [Considered(entry, _SCORERS[kind](entry.profile, query)) for entry in entries]
    matches = sorted((one for one in scored if one.score >= scoring.THRESHOLD), key=_standing, reverse=True)
    misses = sorted((one for one in scored if one.score < scoring.THRESHOLD and one.terms), key=lambda one: -one.score)
    _choose(matches, seen)
    return matches + misses


def chosen(considered: list[Considered]) -> list[Considered]:
    return [one for one in considered if one.fate == Fate.CHOSEN]


def vocabulary_after(pool: Pool, considered: list[Considered]) -> dict[str, float]:
    """The project's word counts with this prompt's added: those that it shared with a lesson and that recalled none.

    They are terms of the index, so nothing new of the prompt is kept. A task that is asked for daily wears no word out.
    """
    shared = {term for one in considered for term in one.terms}
    recalling = {term for one in considered if one.fate != Fate.MISSED for term in one.terms}
    return vocabulary.counted(pool.vocabulary, shared - recalling)


def _for_prompt(entries: list[IndexedLesson], query: Query, common: set[str]) -> list[Considered]:
    profiles = [entry.profile for entry in entries]
    matches = [scoring.for_prompt(profile, query, common) for profile in profiles]
    if all(match.score < scoring.THRESHOLD for match in matches):
        matches = [scoring.as_fallback(one, query, common) or miss for one, miss in zip(profiles, matches, strict=True)]
    return list(map(Considered, entries, matches))


def _standing(one: Considered) -> tuple[object, ...]:
    return (*budget.standing(one.score, one.entry.rank, one.entry.correction), one.entry.number)


def _choose(matches: list[Considered], seen: Container[int]) -> None:
    fresh = [one for one in matches if one.entry.number not in seen]
    sizes = [len(one.entry.text) + 1 for one in fresh]
    fitting = [fresh[place] for place in budget.fitting(sizes, budget.MAX_LESSONS, wording.ROOM)]
    for one in matches:
        if one in fitting:
            one.fate = Fate.CHOSEN
        elif one in fresh:
            limits = f"{budget.MAX_LESSONS} lessons and {budget.MAX_CHARACTERS:,} characters"
            one.fate, one.reason = Fate.DROPPED, f"over the budget of {limits}"
        else:
            one.fate, one.reason = Fate.DROPPED, "the agent already has it in this context"
