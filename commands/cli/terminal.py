"""`experience VERB` in a terminal: replies on stdout, messages on stderr, and an exit code."""

import errno
import io
import os
import sys

from commands.cli import rendering, router
from commands.cli.request import Channel, Request
from experience.actor import Actor
from experience.errors import ExperienceError

COMPLETION_VARIABLE = "_EXPERIENCE_COMPLETE"
REFUSED, INTERRUPTED = 2, 130
_READER_LEFT = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
"""As in `experience list | head`."""


def main(words: list[str]) -> int:
    if instruction := os.environ.get(COMPLETION_VARIABLE):
        from click.shell_completion import shell_complete

        return shell_complete(router.root(), {}, "experience", COMPLETION_VARIABLE, instruction)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe always gets UTF-8; a terminal keeps the encoding it has.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        return _answer(words, Request(Channel.TERMINAL, Actor.detect("terminal")))
    except ExperienceError as error:
        rendering.show([str(error)], sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return INTERRUPTED
    except OSError as error:
        if error.errno not in _READER_LEFT:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python would complain again at exit.
        return 0


def _answer(words: list[str], request: Request) -> int:
    reply = router.run(words, request)
    if request.json or reply.view is None:
        print(rendering.as_json(reply.data), flush=True)
    else:
        rendering.show(reply.view, sys.stdout)
    return reply.exit_code
