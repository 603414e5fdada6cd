"""The patterns by which a lesson would stop a command that is wrong as written."""

from gates.draft.cleaning import Cleaner
from gates.problems.problem import Problem
from gates.remedy import Remedy
from gates.stops.pattern import BARE, BadPattern, first_match, parse

_REWRITES = ("advice", "command", "wrapper", "flag", "quoting", "words")
"""After any other remedy, such as "install it first", the same command is right."""


def stops_for(problem: Problem, remedy: Remedy | None, clean: Cleaner, advised: str = "") -> tuple[str, ...]:
    """The known problem's patterns that spare the advised command. One made of the failure's words must match it."""
    if not problem.known or (remedy and remedy.lead.kind not in _REWRITES):
        return ()
    call, texts = problem.failure.call, [problem.worded(stop, clean) for stop in problem.known.stops]
    if remedy and remedy.lead.kind == "advice" and remedy.doubt:  # With no pass, it may just have been installed.
        texts = [text for text in texts if not text.startswith(BARE)]
    advised = remedy.command if remedy and remedy.lead.kind != "advice" else advised
    sound = [text for text in texts if text in problem.known.stops or _matches(text, call.command, call.powershell)]
    return tuple(text for text in sound if not _matches(text, advised))


def _matches(text: str, command: str, powershell: bool = False) -> bool:
    try:
        return first_match([parse(text)], command, powershell) is not None
    except BadPattern:  # The command's own words went into it.
        return False
