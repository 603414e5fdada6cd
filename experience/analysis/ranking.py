"""Gives each finding its trend, and orders the findings by what a change would save."""

from collections.abc import Iterable
from datetime import datetime
from math import comb
from typing import NamedTuple

from attrs import evolve

from experience.analysis.findings import Finding, Trend
from experience.analysis.tables.engine import Engine

CHANCE = 0.1
"""A rise or a fall is named only if an even spread would give one as lopsided less often than this."""
CLEAR_RATIO = 1.5
STEADY_SESSIONS = 8

_SESSIONS = """
    SELECT list(DISTINCT session), min(project), min(host), min(time), count(*) FROM calls
    WHERE NOT inherited AND time NOTNULL GROUP BY root ORDER BY 4, root"""
_TOTALS = "SELECT count(*), sum(tokens), sum(seconds) FROM calls WHERE NOT inherited"


class _SessionSize(NamedTuple):
    ids: list[str]
    project: str
    host: str
    started: datetime
    calls: int


def ranked(engine: Engine, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    sessions, (totals,) = [_SessionSize(*row) for row in engine.rows(_SESSIONS)], engine.rows(_TOTALS)

    def place(finding: Finding) -> tuple[object, ...]:
        costs = finding.calls_wasted, finding.tokens, finding.seconds
        saving = sum(cost / total for cost, total in zip(costs, totals, strict=True) if cost and total)
        if trend := finding.trend:
            saving *= 0.5 + trend.later / (trend.earlier + trend.later)
        saving /= 1 if finding.recommendation.is_sure else 2
        return not finding.is_fault, -saving, -finding.frequency, -finding.occurrences, finding.signal, finding.title

    return tuple(sorted((evolve(one, trend=_trend(one, sessions)) for one in findings), key=place))


def _trend(finding: Finding, sessions: list[_SessionSize]) -> Trend | None:
    """The earlier half of the sessions that could have met it, against the later. None if they cannot tell.

    Failures come in bursts, so it is the sessions that are tested, and not the calls.
    """
    if finding.frequency < 2 or not (finding.is_fault or finding.problem):
        return None
    times = {seen.id: seen.times for seen in finding.sessions}
    hosts = {one.host for one in sessions if not times.keys().isdisjoint(one.ids)}
    exposed = [one for one in sessions if one.host in hosts and one.project in finding.projects]
    if not exposed or (exposed[-1].started - exposed[0].started).days < 1:
        return None
    halves = exposed[: len(exposed) // 2], exposed[len(exposed) // 2 :]
    met = [[sum(times.get(id, 0) for id in one.ids) for one in half] for half in halves]
    before, after = (sum(map(bool, half)) for half in met)
    earlier, later = (1000 * sum(m) / sum(one.calls for one in half) for m, half in zip(met, halves, strict=True))
    chance = 2 * sum(comb(before + after, n) for n in range(min(before, after) + 1)) / 2 ** (before + after)
    rates = float(f"{earlier:.2g}"), float(f"{later:.2g}")
    if max(earlier, later) < CLEAR_RATIO * min(earlier, later):
        return Trend("steady", *rates) if before + after >= STEADY_SESSIONS else None
    is_clear = chance < CHANCE and (later > earlier) == (after > before)
    return Trend("growing" if later > earlier else "shrinking", *rates) if is_clear else None
