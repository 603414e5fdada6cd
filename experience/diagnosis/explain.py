"""Recall as a person asks about it: what a text would be given and why, and what the latest prompt was given."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from attrs import frozen

from experience.injection.context import Context
from experience.injection.log import Log, Moment
from experience.injection.pool import Pool
from experience.injection.pushes import with_branches
from experience.injection.selection import Fate, consider
from experience.lessons import wording
from experience.lessons.lesson import Lesson, Stop
from experience.library import Library
from experience.store import injections
from gates.stops.pattern import first_match, matches_edit, parse
from recall import IndexKind
from recall.match import scoring
from recall.query.query import Query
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
    pool = library.pool(host)
    bearing = {
        lesson.number: ScoredLesson(lesson.id, lesson.title, 1.0, tuple(pattern.split()), "it forbids the action")
        for lesson, _, pattern in matching_stops(library, action)
        if lesson.correction and pool.exclusion(lesson.number) == ""
    }
    for one in consider(pool, IndexKind.ACTION, Query(action)):
        if one.fate != Fate.MISSED and not _is_left_to_its_stop(lesson := library.get(one.entry.number), action):
            bearing.setdefault(lesson.number, _finding(lesson, one.score, one.terms, "it bears on the action"))
    fresh = {number: found for number, found in bearing.items() if number not in seen}
    for number, found in fresh.items() if session else ():
        log.injected(
            Moment.ACTION, library.project.key, "", number, found.score, len(wording.render(library.get(number)))
        )
    log.save()
    return tuple(fresh.values())


def _is_left_to_its_stop(lesson: Lesson, action: str) -> bool:
    """Whether the rule names the action's program. Shared words cannot tell `uv pip` from `pip`, but a stop can."""
    return lesson.stop is not None and not set(action.split()[:1]).isdisjoint(glossary.plain_words(lesson.title))


def matching_stops(library: Library, action: str) -> Iterator[tuple[Lesson, Stop, str]]:
    """Each lesson of this project with its stop and the pattern that matches a command line, or `edit PATH`."""
    paths = action.split()[1:] if action.lower().startswith("edit ") else action.split()[:1]
    command = with_branches(action, library.project.root)
    for lesson in library.store.with_stops():
        if (stop := lesson.stop) and library.project.holds(lesson.project):
            for pattern in map(parse, stop.patterns):
                if first_match([pattern], command) or any(matches_edit(pattern, path) for path in paths):
                    yield lesson, stop, pattern.text
                    break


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
    """A lesson with its score, and with the words of its own that the matching stems came from."""
    text = "\n".join((lesson.title, *lesson.triggers, lesson.symptom, *lesson.steps, *lesson.pitfalls))
    written = {tokens.terms(word)[0]: word for word in reversed(glossary.plain_words(text))}
    words = (written.get(term, term.removeprefix("!")) for term in terms)
    return ScoredLesson(lesson.id, lesson.title, score, tuple(words), reason)
