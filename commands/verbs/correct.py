"""`correct`: a person states a rule."""

import click

from commands.cli import views
from commands.cli.reply import Reply, View, bold
from commands.cli.request import Channel, Request
from experience.corrections import ways_in
from experience.errors import ExperienceError

_ONLY_BRIEFED = "  It names no command or file to stop, so it can only be briefed."


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--action", default="", metavar="COMMAND", help="What the agent did wrong, to know it by next time.")
@click.option("--everywhere", is_flag=True, help="For every project, not only this one.")
@click.option("--once", is_flag=True, help="Stop the action once in a context, and let a second try through.")
@click.pass_obj
def correct(request: Request, text: tuple[str, ...], action: str, everywhere: bool, once: bool) -> Reply:
    """State a rule that the agent should keep. It is verified at once, and leads the briefing of every session.

    \b
    Examples:
      experience correct "use pnpm here, not npm"
      experience correct "run tests with just test" --action "cargo test"
    """
    library, rule = request.library, " ".join(text)
    if not rule.strip():
        raise ExperienceError(f'Say what the agent should do, as in: {request.command("correct")} "use pnpm, not npm"')
    wording = ways_in.wording(library, rule, action)
    where = "everywhere" if everywhere else f"in {library.project.name}"
    preview: View = [bold(wording.steps[0]), *(f"  It corrects: {pitfall}" for pitfall in wording.pitfalls)]
    reach = views.stop_lines(ways_in.stop_for(wording, action, once)) or [_ONLY_BRIEFED]
    request.confirm(f"Give the agent this correction {where}?", [*preview, *reach])
    lesson = ways_in.state(library, rule, action, everywhere=everywhere, session=request.session, once=once)
    echo = [] if request.channel is Channel.TERMINAL else reach
    return Reply(lesson, [(bold(lesson.id), f" is verified {where}: {lesson.steps[0]}"), *echo])
