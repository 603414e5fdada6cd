"""The one thing that is most worth doing next."""

from attrs import frozen

from commands.cli.reply import count
from commands.cli.request import Request
from commands.verbs._connections import Connection
from experience.hosts import HOSTS
from experience.library import Library
from experience.review.status import Situation

HISTORY_READ = "history read"
"""The store's note that `learn` has been through the hosts' history."""


@frozen
class NextStep:
    what: str
    command: str


def next_step(request: Request, now: Situation, hosts: list[Connection]) -> NextStep | None:
    """The first of these that applies, or None when nothing needs a person."""
    library, connected = request.library, [one for one in hosts if one.connected]
    unheard = connected and not request.host and not any(one.last_ran for one in connected)
    titles = " or ".join(HOSTS[one.host].title for one in connected)
    first_session = f"Start a new {titles} session. If that does not show here, run", "doctor"
    elsewhere = now.everywhere.waiting - now.here.waiting
    steps = (
        (library.settings.problem, "Mend the settings file", "doctor"),
        (_has_unread_history(library), "Learn from your past sessions", "learn"),
        (now.everywhere.approved and not connected, "Connect your agent, so that it gets what you approved", "install"),
        (now.here.approved and not library.settings.recall, "Switch recall back on", "config set recall true"),
        (now.here.approved and unheard, *first_session),
        (now.here.waiting or now.here.raised, "Approve or reject what waits", "review"),
        (elsewhere, f"Review {count(elsewhere, 'lesson')} in other projects", "review --all-projects"),
        (not connected, "Connect your agent, to learn as you work", "install"),
        (unheard, *first_session),
        (not library.settings.capture, "Switch learning back on", "config set capture true"),
    )
    return next((NextStep(what, request.command(words)) for applies, what, words in steps if applies), None)


def _has_unread_history(library: Library) -> bool:
    if library.has_store and (library.store.last_number() or library.store.note(HISTORY_READ)):
        return False
    from experience.transcripts import history  # Only a new user pays for this.

    return bool(history())
