"""The calls of each agent, in order."""

from collections.abc import Iterator
from itertools import groupby

from experience.analysis.engine import Engine
from experience.analysis.mining.sequence import ToolSequence
from experience.analysis.rows import CallRow
from experience.errors import ExperienceError

LEVELS = ("tool", "command")


def threads(engine: Engine) -> Iterator[list[CallRow]]:
    """What one agent did in one file, without what a fork inherited."""
    calls = engine.select(CallRow, "WHERE NOT inherited ORDER BY file, agent, line, step")
    return (list(thread) for _, thread in groupby(calls, key=lambda call: (call.file, call.agent)))


def extract_tool_sequences(engine: Engine, level: str = "tool") -> list[ToolSequence]:
    """At the `command` level, a shell call stands as its commands' families."""
    if level not in LEVELS:
        raise ExperienceError(f"There is no level {level[:40]}. The levels are {' and '.join(LEVELS)}.")
    return [
        ToolSequence(thread[0].session, tuple(_activities(thread, level)), thread[0].agent, thread[0].host)
        for thread in threads(engine)
    ]


def _activities(thread: list[CallRow], level: str) -> Iterator[str]:
    for call in thread:
        yield from call.commands if level == "command" and call.commands else [call.name]
