"""Compactions, API errors and hooks, and the work that they broke into."""

from collections import defaultdict
from collections.abc import Iterator

from experience.analysis.engine import Engine
from experience.analysis.findings import Finding, Remedy, Tally, code, counted
from experience.analysis.rows import EventRow, TurnRow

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
_KINDS = {
    "compaction": (
        "The context was compacted",
        Remedy.RULES,
        'Add: "In long tasks keep the goal, the decisions and the files in hand in a notes file, and give wide reading '
        'to a subagent."',
    ),
    "api-error": (
        "API errors",
        Remedy.PROMPT,
        'Check your connection and quota for those dates, and add: "Save your work after each step of a long task."',
    ),
    "interruption": (
        "You interrupted the agent",
        Remedy.PROMPT,
        'If it was on the wrong track, add: "State your plan in two lines before a task of many steps."',
    ),
    "troubled hook": (
        "A hook failed or blocked",
        Remedy.HOOK,
        "Repair the hook or, if it blocks on purpose, have its message say what to do instead.",
    ),
    "hook": (
        "Hooks ran during the work",
        Remedy.HOOK,
        "Each run delays a call. Narrow the matchers of the busiest hooks to the tools that they are about.",
    ),
}


def find(engine: Engine) -> Iterator[Finding]:
    rereads = {(file, line): count for file, line, count in engine.run(_REREADS).fetchall()}
    requests = {(turn.file, turn.turn): turn.request[:300] for turn in engine.select(TurnRow)}
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
    chosen = "WHERE kind IN ('compaction', 'api-error', 'interruption', 'hook') AND NOT inherited"
    for event in engine.select(EventRow, f"{chosen} ORDER BY during = '', time DESC, file, line"):
        kind = "troubled hook" if event.troubled else event.kind
        wasted = rereads.get((event.file, event.line), 0) if kind == "compaction" else 0
        note = _placed(event, requests.get((event.file, event.turn), ""))
        tallies[kind, event.name if event.troubled else ""].add(event, event.detail or event.kind, wasted, note)
    for (kind, name), tally in tallies.items():
        title, remedy, advice = _KINDS[kind]
        detail = f"It happened {counted(tally.occurrences, 'time')}."
        if kind == "compaction":
            detail += f" Within {SOON} calls of it, {counted(tally.wasted, 'read')} fetched a file that had been read before."
        yield tally.finding(f"{title}: {code(name)}" if name else title, detail, remedy, advice, mild=kind == "hook")


def _placed(event: EventRow, request: str) -> str:
    working = f"While working on: {request}" if request else "Outside any request."
    return f"After {event.during} | {working}" if event.during else working
