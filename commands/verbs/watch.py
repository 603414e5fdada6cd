import os
import signal
import threading
import time
from itertools import takewhile
from pathlib import Path

import click

from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, bold, count, dim
from commands.cli.request import Request
from commands.verbs.learn import episode_data
from experience import capture
from experience.capture import JudgedEpisode
from experience.capture.watching import Watcher
from experience.errors import ExperienceError, StoreError
from experience.library import Library
from experience.transcripts import history_folders

_TICK_SECONDS = 0.25
_RETRY_SECONDS = 10
_WORDS = {"created": "new", "merged": "again", "deferred": "waits for dailyLimit"}


@click.command(epilog=examples("watch", "watch ~/ci-transcripts"))
@click.argument(
    "folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path), metavar="[FOLDER]..."
)
@click.pass_obj
def watch(request: Request, folders: tuple[Path, ...]) -> Reply:
    """Learn from transcripts as they grow, until Ctrl-C: in the folders named, or in every host's history.

    This is for hosts and runs without hooks. Beside hooks it is harmless, as nothing counts twice. It starts with the
    transcripts of the last day; use `learn` for older ones.
    """
    if not request.library.settings.capture:
        raise ExperienceError(f"Capture is off. Turn it on with: {request.command('config set capture true')}")
    watched = [os.path.abspath(folder) for folder in folders] or history_folders()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    found: list[JudgedEpisode] = []
    with Watcher(watched) as watcher:
        request.say([f"Watching {', '.join(watched)}. Ctrl-C stops."])
        while not stop.wait(_TICK_SECONDS):
            for path in takewhile(lambda _: not stop.is_set(), watcher.grown()):
                found += _follow(request, watcher, path)
    new = sum(finding.outcome == "created" for finding in found)
    hint = f" See them with: {request.command('review --all-projects')}" if new else ""
    return Reply({"episodes": list(map(episode_data, found))}, [f"Found {count(new, 'new lesson')}.{hint}"])


def _follow(request: Request, watcher: Watcher, path: str) -> list[JudgedEpisode]:
    try:
        # Opened afresh, so that a change of settings is obeyed and no lock is held while we wait.
        with Library(request.library.home, actor=request.actor) as library:
            found = capture.follow(library, path)
    except StoreError as error:
        request.warn(f"{error} {path} will be tried again.")
        watcher.debouncer.note(path, time.monotonic() + _RETRY_SECONDS)
        return []
    request.say([_line(one, request.actor.is_person) for one in found if one.outcome in _WORDS])
    return found


def _line(found: JudgedEpisode, with_title: bool) -> Line:
    """A title is a fix in short, which nobody has approved."""
    return bold(found.lesson or "-"), dim(f" {_WORDS[found.outcome]}: "), found.title if with_title else found.symptom
