"""`ui`: review in the browser."""

import os
import sys
import threading
import time
import webbrowser
from contextlib import suppress

import click

from commands.cli import arguments
from commands.cli.arguments import examples
from commands.cli.reply import Reply, bold, dim
from commands.cli.request import Channel, Request
from experience.actor import Actor
from experience.review import pending
from experience.review.scope import is_outside_a_project

_SIGNS_OF_A_BROWSER = ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")


@click.command(epilog=examples("ui", "ui --all-projects", "ui --port 8377 --no-open"))
@arguments.all_projects
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="PORT", help="Not just any free port.")
@click.option("--no-open", is_flag=True, help="Only print the address.")
@click.pass_obj
def ui(request: Request, all_projects: bool, port: int, no_open: bool) -> Reply:
    """Serve the review page on this machine and open it, until Ctrl-C.

    Whoever has the address can approve lessons, so keep it from your agent. It is new on every run.
    """
    request.need_terminal()
    from commands.page.reviewer import Reviewer
    from commands.page.server import serving

    for problem in pending.gather(request.library):
        request.warn(problem)
    all_projects = all_projects or is_outside_a_project(request.library)
    visitor = Reviewer(request.home, request.library.project.root, Actor.detect(Channel.PAGE))
    request.close()  # Each request opens the store for itself, so that `doctor --repair` can replace it meanwhile.
    with serving(visitor, port) as address, suppress(KeyboardInterrupt):
        address += "?projects=all" if all_projects else ""
        request.say([("The review page is at ", bold(address)), dim("Ctrl-C stops it.")])
        if not no_open and _has_desktop():
            # Some ways to open a browser return only when it is closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while True:
            time.sleep(60)
    return Reply(None, ["The review page has stopped."])


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser over the terminal."""
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, _SIGNS_OF_A_BROWSER))
