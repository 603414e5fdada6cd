"""Failed calls that keep coming back, by class and then by symptom."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from attrs import define, field

from experience.analysis.classify import failures
from experience.analysis.classify.fixes import what_worked
from experience.analysis.findings import Finding, Measure, Tally, code, counted, quotable, ranking
from experience.analysis.rows import CallRow, LessonRow
from experience.analysis.tables.engine import Engine
from gates.draft.distil import Draft
from gates.fix.files import name_of
from gates.output import causes
from gates.output.symptom import shows

_VARIOUS_MISSING = "various commands not found"
"""Programs that were each missed only once still make a habit together."""
_CLASSES = {
    failures.UNREAD: (
        "Edit before read: the host refused to change a file that had not been read",
        Measure.RULES,
        'Add: "Read a file with the read tool before you edit or overwrite it; `cat` and `grep` do not count. '
        'After a compaction, read it again."',
    ),
    failures.STALE: (
        "Stale edit target: the file no longer held what the agent remembered",
        Measure.RULES,
        'Add: "Re-read the lines just before you edit them, above all after a formatter or another edit has run. '
        'Keep each edit small, and copy its context from the file."',
    ),
    failures.REFUSAL: (
        "User refusal: you turned down a call",
        Measure.PROMPT,
        'Name the actions that need your word first, as in: "Before {doing}, say what you intend and wait for me."',
    ),
    failures.PRE_COMMIT: (
        "Pre-commit failure: a hook turned down the commit",
        Measure.RULES,
        'Name the checks that the hook runs, and add: "Run these before `git commit`, and fix what they report."',
    ),
    _VARIOUS_MISSING: (
        "Command not found: the agent guesses at what is installed",
        Measure.RULES,
        "List the programs to use for building, testing and searching here, and those that are missing.",
    ),
}
_BY_CAUSE: dict[causes.Cause | None, str] = {
    causes.NETWORK: 'Allow that host in the sandbox, or add: "{doing} needs the network: ask for access first."',
    causes.DENIED: 'Allow it in the sandbox, or add: "{doing} needs more permission: ask for it before you run it."',
    causes.NO_OPTION: 'Add: "{doing} does not take that here ({problem})", with the spelling that it does take.',
    causes.NO_PACKAGE: "Write down the command that sets up the environment, and that {doing} must be run inside it.",
    causes.NO_SERVICE: "Write down how to start the service that {doing} needs, and that it must be started first.",
    causes.NO_PATH: "Write down from which folder {doing} is run, and where the files that it needs are.",
    causes.GLOB: 'Add: "The shell is zsh: quote every argument that holds `*`, `?` or `[`."',
}
_BY_TOOL = {
    "read": 'Add: "Before you read a file, find its path and size with a search; read a long one in parts."',
    "edit": 'Add: "Make one small change per edit, in the exact format of the tool, with enough context to be unique."',
}
_FOR_ANY_TOOL = "Provide what the agent keeps asking {doing} for, or tell it which names and arguments exist here."
_MOST_SYMPTOMS_MATCHED = 20
_FIXES_SOUGHT, _TRIES_PER_FIX = 20, 4
"""Seeking a fix reads part of a transcript again, so it is done for the worst problems only."""
_TELLING_WORDS = 3
"""Any command can fail with as few words as this, such as `task failed`, so those do not join two commands."""
_QUOTED = re.compile(r"'[^']*'")
"""An edit tool quotes the text that it stumbled on, which differs each time."""
_NUMBER = re.compile(r"\b\d+\b")


@define
class _Group:
    error_class: str
    tool: str
    tally: Tally = field(factory=Tally)
    doings: Counter[str] = field(factory=Counter)
    symptoms: Counter[str] = field(factory=Counter)
    samples: list[CallRow] = field(factory=list)

    def add(self, call: CallRow) -> None:
        if call.tool == "shell" and len(self.samples) < _TRIES_PER_FIX and call.root not in self.tally.sessions:
            self.samples.append(call)
        if call.error_class == failures.REFUSAL:
            self.tally.add(call, call.input, 1, f"You said: {call.symptom}" if call.symptom else "")
        else:
            self.tally.add(call, call.symptom or call.result, 1, f"{call.name}: {call.input}", at_result=True)
        self.doings[_doing(call)] += 1
        self.symptoms[call.symptom] += 1

    @property
    def recurs(self) -> bool:
        """Twice in one session is a test on its way to green, unless the class says otherwise."""
        often = 3 if self.error_class == failures.OTHER else 2
        return len(self.tally.sessions) > 1 or self.tally.occurrences >= often

    @property
    def programs(self) -> set[str]:
        return {doing.partition(" ")[0] for doing in self.doings}

    @property
    def doing(self) -> str:
        """What failed most; for many subcommands of one program, that program."""
        ((most, times),) = self.doings.most_common(1)
        return min(self.programs) if len(self.programs) == 1 and 2 * times <= self.doings.total() else most

    @property
    def problem(self) -> str:
        return self.missing or self.symptoms.most_common(1)[0][0]

    @property
    def missing(self) -> str:
        """The program that the shell did not find."""
        symptom = self.symptoms.most_common(1)[0][0]
        return causes.missing_program(symptom) if self.error_class == failures.NOT_FOUND else ""


def find(engine: Engine) -> Iterator[Finding]:
    usable = "WHERE symptom <> '' AND NOT archived AND status NOT IN ('rejected', 'superseded')"
    lessons: dict[str | None, list[LessonRow]] = defaultdict(list)
    for lesson in engine.select(LessonRow, f"{usable} ORDER BY sessions DESC, id"):
        lessons[lesson.project].append(lesson)
    for place, group in enumerate(sorted(_recurring(engine), key=lambda group: -group.tally.wasted)):
        sought = place < _FIXES_SOUGHT and group.error_class not in _CLASSES
        fix = next(filter(None, map(what_worked, group.samples)), None) if sought else None
        yield _finding(group, fix, _lesson_for(group, lessons))


def _recurring(engine: Engine) -> list[_Group]:
    groups: dict[tuple[str, str], _Group] = {}
    for call in engine.select(CallRow, "WHERE error_class <> '' AND NOT inherited ORDER BY time DESC, file, line"):
        if call.error_class in _CLASSES or call.symptom:
            key = call.error_class, _problem_of(call)
            (groups.get(key) or groups.setdefault(key, _Group(call.error_class, call.tool))).add(call)
    various = _Group(_VARIOUS_MISSING, "shell")
    for group in groups.values():
        if group.missing in group.programs and not group.recurs:  # The agent named it, and not some script.
            various.add(group.samples[0])
    return [group for group in (*groups.values(), various) if group.recurs]


def _problem_of(call: CallRow) -> str:
    """What the calls of one finding have in common, besides their class."""
    if call.error_class in _CLASSES:
        return ""
    if call.error_class == failures.NOT_FOUND and (program := causes.missing_program(call.symptom)):
        return program  # Each shell has its own words for it.
    symptom = _generalised(_QUOTED.sub("", call.symptom) if call.tool == "edit" else call.symptom)
    is_vague = symptom.count(" ") < _TELLING_WORDS and not causes.cause_of(call.symptom)
    return f"{_doing(call)}: {symptom}" if is_vague else symptom


@lru_cache(maxsize=4096)
def _generalised(symptom: str) -> str:
    """Neither a folder nor a number makes another problem."""
    return _NUMBER.sub("0", quotable(symptom, 400))


def _doing(call: CallRow) -> str:
    """A short name for what failed: the command that the error names, or else the whole chain."""
    speaker = call.symptom.partition(":")[0]
    if call.error_class in (failures.UNREAD, failures.STALE) and call.paths:
        return name_of(call.paths[0])
    if call.tool == "edit" and call.error_class == failures.OTHER:
        return "edit"  # A patch can come by way of the shell tool.
    if call.tool == "shell" and speaker.isalpha() and speaker.islower() and speaker in call.input.split()[:100]:
        return next((name for name in call.commands if name.startswith(speaker)), speaker)
    if call.error_class == failures.PRE_COMMIT and "git commit" in call.commands:
        return "git commit"
    return " && ".join(list(dict.fromkeys(call.commands))[:3]) or call.name


def _lesson_for(group: _Group, lessons: dict[str | None, list[LessonRow]]) -> LessonRow | None:
    symptoms = "\n".join(symptom for symptom, _ in group.symptoms.most_common(_MOST_SYMPTOMS_MATCHED))
    nearby = (lesson for project in (*sorted(group.tally.projects), None) for lesson in lessons.get(project, ()))
    fitting = [lesson for lesson in nearby if shows(lesson.symptom, symptoms)]
    return max(fitting, key=lambda lesson: lesson.status == "verified", default=None)


def _finding(group: _Group, fix: Draft | None, lesson: LessonRow | None) -> Finding:
    doing, problem = code(group.doing), code(group.problem, 120)
    title, remedy, advice = _CLASSES.get(group.error_class) or _wording(group)
    advice = advice.format(doing=doing, problem=problem)
    if fix:
        steps = ", then ".join(code(step, 200) for step in fix.steps)
        remedy, advice = (
            Measure.RULES,
            f"Write down the fix that one session found, {code(fix.title, 140)}: {steps}.",
        )
    if lesson and lesson.status == "verified":
        advice += f" If {lesson.id} has not ended it, make it a written rule: `experience promote {lesson.id}`."
    elif lesson:
        advice += f" There is a lesson about it, which waits for `experience approve {lesson.id}`."
    detail = f"{counted(group.tally.occurrences, 'call')}: {ranking(group.doings)}."
    title = title.format(doing=doing, problem=problem)
    return group.tally.finding(title, detail, remedy, advice, lesson=lesson.id if lesson else None)


def _wording(group: _Group) -> tuple[str, Measure, str]:
    """The title, remedy and advice for a problem that is known by its symptom."""
    if group.missing:
        advice = "Install {problem}, or write that it is missing here and what to run instead."
        return "Command not found: {problem}", Measure.RULES, advice
    if group.error_class == failures.BLOCKED:
        advice = "Allow {doing}, or write that it is blocked and what to do instead, so that the agent stops trying."
        return "Blocked by a rule or hook: {problem}", Measure.RULES, advice
    title = "{doing} keeps failing: {problem}" if len(group.programs) == 1 else "The same error keeps coming: {problem}"
    cause = causes.cause_of(group.problem)
    if group.tool != "shell":
        return title, Measure.PROMPT, _BY_TOOL.get(group.tool, _FOR_ANY_TOOL)
    several = len(group.programs) > 1
    if cause in _BY_CAUSE and not (several and cause is causes.NO_OPTION):
        return title, Measure.RULES, _BY_CAUSE[cause]
    if several:
        return (
            title,
            Measure.RULES,
            "Several commands meet this error. Remove its cause, or write down how to avoid it.",
        )
    if len(group.tally.sessions) == 1 or (cause and cause.in_code):
        return (
            title,
            Measure.PROMPT,
            'Add: "When {doing} fails twice alike, find the cause before you run it again."',
        )
    return (
        title,
        Measure.RULES,
        "Write down what causes this error here, and the way to run {doing} that avoids it.",
    )
