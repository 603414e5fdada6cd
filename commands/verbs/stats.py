"""`stats`: whether the lessons help."""

import click

from commands import arguments
from commands.arguments import examples
from commands.reply import Line, Reply, Span, Table, bold, count, dim
from commands.request import Request
from experience.statistics import Sample, Statistics, statistics


@click.command(epilog=examples("stats", "stats --all-projects --json"))
@arguments.all_projects
@click.pass_obj
def stats(request: Request, all_projects: bool) -> Reply:
    """Count the lessons, their injections and outcomes, and the calls from failure to green with and without them."""
    found = statistics(request.library, all_projects)
    statuses = [
        f"{number} {status}" for status, number in {**found.lessons, "archived": found.archived}.items() if number
    ]
    outcomes = f"{found.helped} helped, {found.harmed} harmed, {found.unused} unused, {found.unjudged} not yet judged"
    none = (
        f"none in {'any project' if all_projects else request.library.project.name} yet; start with: experience learn"
    )
    view: list[Line | Table] = [
        Table((), [[bold("Lessons"), ", ".join(statuses) or none], _injections(found), [bold("Outcomes"), outcomes]]),
        "",
        bold("Calls from failure to green"),
        Table(
            (), [_calls("with the lesson", found.calls_with_lesson), _calls("without it", found.calls_without_lesson)]
        ),
        dim("Observed, not an experiment: these sessions differ in more than the lesson."),
    ]
    return Reply(found, view)


def _injections(found: Statistics) -> list[Span]:
    moments = ", ".join(f"{number} {moment}" for moment, number in found.moments.items())
    size = f" ({moments}), of {found.characters.mean:.0f} characters on average" if found.injections else ""
    return [bold("Injections"), f"{found.injections}{size}"]


def _calls(label: str, sample: Sample) -> list[Span]:
    figures = f"median {sample.median:g}, mean {sample.mean:g}, over " if sample.count else ""
    return [f"  {label}", figures + count(sample.count, "failure")]
