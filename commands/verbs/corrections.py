"""`corrections ...`: the command line of `correction-logger`. None of these asks a question."""

from collections.abc import Mapping
from typing import Any

import click

from commands.cli import views
from commands.cli.reply import Reply, Styled, Table, View, bold, count, dim, mark
from commands.cli.request import Channel, NotInChatError, Request
from experience import textfile
from experience.corrections.logger import SORT_KEYS, CorrectionLogger
from experience.corrections.records import CorrectionRecord
from experience.corrections.statistics import CorrectionStatistics, Recurrence
from experience.errors import ExperienceError
from experience.lessons.lesson import Status
from experience.lessons.wording import shortened

_WIDEST = 80
_MONTHS_SHOWN = 12
_WARNINGS_SHOWN = 5


@click.group(no_args_is_help=False, invoke_without_command=True)
@click.pass_context
def corrections(context: click.Context) -> Reply | None:
    """Log, search and count corrections. Candidates are listed too, but only approved ones reach the agent.

    \b
    Examples:
      experience corrections recent --limit 5
      experience corrections search pnpm
    """
    return None if context.invoked_subcommand else _recent(context.obj)


@corrections.command()
@click.option("--input", "said", required=True, help="What the user said.")
@click.option("--response", required=True, help="What the agent had said or done.")
@click.option("--corrected", required=True, help="The corrected answer.")
@click.option("--context", metavar="JSON", help="Anything else worth keeping.")
@click.pass_obj
def log(request: Request, said: str, response: str, corrected: str, context: str | None) -> Reply:
    """Store a candidate, and append it to corrections.md.

    \b
    Example:
      experience corrections log --input "no, use pnpm" --response "npm install" --corrected "pnpm install"
    """
    parsed = textfile.parse_json(context, "--context") if context else None
    lesson_id = _logger(request).log_correction(said, response, corrected, parsed)
    advice = f" is logged as a candidate. Approve it with: {request.command(f'approve {lesson_id}')}"
    return Reply({"id": lesson_id, "status": Status.CANDIDATE}, [(bold(lesson_id), advice)])


@corrections.command()
@click.option("--limit", type=click.IntRange(min=0), default=50, show_default=True, help="The most to list.")
@click.option("--status", type=click.Choice([status.value for status in Status]), help="Only those with this status.")
@click.option("--type", "error_type", metavar="TYPE", help="Only those of this error type.")
@click.option("--since", metavar="TIME", help="Only from this time on, such as 2026-03-18.")
@click.option("--sort", "sort_by", type=click.Choice(SORT_KEYS), default="timestamp", help="Highest first.")
@click.pass_obj
def recent(request: Request, /, **filters: Any) -> Reply:
    """List the corrections of every project, newest first.

    \b
    Example:
      experience corrections recent --limit 5 --status verified
    """
    return _recent(request, **filters)


@corrections.command(context_settings={"ignore_unknown_options": True})
@click.argument("text", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=0), default=20, show_default=True, help="The most to list.")
@click.pass_obj
def search(request: Request, text: tuple[str, ...], limit: int) -> Reply:
    """Find corrections by their words, in English or Chinese.

    \b
    Example:
      experience corrections search 版本号
    """
    logger = _logger(request)
    found = logger.search_corrections(" ".join(text), limit)
    _warn(request, logger)
    return Reply(found, _listing(request, found) or ["No correction matches."])


@corrections.command()
@click.pass_obj
def stats(request: Request) -> Reply:
    """Count corrections, and see which stopped recurring once approved.

    \b
    Example:
      experience corrections stats --json
    """
    logger = _logger(request)
    figures = logger.get_stats()
    _warn(request, logger)
    return Reply(figures, _figures(figures) if figures["total_corrections"] else _nothing_yet(request))


@corrections.command()
@click.pass_obj
def health(request: Request) -> Reply:
    """Test that corrections.md and the store can be written and read.

    \b
    Example:
      experience corrections health --json
    """
    report = _logger(request).health_check()
    size = f"{count(report['stats']['total_corrections'], 'correction')}; the file has "
    view: View = [
        (mark(report["healthy"]), f" {report['status']}: {report['message']}"),
        dim(f"{size}{count(report['stats']['file_size_bytes'], 'byte')}."),
    ]
    return Reply(report, view, exit_code=0 if report["healthy"] else 1)


@corrections.command("import")
@click.argument("file", type=click.Path())
@click.pass_obj
def import_(request: Request, file: str) -> Reply:
    """Take in a file in the format of corrections.md, as candidates.

    \b
    Example:
      experience corrections import old/corrections.md
    """
    if request.channel is not Channel.TERMINAL:
        raise NotInChatError
    result = _logger(request).import_file(file)
    for problem in result.unreadable:
        request.warn(str(problem))
    if result.unreadable and not (result.imported or result.known):
        raise ExperienceError(f"No line of {file} is a correction that can be read.")
    summary = f"{count(result.imported, 'new candidate')}, {result.known:,} already known"
    return Reply(result, [f"{summary}, {count(len(result.unreadable), 'line')} unreadable."])


def _logger(request: Request) -> CorrectionLogger:
    return CorrectionLogger(home=request.library.home, folder=request.library.project.root, actor=request.actor)


def _recent(request: Request, **filters: Any) -> Reply:
    logger = _logger(request)
    found = logger.get_recent_corrections(**filters)
    _warn(request, logger)
    filtered = any(filters.get(name) for name in ("status", "error_type", "since"))
    return Reply(found, _listing(request, found) or (["No correction matches."] if filtered else _nothing_yet(request)))


def _warn(request: Request, logger: CorrectionLogger) -> None:
    for problem in logger.unreadable[:_WARNINGS_SHOWN]:
        request.warn(str(problem))
    if (more := len(logger.unreadable) - _WARNINGS_SHOWN) > 0:
        request.warn(f"See {count(more, 'more unreadable line')} with: {request.command('corrections health --json')}")


def _nothing_yet(request: Request) -> View:
    return [f'There are no corrections yet. State one with: {request.command("correct")} "use pnpm, not npm"']


def _listing(request: Request, records: list[CorrectionRecord]) -> View:
    rows = [
        (
            bold(record["id"]),
            dim(record["timestamp"][:10]),
            Styled(record["status"], "green" if record["status"] == Status.VERIFIED else "yellow"),
            _exchange(request, record),
        )
        for record in records
    ]
    return [Table((), rows)] if rows else []


def _exchange(request: Request, record: CorrectionRecord) -> str:
    said, rule = (shortened(" ".join(record[part].split()), _WIDEST) for part in ("user_input", "rule"))
    if not request.actor.is_person:  # What was said is no part of the text that a person approves.
        lesson = request.library.get(record["id"])
        return views.subject(lesson) if views.is_withheld(request.library, lesson) else rule
    return rule if not said or record["rule"] in record["user_input"] else f"{said} -> {rule}"


def _figures(figures: CorrectionStatistics) -> View:
    feedback = figures["effectiveness"]
    judged = f"{feedback['score']} (helped {feedback['helped']}, harmed {feedback['harmed']})"
    rows = [
        ("Status", _spread(figures["by_status"])),
        ("Month", _spread(dict(list(figures["by_month"].items())[-_MONTHS_SHOWN:]))),
        ("Error type", _spread(figures["error_types"])),
        ("Priority", _spread(figures["priorities"])),
        ("Effectiveness", "no feedback yet" if feedback["score"] is None else judged),
    ]
    approved = [
        (bold(one["id"]), _since_approval(one), shortened(one["rule"], _WIDEST)) for one in figures["recurrence"]
    ]
    since: View = ["", Table(("Approved", "Since then", "Rule"), approved)] if approved else []
    return [bold(count(figures["total_corrections"], "correction")), Table((), rows), *since]


def _spread(tally: Mapping[str, int]) -> str:
    return ", ".join(f"{name}: {number:,}" for name, number in tally.items())


def _since_approval(one: Recurrence) -> Styled:
    repeated = Styled(f"repeated {count(one['repeats_after'], 'time')}", "red")
    return Styled("not repeated", "green") if one["stopped"] else repeated
