"""`check`: the corrections that bear on a planned action."""

import os

import click

from commands.cli.reply import Reply
from commands.cli.request import Request
from experience.actor import SESSION_VARIABLES
from experience.diagnosis import explain
from experience.lessons import wording


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("action", nargs=-1, required=True)
@click.option("--session", help="Show each correction once in this session. An agent's shell names its own.")
@click.pass_obj
def check(request: Request, action: tuple[str, ...], session: str | None) -> Reply:
    """See the approved corrections that bear on a command or an edit, before making it.

    \b
    Examples:
      experience check "npm install left-pad"
      experience check "edit config/roles.py"
    """
    library, planned = request.library, " ".join(action)
    if session is None:
        session = next(filter(None, map(os.environ.get, SESSION_VARIABLES)), "")
    findings = explain.check(library, planned, session, request.host)
    if findings:
        texts = (wording.render(library.get(finding.id)) for finding in findings)
        return Reply(findings, [line for text in texts for line in text.split("\n")])
    if session and (earlier := explain.check(library, planned, host=request.host)):
        return Reply([], [f"Already shown in this session: {', '.join(finding.id for finding in earlier)}"])
    return Reply([], ["No approved correction bears on that."])
