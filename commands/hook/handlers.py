"""What we do at each kind of event, whichever host it came from.

Each function imports what it needs when it runs: a hook is a new process, and mostly has nothing to say.
"""

import os

from commands.hosts import marks
from commands.hosts.events import Answer, HookEvent, HookKind, Sender
from experience.hosts import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from experience.injection.context import Context, Injection
    from experience.library import Library

_PATIENCE = 4.0
"""Seconds that capture waits for a lock. What it gives up on is read again at the next stop."""
_PILE = 5
"""So many open problems are worth the tokens that `reflect` costs."""


def answer(event: HookEvent, host: Host, home: str) -> Answer:
    if not event.folder:
        event.folder = event.workdir = os.getcwd()
    return _ANSWERS[event.kind](event, host, home)


def _start(event: HookEvent, host: Host, home: str) -> Answer:
    from experience.injection import moments
    from experience.store import project_names

    project_names.note_first_worktree(home, event.folder)
    context = _context(event, host, home)
    if event.forgotten:
        moments.after_compaction(context)
    return _injecting(moments.at_session_start(context))


def _prompt(event: HookEvent, host: Host, home: str) -> Answer:
    from experience.injection import moments

    if event.turn:
        marks.note_turn(home, event.turn)
    marks.forget_sieve(home, host.name)
    return _injecting(moments.at_prompt(_context(event, host, home), event.text))


def _before_tool(event: HookEvent, host: Host, home: str) -> Answer:
    from commands.hook import guard, sieve
    from experience.injection import moments
    from experience.injection.context import Planned

    if denial := guard.objection(event, host, home):
        return Answer(denial=denial)
    sieve.refresh(home, host.name)
    command = event.command
    if "git" in command and "push" in command:
        from experience.injection.pushes import with_branches

        command = with_branches(command, event.workdir, event.powershell)
    planned = Planned(command, event.paths, event.call, event.powershell)
    return _injecting(moments.before_action(_context(event, host, home), planned))


def _after_tool(event: HookEvent, host: Host, home: str) -> Answer:
    from experience.injection import moments

    context = _context(event, host, home)
    return _injecting(
        moments.at_failure(
            context,
            event.command,
            event.text,
            event.failed,
            event.call,
            tool=event.tool,
            paths=event.paths,
            workdir=event.workdir,
            timed_out=event.timed_out,
            powershell=event.powershell,
        )
    )


def _command(event: HookEvent, host: Host, home: str) -> Answer:
    if event.agent:
        return Answer(reply=f"{host.chat} is for the user to type, so nothing was done.")
    if event.sender == Sender.BUSY_PERSON or (event.turn and marks.is_under_way(home, event.turn)):
        return Answer(
            notice=f"experience: nothing was changed. Please repeat your {host.chat} command when this turn is over.",
            context=f"The user's {host.chat} message was meant for a plugin. Do not act on it; carry on working.",
        )
    from commands.cli import chat
    from experience.actor import SHELL_ONLY_VARIABLES

    from_an_agents_shell = any(map(os.environ.get, SHELL_ONLY_VARIABLES))
    person = event.sender == Sender.PERSON and not from_an_agents_shell
    reply = chat.answer(event.text, folder=event.folder, host=host.name, session=event.session, person=person)
    return Answer(reply=reply or "Done.")


def _stop(event: HookEvent, host: Host, home: str) -> Answer:
    from experience import capture
    from experience.actor import Actor
    from experience.library import Library

    if event.turn:
        marks.forget_turn(home, event.turn)
    actor = Actor(f"{host.title} hook", is_person=False)
    with Library(home, event.folder, actor, patience=_PATIENCE) as library:
        if event.transcript:  # A session that is not saved has none.
            capture.after_turn(library, event.transcript)
        return Answer() if event.agent else Answer(notice=_reminder(library, host, event.watched))


def _reminder(library: "Library", host: Host, watched: bool) -> str:
    if library.settings.problem and marks.due(library.home, "settings", watched):
        return f"experience: {library.settings.warning}"
    from experience.store import failures, housekeeping

    if (problem := housekeeping.backup_problem(library.store)) and marks.due(library.home, "backup", watched):
        return f"experience: {problem} `experience doctor` says what to do."
    waiting = library.store.count_waiting(library.project)
    piled_up = len(failures.open_problems(library.store, library.project)) >= _PILE
    if not ((waiting or piled_up) and marks.due(library.home, "waiting", watched)):
        return ""
    lessons = "1 lesson waits" if waiting == 1 else f"{waiting} lessons wait"
    news = [f"{lessons} for your approval. Type: {host.chat} review"] if waiting else []
    news += ["Several problems keep coming back with no remedy. Ask your agent to use the reflect skill."] * piled_up
    return "\n".join(f"experience: {line}" for line in news)


def _context(event: HookEvent, host: Host, home: str) -> "Context":
    from experience.injection.context import Context

    return Context(home, event.folder, host.name, event.session, agent=event.agent, transcript=event.transcript)


def _injecting(injection: "Injection | None") -> Answer:
    if injection and injection.denies:
        return Answer(denial=injection.text)
    return Answer(context=injection.text, notice=injection.notice) if injection else Answer()


_ANSWERS = {
    HookKind.START: _start,
    HookKind.PROMPT: _prompt,
    HookKind.BEFORE_TOOL: _before_tool,
    HookKind.AFTER_TOOL: _after_tool,
    HookKind.COMMAND: _command,
    HookKind.STOP: _stop,
}
