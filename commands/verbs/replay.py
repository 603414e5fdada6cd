"""`replay`: what would this have done for me?"""

from datetime import UTC, datetime
from pathlib import Path

import click

from commands.cli import views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, Span, Table, View, bold, count, dim
from commands.cli.request import Request
from experience.errors import ExperienceError
from experience.injection.log import Moment
from experience.replay import report
from experience.replay.report import Replay, ReplayedLesson
from experience.transcripts import history, transcripts_in

_NAMED = 5
_WHEN = {
    Moment.STOP: "stopped before the command ran",
    Moment.BRIEFING: "told at the start of the session",
    Moment.PROMPT: "told with a prompt",
    Moment.FAILURE: "told at the failure",
}
_FOR_NOTHING = {
    Moment.BRIEFING: "briefing lines on a problem that the session never met",
    Moment.PROMPT: "fixes with a prompt, on a problem that the session never met",
    Moment.FAILURE: "fixes at a call that had passed, or failed for another cause",
    Moment.STOP: "stops of a command that passed",
}


@click.command(epilog=examples("replay", "replay ~/.codex/sessions --one-project"))
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@click.option("--one-project", is_flag=True, help="Take all the sessions for one project, wherever their folders were.")
@click.pass_obj
def replay(request: Request, paths: tuple[Path, ...], one_project: bool) -> Reply:
    """Play transcripts in time order, or with no PATH the history of every host, and see what would have happened.

    It works in a throwaway store, and approves there all that review would offer. Your own store is not touched.
    """
    files = transcripts_in(paths) if paths else history()
    with request.progress(f"Replaying {count(len(files), 'transcript')}", 1) as advance:
        played = report.replay(request.library, files, one_project, advance)
    for problem in played.skipped[:_NAMED]:
        request.warn(f"Skipped {problem}")
    if played.skipped and not played.sessions:
        raise ExperienceError("Nothing was replayed: no transcript could be read.")
    return Reply(_data(played), _view(request, played))


def _data(played: Replay) -> dict[str, object]:
    return {
        "sessions": played.sessions,
        "prompts": played.prompts,
        "calls": played.calls,
        "failures": played.failures,
        "repeats": played.repeats.total(),
        "reached": {moment: times for moment, times in played.repeats.items() if moment},
        "for_nothing": dict(played.for_nothing),
        "recipes": played.recipes._asdict(),
        "lessons": [_lesson_data(one) for one in played.lessons],
        "arrivals": [
            {
                "lesson": one.lesson,
                "moment": one.moment,
                "path": one.path,
                "call_id": one.call_id,
                "time": _stamp(one.time),
                "characters": one.characters,
            }
            for one in played.arrivals
        ],
        "open_problems": [problem._asdict() for problem in played.open_problems],
    }


def _lesson_data(one: ReplayedLesson) -> dict[str, object]:
    return {
        "id": one.lesson.id,
        "kind": one.lesson.kind,
        "title": one.lesson.title,
        "steps": one.lesson.steps,
        "offered": _stamp(one.offered),
        "reached": one.reached,
        "evidence": [{"path": failure.path, "call_id": failure.call} for failure in one.evidence],
    }


def _stamp(time: float) -> str:
    """To the millisecond, since it is compared with the times of calls."""
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _view(request: Request, played: Replay) -> View:
    if not played.sessions:
        return ["There is no history to replay. Name transcripts with: experience replay PATH"]
    repeats, missed = played.repeats.total(), played.repeats[""]
    characters = sum(one.characters for one in played.arrivals) // played.sessions
    view: list[Line | Table] = [
        f"Replayed {count(played.sessions, 'session')}: {played.calls:,} tool calls, {played.failures:,} failed.",
        bold(f"{count(repeats, 'time')}, a session repeated a lasting mistake of an earlier one."),
        f"Approving the {count(len(played.lessons), 'lesson')} offered would have reached {repeats - missed:,}:",
        _counts({what: played.repeats[moment] for moment, what in _WHEN.items()}),
    ]
    if best := sorted((one for one in played.lessons if one.reached), key=lambda one: -one.reached)[:_NAMED]:
        rows: list[list[Span]] = [
            [f"  {one.reached:,}", dim(f"from {_stamp(one.offered)[:10]}"), _title(request, one)] for one in best
        ]
        view += ["", bold("The lessons that would have reached most repeats"), Table((), rows)]
    if recipes := [_title(request, one) for one in played.lessons if one.lesson.is_recipe]:
        given, followed = played.recipes
        view += ["", bold(f"{count(given, 'turn')} would have got a recipe, and {followed:,} went on to do as it says")]
        view += [f"  {title}" for title in recipes]
    if played.open_problems:
        rows = [[f"  {count(one.sessions, 'session')}", one.statement] for one in played.open_problems]
        view += ["", bold("Problems that recur, and for which no remedy was seen"), Table((), rows)]
    view += [
        "",
        f"It would have added {characters:,} characters to a session."
        + " Given for nothing:" * bool(played.for_nothing),
    ]
    view.append(_counts({what: played.for_nothing[moment] for moment, what in _FOR_NOTHING.items()}))
    hint = "The recorded agents never saw a lesson, so this shows arrival, and not benefit."
    return [*view, "", dim(hint), dim(f"Nothing was stored. To keep the lessons: {request.command('learn')}")]


def _title(request: Request, one: ReplayedLesson) -> str:
    """No person approved what the throwaway store holds."""
    return one.lesson.title if request.actor.is_person else views.subject(one.lesson)


def _counts(counts: dict[str, int]) -> Table:
    return Table((), [[f"  {times:,}", what] for what, times in counts.items() if times])
