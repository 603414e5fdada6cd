"""Searching lessons of every status, for a person. Nothing found here is ever injected."""

import json
import re
import sqlite3
from collections.abc import Iterator

from attrs import astuple

from experience.lessons.ids import PREFIX
from experience.lessons.lesson import Lesson
from experience.projects import name_of
from recall.text import tokens
from recall.text.glossary import plain_words

_MOST_TERMS = 200
_CHARACTERS_INDEXED = 20_000
_RESCORED = 100
_TITLE_WEIGHT = 3.0


def update(db: sqlite3.Connection, lesson: Lesson) -> None:
    exchange = astuple(lesson.correction, recurse=False)[:3] if lesson.correction else ()
    body = "\n".join(dict.fromkeys((lesson.symptom, *lesson.steps, *lesson.pitfalls, *lesson.triggers, *exchange)))
    document = (_document(lesson.title), _document(body))
    if db.execute("SELECT title, body FROM search WHERE rowid = ?", (lesson.number,)).fetchone() != document:
        db.execute("INSERT OR REPLACE INTO search (rowid, title, body) VALUES (?, ?, ?)", (lesson.number, *document))


def search(db: sqlite3.Connection, text: str, limit: int | None = None, *, corrections_only: bool = False) -> list[int]:
    """The numbers of the lessons that hold any of the text's words, best first. No character of it is syntax.

    BM25 orders them, and then those that the text would match as a prompt are moved to the front.
    """
    wanted = _wanted(text)
    if not wanted:
        return []
    rows = db.execute(
        "SELECT number, lessons.title, symptom, steps, pitfalls, triggers, correction NOTNULL"
        " FROM search CROSS JOIN lessons ON number = search.rowid"
        " WHERE search MATCH ? AND (correction NOTNULL OR NOT ?) ORDER BY bm25(search, ?), number DESC",
        (" OR ".join(f'"{term}"' for term in wanted), corrections_only, _TITLE_WEIGHT),
    ).fetchall()
    return list(dict.fromkeys([*_matching(text, rows[:_RESCORED]), *(row[0] for row in rows)]))[:limit]


def narrowed(db: sqlite3.Connection, lessons: list[Lesson], text: str) -> list[Lesson]:
    """Those of the lessons that have every word of the text, best first.

    A word may be part of one, an id or a project's name, or another form or translation of a word in the lesson.
    """
    words = text[:_CHARACTERS_INDEXED].casefold().replace('"', " ").split()[:_MOST_TERMS]
    searchable = {lesson.number: _searchable(lesson) for lesson in lessons}
    for word in [word for word in words if not (word.isascii() and tokens.is_filler(word))] or words:
        if re.fullmatch(rf"{PREFIX}\d+", word):
            lessons = [lesson for lesson in lessons if lesson.id == word or word in searchable[lesson.number].split()]
        else:
            alike = _with_a_form_of(db, word)
            lessons = [lesson for lesson in lessons if lesson.number in alike or word in searchable[lesson.number]]
    places = {number: place for place, number in enumerate(search(db, text))}
    return sorted(lessons, key=lambda one: (one.id not in words, places.get(one.number, len(places)), -one.number))


def _searchable(lesson: Lesson) -> str:
    exchange = astuple(lesson.correction, recurse=False)[:3] if lesson.correction else ()
    names = (lesson.id, name_of(lesson.project))
    return "\n".join((*names, *lesson.text.parts, *lesson.as_offered.text.parts, *exchange)).casefold()


def _with_a_form_of(db: sqlite3.Connection, word: str) -> set[int]:
    """The lessons that the index has under the whole word, as written or as the glossary has it."""
    forms = (
        " AND ".join(f'"{tokens.terms(one)[0]}"' for one in way) for way in (tokens.words(word), plain_words(word))
    )
    query = " OR ".join(f"({form})" for form in forms if form)
    return {number for (number,) in db.execute("SELECT rowid FROM search WHERE search MATCH ?", (query or '""',))}


def _matching(text: str, rows: list[tuple[int, str, str, str, str, str, int]]) -> Iterator[int]:
    # A stop hook only calls `update`, and need not load the scorer.
    from recall.lesson.build import profile_of
    from recall.match import scoring
    from recall.query.query import Query

    query = Query(text)
    for number, title, symptom, *lists, correction in rows:
        profile = profile_of(title, symptom, *map(json.loads, lists), correction=bool(correction))
        if scoring.for_prompt(profile, query).score >= scoring.THRESHOLD:
            yield number


def _document(text: str) -> str:
    """Terms as written and as the glossary has them, and single Chinese characters, which are words too."""
    written = _both_ways(text[:_CHARACTERS_INDEXED])
    characters = dict.fromkeys(character for word in written if tokens.unspaced(word) for character in word)
    return " ".join([*(term for word in written for term in tokens.terms(word)), *characters])


def _wanted(text: str) -> list[str]:
    written = _both_ways(text[:_CHARACTERS_INDEXED])
    telling = [word for word in written if not tokens.is_filler(word)] or written
    return list(dict.fromkeys(term for word in telling for term in tokens.terms(word)))[:_MOST_TERMS]


def _both_ways(text: str) -> list[str]:
    written = tokens.words(text)
    return [*written, *sorted(set(plain_words(text)).difference(written))]
