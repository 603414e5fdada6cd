from typing import Unpack

import click
from attrs import asdict

from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, Styled, bold, count, dim
from commands.cli.request import Request
from commands.verbs._scope import Scope, nothing_found, scoped, studying
from experience.analysis.findings import Severity
from experience.analysis.report import Report
from experience.analysis.signals import SIGNALS, signals_named

_COLOURS = {Severity.CRITICAL: "bold red", Severity.WARNING: "yellow", Severity.INFO: "dim"}


@click.command(
    epilog=examples("analyze", "analyze --all-projects --since 2026-03-01", "analyze logs/ --signals repeated-errors")
)
@scoped
@click.option("--signals", metavar="A,B", multiple=True, help=f"Only some of: {', '.join(SIGNALS)}.")
@click.option("--out", type=click.Path(), metavar="FILE", help="Where to write the report.")
@click.pass_obj
def analyze(request: Request, /, signals: tuple[str, ...], out: str | None, **scope: Unpack[Scope]) -> Reply:
    """Find where the agent wastes its time, in transcript files or folders, or with no PATH in this project's history.

    The report goes to .planning/kaizen/analysis-DATE.md, and never over an existing file.
    """
    names = signals_named(signals)
    with studying(request, scope) as history:
        report = history.analyze(names)
    data = asdict(report, recurse=False)
    if not report.overview.sessions:
        return Reply({**data, "report": None}, nothing_found(request, scope, "analyze"))
    saved = _save(request, report, out)
    where: list[Line] = [(f"The report has {count(len(report.distinct), 'finding')}: ", bold(saved))] if saved else []
    return Reply({**data, "report": saved}, [report.summary, "", *_worst(report), "", *where])


def _save(request: Request, report: Report, out: str | None) -> str | None:
    """A long run is not lost because the project is read-only."""
    try:
        return report.save(request.library.project.root, out)
    except OSError as error:
        if out:
            raise
        request.warn(f"The report was not saved ({error.filename}: {error.strerror}). Name another place with --out.")
        return None


def _worst(report: Report) -> list[Line]:
    lines: list[Line] = [bold("Most worth fixing") if report.most_worth_fixing else "Nothing needs fixing."]
    for number, finding in enumerate(report.most_worth_fixing, 1):
        lines += [
            (f"{number}. ", bold(finding.title)),
            ("   ", Styled(finding.severity, _COLOURS[finding.severity]), dim(f": {finding.weight}")),
            f"   {finding.recommendation.text}",
            *[("   ", Styled(command, "cyan")) for command in [finding.recommendation.command] if command],
        ]
    return lines
