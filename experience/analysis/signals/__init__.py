"""The table of signals. Each reads the views and gives findings."""

from collections.abc import Callable, Iterable

from attrs import frozen

from experience.analysis.engine import Engine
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
from experience.errors import ExperienceError, suggestion


@frozen
class Signal:
    find: Callable[[Engine], Iterable[Finding]]
    waste: str
    """Which calls it counts as wasted."""


SIGNALS = {
    "tool-misuse": Signal(tool_misuse.find, "those that failed or were refused"),
    "repeated-errors": Signal(repeated_errors.find, "the failed calls"),
    "tooling-gaps": Signal(tooling_gaps.find, "those that one script would have saved"),
    "delegation": Signal(delegation.find, "none"),
    "shortest-path": Signal(shortest_path.find, "those beyond the median of the successful runs"),
    "red-herrings": Signal(red_herrings.find, "the dropped reads and searches"),
    "interruptions": Signal(interruptions.find, "reads repeated soon after a compaction"),
    "missing-hooks": Signal(missing_hooks.find, "the refused or corrected calls"),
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
