"""Recall as a person asks about it: what a text would be given and why, and what the latest prompt was given."""

from collections.abc import Sequence
from datetime import datetime

from attrs import frozen

from experience.injection.context import Context
from experience.injection.log import Log, Moment
from experience.injection.pool import Pool
from experience.injection.selection import Considered, Fate, consider
from experience.lessons import wording
from experience.lessons.lesson import Lesson
from experience.library import Library
from experience.store import injections
from recall import IndexKind
from recall.match import scoring
from recall.query.query import Query, of_action
from recall.text import glossary, tokens

_NEAR_MISSES = 5


@frozen
class ScoredLesson:
    id: str
    title: str
    score: float
    words: tuple[str, ...]
    """The lesson's words that the text shares."""
    reason: str
    """Why it matched, or why it was left out."""


@frozen(kw_only=True)
class Explanation:
    pool: int
    """How many lessons could have been recalled."""
    chosen: tuple[ScoredLesson, ...]
    dropped: tuple[ScoredLesson, ...]
    """They match, but are over the budget or already in the context."""
    near_misses: tuple[ScoredLesson, ...]
    text: str
    """What the model gets."""
    threshold: float = scoring.THRESHOLD


@frozen
class Turn:
    time: datetime
    host: str
    session: str
    transcript: str
    explanation: Explanation


_Record = tuple[int, float, list[str], str, str]
"""A lesson's number, score, matched terms, fate and reason, as the log keeps them."""


def explain(library: Library, text: str, host: str | None = None) -> Explanation:
    """What a prompt would be given. Changes nothing, and pays no heed to the `recall` switch."""
    pool = library.pool(host)
    return _explanation(library, pool, [one.record for one in consider(pool, IndexKind.PROMPT, Query(text))])


def last_turn(library: Library) -> Turn | None:
    """What recall made of the latest prompt in this project."""
    row = injections.last_turn(library.store, library.project)
    if row is None:
        return None
    explanation = _explanation(library, library.pool(row["host"]), row["findings"])
    return Turn(row["time"], row["host"], row["session"], row["transcript"], explanation)


def exclusion(library: Library, lesson: Lesson, host: str | None = None) -> str:
    """Why a lesson cannot be recalled here, or "" if it can."""
    reason = library.pool(host).exclusion(lesson.number)
    if reason is None:
        return "it is archived" if lesson.archived else f"its status is {lesson.status}"
    return reason


def check(library: Library, action: str, session: str = "", host: str | None = None) -> tuple[ScoredLesson, ...]:
    """The approved corrections that bear on a planned command or edit. Given a session, each is returned once in it."""
    log = Log(library.store.db, Context(library.home, library.project.root, host or "", session))
    seen = log.seen()
    considered = consider(library.pool(host), IndexKind.ACTION, of_action(action))
    bearing = [one for one in considered if one.fate != Fate.MISSED and one.entry.number not in seen]
    for one in bearing if session else ():
        log.injected(Moment.ACTION, library.project.key, "", one.entry.number, one.score, len(one.entry.text))
    log.save()
    return tuple(_bearing(library, one) for one in bearing)


def _bearing(library: Library, one: Considered) -> ScoredLesson:
    return _finding(library.get(one.entry.number), one.score, one.terms, "it bears on the action")


def _explanation(library: Library, pool: Pool, records: Sequence[_Record]) -> Explanation:
    findings: dict[str, list[ScoredLesson]] = {Fate.CHOSEN: [], Fate.DROPPED: [], Fate.MISSED: []}
    for number, score, terms, fate, reason in records:
        findings[fate].append(_finding(library.get(number), score, terms, reason))
    texts = [wording.render(library.get(finding.id)) for finding in findings[Fate.CHOSEN]]
    return Explanation(
        pool=len(pool),
        chosen=tuple(findings[Fate.CHOSEN]),
        dropped=tuple(findings[Fate.DROPPED]),
        near_misses=tuple(findings[Fate.MISSED][:_NEAR_MISSES]),
        text=wording.block(texts) if texts else "",
    )


def _finding(lesson: Lesson, score: float, terms: list[str], reason: str) -> ScoredLesson:
    """Terms are stems, so they are shown as the words of the lesson that they came from."""
    text = "\n".join((lesson.title, *lesson.triggers, lesson.symptom, *lesson.steps, *lesson.pitfalls))
    written = {tokens.terms(word)[0]: word for word in reversed(glossary.plain_words(text))}
    words = (written.get(term, term.removeprefix("!")) for term in terms)
    return ScoredLesson(lesson.id, lesson.title, score, tuple(words), reason)
