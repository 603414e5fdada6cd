"""What a signal reports. Text from a transcript enters a finding only through `quotable`."""

from collections import Counter
from datetime import date
from enum import StrEnum

from attrs import frozen

from experience.analysis.rows import CallRow, Recorded
from experience.projects import name_of
from experience.textfile import visible
from gates.redaction import hide_paths, redact

MOST_EVIDENCE = 10


class Severity(StrEnum):
    CRITICAL = "critical"
    WARNING = "warning"
    INFO = "info"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


class Measure(StrEnum):
    HOOK = "hook"
    SKILL = "skill patch"
    PROMPT = "agent prompt fix"
    RULES = "CLAUDE.md/AGENTS.md update"


@frozen
class Recommendation:
    type: Measure
    text: str


@frozen
class Occurrence:
    id: str
    date: date | None


@frozen
class Excerpt:
    session: str
    file: str
    line: int
    field: str
    value: str
    note: str = ""


@frozen(kw_only=True)
class Finding:
    signal: str = ""
    severity: Severity
    title: str
    detail: str
    calls_wasted: int
    occurrences: int
    frequency: int
    """In how many sessions. A session's subagents and forks add nothing."""
    sessions: tuple[Occurrence, ...]
    projects: tuple[str, ...]
    evidence: tuple[Excerpt, ...]
    recommendation: Recommendation
    lesson: str | None = None
    is_fault: bool = True
    """False for a summary, or for what may be no fault at all."""

    @property
    def project_names(self) -> list[str]:
        return sorted({name_of(key) for key in self.projects})

    @property
    def weight(self) -> str:
        cost = (
            f"{counted(self.calls_wasted, 'call')} wasted" if self.calls_wasted else counted(self.occurrences, "time")
        )
        names = self.project_names
        where = code(names[0]) if len(names) == 1 else counted(len(names), "project")
        return f"{cost} in {counted(self.frequency, 'session')} of {where}"


def quotable(text: str, longest: int = 160) -> str:
    """One line with no secret, private path or control character."""
    line = visible(" ".join(hide_paths(redact(text)).split()))
    return line if len(line) <= longest else line[: longest - 1] + "…"


def code(text: str, longest: int = 100) -> str:
    """A transcript's text as a Markdown code span that it cannot close."""
    return "`" + (quotable(text, longest).replace("`", "'") or " ") + "`"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def ranking(names: Counter[str], most: int = 4) -> str:
    listed = ", ".join(f"{code(name)} ({number:,})" for name, number in names.most_common(most))
    return f"{listed} and others" if len(names) > most else listed


class Tally:
    """The occurrences of one kind of waste. It keeps only a few of them, from different sessions if it can."""

    def __init__(self) -> None:
        self.occurrences = 0
        self.wasted = 0
        self.sessions: dict[str, Occurrence] = {}
        self.projects: set[str] = set()
        self._firsts: list[Excerpt] = []
        self._repeats: list[Excerpt] = []

    def count(self, wasted: int = 0, times: int = 1) -> None:
        """More of the same, in sessions that have been added."""
        self.occurrences += times
        self.wasted += wasted

    def add(self, row: Recorded, value: str, wasted: int = 0, note: str = "", *, at_result: bool = False) -> None:
        self.count(wasted)
        self.projects.add(row.project)
        kept = self._repeats if row.root in self.sessions else self._firsts
        if kept is self._firsts:
            self.sessions[row.root] = Occurrence(row.session, row.time.date() if row.time else None)
        if len(kept) < MOST_EVIDENCE:
            line, field = row.line, row.field
            if at_result and isinstance(row, CallRow) and row.result_line:
                line, field = row.result_line, row.result_field
            kept.append(Excerpt(row.session, row.file, line, field, value, note))

    def finding(
        self, title: str, detail: str, remedy: Measure, advice: str, *, lesson: str | None = None, mild: bool = False
    ) -> Finding:
        """A `mild` finding is information, however often it was seen."""
        evidence = (self._firsts + self._repeats)[:MOST_EVIDENCE]
        return Finding(
            severity=Severity.INFO if mild else self._severity(),
            title=title,
            detail=detail,
            calls_wasted=self.wasted,
            occurrences=self.occurrences,
            frequency=len(self.sessions),
            sessions=tuple(sorted(self.sessions.values(), key=lambda seen: (seen.date or date.min, seen.id))),
            projects=tuple(sorted(self.projects)),
            evidence=tuple(
                Excerpt(each.session, each.file, each.line, each.field, quotable(each.value), quotable(each.note, 240))
                for each in evidence
            ),
            recommendation=Recommendation(remedy, advice),
            lesson=lesson,
            is_fault=not mild,
        )

    def _severity(self) -> Severity:
        if self.wasted >= 10 and len(self.sessions) >= 3:
            return Severity.CRITICAL
        return Severity.WARNING if self.wasted >= 3 or len(self.sessions) >= 3 else Severity.INFO
