"""Which subagents were used, and where a specialised one would have fitted better."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from experience.analysis.classify.equipment import built_in_agents, defined_agents
from experience.analysis.classify.topics import alike, topic_of
from experience.analysis.findings import Finding, Measure, Recommendation, Tally, code, counted, ranking
from experience.analysis.rows import CallRow, EventRow, FileRow
from experience.analysis.study import Study
from experience.analysis.tables.engine import Engine

_GENERAL = frozenset(("general-purpose", "claude", "default", "worker", "subagent", "subagent_fork", ""))
_EXPLORING = topic_of("explore search find locate map trace scan survey investigate analyze analyse look")
_CHANGING = topic_of("fix implement add create write build update refactor remove delete edit change migrate replace")
_SAYS_NOTHING = topic_of("agent code claude setup guide expert specialist")


def find(study: Study) -> Iterator[Finding]:
    calls = list(study.engine.select(CallRow, "WHERE tool = 'delegate' AND NOT inherited ORDER BY time, file, line"))
    yield from _passed_over(study, calls, _available(study.engine, calls))
    by_kind: dict[tuple[str, str], list[CallRow]] = defaultdict(list)
    for call in calls:
        by_kind[call.subagent_type, call.model].append(call)
    for (name, model), tasks in by_kind.items():
        tally, on = Tally(), code(model) if model else "the default model"
        for call in tasks:
            tally.add(call, call.input)
        yield tally.finding(
            f"{counted(len(tasks), 'task')} went to {code(name)} on {on}",
            f"A summary, not a fault. The tasks: {ranking(Counter(call.input for call in tasks))}.",
            Recommendation(Measure.PROMPT, "If these tasks are alike, define an agent with only what they need."),
            mild=True,
        )


def _available(engine: Engine, calls: list[CallRow]) -> dict[str, set[str]]:
    """The specialists of each session: those that its host listed, or else those that its project is known to have."""
    listed: dict[str, set[str]] = defaultdict(set)
    for roster in engine.select(EventRow, "WHERE kind = 'roster'"):
        listed[roster.root].update(roster.detail.split("\n"))
    used: dict[tuple[str, str], set[str]] = defaultdict(set)
    for call in calls:
        if not call.error_class:
            used[call.host, call.project].add(call.subagent_type)
    defined = cache(defined_agents)
    available: dict[str, set[str]] = {}
    for file in engine.select(FileRow, "WHERE file IN (SELECT file FROM calls WHERE tool = 'delegate')"):
        known = built_in_agents(file) | defined(file.host, file.folder) | used[file.host, file.project]
        available[file.root] = listed.get(file.root, known) - _GENERAL
    return available


def _passed_over(study: Study, calls: list[CallRow], available: dict[str, set[str]]) -> Iterator[Finding]:
    """A specialist fits a task if its name says so, or if it has done much the same task."""
    precedents: dict[str, set[str]] = {}
    for tasks in alike(calls, lambda call: call.input):
        takers = {call.subagent_type for call in tasks if not call.error_class}
        precedents |= {call.input: takers for call in tasks}
    tallies: dict[str, Tally] = defaultdict(Tally)
    for call in calls:
        if call.subagent_type in _GENERAL:
            offered = available[call.root]
            proven = offered & precedents.get(call.input, set())
            if better := _specialist(call.input, offered) or min(proven, default=""):
                tallies[better].add(call, call.input, note=f"Sent to {call.subagent_type}.")
    for name, tally in tallies.items():
        rule = f"Give a task that fits the subagent {code(name)} to it, and not to a general-purpose agent"
        yield tally.finding(
            f"A general-purpose agent did work meant for {code(name)}",
            f"{code(name)} is available, and fits the description of {counted(tally.occurrences, 'task')}.",
            study.advice(Measure.PROMPT, "Tell the agent which to use.", ["teach", rule], tally.project),
            mild=len(tally.sessions) < 3 or study.lessons.has_title(rule),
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
    """`reviewer` and `review`, `runner` and `run`, `simplifier` and `simplify`, `doc` and `documentation`."""
    return (
        role == term
        or (len(role) > 2 and term.startswith(role))
        or (role.endswith(("er", "or")) and role.startswith(term[:-1]) and 0 < len(role) - len(term) <= 3)
    )
