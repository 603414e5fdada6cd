"""The small script through which a host runs us. Only this file names the Python environment and the home."""

import os
import shlex
import sys
import sysconfig
from pathlib import Path

from commands.hosts.install.plan import MARK
from experience.errors import ExperienceError

_SH = """\
#!/bin/sh
# {mark}
command={command}
home={home}
export EXPERIENCE_HOME="${{EXPERIENCE_HOME:-$home}}"
if [ "$1" = hook ]; then
    # Whatever has become of the command, a hook must not disturb its host.
    "$command" "$@" 2>/dev/null
    exit 0
fi
exec "$command" "$@"
"""

_CMD = """\
@echo off
rem {mark}
chcp 65001 >nul
setlocal
set command={command}
set home={home}
if not defined EXPERIENCE_HOME set "EXPERIENCE_HOME=%home:"=%"
if "%~1"=="hook" (
    %command% %* 2>nul
    exit /b 0
)
%command% %*
""".replace("\n", "\r\n")


def script(command: Path, home: str) -> str:
    template, quote = (_CMD, _quote_for_cmd) if os.name == "nt" else (_SH, shlex.quote)
    return template.format(mark=MARK, command=quote(str(command)), home=quote(home))


def setting(text: str, name: str) -> str:
    """The `command` or `home` that a launcher was written with; empty if it is no launcher."""
    for line in text.splitlines():
        variable, _, value = line.removeprefix("set ").partition("=")
        if variable == name:
            return value.strip('"').replace("%%", "%") if os.name == "nt" else "".join(shlex.split(value))
    return ""


def own_command() -> Path:
    """The `experience` command of the environment that is running, also when we are called as a library."""
    name = "experience.exe" if os.name == "nt" else "experience"
    started = Path(sys.argv[0]).with_name(name) if Path(sys.argv[0]).stem == "experience" else None
    for command in (started, Path(sysconfig.get_path("scripts"), name)):
        if command and command.is_file() and os.access(command, os.X_OK):
            return command.resolve()
    raise ExperienceError("The `experience` command is not installed. Install it first, with: uv tool install .")


def _quote_for_cmd(text: str) -> str:
    return '"' + text.replace("%", "%%") + '"'
