from collections import Counter
from pathlib import Path

import click

from commands.arguments import examples
from commands.hosts import HOSTS
from commands.reply import Line, Reply, Table, View, bold, count, dim
from commands.request import Request
from experience import capture, corrections
from experience.capture import Finding, Learned, Mistake
from experience.errors import ExperienceError
from experience.transcripts import history, history_folders, transcripts_in

_NAMED_SKIPS = 20


@click.command(epilog=examples("learn", "learn ~/.codex/sessions --dry-run"))
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@click.option("--dry-run", is_flag=True, help="Show what would be learned, and store nothing.")
@click.option("--again", is_flag=True, help="Read from the start, and judge refused episodes by today's rules.")
@click.pass_obj
def learn(request: Request, paths: tuple[Path, ...], dry_run: bool, again: bool) -> Reply:
    """Learn from transcript files or folders, or with no PATH from the history of every host.

    What it finds are candidates: the agent gets none until you approve it. Running it again reads only what is new.
    """
    files = transcripts_in(paths) if paths else history()
    library = request.library.rehearsal() if dry_run else request.library
    with request.progress(f"Reading {count(len(files), 'transcript')}", 1) as advance:
        learned = capture.learn(library, files, again=again, progress=advance)
    if not dry_run:
        corrections.take_in(library)
    for problem in learned.skipped[:_NAMED_SKIPS]:
        request.warn(f"Skipped {problem}")
    if len(learned.skipped) > _NAMED_SKIPS:
        request.warn(f"Skipped {len(learned.skipped) - _NAMED_SKIPS:,} more; --json names them all.")
    if paths and not learned.files and not all(path.is_dir() for path in paths):
        raise ExperienceError("Nothing was learned: no transcript could be read.")
    mistakes = capture.most_repeated(library)
    if not (learned.files or learned.episodes):
        return Reply(_data(learned, mistakes), _no_history(request, paths))
    view = [*_summary(learned, dry_run), *_mistakes(mistakes), *_next_steps(request, learned, mistakes, dry_run)]
    return Reply(_data(learned, mistakes), view)


def _data(learned: Learned, mistakes: list[Mistake]) -> dict[str, object]:
    return {
        "files": [file._asdict() for file in learned.files],
        "episodes": [episode_data(finding) for finding in learned.episodes],
        "corrections": learned.corrections,
        "skipped": [{"path": problem.path, "reason": problem.reason} for problem in learned.skipped],
        "most_repeated": [mistake._asdict() for mistake in mistakes],
    }


def episode_data(finding: Finding) -> dict[str, object]:
    return {
        "path": finding.path,
        "fail_call_id": finding.fail_call,
        "pass_call_id": finding.pass_call,
        "outcome": finding.outcome,
        "lesson": finding.lesson,
        "failed_gates": finding.failed_gates,
        "title": finding.title,
        "reasons": [verdict.reason for verdict in finding.verdicts if not verdict.ok],
    }


def _no_history(request: Request, paths: tuple[Path, ...]) -> View:
    return [
        "There are no transcripts there." if paths else "There is no agent history on this machine yet.",
        dim("Looked in:"),
        *(dim(f"  {folder}") for folder in paths or history_folders()),
        "",
        Table(
            [],
            [
                ["Learn as you work:", bold(request.command("install"))],
                ["Learn from transcripts elsewhere:", bold(request.command("learn PATH"))],
            ],
        ),
    ]


def _summary(learned: Learned, dry_run: bool) -> list[Line]:
    hosts = Counter(HOSTS[file.host].title for file in learned.files)
    sources = count(len(learned.files), "transcript") + f" ({', '.join(f'{n:,} {host}' for host, n in hosts.items())})"
    calls, bad = sum(file.tool_calls for file in learned.files), sum(file.bad_lines for file in learned.files)
    if not (calls or bad or learned.episodes or learned.corrections):
        return [f"No new tool calls in {sources}."]
    outcomes = Counter(finding.outcome for finding in learned.episodes)
    found = [count(outcomes["created"], "new lesson")]
    found += [count(len(learned.corrections), "correction") + " of yours"] if learned.corrections else []
    found += [count(outcomes["merged"], "repeat")] if outcomes["merged"] else []
    refused = f" {count(outcomes['refused'], 'other failure')} taught nothing reusable." if outcomes["refused"] else ""
    return [
        f"Read {count(calls, 'tool call')} in {sources}" + (f", skipping {count(bad, 'bad line')}." if bad else "."),
        (bold(f"{'Would keep' if dry_run else 'Found'} {', '.join(found)}."), dim(refused)),
    ]


def _mistakes(mistakes: list[Mistake]) -> list[Line]:
    lines: list[Line] = ["", bold("The most repeated mistakes")] if mistakes else []
    for rank, mistake in enumerate(mistakes, 1):
        often = f"{count(mistake.times, 'time')} in {count(mistake.sessions, 'session')}"
        where = f"{', '.join(mistake.projects)} ({', '.join(mistake.lessons)})"
        lines += [f"{rank}. {mistake.title}", dim(f"   {often}, cost {count(mistake.calls, 'call')}; {where}")]
    return lines


def _next_steps(request: Request, learned: Learned, mistakes: list[Mistake], dry_run: bool) -> View:
    if dry_run:
        return ["", "This was a dry run: nothing was stored."]
    waiting = " ".join(id for mistake in mistakes for id in mistake.waiting)
    hosts = " ".join(dict.fromkeys(file.host for file in learned.files))
    steps = [("Approve these:", f"approve {waiting}")] if waiting else []
    steps += [("Read them all:", "review --all-projects")] if mistakes else []
    steps += [("Connect your agent:", f"install {hosts}".strip())]
    return ["", *((label.ljust(20), bold(request.command(words))) for label, words in steps)]
