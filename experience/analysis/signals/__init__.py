"""The table of signals. Each reads the views and gives findings."""

from collections.abc import Callable, Iterable

from attrs import frozen

from experience.analysis.findings import Finding
from experience.analysis.signals import (
    delegation,
    interruptions,
    missing_hooks,
    red_herrings,
    repeated_errors,
    shortest_path,
    tool_misuse,
    tooling_gaps,
)
from experience.analysis.tables.engine import Engine
from experience.errors import ExperienceError, suggestion


@frozen
class Signal:
    find: Callable[[Engine], Iterable[Finding]]
    about: str
    """What it looks for, and which calls it counts as wasted."""


SIGNALS = {
    "tool-misuse": Signal(
        tool_misuse.find,
        "The shell doing a built-in tool's job. Only calls that failed or were refused count as wasted.",
    ),
    "repeated-errors": Signal(repeated_errors.find, "Failures that come back. Each failed call counts as wasted."),
    "tooling-gaps": Signal(
        tooling_gaps.find, "Steps that recur across sessions. The calls that one script would save count as wasted."
    ),
    "delegation": Signal(delegation.find, "Which subagents got which tasks. No call counts as wasted."),
    "shortest-path": Signal(
        shortest_path.find, "Similar requests, far apart in cost. Calls beyond the median success count as wasted."
    ),
    "red-herrings": Signal(red_herrings.find, "Reads and searches that led nowhere. Each counts as wasted."),
    "interruptions": Signal(
        interruptions.find, "What broke into the work. Reads repeated soon after a compaction count as wasted."
    ),
    "missing-hooks": Signal(missing_hooks.find, "What you keep correcting or refusing. Each time counts as one call."),
}


def signals_named(given: str | Iterable[str]) -> tuple[str, ...]:
    """The signals in a list or a text such as `a,b`; all of them if it names none."""
    text = given if isinstance(given, str) else ",".join(given)
    names = text.lower().replace("_", "-").replace(",", " ").split()
    for name in names:
        if name not in SIGNALS:
            hint = suggestion(name[:40], list(SIGNALS))
            raise ExperienceError(f"There is no signal {name[:40]}.{hint} The signals are: {', '.join(SIGNALS)}.")
    return tuple(name for name in SIGNALS if name in names or not names)
