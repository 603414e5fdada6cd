"""The patterns by which a launcher passes over shell calls that we would say nothing about, without starting Python.

The launcher ends the hook if the event's JSON matches a line of `HOST.routine` and none of `HOST.cues`. The first holds
the shell's own patterns, which cost no process, and the second extended regular expressions for `grep`. It trusts them
only while they are newer than the store, so nothing that changes the store has to know of them. Whatever is in doubt
goes on to Python.
"""

import json
import os
import re
import time

from commands.hook import guard
from commands.hook.guard.places import OUR_FILES
from commands.hosts.marks import FOLDER
from experience import textfile
from experience.errors import StoreError
from experience.injection.failures import TROUBLE
from experience.store import database

_TEXT = r'([^"\\]|\\.)*'
"""Any stretch within one JSON string."""
_ESCAPE = r"\\u00|\\/"
"""A colour code, or a letter that a host has escaped, may stand in the middle of a cue."""
_FLAG_START = r"([^a-z0-9-]|\\.)-[a-z0-9]*"
_IN_THE_WORD = r"([^ ]|\\ )*"
_BEFORE, _AFTER = (f'"hook_event_name": ?"{name}"' for name in ("PreToolUse", "PostToolUse"))
_SHELL_CALL = '*"tool_name":"Bash"*"command":"'
_ROUTINE = {
    "claude-code": (f'"PreToolUse"{_SHELL_CALL}', f'"PostToolUse"{_SHELL_CALL}*"tool_response"', '"PostToolBatch"'),
    "codex": (f'"PreToolUse"{_SHELL_CALL}',),  # Its exit codes are not in the event.
}
"""What follows the key of the event's name."""
_MOST_STOPS = 300
_CUE_LETTERS = 10
"""Any part of a cue will do. A short one keeps the patterns small, and the text of lessons out of these files."""
_CLOCK_SLACK = 0.02
"""A file's time may lag the clock by this much."""


def refresh(home: str, host: str) -> None:
    """Write the host's patterns if the store has changed since they were written. If that fails, they stay unused."""
    path = os.path.join(home, FOLDER, host)
    if host not in _ROUTINE or os.name != "posix" or not database.exists(home) or _is_current(f"{path}.cues", home):
        return
    before_reading = time.time() - _CLOCK_SLACK
    try:
        if (stops := database.stop_patterns(home)) is not None:
            textfile.replace(f"{path}.routine", "".join(f"{one}\n" for one in _routine(host)), 0o600)
            draft = f"{path}.{os.getpid()}.draft"
            textfile.replace(draft, "".join(f"{one}\n" for one in _cues(home, stops)), 0o600)
            os.utime(draft, (before_reading, before_reading))
            os.replace(draft, f"{path}.cues")
    except (OSError, StoreError):
        return


def _is_current(path: str, home: str) -> bool:
    """Whether the patterns are newer than the store, which is the launcher's own test, and not dated in the future."""
    store = database.path_in(home)
    try:
        log = f"{store}-wal"
        changes = [store, log] if os.path.exists(log) and os.path.getsize(log) else [store]
        return time.time() > os.path.getmtime(path) > max(map(os.path.getmtime, changes))
    except OSError:
        return False


def _routine(host: str) -> list[str]:
    """A pattern for each kind of event, as compact JSON and as JSON with a space after each colon."""
    compact = [f'{{*"hook_event_name":{one}*}}' for one in _ROUTINE[host]]
    return [*compact, *(one.replace(":", ": ") for one in compact)]


def _cues(home: str, stops: list[str]) -> list[str]:
    homes = "|".join(_part_of(os.path.basename(path)) for path in (home, os.path.realpath(home)))
    stopped = map(_needed_by, stops) if len(stops) <= _MOST_STOPS else [_part_of("")]
    named = "|".join(sorted({*map(_part_of, (*guard.signs(home), *OUR_FILES)), *stopped}))
    removal = f"({'|'.join(guard.REMOVING)})[^a-z0-9]"
    far_glob = r"([^a-z0-9_]|\\.)(/|~|[$][^?]|[.][.])[^ ]*[*?]"
    trouble = "|".join({*TROUBLE, *(json.dumps(word)[1:-1].replace("\\", "\\\\") for word in TROUBLE)})
    return [
        f'"cwd": ?"{_TEXT}({homes})',
        f'{_BEFORE}.*"command": ?"{_TEXT}({named}|{removal}|{far_glob}|{_ESCAPE})',
        rf'{_AFTER}.*"command": ?"{_TEXT}([|;]|\\n).*"std(out|err)": ?"{_TEXT}({trouble}|{_ESCAPE})',
        rf'^([^"]|"{_TEXT}")*"{_TEXT}$',  # It ends inside a string, so the launcher has read only a part.
        "timedOutAfterMs",
        "tool_use_error",
    ]


def _needed_by(stop: str) -> str:
    """An expression that matches every command that the stop does: its cue, and then a short flag or a glob's sign."""
    from gates.stops.pattern import cues, parse

    pattern = parse(stop)
    cue, command = next(iter(cues(pattern)), ""), pattern.command
    if command is None:
        return _part_of(cue)
    if command.program == "git" and "push" in (word.text for word in command.arguments):
        return "push"  # The branch need not be named.
    words = [word.text for word in command.arguments]
    if cue == command.program.lower():
        later, is_a_name = words, True
    elif cue in command.family.split()[1:]:  # A flag may come before a subcommand, but no operand can.
        later, is_a_name = [word for word in words if not word.startswith("-")], True
    else:
        later, is_a_name = [word.partition(cue)[2] for word in words if cue], False
    if flag := next((word for word in later if is_a_name and re.fullmatch("-[A-Za-z]", word)), ""):
        return f"{_part_of(cue)}{_TEXT}{_FLAG_START}{flag[1].lower()}"
    if signs := re.findall(r"\\(\*)|(\?)|=(=)", " ".join(later)):
        return f"{_part_of(cue)}{_TEXT if is_a_name else _IN_THE_WORD}[{''.join(signs[0])}]"
    return f"{cue}[^a-z0-9]" if is_a_name and _part_of(cue) == cue else _part_of(cue)


def _part_of(word: str) -> str:
    """An expression that matches at least wherever the word stands, of letters that JSON and `grep` leave alone."""
    return max(re.split("[^a-z0-9_.-]", word.lower()), key=len)[:_CUE_LETTERS] or ".?"
