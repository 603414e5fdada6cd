"""Reads the steps that a person wrote as commands, to tell whether a later call followed them."""

import re
from collections.abc import Sequence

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


class Advice:
    """All of a step is taken to matter. Running the command that failed once more is not following it."""

    def __init__(self, steps: Sequence[str], symptom: str) -> None:
        self._text = "\n".join(steps)
        lines = [line for step in steps for line in _lines_in(step)]
        commands = [run for line in lines for run in _commands_in(line)]
        self._goal = commands[-1] if commands else None
        self.names_its_goal = self._goal is not None and (
            self._goal.role is not Role.PREPARE or _replaces_a_failure(self._goal, symptom)
        )
        # As `python3` for `python`, whatever it is then given to run.
        self._respells = len(commands) == 1 and commands[0].stem == missing_program(symptom)
        # Set in a step of their own, for the one command that follows.
        settings = [run for line in lines for run in runs_in(line) if run.sets_variables or not run.words]
        only_sets = sum(not run.sets_variables for run in commands) == 1
        self._variables = [name for run in settings for name in run.variables] if only_sets else []
        # The last of several steps is what would have been run anyway.
        only_edits = len(commands) == 1 and any(_is_an_edit(step) for step in steps)
        self.commands = commands[:-1] or ([] if only_edits else commands)
        """Those that are the point of the lesson."""

    def is_followed_by(self, call: Call) -> bool:
        written = [edit.path for edit in call.edits] + [path for run in runs_of(call) for path in _written_by(run)]
        if any(mentions(self._text, name_of(path)) for path in written):
            return True
        if self._variables:
            return any(all(_sets(run, call, name) for name in self._variables) for run in runs_of(call))
        if self._goal and self._respells:
            return any(run.stem == self._goal.stem and _launcher(self._goal) <= _launcher(run) for run in runs_of(call))
        return any(follows(run, step) for step in self.commands for run in runs_of(call))

    def is_fulfilled_by(self, call: Call) -> bool:
        """Whether the call went for the goal: the last step or, if that only prepares, the work that follows it."""
        goal, runs = self._goal, runs_of(call)
        if goal and self.names_its_goal:
            return any(run.stem == goal.stem if self._respells else does_the_job_of(run, goal) for run in runs)
        return any(run.role in (Role.CHECK, Role.WORK, Role.SCRIPT) and run.family not in ROUTINE for run in runs)


def follows(run: Run, step: Run) -> bool:
    """Whether a command is the advised one, give or take the operands of its occasion."""
    if (run.family, run.role) != (step.family, step.role) or not step.variables.keys() <= run.variables.keys():
        return False
    if not _launcher(step) <= _launcher(run) or ("run" in step.texts[1:2] and "run" not in run.texts):
        return False
    has_flags = {*map(flag_name, step.invocation.flags)} <= {*map(flag_name, run.invocation.flags)}
    named = {name.lower() for name in step.operands - {"..."}} if step.role is Role.PREPARE else set()
    return has_flags and named <= {name.lower() for name in run.operands}


def does_the_job_of(run: Run, goal: Run) -> bool:
    return run.family == goal.family or (run.role is goal.role is Role.CHECK and run.job == goal.job != "")


def _is_an_edit(step: str) -> bool:
    return step.startswith(_EDITING_VERBS) and "`" in step


def _replaces_a_failure(step: Run, symptom: str) -> bool:
    """Whether a command that looks like a preparation is the very work that had failed, done another way."""
    if missing := missing_program(symptom):
        return step.stem == missing or step.formats or step.family.startswith(missing.replace("-", " "))
    has_a_switch = not step.operands and any(flag.startswith("--") for flag in step.invocation.flags)
    return has_a_switch and step.family.endswith(" install") and cause_of(symptom) is not NO_PACKAGE


def _lines_in(step: str) -> list[str]:
    """A step is a command, or a sentence that holds some, with or without backticks."""
    if _is_an_edit(step):
        return []
    if quoted := [text for text in re.findall(r"`([^`]+)`", step) if ": " not in text]:
        return quoted
    clauses = re.split(_BETWEEN_CLAUSES, step) if not re.search("['\"]", step) else [step]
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
