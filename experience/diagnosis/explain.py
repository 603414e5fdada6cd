"""Recall as a person asks about it: what a text would be given and why, and what the latest prompt was given."""

import json
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from attrs import frozen

from experience.injection.log import Log, Moment
from experience.injection.moments import Context
from experience.injection.pool import Pool
from experience.injection.selection import Considered, Fate, consider
from experience.lessons import wording
from experience.lessons.lesson import Lesson
from recall import Shelf
from recall.match import scoring
from recall.query.query import Query, of_action
from recall.text import glossary, tokens

if TYPE_CHECKING:
    from experience.library import Library

_NEAR_MISSES = 5


@frozen
class Finding:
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
    chosen: tuple[Finding, ...]
    dropped: tuple[Finding, ...]
    """They match, but are over the budget or already in the context."""
    near_misses: tuple[Finding, ...]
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


def explain(library: "Library", text: str, host: str | None = None) -> Explanation:
    """What a prompt would be given. Changes nothing, and pays no heed to the `recall` switch."""
    pool = _pool(library, host)
    return _explanation(library, pool, [one.record for one in consider(pool, Shelf.PROMPT, Query(text))])


def last_turn(library: "Library") -> Turn | None:
    """What recall made of the latest prompt in this project."""
    row = library.store.db.execute(
        "SELECT time, host, session, transcript, findings FROM last_turns"
        " WHERE project IN (SELECT value FROM json_each(?)) ORDER BY time DESC",
        (json.dumps(library.project.keys),),
    ).fetchone()
    if row is None:
        return None
    time, host, session, transcript, findings = row
    explanation = _explanation(library, _pool(library, host), json.loads(findings))
    return Turn(datetime.fromtimestamp(time, UTC), host, session, transcript, explanation)


def exclusion(library: "Library", lesson: Lesson, host: str | None = None) -> str:
    """Why a lesson cannot be recalled here, or "" if it can."""
    reason = _pool(library, host).exclusion(lesson.number)
    if reason is None:
        return "it is archived" if lesson.archived else f"its status is {lesson.status}"
    return reason


def check(library: "Library", action: str, session: str = "", host: str | None = None) -> tuple[Finding, ...]:
    """The approved corrections that bear on a planned command or edit. Given a session, each is returned once in it."""
    log = Log(library.store.db, Context(library.home, library.project.root, host or "", session))
    seen = log.seen()
    considered = consider(_pool(library, host), Shelf.ACTION, of_action(action))
    bearing = [one for one in considered if one.fate != Fate.MISSED and one.entry.number not in seen]
    for one in bearing if session else ():
        log.injected(Moment.ACTION, library.project.key, "", one.entry.number, one.score, len(one.entry.text))
    log.save()
    return tuple(_bearing(library, one) for one in bearing)


def _bearing(library: "Library", one: Considered) -> Finding:
    return _finding(library.get(one.entry.number), one.score, one.terms, "it bears on the action")


def _pool(library: "Library", host: str | None) -> Pool:
    return Pool(
        library.store.db, library.project.keys, sys.platform, host or None, library.settings.allow_auto_verified
    )


def _explanation(library: "Library", pool: Pool, records: Sequence[_Record]) -> Explanation:
    findings: dict[str, list[Finding]] = {Fate.CHOSEN: [], Fate.DROPPED: [], Fate.MISSED: []}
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


def _finding(lesson: Lesson, score: float, terms: list[str], reason: str) -> Finding:
    """Terms are stems, so they are shown as the words of the lesson that they came from."""
    text = "\n".join((lesson.title, *lesson.triggers, lesson.symptom, *lesson.steps, *lesson.pitfalls))
    written = {tokens.terms(word)[0]: word for word in reversed(glossary.plain_words(text))}
    words = (written.get(term, term.removeprefix("!")) for term in terms)
    return Finding(lesson.id, lesson.title, score, tuple(words), reason)
