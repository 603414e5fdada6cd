"""Three or more steps that recur across sessions, and could be one script or skill."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from attrs import frozen

from experience.analysis.classify.habits import LOOKERS
from experience.analysis.findings import MOST_EVIDENCE, Finding, Measure, Tally, code, counted
from experience.analysis.rows import CallRow
from experience.analysis.tables.engine import Engine

MOST_OF_COMMANDS, MOST_OF_TOOLS = 10, 8
_LONGEST = 8
_SCRIPT = 4
"""A call with this many commands is a script already, and not a step on the way to the next call."""
_BREAK = ""

_CALLS = """
    SELECT rowid, hash(file, agent, turn), root, line, name, commands, error_class <> ''
    FROM calls WHERE NOT inherited ORDER BY file, agent, line, step
"""


@frozen
class _Routine:
    names: tuple[str, ...]
    starts: list[int]
    sessions: int


class _Stretch(NamedTuple):
    root: str
    lines: dict[int, int]
    """Of its calls, by their rows."""


class _Steps:
    """Everything that was done, end to end, with a break between steps that do not follow from each other."""

    def __init__(self) -> None:
        self.names = [_BREAK]
        self.calls = [(0, "", 0)]
        """The row, root session and line of each step's call."""

    def add(self, name: str, call: tuple[int, str, int]) -> None:
        if name != self.names[-1]:
            self.names.append(name)
            self.calls.append(call)

    def routines(self) -> list[_Routine]:
        """The trigrams seen in several sessions, the most widespread first. Those that always run on are joined."""
        starts: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for at, trigram in enumerate(zip(self.names, self.names[1:], self.names[2:], strict=False)):
            if _BREAK not in trigram:
                starts[trigram].append(at)

        def recurs_shifted(places: list[int], by: int) -> bool:
            others = starts.get(tuple(self.names[places[0] + by : places[0] + by + 3]), ())
            return len(others) == len(places) and all(a + by == b for a, b in zip(places, others, strict=True))

        found = []
        for places in starts.values():
            sessions = len({self.calls[at][1] for at in places})
            if sessions > 1 and not recurs_shifted(places, -1):
                length = 3
                while length < _LONGEST and recurs_shifted(places, length - 2):
                    length += 1
                found.append(_Routine(tuple(self.names[places[0] : places[0] + length]), places, sessions))
        return sorted(found, key=lambda routine: (-routine.sessions, -len(routine.starts), routine.names))

    def runs(self, routine: _Routine) -> list[_Stretch]:
        return [
            _Stretch(self.calls[at][1], {row: line for row, _, line in self.calls[at : at + len(routine.names)]})
            for at in routine.starts
        ]


def find(engine: Engine) -> Iterator[Finding]:
    commands, tools = _steps(engine)
    charged: set[int] = set()
    for routine in commands.routines()[:MOST_OF_COMMANDS]:
        runs, chain = commands.runs(routine), code(" → ".join(routine.names), 160)
        tally, saved = _tally(engine, runs, charged), sum(len(run.lines) - 1 for run in runs)
        saving = f"one script would have saved {counted(saved, 'call')}" if saved else "each time in one call"
        overlap = f" Another routine is charged with {saved - tally.wasted} of them." if saved > tally.wasted else ""
        yield tally.finding(
            f"{chain} is run step by step" if saved else f"{chain} is typed out again and again",
            f"These commands ran in this order {counted(len(runs), 'time')}; {saving}.{overlap}",
            Measure.SKILL,
            f"Give the agent a skill or script that runs {code(' && '.join(routine.names), 160)} as one call.",
            mild=not tally.wasted,
        )
    for routine in tools.routines()[:MOST_OF_TOOLS]:
        yield _tally(engine, tools.runs(routine), None).finding(
            f"Tool sequence {code(' → '.join(routine.names), 160)}",
            "These tools were used in this order; several calls of one in a row count as one step.",
            Measure.SKILL,
            "If the evidence shows the same job each time, write its steps, with their files and commands, as a skill.",
            mild=True,
        )


def _tally(engine: Engine, runs: list[_Stretch], charged: set[int] | None) -> Tally:
    """Each call after a run's first is waste, unless it is `charged` already. With None, none is."""
    # There can be a run for every few calls, so only those that may be quoted are fetched.
    quoted = [*runs[:MOST_EVIDENCE], *{run.root: run for run in reversed(runs)}.values()]
    tally, firsts = Tally(), engine.by_row(CallRow, (next(iter(run.lines)) for run in quoted))
    for run in runs:
        first, *later = run.lines
        wasted = 0 if charged is None else len(set(later) - charged)
        if call := firsts.get(first):
            note = f"The steps are on lines {', '.join(map(str, run.lines.values()))}." if later else ""
            tally.add(call, call.input, wasted, note)
        else:
            tally.count(wasted)
        if charged is not None:
            charged.update(later)
    return tally


def _steps(engine: Engine) -> tuple[_Steps, _Steps]:
    commands, tools, previous = _Steps(), _Steps(), None
    for row, turn, root, line, tool, names, failed in engine.rows(_CALLS):
        call = (row, root, line)
        if turn != previous:
            commands.add(_BREAK, call)
            tools.add(_BREAK, call)
            previous = turn
        tools.add(tool, call)
        for name in [_BREAK] if failed else _scriptable(names):
            commands.add(name, call)
    return commands, tools


def _scriptable(names: list[str]) -> list[str]:
    """What is read or edited differs each time, so it cannot be scripted and ends a routine."""
    steps = [_BREAK if name in LOOKERS or name == "apply_patch" else name for name in names]
    return steps if 0 < len(steps) < _SCRIPT else [_BREAK, *steps, _BREAK]
