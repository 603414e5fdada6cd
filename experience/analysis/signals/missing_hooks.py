"""What a person had to correct or refuse three times or more, and the rule that would have spared them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from experience.analysis.engine import Engine
from experience.analysis.failures import REFUSAL
from experience.analysis.findings import Finding, Remedy, Tally, code, counted
from experience.analysis.rows import CallRow, EventRow, LessonRow
from experience.analysis.topics import alike
from gates.files import name_of

OFTEN = 3

_ASKS = frozenset(("ExitPlanMode", "exit_plan_mode", "AskUserQuestion"))
"""Saying no is what these are for."""
_IN_ORDER = "AND NOT inherited ORDER BY time, file, line"
_CALL_BEFORE = """
    SELECT e.file, e.line, c.name, c.tool, c.commands
    FROM (FROM events WHERE kind IN ('correction', 'objection')) e
    ASOF JOIN (FROM calls WHERE tool <> 'other') c ON e.file = c.file AND e.agent = c.agent AND e.line >= c.line
"""

_Deed = tuple[str, str, list[str]]
"""A call's name, tool and commands."""


def find(engine: Engine) -> Iterator[Finding]:
    living = "WHERE NOT archived AND status NOT IN ('rejected', 'superseded') AND fingerprint <> ''"
    lessons = {lesson.fingerprint: lesson.id for lesson in engine.select(LessonRow, living)}
    deeds = {(file, line): (name, tool, commands) for file, line, name, tool, commands in engine.rows(_CALL_BEFORE)}
    explained: set[tuple[str, int]] = set()
    for events in _repeated_corrections(engine):
        before = [deeds[place] for event in events if (place := (event.file, event.line)) in deeds]
        yield _correction(events, before, lessons.get(events[0].name))
        # The words come with a refused call, or just after it.
        explained |= {(event.file, event.step - back) for event in events for back in (0, 1)}
    for (tool, target), calls in _repeated_refusals(engine).items():
        if not all((call.file, call.step) in explained for call in calls):
            yield _refusal(tool, target, calls)


def _repeated_corrections(engine: Engine) -> list[list[EventRow]]:
    """A rule is known by its fingerprint, and an objection that states none by its words."""
    by_rule: dict[str, list[EventRow]] = defaultdict(list)
    for event in engine.select(EventRow, f"WHERE kind = 'correction' {_IN_ORDER}"):
        by_rule[event.name].append(event)
    loose = [events[0] for events in by_rule.values() if len(events) == 1]
    loose += engine.select(EventRow, f"WHERE kind = 'objection' {_IN_ORDER}")
    return [events for events in (*by_rule.values(), *alike(loose, lambda event: event.detail)) if len(events) >= OFTEN]


def _correction(events: list[EventRow], deeds: list[_Deed], lesson: str | None) -> Finding:
    tally = Tally()
    for event in events:
        tally.add(event, event.detail, 1, f"After {event.during}" if event.during else "")
    rule = code(events[-1].detail, 140)
    ours = f"`experience approve {lesson}`" if lesson else "`experience correct RULE`"
    return tally.finding(
        f"You said it {len(events)} times: {rule}",
        "The same correction keeps being needed.",
        Remedy.HOOK,
        f"{_hook(rule, deeds, len(events))} For a reminder without a hook of your own: {ours}.",
        lesson=lesson,
    )


def _hook(rule: str, deeds: list[_Deed], times: int) -> str:
    """It matches what most of the corrections came after."""
    if 2 * sum(tool == "delegate" for _, tool, _ in deeds) > times:
        return f"Add a subagent-start hook (SubagentStart) that gives each subagent the context {rule}."
    actions = Counter(
        (name, command) for name, _, commands in deeds for command in dict.fromkeys([*commands[::-1], ""])
    )
    usual = [action for action, number in actions.most_common() if 2 * number > times]
    name, command = max(usual, key=lambda action: bool(action[1]), default=("", ""))
    if command:
        return f"Add a pre-tool hook (PreToolUse, matcher {code(name)}) that denies {code(command)}, saying {rule}."
    where = f", matcher {code(name)}" if name else ""
    return f"Add a pre-tool hook (PreToolUse{where}) that adds the context {rule}."


def _repeated_refusals(engine: Engine) -> dict[tuple[str, str], list[CallRow]]:
    """By tool and target. In a chain the last command is what the others prepare, so it is blamed first."""
    by_action: dict[tuple[str, str], list[CallRow]] = defaultdict(list)
    for call in engine.select(CallRow, f"WHERE error_class = '{REFUSAL}' {_IN_ORDER}"):
        for target in dict.fromkeys(_targets(call)) if call.name not in _ASKS else ():
            by_action[call.name, target].append(call)
    repeated, blamed = {}, set[tuple[str, int]]()
    for action, calls in sorted(by_action.items(), key=lambda item: -len(item[1])):
        if len(fresh := [call for call in calls if (call.file, call.step) not in blamed]) >= OFTEN:
            repeated[action] = fresh
            blamed |= {(call.file, call.step) for call in fresh}
    return repeated


def _targets(call: CallRow) -> list[str]:
    """Refusing three different edits is reviewing; refusing three edits of one file is a rule."""
    return call.commands[::-1] or [name_of(path) for path in call.paths] or [call.subagent_type]


def _refusal(tool: str, target: str, calls: list[CallRow]) -> Finding:
    tally = Tally()
    for call in calls:
        tally.add(call, call.input, 1, f"You said: {call.symptom}" if call.symptom else "")
    action = code(target or tool) if calls[0].commands or not target else f"{code(tool)} of {code(target)}"
    reason = next((code(call.symptom, 140) for call in reversed(calls) if call.symptom), "what to do instead")
    advice = f"Add a pre-tool hook (PreToolUse, matcher {code(tool)}) that denies {action}, saying {reason}."
    if all(call.agent for call in calls):
        advice = f"Add a subagent-start hook (SubagentStart) that tells each subagent to avoid {action}."
    detail = f"The agent asked {counted(len(calls), 'time')}, and you said no."
    return tally.finding(f"You keep refusing {action}", detail, Remedy.HOOK, advice)
