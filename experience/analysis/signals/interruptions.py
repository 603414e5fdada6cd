"""Compactions, API errors and hooks, and the work that they broke into. Only a broken hook is a fault."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from experience.analysis.findings import Finding, Measure, Recommendation, Tally, code, counted, ranking
from experience.analysis.rows import EventRow, shortened
from experience.analysis.study import Study
from gates.output.causes import cause_of

SOON = 20
"""A read within this many calls of a compaction is put down to it."""

_REREADS = f"""
    WITH reads AS (
        SELECT file, agent, step, min(step) OVER (PARTITION BY file, agent, input) AS first
        FROM calls WHERE tool = 'read' AND NOT inherited
    )
    SELECT count(*) FROM reads ASOF JOIN (FROM events WHERE kind = 'compaction') c
        ON reads.file = c.file AND reads.agent = c.agent AND reads.step >= c.step
    WHERE reads.first < c.step AND reads.step < c.step + {SOON}
"""
_REQUESTS = "SELECT file, turn, request FROM turns SEMI JOIN events USING (file, turn)"
_ROUTINE = "kind = 'hook' AND NOT troubled AND NOT inherited"
# There can be several hooks for every call, so only the last of each session is fetched.
_CHOSEN = f"""
    WHERE ((kind IN ('compaction', 'api-error', 'interruption') OR troubled) AND NOT inherited)
        OR rowid IN (SELECT max(rowid) FROM events WHERE {_ROUTINE} GROUP BY root)
    ORDER BY during = '', time DESC, file, line
"""
_KINDS = {
    "compaction": ("The context was compacted", Measure.PROMPT, "Split long tasks, or give wide reading to subagents."),
    "api-error": ("API errors", Measure.PROMPT, "Check your connection and quota for those dates."),
    "interruption": ("You interrupted the agent", Measure.PROMPT, "Nothing to do: steering is no waste."),
    "hook": ("Hooks ran during the work", Measure.HOOK, "Narrow the matchers of the busiest hooks."),
    "blocked": ("A hook failed or blocked", Measure.HOOK, "If it blocks on purpose, have it say what to do instead."),
    "broken": ("A hook cannot run", Measure.HOOK, "Repair it or remove it, in the host's settings."),
}


def find(study: Study) -> Iterator[Finding]:
    engine = study.engine
    requests = {(file, turn): request for file, turn, request in engine.rows(_REQUESTS)}
    groups: dict[tuple[str, str], list[EventRow]] = defaultdict(list)
    for event in engine.select(EventRow, _CHOSEN):
        is_broken = event.troubled and (cause := cause_of(event.detail)) and not cause.in_code
        groups[("broken" if is_broken else "blocked", event.name) if event.troubled else (event.kind, "")].append(event)
    for (kind, name), events in groups.items():
        tally, names = Tally(), Counter(event.detail or event.kind for event in events)
        for event in events:
            tally.add(event, event.detail or event.kind, _placed(event, requests.get((event.file, event.turn), "")))
        if kind == "hook":
            names = Counter(
                dict(engine.rows(f"SELECT name, count(*) FROM events WHERE {_ROUTINE} GROUP BY 1 ORDER BY 1"))
            )
            tally.occurrences = names.total()
        detail = f"They were: {ranking(names)}."
        if kind == "compaction":
            detail = (
                f"Within {SOON} calls of one, {counted(next(engine.rows(_REREADS))[0], 'file')} had to be read again."
            )
        title, measure, text = _KINDS[kind]
        text += f" It says {code(names.most_common(1)[0][0], 160)}." if kind == "broken" else ""
        mild = kind != "broken" or len(tally.sessions) < 2
        yield tally.finding(
            f"{title}: {code(name)}" if name else title, detail, Recommendation(measure, text), mild=mild
        )


def _placed(event: EventRow, request: str) -> str:
    working = f"while working on: {request}" if request else "outside any request"
    return f"After {shortened(event.during, 100)}, {working}" if event.during else f"Before any call, {working}"
