"""`stats`: whether the lessons help."""

import click

from commands.cli import arguments
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, Span, Table, bold, count, dim
from commands.cli.request import Request
from experience.review.statistics import Sample, Statistics, statistics

_AFTER_A_STOP = {
    "helped": "followed by the fix and a pass",
    "harmed": "followed by the fix and the same error",
    "unused": "with no use of the fix seen",
    "unjudged": "not yet judged",
}


@click.command(epilog=examples("stats", "stats --all-projects --json"))
@arguments.all_projects
@click.pass_obj
def stats(request: Request, all_projects: bool) -> Reply:
    """Count the lessons, their injections and outcomes, and the calls from failure to green with and without them."""
    found = statistics(request.library, all_projects)
    outcomes = f"{found.helped} helped, {found.harmed} harmed, {found.unused} unused, {found.unjudged} not yet judged"
    calls = [_calls("with the lesson", found.calls_with_lesson), _calls("without it", found.calls_without_lesson)]
    view: list[Line | Table] = [
        Table(
            (),
            [_lessons(request, found, all_projects), _injections(found), [bold("Outcomes"), outcomes], _stops(found)],
        ),
        "",
        bold("Calls from failure to green"),
        Table((), calls),
        dim("Observed, not an experiment: these sessions differ in more than the lesson."),
    ]
    return Reply(found, view)


def _lessons(request: Request, found: Statistics, all_projects: bool) -> list[Span]:
    counts = {**found.lessons, "archived": found.archived}
    statuses = ", ".join(f"{number} {status}" for status, number in counts.items() if number)
    if statuses:
        return [bold("Lessons"), statuses]
    if request.library.store.last_number() and not all_projects:
        return [bold("Lessons"), f"none here; for other projects: {request.command('stats --all-projects')}"]
    return [bold("Lessons"), f"none here yet; start with: {request.command('learn')}"]


def _injections(found: Statistics) -> list[Span]:
    moments = ", ".join(f"{number:,} {moment}" for moment, number in found.moments.items())
    size = f" ({moments}), of {found.characters.mean:.0f} characters on average" if found.injections else ""
    return [bold("Injections"), f"{found.injections:,}{size}"]


def _stops(found: Statistics) -> list[Span]:
    followed = ", ".join(f"{times:,} {_AFTER_A_STOP[outcome]}" for outcome, times in found.after_stops.items())
    return [bold("Stops"), f"{found.stops:,}{f' ({followed})' if followed else ''}"]


def _calls(label: str, sample: Sample) -> list[Span]:
    figures = f"median {sample.median:g}, mean {sample.mean:g}, over " if sample.count else ""
    return [f"  {label}", figures + count(sample.count, "failure")]
