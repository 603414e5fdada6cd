"""The table of signals. Each reads the views and gives findings."""

from collections.abc import Callable, Iterable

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
from experience.analysis.study import Study
from experience.errors import ExperienceError, suggestion

SIGNALS: dict[str, Callable[[Study], Iterable[Finding]]] = {
    "tool-misuse": tool_misuse.find,
    "repeated-errors": repeated_errors.find,
    "tooling-gaps": tooling_gaps.find,
    "delegation": delegation.find,
    "shortest-path": shortest_path.find,
    "red-herrings": red_herrings.find,
    "interruptions": interruptions.find,
    "missing-hooks": missing_hooks.find,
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
