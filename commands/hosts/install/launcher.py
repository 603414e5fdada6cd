"""The small script through which a host runs us. Only this file names the Python environment and the home."""

import os
import shlex
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from commands.hosts.install.plan import MARK
from experience.errors import ExperienceError

_SH = """\
#!/bin/sh
# {mark}
command={command}
python={python}
start={start}
home={home}
export EXPERIENCE_HOME="${{EXPERIENCE_HOME:-$home}}"
[ "$1" = hook ] || exec "$command" "$@"
# Whatever has become of the command, a hook must not disturb its host.
exec 2>/dev/null
# Most shell calls need no answer. commands/hook/sieve.py keeps the patterns that tell which.
sieve="$EXPERIENCE_HOME/hooks/$2" store="$EXPERIENCE_HOME/store.db"
export EXPERIENCE_EVENT=
if [ -s "$sieve.cues" ] && [ "$sieve.cues" -nt "$store" ] &&
    {{ [ ! -s "$store-wal" ] || [ "$sieve.cues" -nt "$store-wal" ]; }}; then
    EXPERIENCE_EVENT=$(dd bs=65536 count=1)  # One read, which never waits for the end of stdin.
    while read -r routine; do
        case $EXPERIENCE_EVENT in
            *'
'*) ;;  # grep would judge each of its lines alone.
            $routine) printf '%s\\n' "$EXPERIENCE_EVENT" | LC_ALL=C grep -aqviEf "$sieve.cues" && exit 0 ;;
        esac
    done <"$sieve.routine"
fi
if [ -x "$command" ] && [ -f "$start" ]; then
    "$python" -I -S "$start" "$@"
else
    # An upgrade to another Python has moved the packages.
    "$command" "$@"
fi
exit 0
"""

# cmd's variables reach the program in any letter case, so none may be called `home`.
_CMD = """\
@echo off
rem {mark}
{code_page}setlocal DisableDelayedExpansion
set _command={command}
set _python={python}
set _start={start}
set _home={home}
if not defined EXPERIENCE_HOME set "EXPERIENCE_HOME=%_home:~1,-1%"
if "%~1"=="hook" goto hook
%_command% %*
exit /b %errorlevel%
:hook
if exist %_command% if exist %_start% set _command=%_python% -I -S %_start%
%_command% %* 2>nul
exit /b 0
""".replace("\n", "\r\n")

# cmd reads a script in the console's code page, so we keep it ASCII if we can: by naming the user's folder, not
# spelling it. Otherwise it switches the page, with a `chcp` that would swallow the event if it had our stdin.
_PROFILE = "%USERPROFILE%"
_UTF8_PAGE = "chcp 65001 <nul >nul 2>nul\r\n"
_START = "experience_store_launch"


def script(command: Path, home: str) -> str:
    start = find_spec(_START)
    return _filled(command=str(command), python=sys.executable, start=(start and start.origin) or "", home=home)


def is_outdated(text: str) -> bool:
    """Whether another release wrote this launcher, or it has lost its quick way to start a hook."""
    paths = {name: setting(text, name) for name in ("command", "python", "start", "home")}
    return text.splitlines() != _filled(**paths).splitlines() or not os.path.isfile(paths["start"])


def _filled(**paths: str) -> str:
    template, quote = (_CMD, _quote_for_cmd) if os.name == "nt" else (_SH, shlex.quote)
    quoted = {name: quote(path) for name, path in paths.items()}
    code_page = "" if all(path.isascii() for path in quoted.values()) else _UTF8_PAGE
    return template.format(mark=MARK, code_page=code_page, **quoted)


def setting(text: str, name: str) -> str:
    """The `command`, `python`, `start` or `home` that a launcher was written with; empty if it has none."""
    for line in text.splitlines():
        variable, _, value = line.removeprefix("set ").removeprefix("_").partition("=")
        if variable == name:
            return _unquote_for_cmd(value) if os.name == "nt" else "".join(shlex.split(value))
    return ""


def own_command() -> Path:
    """The `experience` command of the environment that is running, also when we are called as a library."""
    name = "experience.exe" if os.name == "nt" else "experience"
    started = Path(sys.argv[0]).with_name(name) if Path(sys.argv[0]).stem == "experience" else None
    for command in (started, Path(sys.executable).with_name(name), Path(sysconfig.get_path("scripts"), name)):
        if command and command.is_file() and os.access(command, os.X_OK):
            return command.resolve()
    raise ExperienceError("The `experience` command is not installed. Install it first, with: uv tool install .")


def _quote_for_cmd(path: str) -> str:
    profile = str(Path.home())
    if profile.isascii() or not path.startswith(profile + os.sep):
        return '"' + path.replace("%", "%%") + '"'
    return '"' + _PROFILE + path.removeprefix(profile).replace("%", "%%") + '"'


def _unquote_for_cmd(value: str) -> str:
    path = value.strip('"')
    root = str(Path.home()) if path.startswith(_PROFILE) else ""
    return root + path.removeprefix(_PROFILE).replace("%%", "%")
