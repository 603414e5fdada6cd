"""`decay`: how the library has aged."""

import click
from attrs import asdict

from commands.cli import views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, Table, bold, count
from commands.cli.request import Request
from experience.lessons.ageing import Ageing, Standing

LOWEST = 5
NAMED = 20


@click.command(epilog=examples("decay", "decay --age 400", "decay --apply"))
@click.option("--age", type=float, default=0, metavar="DAYS", help="As it would be after this many more days.")
@click.option("--apply", is_flag=True, help="Archive the lessons that are suggested.")
@click.pass_obj
def decay(request: Request, age: float, apply: bool) -> Reply:
    """See how full the library is and which lessons rank lowest. Without --apply it changes nothing."""
    if not 0 <= age <= 100_000:
        raise click.BadParameter("give a number of days from 0 to 100,000.", param_hint="--age")
    library = request.library
    if not apply:
        report = library.decay(age)
        return Reply(asdict(report, recurse=False) | {"archived": []}, ageing_view(request, report))
    with library.store.writing():
        report = library.decay(age)
        ranks = {standing.id: standing.rank for standing in report.lessons}
        for lesson_id in report.suggested:
            library.archive(
                lesson_id, f"evicted at rank {ranks[lesson_id]:.3f}, {report.size} of {report.limit} lessons"
            )
    done = f"Archived {_some(report.suggested)}. Bring one back with: {request.command('restore ID')}"
    view = [done] if report.suggested else [_capacity(report), "Nothing to archive."]
    return Reply(asdict(report, recurse=False) | {"archived": report.suggested}, view)


def ageing_view(request: Request, report: Ageing) -> list[Line | Table]:
    view: list[Line | Table] = [_capacity(report)]
    if report.lessons:
        rows = [_row(request, one) for one in report.lessons[:LOWEST]]
        view.append(Table(["lowest", "rank", "freshness", "utility", ""], rows))
    if report.suggested:
        view.append(
            f"Suggested for the archive: {_some(report.suggested)}. To do it: {request.command('decay --apply')}"
        )
    return view


def _row(request: Request, one: Standing) -> list[str]:
    title = views.title_for_reader(request.library, one.id)
    figures = (f"{figure:.2f}" for figure in (one.rank, one.freshness, one.utility))
    return [one.id, *figures, f"{title} [dormant]" if one.dormant else title]


def _some(ids: tuple[str, ...]) -> str:
    return ", ".join(ids[:NAMED]) + (f" and {len(ids) - NAMED:,} more" if ids[NAMED:] else "")


def _capacity(report: Ageing) -> Line:
    when = f" In {count(round(report.age), 'day')}:" if report.age else ""
    dormant = sum(one.dormant for one in report.lessons)
    return bold(f"Capacity {report.capacity}"), f": {report.size} of {report.limit} lessons.{when} {dormant} dormant."
