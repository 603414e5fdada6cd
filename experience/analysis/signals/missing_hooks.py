"""Missing stops: for a command that is wrong as written, and for what a person keeps correcting or refusing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from attrs import evolve

from experience.analysis.classify.topics import alike
from experience.analysis.findings import Finding, Measure, Recommendation, Tally, code, counted, quotable
from experience.analysis.rows import REFUSAL, CallRow, EventRow
from experience.analysis.signals.repeated_errors import MOST_SOUGHT, finding_of
from experience.analysis.study import Study
from gates.correction.prohibitions import forbidden_by
from gates.correction.statements import Statement
from gates.fix.files import name_of
from gates.problems.catalogue import known_problems

OFTEN = 3

K = TypeVar("K")
R = TypeVar("R", CallRow, EventRow)

_IN_ORDER = "AND NOT inherited ORDER BY time, file, line"


def find(study: Study) -> Iterator[Finding]:
    yield from _wrong_as_written(study)
    explained: set[tuple[str, int]] = set()
    for _, events in _often(enumerate(_same_corrections(study))):
        yield _correction(study, events)
        # The words come with a refused call, or just after it.
        explained |= {(event.file, event.step - back) for event in events for back in (0, 1)}
    by_action: dict[str, list[CallRow]] = defaultdict(list)
    for call in study.engine.select(CallRow, f"WHERE error_class = '{REFUSAL}' {_IN_ORDER}"):
        # In a chain the last command is what the others prepare, so it is blamed first.
        edits = [f"edit {code(name_of(path))}" for path in call.paths if call.tool == "edit"]
        for action in dict.fromkeys(edits or (f"run {code(name)}" for name in call.commands[::-1])):
            by_action[action].append(call)
    for action, calls in _often(by_action.items()):
        if not all((call.file, call.step) in explained for call in calls):
            yield from _refusal(study, action, calls)


def _wrong_as_written(study: Study) -> Iterator[Finding]:
    stoppable = {known.name for known in known_problems() if known.stops}
    for problem in [one for one in study.problems if one.latest.error_class in stoppable][:MOST_SOUGHT]:
        found = finding_of(study, problem, problem.remedy)
        yield from [found] if found.recommendation.type is Measure.HOOK else []


def _often(groups: Iterable[tuple[K, list[R]]]) -> Iterator[tuple[K, list[R]]]:
    """The groups that are large enough. They can overlap, and then what was said or refused counts in the largest."""
    taken: set[tuple[str, int, str]] = set()
    for key, rows in sorted(groups, key=lambda group: -len(group[1])):
        fresh = {place: row for row in rows if (place := (row.file, row.line, row.field)) not in taken}
        if len(fresh) >= OFTEN:
            taken.update(fresh)
            yield key, list(fresh.values())


def _same_corrections(study: Study) -> list[list[EventRow]]:
    """Corrections are the same if they state one rule, or forbid much the same, or ask for much the same."""
    events = list(study.engine.select(EventRow, f"WHERE kind IN ('correction', 'objection') {_IN_ORDER}"))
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


def _correction(study: Study, events: list[EventRow]) -> Finding:
    tally, stated = Tally(), [event for event in events if event.name]
    for event in events:
        tally.add(event, event.detail, f"After {event.during}" if event.during else "")
        # Each time undid the call before it, unless the person had refused that call.
        undone = "WHERE file = ? AND step = ? AND result <> 'refused' AND line < ?"
        tally.saved += study.engine.select(CallRow, undone, event.file, event.step - 1, event.line)
    rule = quotable(Counter(event.detail for event in reversed(stated or events)).most_common(1)[0][0], 400)
    stops = " or ".join(code(pattern.text) for pattern in forbidden_by(rule).patterns)
    effect = f"It stops {stops}." if stops else "It names no command, so it is only briefed."
    lesson = next(filter(None, (study.lessons.about(event.name, event.project) for event in stated)), None)
    if lesson and (lesson.waits or lesson.stop_waits):
        advice = study.advice(Measure.HOOK, f"A lesson waits. {effect}", ["approve", lesson.id], "", sure=True)
    elif lesson or not stated:
        text = f"You have decided on {lesson.id}." if lesson else "Reword it as a rule, for `experience correct`."
        advice = Recommendation(Measure.HOOK, text)
    else:
        words = ["correct", rule.lstrip("- ")]
        advice = study.advice(Measure.HOOK, f"Make it a rule. {effect}", words, tally.project, sure=True)
    title = f"You said it {len(events)} times: {code(rule, 140)}"
    found = tally.finding(title, "The same correction keeps being needed.", advice, mild=not advice.command)
    return evolve(found, lesson=lesson.id if lesson else None)


def _refusal(study: Study, action: str, calls: list[CallRow]) -> Iterator[Finding]:
    """A refusal is no waste. A stop would spare the person the question, if they say no more often than yes."""
    rule, tally = f"Do not {action} unless I ask", Tally()
    patterns = [pattern.text for pattern in forbidden_by(rule).patterns]
    in_force = {one for each in study.lessons.all if each.stop and each.stop.armed for one in each.stop.patterns}
    if in_force.issuperset(patterns):
        return
    edits, paths = "WHERE tool = 'edit' AND list_has_any(paths, ?)", [path for call in calls for path in call.paths]
    asked = study.engine.select(CallRow, edits, paths) if calls[0].tool == "edit" else study.stopped_by(patterns, calls)
    if len([*asked]) >= 2 * len(calls):
        return
    for call in calls:
        tally.add(call, call.input, f"You said: {call.symptom}" if call.symptom else "")
    advice = study.advice(Measure.HOOK, "Stop it before it reaches you.", ["correct", rule], tally.project, sure=True)
    yield tally.finding(f"You keep refusing to {action}", f"You said no {counted(len(calls), 'time')}.", advice)
