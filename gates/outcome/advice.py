"""Reads a lesson's steps back as commands, to tell whether a later call followed them.

Running the command that failed once more is not following the lesson, so a call must show the very point of the fix.
"""

import re
from collections.abc import Sequence

from gates.fingerprint import Target
from gates.fix.arguments import flag_name
from gates.fix.files import name_of
from gates.output.causes import NO_PACKAGE, cause_of, missing_program
from gates.shell.roles import ROUTINE, Role
from gates.shell.runs import Run, mentions, runs_in, runs_of
from gates.trace import Call

_EDITING_VERBS = ("Add ", "Remove ", "Change ", "Edit ", "Create ", "Delete ")
_BETWEEN_CLAUSES = r",? (?:and )?then |: | with | using |[\u3000-\u9fff\uff00-\uffef]+"
"""Chinese is never part of a command here, so any run of it parts two of them."""
_LEAD_IN = r"(?i)^(?:(?:re-?)?run|use|then) |^\.\.\. \| "
_A_SENTENCE = r"[A-Z][a-z]+ [a-z]|(?:the|an?|it|them) "
_SURROUNDINGS = ("variable", "wrapper", "folder")


class Advice:
    """A lesson that a person wrote has no `targets`, and then all of a step is taken to matter."""

    def __init__(self, steps: Sequence[str], symptom: str, targets: Sequence[Target]) -> None:
        self._text = "\n".join(steps)
        self._targets = targets
        lines = [line for step in steps if step != "git stash pop" for line in _lines_in(step, is_prose=not targets)]
        commands = [run for line in lines for run in _commands_in(line)]
        self._goal = commands[-1] if commands else None
        self._ends_with_its_goal = bool(targets) or (
            self._goal is not None and _replaces_a_failure(self._goal, symptom)
        )
        # As `python3` for `python`, whatever it is then given to run.
        self._respells = not targets and len(commands) == 1 and commands[0].stem == missing_program(symptom)
        # Set in a step of their own, for the one command that follows.
        settings = [run for line in lines for run in runs_in(line) if run.sets_variables or not run.words]
        only_sets = not targets and sum(not run.sets_variables for run in commands) == 1
        self._variables = [name for run in settings for name in run.variables] if only_sets else []
        # The last of several steps is what would have been run anyway.
        only_edits = len(commands) == 1 and any(_is_an_edit(step) for step in steps)
        self._distinctive = commands[:-1] or ([] if only_edits else commands)

    def is_followed_by(self, call: Call) -> bool:
        written = [edit.path for edit in call.edits] + [path for run in runs_of(call) for path in _written_by(run)]
        if any(mentions(self._text, name_of(path)) for path in written):
            return True
        if self._variables:
            return any(all(_sets(run, call, name) for name in self._variables) for run in runs_of(call))
        if self._goal and self._respells:
            return any(run.stem == self._goal.stem and _launcher(self._goal) <= _launcher(run) for run in runs_of(call))
        if self._named("flag", about_the_host=True):
            return bool(call.escalation) and self.is_fulfilled_by(call)
        if self._goal and self._distinctive == [self._goal] and any(map(self._named, _SURROUNDINGS)):
            runs = [run for run in runs_of(call) if run.stem == self._goal.stem]
            return any(self._has_the_surroundings(run, call, self._goal) for run in runs)
        return any(self._follows(run, step) for step in self._distinctive for run in runs_of(call))

    def is_fulfilled_by(self, call: Call) -> bool:
        """Whether the call went for the goal: the last step or, if that only prepares, the work that follows it."""
        goal, runs = self._goal, runs_of(call)
        if goal and self._respells:
            return any(run.stem == goal.stem for run in runs)
        if goal and self.names_its_goal:
            is_a_check = goal.role is Role.CHECK
            alike = [run for run in runs if run.role is goal.role]
            return any(run.family == goal.family or (is_a_check and run.job == goal.job != "") for run in alike)
        return any(run.role in (Role.CHECK, Role.WORK, Role.SCRIPT) and run.family not in ROUTINE for run in runs)

    @property
    def names_its_goal(self) -> bool:
        return self._goal is not None and (self._ends_with_its_goal or self._goal.role is not Role.PREPARE)

    def _named(self, kind: str, *, about_the_host: bool = False) -> list[str]:
        return [each.name for each in self._targets if each.kind == kind and (": " in each.name) == about_the_host]

    def _has_the_surroundings(self, run: Run, call: Call, step: Run) -> bool:
        launcher, advised = " ".join([run.shell, *run.texts]), " ".join([step.shell, *step.texts])
        wrappers = [word for name in self._named("wrapper") for word in name.split()]
        return (
            all(mentions(launcher, word) == mentions(advised, word) for word in wrappers)
            and all(_sets(run, call, name) == (name in step.variables) for name in self._named("variable"))
            and all(_ran_in(folder, run, call) for folder in self._named("folder"))
        )

    def _follows(self, run: Run, step: Run) -> bool:
        """Whether a command is the advised one, give or take the operands of its occasion."""
        if (packages := self._named("package")) and run.role is Role.PREPARE:
            return all(mentions(" ".join(run.texts).lower(), name) for name in packages)
        if (run.family, run.role) != (step.family, step.role) or not step.variables.keys() <= run.variables.keys():
            return False
        if step.role is Role.PREPARE and step.operands and not self._targets and step.family.endswith(" install"):
            return {name.lower() for name in step.operands} <= {name.lower() for name in run.operands}
        if not _launcher(step) <= _launcher(run) or ("run" in step.texts[1:2] and "run" not in run.texts):
            return False
        if flags := self._named("flag"):
            return all(_flag_in(run, flag, step) == _flag_in(step, flag, step) for flag in flags)
        if step is self._goal and (words := self._named("words")):
            return all(_has_words(run, word, step) for word in words)
        if self._targets and step is self._goal:
            return run.task == step.task or not step.task
        has_flags = {*map(flag_name, step.invocation.flags)} <= {*map(flag_name, run.invocation.flags)}
        return has_flags and (step.role is not Role.PREPARE or step.operands <= run.operands or bool(self._targets))


def _is_an_edit(step: str) -> bool:
    return step.startswith(_EDITING_VERBS) and "`" in step


def _replaces_a_failure(step: Run, symptom: str) -> bool:
    """Whether a command that looks like a preparation is the very work that had failed, done another way."""
    if missing := missing_program(symptom):
        return step.stem == missing or step.formats or step.family.startswith(missing.replace("-", " "))
    has_a_switch = not step.operands and any(flag.startswith("--") for flag in step.invocation.flags)
    return has_a_switch and step.family.endswith(" install") and cause_of(symptom) is not NO_PACKAGE


def _lines_in(step: str, *, is_prose: bool) -> list[str]:
    """A step is a command, or a sentence that holds some, with or without backticks."""
    if _is_an_edit(step):
        return []
    if quoted := [text for text in re.findall(r"`([^`]+)`", step) if ": " not in text]:
        return quoted
    clauses = re.split(_BETWEEN_CLAUSES, step) if is_prose and not re.search("['\"]", step) else [step]
    lines = [re.sub(_LEAD_IN, "", clause.strip()) for clause in clauses]
    return [line for line in lines if not re.match(_A_SENTENCE, line)]


def _commands_in(line: str) -> list[Run]:
    return [run for run in runs_in(line) if run.role is not Role.PLUMBING and not _only_exports(run, line)]


def _only_exports(run: Run, line: str) -> bool:
    return run.sets_variables and len(runs_in(line)) > 1


def _written_by(run: Run) -> list[str]:
    return [each.target.text for each in run.invocation.command.redirects if each.writes and run.role is Role.EDIT]


def _launcher(run: Run) -> set[str]:
    return {text.removeprefix("./") for text in run.texts[: run.program_at + 1] if not text.startswith("-")}


def _sets(run: Run, call: Call, name: str) -> bool:
    return name in run.variables or f"{name}=" in call.command


def _ran_in(folder: str, run: Run, call: Call) -> bool:
    """We are not told the project's root, so only an explicit `cd` shows that a call went there."""
    return bool(run.moves) if folder == "." else run.folder(call).endswith(f"/{folder}")


def _flag_in(run: Run, flag: str, step: Run) -> tuple[str, ...]:
    """The flag as the command has it, with the next word if that may be its value."""
    at = next((at for at, text in enumerate(run.texts) if flag_name(text) == flag), None)
    if at is None:
        return ()
    is_known = any(each.startswith(f"{flag}=") for each in step.invocation.flags)
    has_value = is_known or (not flag.startswith("--") and not "".join(run.texts[at + 1 : at + 2]).startswith("-"))
    return run.texts[at : at + 2] if has_value and "=" not in run.texts[at] else run.texts[at : at + 1]


def _has_words(run: Run, words: str, step: Run) -> bool:
    """`words` may be only the name of a kind of change, and then nothing but the step itself will do."""
    if words == "quoting":
        return any(word.raw != word.text and re.search(r"[*?\[(=]", word.text) for word in run.words)
    if mentions(" ".join(step.texts), words):
        return mentions(" ".join(run.texts), words)
    return run.texts == step.texts and words != "syntax"
