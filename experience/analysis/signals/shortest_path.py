"""Similar requests that took very different numbers of calls."""

from collections.abc import Iterator
from itertools import groupby
from math import ceil
from statistics import median

from experience.analysis.classify.topics import alike
from experience.analysis.findings import Finding, Measure, Tally, code, counted
from experience.analysis.rows import TurnRow
from experience.analysis.tables.engine import Engine

WIDE_RATIO, WIDE_GAP = 3, 5
_STEPS_QUOTED = 4

# A turn that hands its work to a subagent only looks short.
_COMPARABLE = """
    ANTI JOIN (FROM calls WHERE tool = 'delegate') USING (file, turn)
    WHERE calls > 0 AND outcome <> 'open' AND NOT inherited ORDER BY time, file, line
"""
_WAYS = """
    SELECT file, turn, list(CASE WHEN tool = 'shell' THEN input ELSE name END ORDER BY line, step)
    FROM calls SEMI JOIN (SELECT unnest(?::VARCHAR[]) AS file, unnest(?::BIGINT[]) AS turn) USING (file, turn)
    WHERE error_class = '' AND agent = '' GROUP BY ALL
"""


def find(engine: Engine) -> Iterator[Finding]:
    groups = alike(engine.select(TurnRow, _COMPARABLE), lambda turn: turn.request)
    wide = [(turns, best) for turns in groups if (best := _shortcut(turns))]
    wanted = [best.file for _, best in wide], [best.turn for _, best in wide]
    ways = {(file, turn): steps for file, turn, steps in engine.rows(_WAYS, *wanted)}
    for turns, best in wide:
        yield _finding(turns, best, ways.get((best.file, best.turn), []))


def _shortcut(turns: list[TurnRow]) -> TurnRow | None:
    """The shortest success, if another run was far longer. Asking twice in one session is mostly a follow-up."""
    succeeded = [turn for turn in turns if turn.outcome == "succeeded" and turn.failures < turn.calls]
    if not succeeded or (len(turns) < 3 and len({turn.root for turn in turns}) < 2):
        return None
    best, longest = min(succeeded, key=lambda turn: turn.calls), max(turn.calls for turn in turns)
    return best if longest >= max(WIDE_RATIO * best.calls, best.calls + WIDE_GAP) else None


def _finding(turns: list[TurnRow], best: TurnRow, way: list[str]) -> Finding:
    counts = {outcome: [t.calls for t in turns if t.outcome == outcome] for outcome in ("succeeded", "failed")}
    usual, worst = ceil(median(counts["succeeded"])), max(turns, key=lambda turn: turn.calls)
    tally = Tally()
    for turn in sorted(turns, key=lambda turn: (turn is not worst, turn is not best, -turn.calls)):
        note = f"{counted(turn.calls, 'call')}, of which {turn.failures} failed; the turn {turn.outcome}."
        tally.add(turn, turn.request, max(0, turn.calls - usual), note)
    spreads = (f"{len(calls)} {outcome}, in {_spread(calls)} calls" for outcome, calls in counts.items() if calls)
    steps = [code(step, 50) for step, _ in groupby(way)]
    rest = f" and so on, from line {best.line} of session {code(best.session)}" if steps[_STEPS_QUOTED:] else ""
    return tally.finding(
        f"The request {code(best.request, 60)} took from {best.calls} to {worst.calls} calls",
        f"Of {counted(len(turns), 'similar request')}, {'; '.join(spreads)}.",
        Measure.SKILL,
        f"Write a skill from the shortest run: {', then '.join(steps[:_STEPS_QUOTED])}{rest}.",
    )


def _spread(calls: list[int]) -> str:
    return f"{min(calls)} to {max(calls)}" if min(calls) < max(calls) else str(calls[0])
