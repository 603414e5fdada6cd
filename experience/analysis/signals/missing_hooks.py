"""What a person had to correct or refuse three times or more, and the rule that would have spared them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from experience.analysis.engine import Engine
from experience.analysis.failures import REFUSAL
from experience.analysis.findings import Finding, Remedy, Tally, code, counted
from experience.analysis.habits import habits_of
from experience.analysis.rows import CallRow, EventRow, LessonRow
from experience.analysis.signals.repeated_errors import doing
from gates.files import name_of

OFTEN = 3

_ASKS = frozenset(("ExitPlanMode", "exit_plan_mode", "AskUserQuestion"))
"""Saying no is what these are for."""


def find(engine: Engine) -> Iterator[Finding]:
    yield from _corrections(engine)
    yield from _refusals(engine)


def _corrections(engine: Engine) -> Iterator[Finding]:
    by_rule: dict[str, list[EventRow]] = defaultdict(list)
    for event in engine.select(EventRow, "WHERE kind = 'correction' AND NOT inherited ORDER BY time, file, line"):
        by_rule[event.name].append(event)
    living = "WHERE NOT archived AND status NOT IN ('rejected', 'superseded')"
    lessons = {lesson.fingerprint: lesson.id for lesson in engine.select(LessonRow, living)}
    delegating = set(engine.run("SELECT DISTINCT file, step + 1 FROM calls WHERE tool = 'delegate'").fetchall())
    for key, events in by_rule.items():
        if len(events) >= OFTEN:
            tally = Tally()
            for event in events:
                tally.add(event, event.detail, 1, f"After {event.during}" if event.during else "")
            rule = code(events[-1].detail, 140)
            of_subagents = 2 * sum((event.file, event.step) in delegating for event in events) > len(events)
            yield tally.finding(
                f"You said it {len(events)} times: {rule}",
                "The same correction keeps being needed.",
                Remedy.HOOK,
                _rule_for(rule, events, of_subagents, lessons.get(key)),
                lesson=lessons.get(key),
            )


def _rule_for(rule: str, events: list[EventRow], of_subagents: bool, lesson: str | None) -> str:
    if of_subagents:
        return f"Add a subagent-start hook (SubagentStart) that gives each subagent this context: {rule}."
    actions = Counter(family for event in events for family in habits_of(event.during).commands[-1:])
    target = code(actions.most_common(1)[0][0]) if actions else "the action"
    ours = f"`experience approve {lesson}`" if lesson else "`experience correct RULE`"
    return (
        f"Add a pre-tool hook (PreToolUse) that matches {target} and answers {rule}. "
        f"For a reminder without a hook of your own: {ours}."
    )


def _refusals(engine: Engine) -> Iterator[Finding]:
    by_action: dict[tuple[str, str], list[CallRow]] = defaultdict(list)
    for call in engine.select(CallRow, f"WHERE error_class = '{REFUSAL}' AND NOT inherited ORDER BY time, file, line"):
        if call.name not in _ASKS:
            by_action[call.name, _target(call)].append(call)
    for (tool, target), calls in by_action.items():
        if len(calls) >= OFTEN:
            tally = Tally()
            for call in calls:
                tally.add(call, call.input, 1, f"You said: {call.symptom}" if call.symptom else "")
            action = f"{code(tool)} with {code(target)}" if target else code(tool)
            advice = f"Add a pre-tool hook (PreToolUse) that denies {action} and says what to do instead."
            if all(call.agent for call in calls):
                advice = f"Add a subagent-start hook (SubagentStart) that tells each subagent not to use {action}."
            detail = f"The agent asked {counted(len(calls), 'time')}, and you said no."
            yield tally.finding(f"You keep refusing {action}", detail, Remedy.HOOK, advice)


def _target(call: CallRow) -> str:
    """Refusing three different edits is reviewing; refusing three edits of one file is a rule."""
    if call.commands:
        return doing(call)
    return name_of(call.paths[0]) if call.paths else call.subagent_type
