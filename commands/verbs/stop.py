"""`stop` and `allow`: a person says what a lesson keeps from running."""

import click

from commands.cli import arguments, views
from commands.cli.arguments import examples
from commands.cli.reply import Reply, dim
from commands.cli.request import Request
from experience.decisions.stops import record_of
from experience.errors import ExperienceError
from experience.lessons import lifecycle, wording
from experience.lessons.lesson import Status, Stop
from experience.store import injections


@click.command(
    context_settings=arguments.FREE_TEXT,
    epilog=examples("stop 12 'npm install'", "stop 12 'git push * main' 'edit:dist/*' --always", "stop 12 --none"),
)
@arguments.lesson_id
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@click.option(
    "--always/--once", default=None, help="Every time, as for a correction; or once in a context, as for a fix."
)
@click.option("--none", is_flag=True, help="Take its stop away.")
@click.pass_obj
def stop(request: Request, lesson_id: str, patterns: tuple[str, ...], always: bool | None, none: bool) -> Reply:
    """Have a lesson stop the commands or edits that match these patterns, in place of any that it stops now."""
    library = request.library
    lesson = library.get(lesson_id)
    if none:
        return Reply(library.set_stop(lesson.id, (), once=True), [f"{lesson.id} stops nothing now."])
    if not (texts := lifecycle.stop_patterns(patterns) or (lesson.stop.patterns if lesson.stop else ())):
        raise ExperienceError(
            f"Say what to stop, each pattern in quotes: {request.command(f'stop {lesson.id}')} 'npm install'"
        )
    wanted = Stop(texts, once=(lesson.correction is None) if always is None else not always)
    record = dim(f"  It {record_of(library.store, library.project, lesson, wanted)}.")
    request.confirm(f"Have {lesson.id} stop this?", [lesson.title, *views.stop_lines(wanted), record])
    lesson = library.set_stop(lesson.id, wanted.patterns, wanted.once)
    when = "" if lesson.status is Status.VERIFIED else ", from when you approve it"
    return Reply(lesson, [f"{lesson.id} stops {wording.stop_summary(wanted)}{when}."])


@click.command(epilog=examples("allow 12"))
@arguments.lesson_id
@click.pass_obj
def allow(request: Request, lesson_id: str) -> Reply:
    """Lift a lesson's stop for this session. In a terminal, that is the session of this project's latest prompt."""
    library = request.library
    lesson = library.get(lesson_id)
    if not lesson.stop:
        raise ExperienceError(f"{lesson.id} stops nothing, so there is nothing to lift.")
    session = request.session or (injections.last_turn(library.store, library.project) or {}).get("session")
    if not session:
        raise ExperienceError(f"No session is known here. Type this in the agent's chat instead: allow {lesson.id}")
    library.lift_stop(lesson.id, session)
    return Reply(
        {"lesson": lesson.id, "session": session}, [f"{lesson.id} stops nothing for the rest of session {session}."]
    )
