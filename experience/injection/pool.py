"""The lessons that may be injected here: in this project, on this platform, in this host."""

from __future__ import annotations

import json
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
_COSTLIEST = f"""(
    SELECT * FROM recallable WHERE {_EXCLUSION} = ''
    AND lesson NOT IN (SELECT lesson FROM lesson_problems WHERE problem GLOB 'recipe-*')  -- It waits for its task.
    ORDER BY correction DESC, sessions DESC, lesson DESC LIMIT 100
)"""
_COLUMNS = "lesson, status, correction, pinned, sessions, helped, harmed, refreshed, title, line, text, profile"
_Row = tuple[int, str, int, int, int, int, int, float, str, str, str, str]


class IndexedLesson:
    """A recallable lesson, as the index holds it."""

    def __init__(self, row: _Row, now: float) -> None:
        self.number, status, correction, pinned, self.sessions, helped, harmed, refreshed = row[:8]
        self.headline, self.line, self.text, self._profile = row[8:]
        self.id = id_of(self.number)
        self.correction = bool(correction)
        self.rank = decay.rank((now - refreshed) / _DAY, status, helped, harmed, bool(correction or pinned))

    @property
    def profile(self) -> Profile:
        return Profile.restored(json.loads(self._profile))


class Pool:
    def __init__(
        self,
        db: sqlite3.Connection,
        projects: Sequence[str],
        platform: str,
        host: str | None,
        allow_auto: bool,
        now: float,
    ) -> None:
        """With no host, lessons for any host are in the pool."""
        self._db, self._now = db, now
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

    def costliest(self) -> list[IndexedLesson]:
        """Corrections, and then the lessons by what their mistakes are expected to cost."""
        entries = list(self._entries(_COSTLIEST, "TRUE"))
        calls = dict(self._db.execute(
            "SELECT lesson, sum(calls + 1) FROM json_each(?) CROSS JOIN evidence ON lesson = value GROUP BY lesson",
            (json.dumps([entry.number for entry in entries]),),
        ))  # fmt: skip

        def urgency(entry: IndexedLesson) -> tuple[bool, float, int]:
            return entry.correction, calls.get(entry.number, 1) * entry.rank, entry.number

        return sorted(entries, key=urgency, reverse=True)

    def about(self, problem: str) -> list[IndexedLesson]:
        """The lessons on the problem with this digest."""
        condition = "lesson IN (SELECT lesson FROM lesson_problems WHERE problem = :problem)"
        return list(self._entries("recallable", condition, problem=problem))

    def stops_cued_by(self, text: str) -> list[tuple[IndexedLesson, tuple[str, int, int, str]]]:
        """The stops whose cue is in a lower-case text, each as its lesson and its pattern, once, armed and remedy."""
        rows = self._db.execute(
            "SELECT lesson, pattern, once, armed, remedy FROM stops WHERE instr(?, cue)", (text,)
        ).fetchall()
        here = {entry.number: entry for entry in self.numbered([*{row[0] for row in rows}])}
        return sorted(
            ((here[row[0]], row[1:]) for row in rows if row[0] in here), key=lambda one: not one[0].correction
        )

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
        return (IndexedLesson(row, self._now) for row in self._db.execute(query, self._scope | values))
