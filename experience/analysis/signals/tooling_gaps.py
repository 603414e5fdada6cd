"""Three or more steps that recur across sessions. Only checks can be made one call: any other output has to be read."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from attrs import frozen

from experience.analysis.classify.habits import LOOKERS, is_a_check
from experience.analysis.findings import Finding, Measure, Recommendation, Tally, code, counted
from experience.analysis.rows import CallRow
from experience.analysis.study import Study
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


def find(study: Study) -> Iterator[Finding]:
    commands, tools = _steps(study.engine)
    routines, charged = commands.routines(), set[int]()
    checks = [one for one in routines if len({*filter(is_a_check, one.names)}) == len(one.names)]
    in_any_order = {frozenset(one.names): one for one in reversed(checks)}.values()
    for routine in [one for one in checks if one in in_any_order][:MOST_OF_COMMANDS]:
        yield _checks(study, routine, commands.runs(routine), charged)
    text = "Nothing to chain: each step depends on what the one before it showed. If it is one job, make it a skill."
    others = (one for one in routines if one not in checks)
    for steps, kind, some in (
        (commands, "Command", islice(others, MOST_OF_COMMANDS)),
        (tools, "Tool", tools.routines()[:MOST_OF_TOOLS]),
    ):
        for routine in some:
            yield _tally(study.engine, steps.runs(routine)).finding(
                f"{kind} sequence {code(' → '.join(routine.names), 160)}",
                "These were used in this order; several calls of one in a row count as one step.",
                Recommendation(Measure.SKILL, text),
                mild=True,
            )


def _checks(study: Study, routine: _Routine, runs: list[_Stretch], charged: set[int]) -> Finding:
    """One call would save the later steps of a run, but for those that the same reply made, or that are `charged`."""
    tally, calls = _tally(study.engine, runs), study.engine.by_row(CallRow, (row for run in runs for row in run.lines))
    for run in runs:
        for before, row in pairwise(run.lines):
            if row not in charged and (calls[row].reply is None or calls[row].reply != calls[before].reply):
                charged.add(row)
                tally.saved.append(calls[row])
    rule = f"Run {', '.join(map(code, routine.names))} in one call, joined by &&, and not one after another"
    is_taught = any(lesson.title == rule for lesson in study.lessons.all)
    return tally.finding(
        f"The checks {code(' → '.join(routine.names), 160)} are run one call at a time",
        f"They passed in this order {counted(len(runs), 'time')}.",
        study.advice(Measure.SKILL, "Have the agent run them as one call.", ["teach", rule], tally.project),
        mild=is_taught or routine.sessions < 3 or not tally.saved,
    )


def _tally(engine: Engine, runs: list[_Stretch]) -> Tally:
    # There can be a run for every few calls, so only the first of each session is fetched.
    tally, firsts = Tally(), engine.by_row(CallRow, {run.root: min(run.lines) for run in reversed(runs)}.values())
    by_root = {call.root: call for call in firsts.values()}
    for run in runs:
        if call := firsts.get(min(run.lines)):
            tally.add(call, call.input, f"The steps are on lines {', '.join(map(str, run.lines.values()))}.")
        else:
            tally.count(by_root[run.root])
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
