"""The record of every judged episode, which is also what keeps one from counting twice."""

from collections.abc import Iterable
from typing import NamedTuple

from attrs import asdict

from experience import clock
from experience.lessons.ids import id_of, number_of
from experience.lessons.lesson import Evidence, Lesson
from experience.projects import Project
from experience.store import rows
from experience.store.lessons import IN_PROJECT, Store, scope_of
from gates.fingerprint import Fingerprint
from gates.remedy import Remedy
from gates.verdict import Verdict


class JudgedEpisode(NamedTuple):
    key: str
    path: str
    host: str
    session: str
    """Once it is stored, the root session."""
    project: str
    folder: str
    platform: str | None
    time: float
    fail_call: str
    pass_call: str | None
    calls: int
    title: str
    symptom: str
    steps: tuple[str, ...]
    pitfalls: tuple[str, ...]
    fingerprint: Fingerprint | None
    host_only: bool
    verdicts: tuple[Verdict, ...]
    command: str = ""
    remedy: Remedy | None = None
    outcome: str = ""
    """`created`, `merged`, `refused` or `deferred`."""
    lesson: str | None = None

    @property
    def failed_gates(self) -> list[str]:
        return [verdict.gate for verdict in self.verdicts if not verdict.ok]

    @property
    def evidence(self) -> Evidence:
        return Evidence(
            session=self.session,
            call=self.fail_call,
            time=clock.at(self.time),
            host=self.host,
            project=self.project or None,
            calls=self.calls,
            steps=self.steps,
            verdicts=self.verdicts,
            command=self.command,
            remedy=self.remedy,
        )

    def decided(self, outcome: str, lesson: Lesson | None, verdicts: Iterable[Verdict]) -> "JudgedEpisode":
        """This episode with the store's answer. Unless it is deferred, it no longer holds the advice."""
        by_gate = {verdict.gate: verdict for verdict in (*self.verdicts, *verdicts)}
        judged = self._replace(outcome=outcome, lesson=lesson.id if lesson else None, verdicts=tuple(by_gate.values()))
        return (
            judged if outcome == "deferred" else judged._replace(steps=(), pitfalls=(), fingerprint=None, remedy=None)
        )

    def settles(self, *, resolved: bool, again: bool) -> bool:
        """Whether this judgement stands when the failure is read again.

        A failure is judged again only when its pass has turned up since, or when a person asks for that.
        """
        if again and self.outcome == "refused":
            return False
        return self.pass_call is not None or not resolved

    def no_longer_deferred(self) -> "JudgedEpisode":
        waited = (one if one.ok else Verdict(one.gate, True, "it waited for dailyLimit") for one in self.verdicts)
        return self._replace(verdicts=tuple(waited))


def record(store: Store, judged: JudgedEpisode) -> None:
    row = judged._asdict() | {
        "fingerprint": judged.fingerprint and asdict(judged.fingerprint),
        "remedy": judged.remedy and asdict(judged.remedy),
        "verdicts": [asdict(verdict, recurse=False) for verdict in judged.verdicts],
        "lesson": judged.lesson and number_of(judged.lesson),
    }
    columns, values = ", ".join(row), ", ".join(f":{name}" for name in row)
    store.db.execute(f"REPLACE INTO episodes ({columns}) VALUES ({values})", rows.encode(row))


def find(store: Store, key: str) -> JudgedEpisode | None:
    return next(iter(_select(store, "WHERE key = ?", key)), None)


def first_deferred(store: Store) -> JudgedEpisode | None:
    return next(iter(_select(store, "WHERE outcome = 'deferred' ORDER BY time LIMIT 1")), None)


def of_latest_transcript(store: Store, limit: int) -> list[JudgedEpisode]:
    latest = "SELECT path FROM episodes ORDER BY rowid DESC LIMIT 1"
    return _select(store, f"WHERE path = ({latest}) ORDER BY rowid DESC LIMIT ?", limit)[::-1]


def refused(store: Store, project: Project | None, limit: int = 5) -> list[JudgedEpisode]:
    """The latest fixes that a rule kept from becoming lessons. Failures that were never fixed are left out."""
    condition = f"outcome = 'refused' AND pass_call IS NOT NULL AND {IN_PROJECT}"
    return _select(store, f"WHERE {condition} ORDER BY time DESC LIMIT ?", *scope_of(project), limit)


def _select(store: Store, clauses: str, *parameters: object) -> list[JudgedEpisode]:
    return [_judged(row) for row in store.select(f"SELECT * FROM episodes {clauses}", *parameters)]


def _judged(row: rows.Record) -> JudgedEpisode:
    typed: rows.Record = {
        "steps": tuple(row["steps"]),
        "pitfalls": tuple(row["pitfalls"]),
        "fingerprint": row["fingerprint"] and rows.fingerprint(**row["fingerprint"]),
        "remedy": rows.remedy(row["remedy"]),
        "host_only": bool(row["host_only"]),
        "verdicts": tuple(Verdict(**verdict) for verdict in row["verdicts"]),
        "lesson": row["lesson"] and id_of(row["lesson"]),
    }
    return JudgedEpisode(**row | typed)
