"""Reads a lesson's steps back as commands, to tell whether a later call followed them.

Running the command that failed once more is not following the lesson, so a call must show the very point of the fix.
"""

import re
from collections.abc import Sequence

from gates.arguments import flag_name
from gates.causes import missing_program
from gates.files import name_of
from gates.fingerprint import Target
from gates.roles import Role
from gates.runs import Run, mentions, runs_in, runs_of
from gates.trace import Call

_EDITING_VERBS = ("Add ", "Remove ", "Change ", "Edit ", "Create ", "Delete ")
_SURROUNDINGS = ("variable", "wrapper", "folder")


class Advice:
    """A lesson that a person wrote has no `targets`, and then all of a step is taken to matter."""

    def __init__(self, steps: Sequence[str], symptom: str, targets: Sequence[Target]) -> None:
        self._text = "\n".join(steps)
        self._targets = targets
        commands = [run for step in steps if step != "git stash pop" for run in _commands_in(step)]
        self._goal = commands[-1] if commands else None
        # Such as `python3 manage.py migrate`, which prepares, yet is the very command that had not been found.
        respelled = self._goal is not None and self._goal.stem == missing_program(symptom)
        self._ends_with_its_goal = bool(targets) or respelled
        # The last of several steps is what would have been run anyway.
        only_edits = len(commands) == 1 and any(_is_an_edit(step) for step in steps)
        self._distinctive = commands[:-1] or ([] if only_edits else commands)

    def is_followed_by(self, call: Call) -> bool:
        written = [edit.path for edit in call.edits] + [path for run in runs_of(call) for path in _written_by(run)]
        if any(mentions(self._text, name_of(path)) for path in written):
            return True
        if self._named("flag", about_the_host=True):
            return bool(call.escalation) and self.is_fulfilled_by(call)
        if self._goal and self._distinctive == [self._goal] and any(map(self._named, _SURROUNDINGS)):
            runs = [run for run in runs_of(call) if run.stem == self._goal.stem]
            return any(self._has_the_surroundings(run, call, self._goal) for run in runs)
        return any(self._follows(run, step) for step in self._distinctive for run in runs_of(call))

    def is_fulfilled_by(self, call: Call) -> bool:
        """Whether the call went for the goal: the last step or, if that only prepares, the work that follows it."""
        goal, runs = self._goal, runs_of(call)
        if goal and (self._ends_with_its_goal or goal.role is not Role.PREPARE):
            is_a_check = goal.role is Role.CHECK
            alike = [run for run in runs if run.role is goal.role]
            return any(run.family == goal.family or (is_a_check and run.job == goal.job != "") for run in alike)
        return any(run.role in (Role.CHECK, Role.WORK, Role.SCRIPT) for run in runs)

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


def _commands_in(step: str) -> list[Run]:
    """A step is a command, or a sentence that may quote some."""
    if _is_an_edit(step):
        return []
    quoted = [text for text in re.findall(r"`([^`]+)`", step) if ": " not in text]
    lines = quoted or [re.sub(r"(?i)^(?:run|use|then) |^\.\.\. \| ", "", step)]
    return [
        run for line in lines for run in runs_in(line) if run.role is not Role.PLUMBING and not _only_exports(run, line)
    ]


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
