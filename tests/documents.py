"""Reading and running the examples in the manual.

A `console` block is a series of `$ command` lines, each followed by what it prints. `...` stands for anything.
"""

import os
import re
import subprocess
import sys

from tests.support import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
_BLOCK = re.compile(r"^```(console|python)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def blocks(page):
    return _BLOCK.findall(page.read_text(encoding="utf-8"))


def exchanges(block):
    for exchange in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, output = exchange.partition("\n")
        yield command, output


def typed(command):
    """What a person sees who runs the command in a terminal of their own, and says yes."""
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\n")
    path = os.pathsep.join((os.path.dirname(sys.executable), os.defpath))
    try:
        done = subprocess.run(
            command,
            shell=True,
            stdin=terminal,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"PATH": path},
        )
    finally:
        os.close(keyboard)
        os.close(terminal)
    return done.returncode, done.stdout.replace("[y/N] ", "[y/N] y\n")


def matches(expected, printed):
    pattern = re.escape(expected).replace(re.escape("...\n"), "(?:.*\n)?").replace(re.escape("..."), ".*")
    return re.fullmatch(pattern, printed, re.DOTALL) is not None
