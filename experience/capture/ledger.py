"""The record of every judged episode, which is also what keeps one from counting twice."""

from attrs import asdict

from experience.capture.judged import Finding
from experience.library import Library
from experience.store import rows
from experience.store.lessons import Store
from gates.verdict import Verdict


def record(store: Store, finding: Finding) -> None:
    row = finding._asdict() | {
        "fingerprint": finding.fingerprint and asdict(finding.fingerprint),
        "verdicts": [asdict(verdict, recurse=False) for verdict in finding.verdicts],
        "lesson": finding.lesson and int(finding.lesson.removeprefix("exp-")),
    }
    columns, values = ", ".join(row), ", ".join(f":{name}" for name in row)
    store.db.execute(f"REPLACE INTO episodes ({columns}) VALUES ({values})", rows.encode(row))


def find(store: Store, key: str) -> Finding | None:
    return next(iter(_select(store, "WHERE key = ?", key)), None)


def first_deferred(store: Store) -> Finding | None:
    return next(iter(_select(store, "WHERE outcome = 'deferred' ORDER BY time LIMIT 1")), None)


def of_latest_transcript(store: Store, limit: int) -> list[Finding]:
    latest = "SELECT path FROM episodes ORDER BY rowid DESC LIMIT 1"
    return _select(store, f"WHERE path = ({latest}) ORDER BY rowid DESC LIMIT ?", limit)[::-1]


def refused(library: Library, all_projects: bool = False, limit: int = 5) -> list[Finding]:
    """The latest fixes that a rule kept from becoming lessons. Failures that were never fixed are left out."""
    keys = library.project.keys
    condition = "outcome = 'refused' AND pass_call IS NOT NULL AND (? OR project IN (?, ?))"
    return _select(
        library.store, f"WHERE {condition} ORDER BY time DESC LIMIT ?", all_projects, keys[0], keys[-1], limit
    )


def _select(store: Store, clauses: str, *parameters: object) -> list[Finding]:
    return [_finding(row) for row in store.select(f"SELECT * FROM episodes {clauses}", *parameters)]


def _finding(row: rows.Record) -> Finding:
    typed: rows.Record = {
        "steps": tuple(row["steps"]),
        "pitfalls": tuple(row["pitfalls"]),
        "fingerprint": row["fingerprint"] and rows.fingerprint(**row["fingerprint"]),
        "host_only": bool(row["host_only"]),
        "verdicts": tuple(Verdict(**verdict) for verdict in row["verdicts"]),
        "lesson": row["lesson"] and f"exp-{row['lesson']}",
    }
    return Finding(**row | typed)
