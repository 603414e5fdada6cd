"""Requests for one job that took very different numbers of calls."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import ceil
from statistics import median

from experience.analysis.classify.habits import only_looks
from experience.analysis.classify.topics import alike
from experience.analysis.findings import Finding, Measure, Tally, code, counted
from experience.analysis.rows import CallRow, TurnRow
from experience.analysis.study import Study
from gates.fix.files import name_of

WIDE_RATIO, WIDE_GAP = 3, 5
_HABIT = 3
"""A job is worth a recipe in this many sessions, if that would save a call each time."""
_STEPS_QUOTED = 6

# A turn that hands its work to a subagent only looks short.
_COMPARABLE = """
    ANTI JOIN (FROM calls WHERE tool = 'delegate') USING (file, turn)
    WHERE calls > 0 AND outcome <> 'open' AND NOT inherited ORDER BY time, file, line
"""
_CALLS = """
    SEMI JOIN (SELECT unnest(?::VARCHAR[]) AS file, unnest(?::BIGINT[]) AS turn) USING (file, turn)
    WHERE agent = '' ORDER BY line, step
"""


class _Way:
    def __init__(self, turn: TurnRow, calls: list[CallRow]) -> None:
        self.turn, self.calls = turn, calls
        passed = (name for call in calls if not call.error_class for name in call.commands)
        self.work = [name for name in dict.fromkeys(passed) if not only_looks(name)]
        self.edited = {name_of(path) for call in calls if call.tool == "edit" for path in call.paths}
        self.is_done = turn.outcome == "succeeded" and not turn.answer.rstrip(" *_\n").endswith(("?", "？"))


def find(study: Study) -> Iterator[Finding]:
    for turns in filter(_is_wide, alike(study.engine.select(TurnRow, _COMPARABLE), lambda turn: turn.request)):
        calls: dict[tuple[str, int], list[CallRow]] = defaultdict(list)
        for call in study.engine.select(CallRow, _CALLS, [turn.file for turn in turns], [turn.turn for turn in turns]):
            calls[call.file, call.turn].append(call)
        runs = [_Way(turn, calls[turn.file, turn.turn]) for turn in turns]
        if best := _shortest_whole(runs):
            # A run that changed other files, or ran other programs, had more to do.
            same = [run for run in runs if run.edited <= best.edited and set(run.work) <= set(best.work)]
            same = [run for run in same if len(run.calls) >= len(best.calls)]
            if _is_wide([run.turn for run in same]):
                yield _finding(study, same, best)


def _is_wide(turns: list[TurnRow]) -> bool:
    """Asking twice in one session is mostly a follow-up."""
    shortest, longest = min(turn.calls for turn in turns), max(turn.calls for turn in turns)
    is_repeated = len(turns) > 2 or len({turn.root for turn in turns}) > 1
    return is_repeated and longest >= max(WIDE_RATIO * shortest, shortest + WIDE_GAP)


def _shortest_whole(runs: list[_Way]) -> _Way | None:
    """The shortest run with every command that half of the finished ones have. None if they share none."""
    done = [run for run in runs if run.is_done]
    job = {name for name, times in Counter(n for run in done for n in run.work).items() if 2 * times >= len(done)}
    return min((run for run in done if job and job.issubset(run.work)), key=lambda run: len(run.calls), default=None)


def _finding(study: Study, runs: list[_Way], best: _Way) -> Finding:
    usual, tally = ceil(median(len(run.calls) for run in runs if run.is_done)), Tally()
    worst = max(runs, key=lambda run: len(run.calls))
    for run in sorted(runs, key=lambda run: (run is not worst, run is not best, -len(run.calls))):
        turn = run.turn
        tally.add(
            turn,
            turn.request,
            f"{counted(turn.calls, 'call')}, of which {turn.failures} failed; the turn {turn.outcome}.",
        )
        tally.saved += [call for call in run.calls if call.looks][: max(0, len(run.calls) - usual)]
    steps = ", then ".join(map(code, best.work[:_STEPS_QUOTED]))
    text = f"The shortest whole run did {steps}. Have your agent make a recipe of it, with the reflect skill."
    return tally.finding(
        f"The request {code(best.turn.request, 60)} took from {best.turn.calls} to {worst.turn.calls} calls",
        f"{counted(len(runs), 'request')} came to the same work, usually in {counted(usual, 'call')}.",
        study.advice(Measure.SKILL, text, ["reflect", "--session", best.turn.file], best.turn.project),
        mild=len(tally.sessions) < _HABIT or len(tally.saved) < len(runs),
    )
