"""Failed calls that keep coming back, by class and then by symptom."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from attrs import define, field

from experience.analysis import failures
from experience.analysis.engine import Engine
from experience.analysis.findings import Finding, Remedy, Tally, code, counted
from experience.analysis.rows import CallRow, LessonRow
from gates.causes import cause_of
from gates.symptom import shows

_ADVICE = {
    failures.UNREAD: (
        Remedy.RULES,
        'Add: "Read a file with the read tool before you edit or overwrite it; `cat` and `grep` do not count. '
        'After a compaction, read it again."',
    ),
    failures.STALE: (
        Remedy.RULES,
        'Add: "Re-read the lines just before you edit them, above all after a formatter or another edit has run. '
        'Keep each edit small, and copy its context from the file."',
    ),
    failures.REFUSAL: (
        Remedy.PROMPT,
        'Say which of these actions need your word first, for example: "Tell me what you intend before WHAT."',
    ),
    failures.PRE_COMMIT: (
        Remedy.RULES,
        'Add: "Before `git commit`, run the formatter and the checks of the pre-commit hook, and fix what they report."',
    ),
}
_MOST_SYMPTOMS_MATCHED = 20


@define
class _Group:
    tally: Tally = field(factory=Tally)
    doings: Counter[str] = field(factory=Counter)
    symptoms: Counter[str] = field(factory=Counter)


def find(engine: Engine) -> Iterator[Finding]:
    groups: dict[tuple[str, str], _Group] = defaultdict(_Group)
    for call in engine.select(CallRow, "WHERE error_class <> '' AND NOT inherited ORDER BY time DESC, file, line"):
        by_class = call.error_class in _ADVICE
        if by_class or call.symptom:
            group = groups[call.error_class, "" if by_class else _problem(call)]
            group.tally.add(call, call.symptom or call.result, 1, f"{call.name}: {call.input}", at_result=True)
            group.doings[doing(call)] += 1
            group.symptoms[call.symptom] += 1
    usable = "WHERE symptom <> '' AND NOT archived AND status NOT IN ('rejected', 'superseded')"
    lessons = list(engine.select(LessonRow, f"{usable} ORDER BY status = 'verified' DESC, sessions DESC, id"))
    for (error_class, problem), group in groups.items():
        if _recurs(error_class, group.tally):
            yield _finding(error_class, problem, group, _lesson_for(group, lessons))


def doing(call: CallRow) -> str:
    """A short name for what a call does. In a chain of commands, the last is what the others prepare."""
    return call.commands[-1] if call.commands else call.name


def _problem(call: CallRow) -> str:
    """Shells word a missing program differently, so there the program is the problem."""
    if call.error_class == failures.NOT_FOUND:
        said = {word.strip("'\"`") for word in call.symptom.replace(":", " ").split()}
        return next((word for word in call.input.split() if word in said and word != "command"), call.symptom)
    return call.symptom


def _recurs(error_class: str, tally: Tally) -> bool:
    """Twice in one session is a test on its way to green, unless the class says otherwise."""
    return len(tally.sessions) > 1 or tally.occurrences >= (3 if error_class == failures.OTHER else 2)


def _lesson_for(group: _Group, lessons: list[LessonRow]) -> LessonRow | None:
    symptoms = "\n".join(symptom for symptom, _ in group.symptoms.most_common(_MOST_SYMPTOMS_MATCHED))
    fitting = [lesson for lesson in lessons if shows(lesson.symptom, symptoms)]
    return next((lesson for lesson in fitting if lesson.project in {None, *group.tally.projects}), None)


def _finding(error_class: str, problem: str, group: _Group, lesson: LessonRow | None) -> Finding:
    commonest = group.doings.most_common(4)
    mostly = code(commonest[0][0])
    title = error_class.capitalize() if error_class != failures.OTHER else f"{mostly} keeps failing"
    detail = f"{counted(group.tally.occurrences, 'call')}: " + ", ".join(f"{code(name)} ({n})" for name, n in commonest)
    remedy, advice = _ADVICE.get(error_class) or _advice(error_class, problem, mostly)
    advice = advice.replace("WHAT", mostly) if error_class == failures.REFUSAL else advice
    if lesson and lesson.status == "verified":
        remedy, advice = Remedy.RULES, f"If {lesson.id} has not ended it, make it a rule: `experience promote {lesson.id}`."
    elif lesson:
        remedy = Remedy.HOOK
        advice = f"{lesson.id} holds a fix. Approve it, and the failure hook offers it: `experience approve {lesson.id}`."
    title = f"{title}: {code(problem)}" if problem else title
    return group.tally.finding(title, f"{detail}.", remedy, advice, lesson=lesson.id if lesson else None)


def _advice(error_class: str, problem: str, doing: str) -> tuple[Remedy, str]:
    if error_class == failures.NOT_FOUND:
        return Remedy.RULES, f"Install {code(problem)}, or write that it is missing here and what to run instead."
    if error_class == failures.BLOCKED:
        return Remedy.RULES, f"Write that {doing} is blocked and what to do instead, so that the agent stops trying."
    if (cause := cause_of(problem)) and cause.in_code:
        return Remedy.PROMPT, f'Add: "When {doing} fails twice in the same way, stop and find the cause before a rerun."'
    return Remedy.RULES, (
        f"Write down the way to run {doing} that works here. "
        "`experience learn` drafts it as a lesson if one of these sessions found it."
    )
