"""What a signal reports. Text from a transcript enters a finding only through `quotable`."""

import re
from collections import Counter
from datetime import date
from enum import StrEnum

from attrs import evolve, frozen

from experience.analysis.rows import CallRow, Recorded
from experience.projects import name_of
from experience.textfile import visible
from gates.redaction import hide_paths, redact

MOST_EVIDENCE = 10


class Severity(StrEnum):
    CRITICAL = "critical"
    WARNING = "warning"
    INFO = "info"


class Measure(StrEnum):
    HOOK = "hook"
    SKILL = "skill patch"
    PROMPT = "agent prompt fix"
    RULES = "CLAUDE.md/AGENTS.md update"


@frozen
class Recommendation:
    type: Measure
    text: str
    command: str | None = None
    """The line of ours that acts on it, quoted for this machine's shell."""
    is_sure: bool = False
    """Whether the remedy is known, and not still to be found or tried."""


@frozen
class Trend:
    direction: str
    """growing, shrinking or steady."""
    earlier: float
    later: float
    """Occurrences in 1,000 calls, in each half of the sessions."""

    def __str__(self) -> str:
        return f"{self.direction} ({self.earlier:g}, then {self.later:g} in 1,000 calls)"


@frozen
class Occurrence:
    id: str
    date: date | None
    times: int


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
    """How many calls the recommended change would have saved."""
    tokens: int | None
    seconds: int | None
    """What those calls took, as far as the transcripts tell."""
    trend: Trend | None = None
    occurrences: int
    frequency: int
    """In how many sessions. A session's subagents and forks add nothing."""
    sessions: tuple[Occurrence, ...]
    projects: tuple[str, ...]
    evidence: tuple[Excerpt, ...]
    recommendation: Recommendation
    lesson: str | None = None
    problem: str | None = None
    """The digest by which capture knows it. Two signals can report one problem."""
    is_fault: bool = True
    """False for a summary, or for what may be no fault at all."""

    @property
    def saving(self) -> str:
        """Such as "12 calls, 840k tokens, 3 min"; empty if there is none."""
        calls, tokens, seconds = self.calls_wasted, self.tokens or 0, self.seconds or 0
        parts = (
            calls and counted(calls, "call"),
            tokens >= 500 and (f"{tokens / 1e6:,.1f}M tokens" if tokens >= 1e6 else f"{tokens / 1e3:.0f}k tokens"),
            seconds and (f"{seconds / 60:,.0f} min" if seconds >= 90 else f"{seconds} s"),
        )
        return ", ".join(part for part in parts if isinstance(part, str))

    @property
    def weight(self) -> str:
        names = sorted({name_of(key) for key in self.projects})
        where = code(names[0]) if len(names) == 1 else counted(len(names), "project")
        seen = f"{counted(self.occurrences, 'time')} in {counted(self.frequency, 'session')} of {where}"
        return "; ".join(filter(None, (self.saving and f"would save {self.saving}", seen, str(self.trend or ""))))


def quotable(text: str, longest: int = 160) -> str:
    """One line with no secret, private path or control character."""
    line = visible(" ".join(hide_paths(redact(text)).split()))
    return line if len(line) <= longest else line[: longest - 1] + "…"


def code(text: str, longest: int = 100) -> str:
    """A transcript's text as a Markdown code span that it cannot close."""
    return "`" + (quotable(text, longest).replace("`", "'") or " ") + "`"


def prose(text: str) -> str:
    """Capture's words on one line. They quote transcripts, so a word that could be markup becomes a code span too."""
    parts = quotable(text, 200).split("`")
    spans = (
        f"`{one or ' '}`" if at % 2 else re.sub(r"\S*[<[*\\]\S*", r" `\g<0>` ", one) for at, one in enumerate(parts)
    )
    return " ".join("".join(part or " " for part in spans).split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def ranking(names: Counter[str], most: int = 4) -> str:
    listed = ", ".join(f"{code(name)} ({number:,})" for name, number in names.most_common(most))
    return f"{listed} and others" if len(names) > most else listed


class Tally:
    """The occurrences of one finding. It keeps only a few of them, from different sessions if it can."""

    def __init__(self) -> None:
        self.occurrences = 0
        self.sessions: dict[str, Occurrence] = {}
        self.projects: Counter[str] = Counter()
        self.saved: list[CallRow] = []
        """The calls that the change would have spared."""
        self._firsts: list[Excerpt] = []
        self._repeats: list[Excerpt] = []

    def count(self, row: Recorded) -> None:
        """One more occurrence in this row's session, which is not to be quoted."""
        self.occurrences += 1
        self.projects[row.project] += 1
        seen = self.sessions.get(row.root) or Occurrence(row.session, row.time.date() if row.time else None, 0)
        self.sessions[row.root] = Occurrence(seen.id, seen.date, seen.times + 1)

    def add(self, row: Recorded, value: str, note: str = "", *, at_result: bool = False) -> None:
        kept = self._repeats if row.root in self.sessions else self._firsts
        self.count(row)
        if len(kept) < MOST_EVIDENCE:
            line, field = row.line, row.field
            if at_result and isinstance(row, CallRow) and row.result_line:
                line, field = row.result_line, row.result_field
            kept.append(Excerpt(row.session, row.file, line, field, value, note))

    @property
    def project(self) -> str:
        return self.projects.most_common(1)[0][0]

    def finding(self, title: str, detail: str, advice: Recommendation, *, mild: bool = False) -> Finding:
        """A `mild` finding is information, however often it was seen, and saves nothing."""
        saved = [] if mild else self.saved
        sessions, tokens, seconds = len(self.sessions), [c.tokens for c in saved], [c.seconds for c in saved]
        severity = Severity.WARNING if len(saved) >= 3 or (sessions >= 3 and not mild) else Severity.INFO
        return Finding(
            severity=Severity.CRITICAL if len(saved) >= 10 and sessions >= 3 else severity,
            title=title,
            detail=detail,
            calls_wasted=len(saved),
            tokens=sum(filter(None, tokens)) or None,
            seconds=sum(filter(None, seconds)) or None,
            occurrences=self.occurrences,
            frequency=sessions,
            sessions=tuple(sorted(self.sessions.values(), key=lambda seen: (seen.date or date.min, seen.id))),
            projects=tuple(sorted(self.projects)),
            evidence=tuple(
                evolve(each, value=quotable(each.value), note=quotable(each.note, 240))
                for each in (self._firsts + self._repeats)[:MOST_EVIDENCE]
            ),
            recommendation=advice,
            is_fault=not mild,
        )
