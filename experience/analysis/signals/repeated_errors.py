"""Problems that keep coming back, each with the next step that the state of its lesson calls for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from attrs import evolve

from experience.analysis.findings import Finding, Measure, Recommendation, Tally, code, counted, prose, ranking
from experience.analysis.problems import ProblemHistory
from experience.analysis.rows import BLOCKED, REFUSAL, CallRow
from experience.analysis.study import Study
from experience.lessons import notation
from experience.lessons.lesson import Stop
from experience.lessons.wording import stop_summary
from gates.draft.distil import Draft

MOST_SOUGHT = 30
"""Only for this many problems is a remedy sought in the transcripts."""

_Step = tuple[Recommendation, list[CallRow]]
"""What to do, and the calls that it would have saved."""


def find(study: Study) -> Iterator[Finding]:
    recurring = [problem for problem in study.problems if problem.recurs]
    sought = [problem for problem in recurring if problem.latest.statement][:MOST_SOUGHT]
    for problem in recurring:
        remedy = problem.remedy if problem in sought else None
        yield finding_of(study, problem, remedy, sound_stop(study, problem, remedy)[0])
    yield from _refusals(study)


def sound_stop(study: Study, problem: ProblemHistory, remedy: Draft | None) -> tuple[Sequence[str], list[CallRow]]:
    """The patterns of a stop that is not in force yet, and the calls that it matches; none if those now pass."""
    stops = [lesson.stop for lesson in problem.lessons.values() if lesson.stop and not lesson.stop.armed]
    patterns = stops[0].patterns if stops else remedy.remedy.stops if remedy and remedy.remedy else ()
    matched = study.stopped_by(patterns, problem.calls) if patterns else []
    return (patterns, matched) if matched and (stops or matched[-1].result != "ok") else ((), [])


def finding_of(study: Study, problem: ProblemHistory, remedy: Draft | None, stop: Sequence[str]) -> Finding:
    tally, latest = Tally(), problem.latest
    for call in problem.calls:
        tally.add(call, call.symptom or call.result, f"{call.name}: {call.input}", at_result=True)
    advice, tally.saved = (
        _for_lessons(study, problem) or _teach(study, problem, remedy, stop) or _without_remedy(study, problem)
    )
    doings = Counter(call.commands[-1] if call.commands else call.name for call in problem.calls)
    statement = Counter(call.statement for call in problem.calls).most_common(1)[0][0]
    title = prose(statement) or f"{code(doings.most_common(1)[0][0])} fails with {code(latest.symptom)}"
    found = tally.finding(
        title, f"{counted(len(problem.calls), 'call')}: {ranking(doings)}.", advice, mild=not tally.saved
    )
    return evolve(found, lesson=next(iter(problem.lessons), None), problem=latest.problem)


def _for_lessons(study: Study, problem: ProblemHistory) -> _Step | None:
    """The step for a lesson that waits, or that is in use and has not been enough."""
    lessons = study.lessons
    if waiting := [lesson for lesson in problem.lessons.values() if lesson.is_offered]:
        first, ids = waiting[0], [lesson.id for lesson in waiting]
        said = f" Unapproved, it says: {prose(first.title.rpartition(': ')[2])}." if lessons.for_person else ""
        stops = f" It stops {prose(stop_summary(first.stop))}." if first.stop and lessons.for_person else ""
        text = f"{'A lesson waits' if len(ids) == 1 else 'A lesson waits in each project'}.{said}{stops}"
        advice = study.advice(Measure.HOOK if first.stop else Measure.RULES, text, ["approve", *ids], "", sure=True)
        return advice, [call for id in ids for call in problem.covered[id]]
    for id, lesson in problem.lessons.items():
        since = lessons.approved.get(id)
        if again := [c for c in problem.covered[id] if since and c.time and c.time > since.replace(tzinfo=None)]:
            if lesson.stop_waits or lesson.revision:
                step, words = f"Its {'stop' if lesson.stop_waits else 'new text'} waits for you.", ["approve", id]
            elif lesson.rule_in:
                step, words = "It is a written rule too, so try other words.", ["edit", id]
            else:
                step, words = "Make it a written rule, which the agent always has.", ["promote", id]
            text = f"It has come back {counted(len(again), 'time')} since you approved {id}. {step}"
            measure = Measure.HOOK if lesson.stop_waits else Measure.RULES
            return study.advice(measure, text, words, again[0].project, sure=words[0] == "approve"), again
    return None


def _teach(study: Study, problem: ProblemHistory, remedy: Draft | None, stop: Sequence[str]) -> _Step | None:
    if remedy is None:
        return None
    line, calls = f"{remedy.title} || {'; '.join(remedy.steps)}", problem.covered[None]
    if notation.from_words(line).title != remedy.title or "||" in remedy.title:
        return None
    ((project, _), *others) = Counter(call.project for call in calls).most_common()
    everywhere = bool(others and remedy.remedy and remedy.remedy.lead.kind == "advice")
    words = ["teach", *["--everywhere"] * everywhere, *(word for one in stop for word in ("--stop", one))]
    words += ["--symptom", remedy.symptom, line]
    text = f"It has no lesson. Unapproved, the remedy is: {prose(remedy.title.rpartition(': ')[2])}."
    text += f" It stops {prose(stop_summary(Stop(tuple(stop))))}." if stop else ""
    advice = study.advice(Measure.HOOK if stop else Measure.RULES, text, words, project, sure=True)
    return advice, [call for call in calls if everywhere or call.project == project]


def _without_remedy(study: Study, problem: ProblemHistory) -> _Step:
    latest = problem.latest
    held = [id for id, lesson in problem.lessons.items() if lesson.waits]
    calls = [call for id in (None, *held) for call in problem.covered[id]]
    if problem.lessons and len({call.root for call in calls}) < 2:
        id = next(iter(problem.lessons))
        text = (
            f"It has not come back since you approved {id}." if id in study.lessons.approved else f"You put {id} aside."
        )
        text = f"{held[0]} is held until there is more evidence." if held else text
    elif not problem.may_have_a_cure:
        text = "Nothing to teach: it is a bug in the code, a wrong guess, or a slip that the host catches."
    elif problem.sessions < (2 if latest.lasts else 3):
        text = "Nothing to teach yet: few sessions met it, and none showed a remedy."
    else:
        text = f"The remedy in {held[0]} is unproved." if held else "No session showed a remedy."
        text += " Have your agent study the cause, with the reflect skill."
        learn = not held and latest.problem not in study.lessons.open_problems
        return study.advice(
            Measure.RULES, text, ["reflect", "problems", *["candidates"] * bool(held)], latest.project, learn=learn
        ), calls
    return Recommendation(Measure.RULES, text), []


def _refusals(study: Study) -> Iterator[Finding]:
    """Saying no is a decision and no waste, whether a person says it or a rule of theirs."""
    refused: dict[str, list[CallRow]] = defaultdict(list)
    for call in study.engine.select(CallRow, "WHERE result = 'refused' AND problem = '' AND NOT inherited"):
        refused[call.error_class].append(call)
    for kind, title, text in (
        (REFUSAL, "You turned down calls", "Nothing to do. A command that you always refuse is under missing-hooks."),
        (BLOCKED, "A permission rule or hook blocked calls", "If the agent needs these, allow them in the host."),
    ):
        tally = Tally()
        for call in refused[kind]:
            tally.add(call, call.input, call.symptom)
        if tally.occurrences > 1:
            doings = ranking(Counter(call.commands[-1] if call.commands else call.name for call in refused[kind]))
            yield tally.finding(title, f"They were: {doings}.", Recommendation(Measure.PROMPT, text), mild=True)
