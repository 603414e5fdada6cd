"""Three or more steps that recur across sessions. Only checks can be made one call: any other output has to be read."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from attrs import evolve

from experience.analysis.classify.habits import LOOKERS, is_a_check
from experience.analysis.findings import Finding, Measure, Recommendation, Tally, code, counted
from experience.analysis.rows import CallRow
from experience.analysis.study import Study

MOST_OF_A_KIND = 10
_HABIT = 3
"""Checks are worth joining once this many sessions have run them one by one."""
_CALLS = """
    SELECT hash(file, agent, turn), rowid, root, name, commands, error_class <> ''
    FROM calls WHERE NOT inherited ORDER BY file, agent, line, step
"""
_NO_CHAIN = Recommendation(Measure.SKILL, "Nothing to chain: each step's output is read before the next.")


class _Step(NamedTuple):
    name: str
    """Empty for one that ends a routine: a failure, or a read or edit, which differs each time."""
    row: int
    root: str


_Runs = list[list[_Step]]


def find(study: Study) -> Iterator[Finding]:
    checks: dict[frozenset[str], _Runs] = defaultdict(list)  # Runs that share two checks are one habit.
    trigrams: dict[str, dict[tuple[str, ...], _Runs]] = {"Command": defaultdict(list), "Tool": defaultdict(list)}
    for kind, steps in _turns(study):
        for at in range(len(steps) - 2):
            if all(names := tuple(step.name for step in steps[at : at + 3])) and not all(map(is_a_check, names)):
                trigrams[kind][names].append(steps[at : at + 3])
        for are_checks, some in groupby(steps if kind == "Command" else (), lambda step: is_a_check(step.name)):
            run = [*some]
            if are_checks and len(joined := frozenset(step.name for step in run)) >= 3:
                checks[next((one for one in checks if len(one & joined) > 1), joined)].append(run)
    yield from (_checks(study, runs) for runs in _widespread([*checks.values()]))
    for kind, routines in trigrams.items():
        for runs in _widespread([*routines.values()]):
            title = f"{kind} sequence {code(' → '.join(step.name for step in runs[0]), 160)}"
            yield _tally(study, runs).finding(title, "Repeats of one step count once.", _NO_CHAIN, mild=True)


def _turns(study: Study) -> Iterator[tuple[str, list[_Step]]]:
    """Each turn as its tools, and then as its commands."""
    for _, calls in groupby(study.engine.rows(_CALLS), lambda call: call[0]):
        steps: dict[str, list[_Step]] = {"Tool": [], "Command": []}
        for _, row, root, tool, commands, failed in calls:
            steps["Tool"].append(_Step(tool, row, root))
            names = ["" if failed or name in LOOKERS or name == "apply_patch" else name for name in commands]
            steps["Command"] += (_Step(name, row, root) for name in names or [""])
        for kind, some in steps.items():
            yield kind, [next(same) for _, same in groupby(some, lambda step: step.name)]


def _widespread(routines: list[_Runs]) -> list[_Runs]:
    spread = sorted(((len({run[0].root for run in runs}), runs) for runs in routines), key=lambda one: -one[0])
    return [runs for sessions, runs in spread[:MOST_OF_A_KIND] if sessions > 1]


def _checks(study: Study, runs: _Runs) -> Finding:
    """One call would save the later steps of a run, but for those that the same reply of the model made."""
    tally, calls = _tally(study, runs), study.engine.by_row(CallRow, (step.row for run in runs for step in run))
    for before, call in (pair for run in runs for pair in pairwise(calls[step.row] for step in run)):
        if call is not before and (call.reply is None or call.reply != before.reply):
            tally.saved.append(evolve(call, seconds=None))  # The check itself takes as long as before.
    ((names, _),) = Counter(tuple(dict.fromkeys(step.name for step in run)) for run in runs).most_common(1)
    rule = f"Run {', '.join(map(code, names))} in one call, joined by &&, and not one after another"
    return tally.finding(
        f"The checks {code(' → '.join(names), 160)} are run in a row",
        f"These, or much the same, passed {counted(len(runs), 'time')}.",
        study.advice(Measure.SKILL, "Have the agent run them as one call.", ["teach", rule], tally.project),
        mild=study.lessons.has_title(rule) or len(tally.sessions) < _HABIT or not tally.saved,
    )


def _tally(study: Study, runs: _Runs) -> Tally:
    # There can be a run for every few calls, so only the first of each session is fetched.
    tally, firsts = Tally(), {run[0].root: run[0].row for run in reversed(runs)}
    calls = study.engine.by_row(CallRow, firsts.values())
    for first, *_ in runs:
        if call := calls.get(first.row):
            tally.add(call, call.input)
        else:
            tally.count(calls[firsts[first.root]])
    return tally
