"""The calls of each agent, in order."""

from functools import cache
from itertools import groupby

from experience.analysis.mining.sequence import ToolSequence
from experience.analysis.tables.engine import Engine
from gates.redaction import redact

_CALLS = "SELECT file, agent, session, host, name, commands FROM calls WHERE NOT inherited ORDER BY 1, 2, line, step"


def sequences_in(engine: Engine, level: str) -> list[ToolSequence]:
    """One for each agent of each file. At the `command` level, a shell call stands as its commands' families."""
    safe = cache(redact)  # A secret that was pasted into the shell reads as a program's name.
    found = []
    for (_, agent, session, host), calls in groupby(engine.rows(_CALLS), key=lambda call: call[:4]):
        steps = (commands if commands and level == "command" else [name] for *_, name, commands in calls)
        found.append(ToolSequence(session, tuple(safe(name) for names in steps for name in names), agent, host, level))
    return found
