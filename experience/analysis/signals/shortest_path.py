"""Similar requests that took very different numbers of calls."""

from collections import defaultdict, deque
from collections.abc import Iterator
from statistics import median_low

from experience.analysis.engine import Engine
from experience.analysis.findings import Finding, Remedy, Tally, code, counted, quotable
from experience.analysis.rows import TurnRow
from experience.analysis.topics import topic_of

SIMILAR = 0.6
"""The share of their words that two requests must have in common."""
WIDE_RATIO, WIDE_GAP = 3, 5

_POINTING = topic_of(
    "continue go ahead proceed fix try retry make good great fine sounds looks yep right next issue problem error "
    "bug change implement apply plan work one two first second option finding comment keep going 继续 好的"
)
"""A request made of only these points at the conversation, so two of them are not the same job."""
_CANDIDATES_PER_TERM = 20


def find(engine: Engine) -> Iterator[Finding]:
    for turns in _similar_requests(engine):
        succeeded = [turn for turn in turns if turn.outcome == "succeeded"]
        if succeeded:
            best, worst = min(succeeded, key=lambda turn: turn.calls), max(turns, key=lambda turn: turn.calls)
            if worst.calls >= max(WIDE_RATIO * best.calls, best.calls + WIDE_GAP):
                yield _finding(turns, best, worst)


def _similar_requests(engine: Engine) -> list[list[TurnRow]]:
    """Each request joins the first group of its project whose first request is like it."""
    groups: list[tuple[frozenset[str], list[TurnRow]]] = []
    latest: dict[tuple[str, str], deque[int]] = defaultdict(lambda: deque(maxlen=_CANDIDATES_PER_TERM))
    for turn in engine.select(TurnRow, "WHERE calls > 0 AND outcome <> 'open' AND NOT inherited ORDER BY time, file"):
        topic = topic_of(turn.request)
        if all(term in _POINTING or len(term) == 1 for term in topic):
            continue
        keys = [(turn.project, term) for term in sorted(topic, key=lambda term: (-len(term), term))[:8]]
        for number in sorted({number for key in keys for number in latest.get(key, ())}):
            other, turns = groups[number]
            if len(topic & other) >= SIMILAR * len(topic | other):
                turns.append(turn)
                break
        else:
            for key in keys:
                latest[key].append(len(groups))
            groups.append((topic, [turn]))
    return [turns for _, turns in groups if len(turns) > 1]


def _finding(turns: list[TurnRow], best: TurnRow, worst: TurnRow) -> Finding:
    counts = {outcome: [t.calls for t in turns if t.outcome == outcome] for outcome in ("succeeded", "failed")}
    usual = median_low(counts["succeeded"])
    tally = Tally()
    for turn in sorted(turns, key=lambda turn: (turn is not worst, turn is not best, -turn.calls)):
        note = f"{counted(turn.calls, 'call')}, of which {turn.failures} failed; the turn {turn.outcome}."
        tally.add(turn, turn.request, max(0, turn.calls - usual), note)
    spreads = (f"{len(calls)} {outcome}, in {_spread(calls)} calls" for outcome, calls in counts.items() if calls)
    return tally.finding(
        f"{code(best.request, 60)} took from {best.calls} to {worst.calls} calls",
        f"Of {counted(len(turns), 'similar request')}, {'; '.join(spreads)}.",
        Remedy.SKILL,
        f"Compare the longest run with the shortest (session {quotable(best.session)}, from line {best.line}), "
        "and write the short way down as a skill.",
    )


def _spread(calls: list[int]) -> str:
    return f"{min(calls)} to {max(calls)}" if min(calls) < max(calls) else str(calls[0])
