"""`check`: the corrections that bear on a planned action, and whether it would be stopped."""

import os

import click

from commands.cli import views
from commands.cli.reply import Line, Reply
from commands.cli.request import Request
from commands.verbs._elsewhere import approved_elsewhere
from experience.actor import SESSION_VARIABLES
from experience.diagnosis import explain
from experience.diagnosis.explain import ScoredLesson
from experience.diagnosis.stops import explain_stops
from experience.lessons import wording


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("action", nargs=-1, required=True)
@click.option("--session", help="Show each correction once in this session. An agent's shell names its own.")
@click.pass_obj
def check(request: Request, action: tuple[str, ...], session: str | None) -> Reply:
    """See whether a command or an edit would be stopped, and the approved corrections that bear on it.

    \b
    Examples:
      experience check "npm install left-pad"
      experience check "edit config/roles.py"
    """
    library, planned = request.library, " ".join(action)
    if session is None:
        session = next(filter(None, map(os.environ.get, SESSION_VARIABLES)), "")
    stops = explain_stops(library, planned, session, request.host)
    findings = explain.check(library, planned, session, request.host)
    ids = dict.fromkeys([*(finding.id for finding in findings), *(one.id for one in stops if one.stops)])
    view: list[Line] = [line for name in ids for line in wording.render(library.get(name)).split("\n")]
    if not findings and session and (earlier := explain.check(library, planned, host=request.host)):
        view.append(f"Already shown in this session: {', '.join(finding.id for finding in earlier)}")
    if not (view or stops):
        nothing = "No approved correction bears on that, and no lesson has a stop that matches it."
        return Reply([], [nothing, *approved_elsewhere(request)])
    fixes = [library.get(one.id) for one in stops if one.stops and not library.get(one.id).correction]
    stopping = [ScoredLesson(fix.id, fix.title, 1.0, (), "it stops the command") for fix in fixes]
    return Reply([*findings, *stopping], [*view, *views.stop_explanations(stops)])
