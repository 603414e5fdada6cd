"""Which subagents were used, and where a specialised one would have fitted better."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from experience.analysis.engine import Engine
from experience.analysis.equipment import built_in_agents
from experience.analysis.findings import Finding, Remedy, Tally, code, counted, ranking
from experience.analysis.rows import CallRow, EventRow, FileRow
from experience.analysis.topics import topic_of

_GENERAL = frozenset(("general-purpose", "claude", "default", "worker", "subagent", "subagent_fork", ""))
_EXPLORING = topic_of("explore search find locate map trace scan survey investigate analyze analyse look")
_CHANGING = topic_of("fix implement add create write build update refactor remove delete edit change migrate replace")
_SAYS_NOTHING = topic_of("agent code claude setup guide expert specialist")


def find(engine: Engine) -> Iterator[Finding]:
    calls = list(engine.select(CallRow, "WHERE tool = 'delegate' AND NOT inherited ORDER BY time, file, line"))
    offered: dict[str, set[str]] = defaultdict(set)
    for roster in engine.select(EventRow, "WHERE kind = 'roster'"):
        offered[roster.root].update(roster.detail.split("\n"))
    for file in engine.select(FileRow, "WHERE root NOT IN (SELECT root FROM events WHERE kind = 'roster')"):
        offered[file.root] |= built_in_agents(file)
    used: dict[tuple[str, str], set[str]] = defaultdict(set)
    for call in calls:
        if not call.error_class:
            offered[call.root].add(call.subagent_type)
    by_kind: dict[tuple[str, str], Tally] = defaultdict(Tally)
    tasks: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    passed_over: dict[str, Tally] = defaultdict(Tally)
    for call in calls:
        by_kind[call.subagent_type, call.model].add(call, call.input)
        tasks[call.subagent_type, call.model][call.input] += 1
        # With no list of what was on offer, what has been used in the project was available.
        available = offered[call.root] | used[call.host, call.project]
        if call.subagent_type in _GENERAL and (better := _specialist(call.input, available - _GENERAL)):
            passed_over[better].add(call, call.input, note=f"Sent to {call.subagent_type}.")
        if not call.error_class:
            used[call.host, call.project].add(call.subagent_type)
    for name, tally in passed_over.items():
        yield tally.finding(
            f"A general-purpose agent did work meant for {code(name)}",
            f"{code(name)} was available for {counted(tally.occurrences, 'task')} whose description fits it.",
            Remedy.PROMPT,
            f'Add to the prompt that delegates: "Give such tasks to {code(name)}, not to a general-purpose agent."',
        )
    for (name, model), tally in by_kind.items():
        on = code(model) if model else "the default model"
        yield tally.finding(
            f"{counted(tally.occurrences, 'task')} went to {code(name)} on {on}",
            f"A summary, not a fault. The tasks: {ranking(tasks[name, model])}.",
            Remedy.PROMPT,
            "If these tasks are alike, define an agent for them, with only the tools and the size of model they need.",
            mild=True,
        )


def _specialist(task: str, available: set[str]) -> str:
    """The agent whose name says what the task's description says."""
    topic = topic_of(task[:200])
    for name in sorted(available):
        if name.lower().startswith("explor"):
            if topic & _EXPLORING and not topic & _CHANGING:
                return name
        elif (skill := topic_of(name.rpartition(":")[2].replace("-", " ").replace("_", " ")) - _SAYS_NOTHING) and all(
            any(_akin(word, term) for term in topic) for word in skill
        ):
            return name
    return ""


def _akin(role: str, term: str) -> bool:
    """`reviewer` and `review`, `runner` and `run`, `simplifier` and `simplify`."""
    return role == term or (
        role.endswith(("er", "or")) and role.startswith(term[:-1]) and 0 < len(role) - len(term) <= 3
    )
