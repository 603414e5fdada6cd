"""What became of an injected lesson, and whether what it names still exists."""

import re
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from gates.files import name_of
from gates.fingerprint import Fingerprint, Target
from gates.results import real_result
from gates.roles import Role
from gates.runs import Run, mentions, runs_in, runs_of
from gates.symptom import shows
from gates.trace import Call, Result, Tool


class Outcome(StrEnum):
    HELPED = "helped"
    HARMED = "harmed"
    UNUSED = "unused"


class Judgement(NamedTuple):
    outcome: Outcome
    reason: str
    calls: int = 0
    """How many calls after the injection the outcome showed."""


def judge_outcome(steps: Sequence[str], symptom: str, targets: Sequence[Target], calls: Iterable[Call]) -> Judgement:
    """Judge a lesson by the calls that followed its injection. A failure with another symptom blames nothing."""
    advised = [run for step in steps for run in _commands_in(step)]
    used = False
    judgement = Judgement(Outcome.UNUSED, "none of its steps was used")
    for count, call in enumerate(calls, 1):
        if call.result in (Result.REFUSED, Result.CANCELLED):
            continue
        if not used and _uses(call, steps, advised, targets):
            used, judgement = True, Judgement(Outcome.UNUSED, "its step was used, but no outcome followed")
        if not used or call.tool is not Tool.SHELL:
            continue
        result = real_result(call)
        if result is Result.FAILED and (shows(symptom, call.output)):
            return Judgement(Outcome.HARMED, "its step was used and the same symptom came back", count)
        if result is Result.OK and _reaches_goal(call, advised):
            return Judgement(Outcome.HELPED, "its step was used and the command passed", count)
    return judgement


def missing_targets(fingerprint: Fingerprint | None, exists: Callable[[str], bool]) -> list[str]:
    """The project's files and folders that the lesson relies on and that are gone. `exists` takes a relative path."""
    targets = fingerprint.targets if fingerprint else ()
    inside = [
        each.name for each in targets if each.kind in ("file", "folder") and not re.match(r"[/<~$]|\.\.|.:", each.name)
    ]
    return [name for name in inside if not exists(name)]


def _commands_in(step: str) -> list[Run]:
    """A step is a command, or a sentence that may quote some."""
    quoted = re.findall(r"`([^`]+)`", step)
    if quoted and re.match(r"(?:Add|Remove|Change|Edit|Delete) ", step):
        return []
    lines = [text for text in quoted if ": " not in text] or [re.sub(r"(?i)^(?:run|use|then) |^\.\.\. \| ", "", step)]
    return [run for line in lines for run in runs_in(line) if run.role is not Role.PLUMBING]


def _uses(call: Call, steps: Sequence[str], advised: list[Run], targets: Sequence[Target]) -> bool:
    text = "\n".join(steps)
    if any(mentions(text, name_of(edit.path)) for edit in call.edits):
        return True
    if call.tool is not Tool.SHELL:
        return False
    if any(target.kind == "flag" and ": " in target.name for target in targets):
        return bool(call.escalation) and _reaches_goal(call, advised)
    runs = runs_of(call)
    if (launchers := [each for each in targets if each.kind in ("variable", "wrapper")]) and _reaches_goal(
        call, advised
    ):
        return all(mentions(call.command, word) for each in launchers for word in each.name.split())
    if any(target.kind == "folder" for target in targets):
        folders = [target.name for target in targets if target.kind == "folder"]
        runs = tuple(run for run in runs if folders[0] == "." or run.folder(call).endswith(folders[0]))
    # The last of several steps is the check that would have been run anyway.
    distinctive = advised[:-1] or ([] if len(steps) > 1 and advised and steps[0][:1].isupper() else advised)
    return any(_follows(run, step, targets) for step in distinctive for run in runs)


def _follows(run: Run, step: Run, targets: Sequence[Target]) -> bool:
    """Whether a command is the advised one, give or take its operands."""
    packages = [target.name for target in targets if target.kind == "package"]
    if packages and run.role is Role.PREPARE:
        return all(mentions(" ".join(run.texts).lower(), name) for name in packages)
    if (run.program, run.family) != (step.program, step.family) or step.variables.keys() - run.variables.keys():
        return False
    flags = {flag.partition("=")[0] for flag in step.invocation.flags}
    if targets:
        flags &= {target.name for target in targets}
    has_operands = step.role is not Role.PREPARE or step.operands <= run.operands
    has_flags = flags <= {flag.partition("=")[0] for flag in run.invocation.flags}
    return has_flags and has_operands and set(step.invocation.wrappers) <= set(run.invocation.wrappers)


def _reaches_goal(call: Call, advised: list[Run]) -> bool:
    """The goal is the lesson's last command. If it only prepares, the goal is the check or the work that follows."""
    runs = runs_of(call)
    if advised and advised[-1].role is not Role.PREPARE:
        return any(run.program == advised[-1].program and run.role is advised[-1].role for run in runs)
    if advised and (advised[-1].invocation.flags or advised[-1].variables or not advised[-1].operands):
        return any(run.family == advised[-1].family or run.role is Role.CHECK for run in runs)
    return any(run.role in (Role.CHECK, Role.WORK, Role.SCRIPT) for run in runs)
