"""The findings as Markdown, with the five that are most worth fixing on the first screen."""

import os
from collections.abc import Iterator

from attrs import frozen

from experience import clock, textfile
from experience.analysis.findings import Finding, Severity, code, counted
from experience.analysis.overview import Overview
from experience.analysis.signals import SIGNALS
from gates.redaction import redact

FIRST_SCREEN = 5
MOST_PER_SIGNAL = 15
MOST_LISTED = 8
MOST_QUOTED = 3
FOLDER = os.path.join(".planning", "kaizen")


@frozen
class Report:
    overview: Overview
    signals: tuple[str, ...]
    findings: tuple[Finding, ...]
    """With the most calls wasted first."""

    @property
    def summary(self) -> str:
        read = self.overview
        hosts = ", ".join(f"{count:,} {host}" for host, count in read.hosts.items())
        dates = f", {read.first} to {read.last}" if read.first else ""
        where = f" ({hosts}) in {counted(read.projects, 'project')}" if hosts else ""
        calls = f"{counted(read.calls, 'call')}, {read.failed_calls:,} failed or refused"
        return f"{counted(read.sessions, 'session')}{where}{dates}: {calls}."

    @property
    def most_worth_fixing(self) -> list[Finding]:
        return [each for each in self.findings if each.is_fault][:FIRST_SCREEN]

    @property
    def markdown(self) -> str:
        return "\n".join(_document(self)) + "\n"

    def save(self, root: str = ".", path: str | None = None) -> str:
        """Write to `path`, or else into the project at `root`; never over a file. Returns the path used."""
        name = f"analysis-{clock.now().date()}.md"
        if not path:
            path = os.path.join(root, FOLDER, name)
        elif os.path.isdir(path) or not os.path.basename(path):
            path = os.path.join(path, name)
        return textfile.create(path, self.markdown)


def _document(report: Report) -> Iterator[str]:
    yield from ("# Where the agent wastes its time", "", report.summary, "", "## Most worth fixing", "")
    for number, finding in enumerate(report.most_worth_fixing, 1):
        yield f"{number}. **{finding.title}** ({finding.severity}: {finding.weight})"
        yield f"   - *{finding.recommendation.type}.* {finding.recommendation.text}"
    if not report.most_worth_fixing:
        yield "Nothing needs fixing."
    yield from ("", "## Overview", "", *_overview(report.overview))
    # A signal's place is that of its worst finding.
    for signal in dict.fromkeys([*(finding.signal for finding in report.findings), *report.signals]):
        findings = [finding for finding in report.findings if finding.signal == signal]
        yield from ("", f"## {signal}", "")
        yield SIGNALS[signal].about if findings else "Nothing was found."
        for finding in findings[:MOST_PER_SIGNAL]:
            yield from _finding(finding)
        if len(findings) > MOST_PER_SIGNAL:
            yield from ("", f"`experience analyze --json` also lists {len(findings) - MOST_PER_SIGNAL} smaller ones.")


def _overview(read: Overview) -> Iterator[str]:
    yield (
        f"- Files: {read.files:,}, of which {read.subagent_files:,} are subagents'; "
        f"{counted(read.saved_outputs, 'saved output')} in `tool-results`."
    )
    if read.error_classes:
        classes = ", ".join(f"{name} {count:,}" for name, count in read.error_classes.items())
        yield f"- Failed calls by class, recurring or not: {classes}."
    if read.inherited_calls:
        yield f"- Forks repeat {counted(read.inherited_calls, 'call')}, which findings count once."
    lines, files = counted(read.bad_lines, "torn or invalid line"), counted(len(read.skipped_files), "file")
    yield f"- Skipped: {lines} and {files}."
    yield from (f"  - {_path(file.file)}: {code(file.reason)}" for file in read.skipped_files[:MOST_LISTED])
    types = ", ".join(f"{code(kind)} {count:,}" for kind, count in read.record_types.items())
    yield f"- Record types (those that hold no conversation, or are unknown, are only counted): {types or 'none'}."


def _finding(finding: Finding) -> Iterator[str]:
    yield from ("", f"### {finding.title}", "", f"**{finding.severity}**: {finding.weight}. {finding.detail}", "")
    yield f"- **Recommendation** ({finding.recommendation.type}): {finding.recommendation.text}"
    if finding.lesson:
        yield f"- **Lesson**: {finding.lesson}"
    yield f"- **Projects**: {_some(list(map(code, finding.project_names)))}"
    sessions = [f"{code(seen.id)} ({seen.date or 'no date'})" for seen in reversed(finding.sessions)]
    yield f"- **Sessions**: {_some(sessions)}"
    yield "- **Evidence**:"
    for evidence in finding.evidence[: 1 if finding.severity is Severity.INFO else MOST_QUOTED]:
        yield f"  - {_path(f'{evidence.file}:{evidence.line}')} {code(evidence.field)}: {code(evidence.value, 160)}"
        if evidence.note:
            yield f"    {code(evidence.note, 240)}"


def _some(items: list[str]) -> str:
    more = f" and {len(items) - MOST_LISTED} more" if len(items) > MOST_LISTED else ""
    return ", ".join(items[:MOST_LISTED]) + more


def _path(path: str) -> str:
    """A transcript's path stays whole, as the reader is to open it."""
    home = os.path.expanduser("~") + os.sep
    short = f"~{os.sep}{path.removeprefix(home)}" if path.startswith(home) else path
    return "`" + textfile.visible(redact(short)).replace("`", "'").replace("\n", " ") + "`"
