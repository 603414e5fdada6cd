"""What became of an injected lesson, and whether what it names still exists."""

import re
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from gates.fingerprint import Fingerprint
from gates.outcome.advice import Advice
from gates.outcome.parts import AppliedRemedy
from gates.output.result import real_result
from gates.output.symptom import excerpt, shows
from gates.redaction import hide_paths
from gates.shell.roles import Role
from gates.shell.runs import runs_of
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


def judge_outcome(advice: Advice | AppliedRemedy, symptom: str, calls: Iterable[Call]) -> Judgement:
    """Judge a lesson by the calls that followed its injection. A failure with another symptom blames nothing."""
    used = False
    judgement = Judgement(Outcome.UNUSED, "none of its steps was used")
    for count, call in enumerate(calls, 1):
        if call.result in (Result.REFUSED, Result.CANCELLED):
            continue
        result = real_result(call)
        if not used and advice.is_followed_by(call):
            if (
                result is Result.FAILED
                and not (advice.is_fulfilled_by(call) and advice.names_its_goal)
                and not _has_symptom(call, symptom)
            ):
                judgement = Judgement(Outcome.UNUSED, "its step itself failed")
                continue
            used, judgement = True, Judgement(Outcome.UNUSED, "its step was used, but no outcome followed")
        if not used or call.tool is not Tool.SHELL:
            continue
        if result is Result.FAILED and _has_symptom(call, symptom):
            return Judgement(Outcome.HARMED, "its step was used and the same symptom came back", count)
        if result is Result.OK and advice.is_fulfilled_by(call):
            if judgement.outcome is Outcome.UNUSED:
                judgement = Judgement(Outcome.HELPED, "its step was used and the command passed", count)
            # Any other work is only a guess at the goal, which the symptom coming back would disprove.
            if advice.names_its_goal or any(run.role is Role.CHECK for run in runs_of(call)):
                break
    return judgement


def missing_targets(fingerprint: Fingerprint | None, exists: Callable[[str], bool]) -> list[str]:
    """The project's files and folders that the lesson relies on and that are gone. `exists` takes a relative path."""
    targets = fingerprint.targets if fingerprint else ()
    inside = [
        each.name for each in targets if each.kind in ("file", "folder") and not re.match(r"[/<~$]|\.\.|.:", each.name)
    ]
    return [name for name in inside if not exists(name)]


def _has_symptom(call: Call, symptom: str) -> bool:
    """The paths in a lesson's symptom have been made relative."""
    return shows(symptom, call.output) or shows(symptom, hide_paths(excerpt(call.output), call.folder))
