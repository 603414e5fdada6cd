"""Compactions, API errors and hooks, and the work that they broke into."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from experience.analysis.findings import Finding, Measure, Tally, code, counted, ranking
from experience.analysis.rows import EventRow, shortened
from experience.analysis.tables.engine import Engine

SOON = 20
"""A read within this many calls of a compaction is put down to it."""

_REREADS = f"""
    WITH reads AS (
        SELECT file, agent, step, min(step) OVER (PARTITION BY file, agent, input) AS first
        FROM calls WHERE tool = 'read' AND NOT inherited
    )
    SELECT c.file, c.line, count(*)
    FROM reads ASOF JOIN (FROM events WHERE kind = 'compaction') c
        ON reads.file = c.file AND reads.agent = c.agent AND reads.step >= c.step
    WHERE reads.first < c.step AND reads.step < c.step + {SOON} GROUP BY ALL
"""
_REQUESTS = "SELECT file, turn, request FROM turns SEMI JOIN events USING (file, turn)"
_LAST_HOOKS = "SELECT max(rowid) FROM events WHERE kind = 'hook' AND NOT troubled AND NOT inherited GROUP BY root"
_KINDS = {
    "compaction": (
        "The context was compacted",
        Measure.RULES,
        'Add: "In long tasks keep the goal, the decisions and the files in hand in a notes file, and give wide reading '
        'to a subagent."',
    ),
    "api-error": (
        "API errors",
        Measure.PROMPT,
        'Check your connection and quota for those dates, and add: "Save your work after each step of a long task."',
    ),
    "interruption": (
        "You interrupted the agent",
        Measure.PROMPT,
        'If it was on the wrong track, add: "State your plan in two lines before a task of many steps."',
    ),
    "hook": (
        "A hook failed or blocked",
        Measure.HOOK,
        "Repair the hook or, if it blocks on purpose, have its message say what to do instead.",
    ),
}


def find(engine: Engine) -> Iterator[Finding]:
    rereads = {(file, line): count for file, line, count in engine.rows(_REREADS)}
    requests = {(file, turn): request for file, turn, request in engine.rows(_REQUESTS)}
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
    chosen = "WHERE (kind IN ('compaction', 'api-error', 'interruption') OR troubled) AND NOT inherited"
    for event in engine.select(EventRow, f"{chosen} ORDER BY during = '', time DESC, file, line"):
        wasted = rereads.get((event.file, event.line), 0) if event.kind == "compaction" else 0
        note = _placed(event, requests.get((event.file, event.turn), ""))
        tallies[event.kind, event.name if event.troubled else ""].add(event, event.detail or event.kind, wasted, note)
    for (kind, name), tally in tallies.items():
        title, remedy, advice = _KINDS[kind]
        yield tally.finding(f"{title}: {code(name)}" if name else title, _detail(engine, kind, tally), remedy, advice)
    yield from _routine_hooks(engine, requests)


def _detail(engine: Engine, kind: str, tally: Tally) -> str:
    if kind == "compaction":
        often = counted(tally.occurrences, "compaction")
        return (
            f"Within {SOON} calls of {often}, {counted(tally.wasted, 'read')} fetched a file that had been read before."
        )
    return (
        f"They were: {ranking(_names(engine, kind))}."
        if kind == "api-error"
        else "The evidence shows what it cut into."
    )


def _routine_hooks(engine: Engine, requests: dict[tuple[str, int], str]) -> Iterator[Finding]:
    """There can be several for every call, so only one of each session is fetched."""
    tally, names = Tally(), _names(engine, "hook")
    for event in engine.by_row(EventRow, (row for (row,) in engine.rows(_LAST_HOOKS))).values():
        tally.add(event, event.detail, note=_placed(event, requests.get((event.file, event.turn), "")))
    if names:
        tally.count(times=names.total() - tally.occurrences)
        yield tally.finding(
            "Hooks ran during the work",
            f"The busiest: {ranking(names)}.",
            Measure.HOOK,
            "Each run delays a call. Narrow the matchers of the busiest hooks to the tools that they are about.",
            mild=True,
        )


def _names(engine: Engine, kind: str) -> Counter[str]:
    query = "SELECT name, count(*) FROM events WHERE kind = ? AND NOT troubled AND NOT inherited GROUP BY 1 ORDER BY 1"
    return Counter(dict(engine.run(query, kind).fetchall()))


def _placed(event: EventRow, request: str) -> str:
    working = f"while working on: {request}" if request else "outside any request"
    return f"After {shortened(event.during, 100)}, {working}" if event.during else f"Before any call, {working}"
