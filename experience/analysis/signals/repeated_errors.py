"""Problems that keep coming back, each with the next step that the state of its lesson calls for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from attrs import evolve

from experience.analysis.findings import Finding, Measure, Recommendation, Tally, code, counted, prose, ranking
from experience.analysis.problems import ProblemHistory
from experience.analysis.rows import BLOCKED, REFUSAL, CallRow
from experience.analysis.study import Study
from experience.decisions.stops import StopRecord
from experience.lessons.lesson import Stop
from experience.lessons.wording import stop_summary
from gates.draft.distil import Draft

MOST_SOUGHT = 30
"""Only for this many problems is a remedy sought in the transcripts."""
_NOT_ENOUGH = {
    "approve": "New text for it waits.",
    "promote": "Make it a written rule, which the agent always has.",
    "edit": "It is a written rule too, so try other words.",
}

_Step = tuple[Recommendation, list[CallRow]]
"""What to do, and the calls that it would have saved."""


def find(study: Study) -> Iterator[Finding]:
    recurring = [problem for problem in study.problems if problem.recurs]
    sought = [problem for problem in recurring if problem.latest.statement][:MOST_SOUGHT]
    yield from (finding_of(study, problem, problem.remedy if problem in sought else None) for problem in recurring)
    yield from _refusals(study)


def finding_of(study: Study, problem: ProblemHistory, remedy: Draft | None) -> Finding:
    """Its recommendation is a `HOOK` just when it would put a stop in force."""
    tally, latest = Tally(), problem.latest
    for call in problem.calls:
        tally.add(call, call.symptom or call.result, f"{call.name}: {call.input}", at_result=True)
    step = _approve(study, problem) or _strengthen(study, problem) or _teach(study, problem, remedy)
    advice, tally.saved = step or _without_remedy(study, problem)
    statement, doings = Counter(call.statement for call in problem.calls).most_common(1)[0][0], _doings(problem.calls)
    title = prose(statement) or f"{code(doings.most_common(1)[0][0])} fails with {code(latest.symptom)}"
    found = tally.finding(title, f"The calls: {ranking(doings)}.", advice, mild=not advice.command)
    return evolve(found, lesson=next(iter(problem.lessons), None), problem=latest.problem_digest)


def _approve(study: Study, problem: ProblemHistory) -> _Step | None:
    """An agent that runs `analyze` is not told what a waiting lesson advises."""
    ids = [id for id, lesson in problem.lessons.items() if lesson.is_offered]
    if not ids:
        return None
    first, text = problem.lessons[ids[0]], "A lesson waits" if len(ids) == 1 else f"{len(ids)} lessons wait"
    text += (
        f", unapproved: {_gist(first.title)}.{_stopping(study, problem, first.stop)}" * study.lessons.for_person or "."
    )
    advice = study.advice(Measure.HOOK if first.stop else Measure.RULES, text, ["approve", *ids], "", sure=True)
    return advice, [call for id in ids for call in problem.covered[id]]


def _strengthen(study: Study, problem: ProblemHistory) -> _Step | None:
    """The step for a lesson that is in use and has not been enough."""
    for id, lesson in problem.lessons.items():
        since = study.lessons.approved.get(id)
        again = [c for c in problem.covered[id] if since and c.time and c.time > since.replace(tzinfo=None)]
        text = f"It has come back {counted(len(again), 'time')} since you approved {id}. " * bool(again)
        if since and lesson.stop_waits:
            text += f"The stop of {id} waits.{_stopping(study, problem, lesson.stop)}"
            return study.advice(Measure.HOOK, text, ["stop", id], "", sure=True), again
        if again:
            verb = "approve" if lesson.revision else "edit" if lesson.rule_in else "promote"
            return study.advice(Measure.RULES, text + _NOT_ENOUGH[verb], [verb, id], again[0].project), again
    return None


def _teach(study: Study, problem: ProblemHistory, draft: Draft | None) -> _Step | None:
    if not (draft and draft.remedy) or "||" in draft.title:
        return None
    calls, stops = problem.covered[None], draft.remedy.stops
    if stops and [call.result for call in study.stopped_by(stops, calls)][-1:] in ([], ["ok"]):
        stops = ()  # Such a command passes by now.
    ((project, _), *others) = Counter(call.project for call in calls).most_common()
    everywhere = bool(others) and draft.remedy.lead.kind == "advice"
    words = ["teach", *["--everywhere"] * everywhere, *(word for one in stops for word in ("--stop", one))]
    words += ["--symptom", draft.symptom, f"{draft.title} || {'; '.join(draft.steps)}"]
    text = f"It has no lesson. A draft, unapproved: {_gist(draft.title)}.{_stopping(study, problem, Stop(stops))}"
    advice = study.advice(Measure.HOOK if stops else Measure.RULES, text, words, project, sure=True)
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
        text = "Nothing to teach yet: few sessions met it, and no remedy was found."
    else:
        text = f"The remedy in {held[0]} is unproved." if held else "No remedy was found."
        text += " Have your agent study the cause, with the reflect skill."
        words = ["reflect", "problems", *["candidates"] * bool(held)]
        return study.advice(Measure.RULES, text, words, latest.project), calls
    return Recommendation(Measure.RULES, text), []


def _refusals(study: Study) -> Iterator[Finding]:
    """Saying no is a decision and no waste, whether a person says it or a rule of theirs."""
    refused: dict[str, list[CallRow]] = defaultdict(list)
    for call in study.engine.select(CallRow, "WHERE result = 'refused' AND problem_digest = '' AND NOT inherited"):
        refused[call.error_class].append(call)
    for kind, title, text in (
        (REFUSAL, "You turned down calls", "Nothing to do. A command that you always refuse is under missing-hooks."),
        (BLOCKED, "A permission rule or hook blocked calls", "If the agent needs these, allow them in the host."),
    ):
        tally = Tally()
        for call in refused[kind]:
            tally.add(call, call.input, call.symptom)
        if tally.occurrences > 1:
            doings = ranking(_doings(refused[kind]))
            yield tally.finding(title, f"They were: {doings}.", Recommendation(Measure.PROMPT, text), mild=True)


def _stopping(study: Study, problem: ProblemHistory, stop: Stop | None) -> str:
    """A sentence on what a stop would stop, with its record in these transcripts; or ""."""
    if not (stop and stop.patterns):
        return ""
    matched = study.stopped_by(stop.patterns, problem.calls)
    record = StopRecord(len(matched), sum(call.result == "ok" for call in matched))
    return f" It stops {prose(stop_summary(stop))}, and {record}."


def _gist(title: str) -> str:
    """The second half of a captured title, which is the remedy."""
    return prose(re.split(r"""[:](?= (?:[^`"]|`[^`]*`|"[^"]*")*$)""", title, maxsplit=1)[-1])


def _doings(calls: list[CallRow]) -> Counter[str]:
    return Counter(call.commands[-1] if call.commands else call.name for call in calls)
