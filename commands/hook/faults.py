"""What a hook does about a failure: log it, tell the person once, and let the turn go on."""

import contextlib
import os
import sqlite3
import traceback

from commands.hosts import marks
from commands.hosts.events import Answer, HookEvent, HookKind
from experience import home as homes
from experience.errors import ExperienceError, StoreError
from experience.hosts import Host
from experience.store import database


def report(error: BaseException, event: HookEvent | None, host: Host, home: str) -> Answer:
    if isinstance(error, sqlite3.Error):
        error = database.explain(error, home)
    expected = isinstance(error, ExperienceError | OSError)
    details = str(error) if expected else "".join(traceback.format_exception(error))
    homes.log(home, f"hook {host.name} {event.kind if event else 'event'}: {details}")
    cause = str(error) if expected else f"Something went wrong; see {os.path.join(home, homes.LOG)}."
    if event and event.kind == HookKind.COMMAND:  # Unanswered, the command would go to the model.
        return Answer(reply=f"{cause}\nTry it in a terminal: experience {event.text}")
    subject = "store-trouble" if isinstance(error, StoreError) else "trouble"
    with contextlib.suppress(OSError):  # There may not even be a temporary folder.
        if marks.due(home, subject, watched=event.watched if event else True):
            return Answer(notice=f"experience: {cause} Your work goes on; `experience doctor` checks everything.")
    return Answer()
