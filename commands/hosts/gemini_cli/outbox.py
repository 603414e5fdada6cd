"""Text for the model that came at an event from which Gemini CLI drops it, kept for the session's next event."""

import os
import time

from commands.hosts import marks
from experience import home as homes

_SUFFIX = ".outbox"


def add(session: str, text: str) -> None:
    path = _path(session)
    try:
        with open(path, "a", encoding="utf-8", errors="replace", opener=homes.private) as file:
            file.write(f"{text}\n\n")
        for left in os.scandir(os.path.dirname(path)):  # By sessions that ended first.
            if left.name.endswith(_SUFFIX) and left.stat().st_mtime < time.time() - marks.DAY:
                os.remove(left)
    except OSError:
        return


def take(session: str) -> str:
    """Of hooks that run side by side, only the one that renames the file gets the text."""
    path = _path(session)
    taken = f"{path}.{os.getpid()}{_SUFFIX}"
    try:
        os.rename(path, taken)
        with open(taken, encoding="utf-8", errors="replace") as file:
            text = file.read()
        os.remove(taken)
    except OSError:
        return ""
    return text.strip()


def _path(session: str) -> str:
    return os.path.join(homes.locate(), marks.FOLDER, "".join(filter(str.isalnum, session[-64:])) + _SUFFIX)
