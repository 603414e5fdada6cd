"""The lessons that may be injected here: in this project, on this platform, in this host."""

from __future__ import annotations

import json
import time
from functools import cached_property

import decay
from experience.lessons.ids import id_of
from recall import INDEX_VERSION
from recall.lesson.profile import Profile

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterable, Iterator, Sequence

_POSTINGS_READ = 800
"""The rarest terms are read first, and the commonest not at all, so that a large library costs little more."""
_RECURRED = 2
_DAY = 86_400

_EXCLUSION = """CASE
    WHEN version != :version THEN 'the index is being rebuilt after an upgrade'
    WHEN status != 'verified' AND NOT :auto THEN 'it is auto-verified, and allowAutoVerified is off'
    WHEN project NOTNULL AND project NOT IN (SELECT value FROM json_each(:projects))
        THEN 'it belongs to another project'
    WHEN platform != :platform THEN 'it is for ' || platform
    WHEN host != :host THEN 'it is for ' || host
    WHEN rule_in != '[]'
        AND EXISTS (SELECT value FROM json_each(rule_in) INTERSECT SELECT value FROM json_each(:projects))
        THEN 'it is already among this project''s written rules'
    ELSE '' END"""
_MADE_AGAIN = """
    SELECT lesson, count(DISTINCT session) FROM injections
    WHERE moment = 'failure' AND NOT EXISTS (
        SELECT 1 FROM evidence WHERE evidence.lesson = injections.lesson AND evidence.session = injections.session
    ) GROUP BY lesson"""
"""A fix that follows our own injection is no new evidence, but the failure before it shows that the mistake recurs."""
_COLUMNS = "lesson, status, correction, pinned, sessions, helped, harmed, refreshed, title, line, text, profile"
_Row = tuple[int, str, int, int, int, int, int, float, str, str, str, str]


class IndexedLesson:
    """A recallable lesson, as the index holds it."""

    def __init__(self, row: _Row) -> None:
        self.number, status, correction, pinned, self.sessions, helped, harmed, refreshed = row[:8]
        self.headline, self.line, self.text, self._profile = row[8:]
        self.id = id_of(self.number)
        self.correction = bool(correction)
        self.rank = decay.rank((time.time() - refreshed) / _DAY, status, helped, harmed, bool(correction or pinned))

    @property
    def profile(self) -> Profile:
        return Profile.restored(json.loads(self._profile))


class Pool:
    def __init__(
        self, db: sqlite3.Connection, projects: Sequence[str], platform: str, host: str | None, allow_auto: bool
    ) -> None:
        """With no host, lessons for any host are in the pool."""
        self._db = db
        self._scope = {
            "projects": json.dumps(projects),
            "platform": platform,
            "host": host,
            "auto": allow_auto,
            "version": str(INDEX_VERSION),
        }

    def __len__(self) -> int:
        return int(
            self._db.execute(f"SELECT count(*) FROM recallable WHERE {_EXCLUSION} = ''", self._scope).fetchone()[0]
        )

    @cached_property
    def vocabulary(self) -> dict[str, float]:
        """How often this project's recent prompts used each of the lessons' terms."""
        query = (
            "SELECT vocabulary FROM json_each(:projects) CROSS JOIN last_turns ON project = value ORDER BY time DESC"
        )
        rows = self._db.execute(query, self._scope).fetchall()
        return dict(json.loads(rows[0][0])) if rows else {}

    def exclusion(self, number: int) -> str | None:
        """Why an indexed lesson is left out here, "" if it is not, and None if it is not indexed."""
        query = f"SELECT {_EXCLUSION} FROM recallable WHERE lesson = :lesson"
        row = self._db.execute(query, self._scope | {"lesson": number}).fetchone()
        return row[0] if row else None

    def recurring(self) -> list[IndexedLesson]:
        """Corrections, and lessons whose mistake was made in several sessions."""
        again = dict(self._db.execute(_MADE_AGAIN))
        known = self._entries("recallable", f"correction = 1 OR correction = 0 AND sessions >= {_RECURRED}")
        entries = {entry.number: entry for entry in (*known, *self.numbered(list(again)))}.values()
        for entry in entries:
            entry.sessions += again.get(entry.number, 0)
        return [entry for entry in entries if entry.correction or entry.sessions >= _RECURRED]

    def numbered(self, numbers: Sequence[int]) -> Iterator[IndexedLesson]:
        return self._entries("json_each(:numbers) CROSS JOIN recallable", "lesson = value", numbers=json.dumps(numbers))

    def shortlist(self, kind: str, terms: Iterable[str], length: int) -> list[IndexedLesson]:
        """About `length` lessons that have most in common with these terms. Only they are worth scoring."""
        sharing = self._db.execute(
            "SELECT lesson FROM json_each(?) CROSS JOIN postings ON term = key"
            " GROUP BY lesson ORDER BY sum(weight * value) DESC, lesson DESC",
            (json.dumps(self._rarest(kind, terms)),),
        )
        entries: list[IndexedLesson] = []
        batch = length
        while len(entries) < length and (rows := sharing.fetchmany(batch)):
            entries += self.numbered([number for (number,) in rows])
            batch *= 2  # The best ones were out of scope, and there may be thousands like them.
        sharing.close()
        return entries

    def _rarest(self, kind: str, terms: Iterable[str]) -> dict[str, float]:
        """Each term with how well it tells lessons apart. That decides which are scored, and never their score."""
        counts = self._db.execute(
            "SELECT lessons, term FROM json_each(?) CROSS JOIN posting_counts ON term = value",
            (json.dumps([kind + term for term in terms]),),
        ).fetchall()
        room = _POSTINGS_READ + 10 * len(counts)
        rarest: dict[str, float] = {}
        for lessons, term in sorted(counts):
            if rarest and lessons > room:
                break
            rarest[term] = lessons**-0.25
            room -= lessons
        return rarest

    def _entries(self, source: str, condition: str, **values: str) -> Iterator[IndexedLesson]:
        query = f"SELECT {_COLUMNS} FROM {source} WHERE ({condition}) AND {_EXCLUSION} = ''"
        return map(IndexedLesson, self._db.execute(query, self._scope | values))
