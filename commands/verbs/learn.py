import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import click

from commands.cli import views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, Table, View, bold, count, dim
from commands.cli.request import Request
from commands.hosts.install import installation
from commands.hosts.install.plan import Setup
from commands.verbs._next_step import HISTORY_READ
from experience import capture, corrections
from experience.capture import JudgedEpisode, Learned
from experience.errors import ExperienceError
from experience.hosts import HOSTS
from experience.library import Library
from experience.review.inbox import recorded_calls
from experience.review.mistakes import Mistake, most_repeated
from experience.store import project_list, tallies
from experience.transcripts import history, history_folders, transcripts_in

_NAMED_SKIPS = 20
_STOPS_NAMED = 5
_REVIEW = "review --all-projects"


@click.command(epilog=examples("learn", "learn ~/.codex/sessions --dry-run"))
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@click.option("--dry-run", is_flag=True, help="Show what would be learned, and store nothing.")
@click.option("--again", is_flag=True, help="Read from the start, and judge refused fixes by today's rules.")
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
        if files and not paths:
            library.store.set_note(HISTORY_READ, "yes")
    for problem in learned.skipped[:_NAMED_SKIPS]:
        request.warn(f"Skipped {problem}")
    if len(learned.skipped) > _NAMED_SKIPS:
        request.warn(f"Skipped {len(learned.skipped) - _NAMED_SKIPS:,} more; --json names them all.")
    if paths and not learned.files and not all(path.is_dir() for path in paths):
        raise ExperienceError("Nothing was learned: no transcript could be read.")
    project_list.use_labels(library.store)  # It may have met projects that share a name.
    mistakes = most_repeated(library)
    if not (learned.files or learned.episodes):
        return Reply(_data(learned, mistakes), _no_history(request, paths, bool(learned.skipped)))
    view = [*_summary(learned, dry_run), *_mistakes(library, mistakes)]
    return Reply(_data(learned, mistakes), [*view, *_next_steps(request, learned, mistakes, dry_run)])


def _data(learned: Learned, mistakes: list[Mistake]) -> dict[str, object]:
    return {
        "files": [file._asdict() for file in learned.files],
        "episodes": [episode_data(finding) for finding in learned.episodes],
        "corrections": learned.corrections,
        "skipped": [{"path": problem.path, "reason": problem.reason} for problem in learned.skipped],
        "most_repeated": [mistake._asdict() for mistake in mistakes],
    }


def episode_data(finding: JudgedEpisode) -> dict[str, object]:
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


def _no_history(request: Request, paths: tuple[Path, ...], has_skipped: bool) -> View:
    absent = "There are no transcripts there." if paths else "There is no agent history on this machine yet."
    return [
        "No transcript could be read." if has_skipped else absent,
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
    sources = f"{count(len(learned.files), 'transcript')}{_breakdown(hosts)}"
    calls = sum(file.tool_calls for file in learned.files)
    faults = sum((Counter(file.bad_line_causes) for file in learned.files), Counter[str]())
    faults += Counter({"of an unknown type": sum(file.unknown_lines for file in learned.files)})
    skipped = [dim(f"Skipped {count(faults.total(), 'line')}{_breakdown(faults)}.")] if faults else []
    if not (calls or learned.episodes or learned.corrections):
        return [f"Nothing new in {sources}.", *skipped]
    outcomes = Counter(finding.outcome for finding in learned.episodes)
    found = [count(outcomes["created"], "new lesson") if outcomes["created"] else "no new lesson"]
    found += [f"{count(outcomes['merged'], 'repeat')} of a known mistake"] if outcomes["merged"] else []
    found += [f"{count(len(learned.corrections), 'correction')} of yours"] if learned.corrections else []
    found += [count(len(learned.recipes), "recipe")] if learned.recipes else []
    failures = count(outcomes["refused"], "other failure" if outcomes["created"] + outcomes["merged"] else "failure")
    return [
        f"Read {count(calls, 'tool call')} in {sources}.",
        *skipped,
        (
            bold(f"{'Would keep' if dry_run else 'Found'} {' and '.join(', '.join(found).rsplit(', ', 1))}."),
            dim(f" {failures} taught nothing reusable." if outcomes["refused"] else ""),
        ),
    ]


def _breakdown(counts: Counter[str]) -> str:
    parts = [f"{number:,} {name}" if len(counts) > 1 else name for name, number in counts.most_common()]
    return f" ({', '.join(parts)})" if parts else ""


def _mistakes(library: Library, mistakes: list[Mistake]) -> list[Line]:
    if not mistakes:
        return []
    lines: list[Line] = ["", bold("The most repeated mistakes" if mistakes[0].times > 1 else "The costliest mistakes")]
    for rank, mistake in enumerate(mistakes, 1):
        often = f"{mistake.times:,} times in {count(mistake.sessions, 'session')}" if mistake.times > 1 else "once"
        ids = views.first_few(mistake.lessons) + ("" if mistake.waiting else ", approved")
        facts = f"{often}, cost {count(mistake.calls, 'call')}; in {views.first_few(mistake.projects)} ({ids})"
        title = mistake.title if library.actor.is_person else views.title_for_reader(library, mistake.lessons[0])
        lines += [f"{rank}. {title}", dim(f"   {facts}")]
    return lines


def _best_stops(library: Library) -> list[str]:
    """The ids of a few offered lessons that stop what never passed: those for this platform, and most seen, first."""
    offered = [one for one in library.store.with_stops() if one.is_offered]
    offered.sort(key=lambda one: (one.platform not in (None, sys.platform), -one.sessions))
    return list(islice((one.id for one in offered if not recorded_calls(library, one).passed), _STOPS_NAMED))


def _next_steps(request: Request, learned: Learned, mistakes: list[Mistake], dry_run: bool) -> View:
    if dry_run:
        return ["", "This was a dry run: nothing was stored."]
    waiting = " ".join(id for mistake in mistakes for id in mistake.waiting)
    hosts = dict.fromkeys(file.host for file in learned.files)
    unconnected = " ".join(host for host in hosts if not installation.is_installed(Setup(host=HOSTS[host])))
    candidates = request.library.store.count_waiting()
    steps = [("Approve these:", f"approve {waiting}")] if waiting else []
    stopping = " ".join(_best_stops(request.library))
    steps += [("Stop bad commands:", f"approve {stopping}")] if stopping not in ("", waiting) else []
    steps += [(f"Review all {candidates:,}:" if candidates > 1 else "Review it:", _REVIEW)] if candidates else []
    held = tallies.of_lessons(request.library.store, None).held
    steps += [(f"See the {held:,} held:", "review --held --all-projects")] if held else []
    steps += [("Connect your agent:", f"install {unconnected}")] if unconnected else []
    lines = [(label.ljust(20), bold(request.command(words))) for label, words in steps]
    gate = ["Your agent is given a lesson only once you have approved it."] if candidates else []
    gate += ["A lesson with too little proof is held, and offered once its fix has worked again."] if held else []
    return ["", *gate, *lines] if lines else []
