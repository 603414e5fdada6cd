"""What a person had to correct or refuse three times or more, and the rule that would have spared them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from experience.analysis.classify.failures import REFUSAL
from experience.analysis.classify.topics import alike
from experience.analysis.findings import Finding, Measure, Tally, code, counted
from experience.analysis.rows import CallRow, EventRow, LessonRow
from experience.analysis.tables.engine import Engine
from gates.correction.statements import Statement
from gates.fix.files import name_of

OFTEN = 3

K = TypeVar("K")
R = TypeVar("R", CallRow, EventRow)

_ASKS = frozenset(("ExitPlanMode", "exit_plan_mode", "AskUserQuestion"))
"""Saying no is what these are for."""
_IN_ORDER = "AND NOT inherited ORDER BY time, file, line"
_CALL_CORRECTED = """
    SELECT file, e.line, arg_max(c.name, step), arg_max(c.tool, step)
    FROM (
        SELECT file, agent, line, kind, during, unnest(range(step - 20, step + 1)) AS step
        FROM events WHERE kind IN ('correction', 'objection')
    ) e JOIN calls c USING (file, agent, step)
    WHERE c.line <= e.line AND c.tool <> 'other' AND (e.kind = 'objection' OR contains(c.input, e.during)) GROUP BY ALL
"""
"""The latest call that holds the action spoken against, or simply the latest."""

_CorrectedCall = tuple[str, str]
"""A call's name and tool."""


def find(engine: Engine) -> Iterator[Finding]:
    living = "WHERE NOT archived AND status NOT IN ('rejected', 'superseded') AND fingerprint <> ''"
    lessons = {lesson.fingerprint: lesson.id for lesson in engine.select(LessonRow, living)}
    corrected = {(file, line): (name, tool) for file, line, name, tool in engine.rows(_CALL_CORRECTED)}
    explained: set[tuple[str, int]] = set()
    for _, events in _often(enumerate(_same_corrections(engine))):
        before = [corrected[place] for event in events if (place := (event.file, event.line)) in corrected]
        yield _correction(events, before, next((lessons[each.name] for each in events if each.name in lessons), None))
        # The words come with a refused call, or just after it.
        explained |= {(event.file, event.step - back) for event in events for back in (0, 1)}
    for (tool, target), calls in _often(_same_refusals(engine).items()):
        if not all((call.file, call.step) in explained for call in calls):
            yield _refusal(tool, target, calls)


def _often(groups: Iterable[tuple[K, list[R]]]) -> Iterator[tuple[K, list[R]]]:
    """The groups that are large enough. They can overlap, and then what was said or refused counts in the largest."""
    taken: set[tuple[str, int, str]] = set()
    for key, rows in sorted(groups, key=lambda group: -len(group[1])):
        fresh = {place: row for row in rows if (place := (row.file, row.line, row.field)) not in taken}
        if len(fresh) >= OFTEN:
            taken.update(fresh)
            yield key, list(fresh.values())


def _same_corrections(engine: Engine) -> list[list[EventRow]]:
    """Corrections are the same if they state one rule, or forbid much the same, or ask for much the same."""
    events = list(engine.select(EventRow, f"WHERE kind IN ('correction', 'objection') {_IN_ORDER}"))
    rules = {event.detail: Statement.of(event.detail) for event in events}
    by_rule: dict[str, list[EventRow]] = defaultdict(list)
    for event in events:
        if event.name:
            by_rule[event.name].append(event)
    return [
        *by_rule.values(),
        *alike(events, lambda event: " ".join(rules[event.detail].unwanted)),
        *alike(events, lambda event: " ".join(rules[event.detail].wanted)),
        *alike((event for event in events if not event.name), lambda event: event.detail),
    ]


def _correction(events: list[EventRow], calls: list[_CorrectedCall], lesson: str | None) -> Finding:
    tally = Tally()
    for event in events:
        tally.add(event, event.detail, 1, f"After {event.during}" if event.during else "")
    rule = code(Counter(event.detail for event in reversed(events)).most_common(1)[0][0], 140)
    ours = f"`experience approve {lesson}`" if lesson else "`experience correct RULE`"
    return tally.finding(
        f"You said it {len(events)} times: {rule}",
        "The same correction keeps being needed.",
        Measure.HOOK,
        f"{_hook(rule, events, calls)} For a reminder without a hook of your own: {ours}.",
        lesson=lesson,
    )


def _hook(rule: str, events: list[EventRow], calls: list[_CorrectedCall]) -> str:
    """It matches the tool that most corrections came after, and denies only an action that they spoke against."""
    (name, tool), times = Counter(calls).most_common(1)[0] if calls else (("", ""), 0)
    if 2 * times <= len(events):
        return f"Add a pre-tool hook (PreToolUse) that adds the context {rule}."
    if tool == "delegate":
        return f"Add a subagent-start hook (SubagentStart) that gives each subagent the context {rule}."
    hook = f"Add a pre-tool hook (PreToolUse, matcher {code(name)})"
    if actions := [event.during for event in events if event.kind == "correction" and event.during]:
        return f"{hook} that denies calls such as {code(actions[-1])}, saying {rule}."
    return f"{hook} that adds the context {rule}."


def _same_refusals(engine: Engine) -> dict[tuple[str, str], list[CallRow]]:
    """By tool and target. In a chain the last command is what the others prepare, so it is blamed first."""
    by_action: dict[tuple[str, str], list[CallRow]] = defaultdict(list)
    for call in engine.select(CallRow, f"WHERE error_class = '{REFUSAL}' {_IN_ORDER}"):
        for target in dict.fromkeys(_targets(call)) if call.name not in _ASKS else ():
            by_action[call.name, target].append(call)
    return by_action


def _targets(call: CallRow) -> list[str]:
    """Refusing three different edits is reviewing; refusing three edits of one file is a rule."""
    return call.commands[::-1] or [name_of(path) for path in call.paths] or [call.subagent_type]


def _refusal(tool: str, target: str, calls: list[CallRow]) -> Finding:
    tally = Tally()
    for call in calls:
        tally.add(call, call.input, 1, f"You said: {call.symptom}" if call.symptom else "")
    action = code(target or tool) if calls[0].commands or not target else f"{code(tool)} of {code(target)}"
    reason = next((code(call.symptom, 140) for call in reversed(calls) if call.symptom), "what to do instead")
    denied = f"calls such as {code(min((call.input for call in calls), key=len))}" if calls[0].commands else action
    advice = f"Add a pre-tool hook (PreToolUse, matcher {code(tool)}) that denies {denied}, saying {reason}."
    if all(call.agent for call in calls):
        advice = f"Add a subagent-start hook (SubagentStart) that tells each subagent to avoid {action}."
    detail = f"The agent asked {counted(len(calls), 'time')}, and you said no."
    return tally.finding(f"You keep refusing {action}", detail, Measure.HOOK, advice)
