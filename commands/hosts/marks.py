"""Times that hooks remember, each as the date of an empty file: that is cheap, and needs no working store."""

import os
import time

from experience.home import prepare, private

FOLDER = "hooks"
DAY = 24 * 60 * 60
_TURN = ".turn"


def note_run(home: str, host: str) -> None:
    _touch(os.path.join(home, FOLDER, f"{host}.ran"))


def last_run(home: str, host: str) -> float | None:
    return _time_of(os.path.join(home, FOLDER, f"{host}.ran"))


def note_turn(home: str, turn: str) -> None:
    _touch(_turn_mark(home, turn))


def is_under_way(home: str, turn: str) -> bool:
    return _is_recent(_turn_mark(home, turn))


def forget_turn(home: str, turn: str) -> None:
    """Also old ones, as a turn that fails or is killed never says that it is over."""
    ended = _turn_mark(home, turn)
    try:
        for mark in os.scandir(os.path.dirname(ended)):
            if mark.path == ended or (mark.name.endswith(_TURN) and not _is_recent(mark.path)):
                os.remove(mark)
    except OSError:
        return


def forget_sieve(home: str, host: str) -> None:
    """Have the launcher's patterns written anew. Their date cannot show a restored store or a clock set back."""
    try:
        os.remove(os.path.join(home, FOLDER, f"{host}.cues"))
    except OSError:
        return


def _turn_mark(home: str, turn: str) -> str:
    return os.path.join(home, FOLDER, "".join(filter(str.isalnum, turn[-64:])) + _TURN)


def due(home: str, subject: str, watched: bool) -> bool:
    """Whether the person may be told about this now, which is once a day. Scripted runs do not use up their turn."""
    name = f"{subject}.told" if watched else f"{subject}.told-a-script"
    mark = os.path.join(home, FOLDER, name)
    if _is_recent(mark):
        return False
    if _touch(mark):
        return True
    spare = _spare_mark(home, name)
    return not _is_recent(spare) and _touch(spare)


def _spare_mark(home: str, name: str) -> str:
    """For when the trouble is that the home cannot be written."""
    import hashlib
    import tempfile

    owner = hashlib.sha256(os.fsencode(home)).hexdigest()[:16]
    return os.path.join(tempfile.gettempdir(), f"experience-{owner}", FOLDER, name)


def _is_recent(path: str) -> bool:
    then = _time_of(path)
    return then is not None and abs(time.time() - then) < DAY


def _time_of(path: str) -> float | None:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return None


def _touch(path: str) -> bool:
    try:
        if not os.path.exists(path):
            folder = os.path.dirname(path)
            prepare(os.path.dirname(folder))
            prepare(folder)
            os.close(private(path, os.O_CREAT | os.O_WRONLY))
        os.utime(path, (time.time(), time.time()))
    except OSError:
        return False
    return True
