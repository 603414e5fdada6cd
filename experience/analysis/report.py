"""The findings as Markdown: the five that are most worth fixing on the first screen, and the rest in a table."""

import os
import re
from collections import Counter
from collections.abc import Iterator

from attrs import frozen

from experience import clock, textfile
from experience.analysis.findings import Finding, code, counted
from experience.analysis.overview import Overview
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
    """The faults first, by what a change would save."""

    @property
    def summary(self) -> str:
        read = self.overview
        hosts = ", ".join(f"{count:,} {host}" for host, count in read.hosts.items())
        dates = f", {read.first} to {read.last}" if read.first else ""
        where = f" ({hosts}) in {counted(read.projects, 'project')}" if hosts else ""
        calls = f"{counted(read.calls, 'call')}, {read.failed_calls:,} failed or refused"
        return f"{counted(read.sessions, 'session')}{where}{dates}: {calls}."

    @property
    def distinct(self) -> list[Finding]:
        """The findings, with a problem that two signals report only once."""
        firsts = {each.problem: each for each in reversed(self.findings)}
        return [each for each in self.findings if not each.problem or firsts[each.problem] is each]

    @property
    def most_worth_fixing(self) -> list[Finding]:
        return [each for each in self.distinct if each.is_fault][:FIRST_SCREEN]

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
    top = report.most_worth_fixing
    for number, finding in enumerate(top, 1):
        advice = finding.recommendation
        yield f"{number}. **{finding.title}** ({finding.severity}: {finding.weight}).  "
        yield f"   {advice.text}" + (f"  \n   {_span(advice.command)}" if advice.command else "")
    if not top:
        yield "Nothing needs fixing."
    for heading, is_fault in ("Also worth fixing", True), ("For information", False):
        if rest := [each for each in report.distinct[len(top) :] if each.is_fault is is_fault]:
            yield from ("", f"## {heading}", "", *_table(rest, MOST_PER_SIGNAL if is_fault else FIRST_SCREEN))
    for number, finding in enumerate(top, 1):
        yield from ("", "## Evidence") if number == 1 else ()
        yield from ("", f"### {number}. {finding.title}", "", *_evidence(finding))
    yield from ("", "## Overview", "", *_overview(report))


def _table(findings: list[Finding], most_per_signal: int) -> Iterator[str]:
    yield "| Finding | Signal | Seen | Would save | Trend | What to do | Example |"
    yield "| --- | --- | --- | --- | --- | --- | --- |"
    places, commands = Counter[str](), []
    for one in findings:
        places[one.signal] += 1
        if places[one.signal] <= most_per_signal:
            advice, seen = one.recommendation.text, f"{one.occurrences:,}× in {counted(one.frequency, 'session')}"
            if one.is_fault and (command := one.recommendation.command):
                if "|" in command:  # A cell would have to spell it otherwise.
                    commands.append(command)
                advice += f" See command {len(commands)} below." if "|" in command else f" {_span(command)}"
            example = _path(f"{one.evidence[0].file}:{one.evidence[0].line}")
            cells = one.title, one.signal, seen, one.saving, str(one.trend or ""), advice, example
            yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    yield from [""] * bool(commands) + [f"{number}. {_span(line)}" for number, line in enumerate(commands, 1)]
    if more := sum(max(0, number - most_per_signal) for number in places.values()):
        yield from ("", f"`--json` also lists {counted(more, 'smaller finding')}.")


def _evidence(finding: Finding) -> Iterator[str]:
    sessions = [f"{code(seen.id)} ({seen.date or 'no date'})" for seen in reversed(finding.sessions)]
    more = f" and {len(sessions) - MOST_LISTED} more" if len(sessions) > MOST_LISTED else ""
    yield from (f"From {finding.signal}. {finding.detail} Sessions: {', '.join(sessions[:MOST_LISTED])}{more}.", "")
    for each in finding.evidence[:MOST_QUOTED]:
        note = f" ({code(each.note, 240)})" if each.note else ""
        yield f"- {_path(f'{each.file}:{each.line}')} {code(each.field)}: {code(each.value, 160)}{note}"


def _overview(report: Report) -> Iterator[str]:
    read = report.overview
    if silent := [name for name in report.signals if all(each.signal != name for each in report.findings)]:
        yield f"- Nothing was found by: {', '.join(silent)}."
    yield (
        f"- Files: {read.files:,}, of which {read.subagent_files:,} are subagents'; "
        f"{counted(read.saved_outputs, 'saved output')} in `tool-results`."
    )
    if read.error_classes:
        classes = ", ".join(f"{name} {count:,}" for name, count in read.error_classes.items())
        yield f"- Failed calls by kind, recurring or not: {classes}."
    if read.inherited_calls:
        yield f"- Forks repeat {counted(read.inherited_calls, 'call')}, which findings count once."
    lines, files = counted(read.bad_lines, "torn or invalid line"), counted(len(read.skipped_files), "file")
    yield f"- Skipped: {lines} and {files}."
    yield from (f"  - {_path(file.file)}: {code(file.reason)}" for file in read.skipped_files[:MOST_LISTED])
    types = ", ".join(f"{code(kind)} {count:,}" for kind, count in read.record_types.items())
    yield f"- Record types (those that hold no conversation, or are unknown, are only counted): {types or 'none'}."


def _span(command: str) -> str:
    """A code span that holds the command exactly, whatever backticks are in it."""
    fence = "`" * (1 + max(map(len, re.findall("`+", command)), default=0))
    return f"`{command}`" if fence == "`" else f"{fence} {command} {fence}"


def _path(path: str) -> str:
    """A transcript's path stays whole, as the reader is to open it."""
    home = os.path.expanduser("~") + os.sep
    short = f"~{os.sep}{path.removeprefix(home)}" if path.startswith(home) else path
    return "`" + textfile.visible(redact(short)).replace("`", "'").replace("\n", " ") + "`"
