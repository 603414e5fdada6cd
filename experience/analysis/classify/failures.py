"""Sorts failed calls into classes."""

from gates.output.causes import NO_COMMAND, cause_of
from gates.output.symptom import excerpt, normalise, symptom_of, troubling_lines
from gates.trace import Call, Result, Tool

UNREAD = "edit before read"
STALE = "stale edit target"
REFUSAL = "user refusal"
BLOCKED = "blocked by a rule"
PRE_COMMIT = "pre-commit failure"
NOT_FOUND = "command not found"
OTHER = "other"

_EDIT_CUES = {
    UNREAD: ("not been read", "read it first", "read the file first", "requires reading"),
    STALE: (
        *("to replace not found", "old_string was not found", "modified since", "unexpectedly modified"),
        *("changed since", "failed to find expected lines", "failed to find context"),
    ),
}
_NO_SUCH_PROGRAM = 127
_RUNS_HOOKS = frozenset(("git commit", "pre-commit", "pre-commit run"))
_HOOK_CUES = ("pre-commit", "hook id:", "husky", "lefthook", "lint-staged", "commit-msg", "....failed")


def classify(call: Call, result: Result, commands: tuple[str, ...], looks: bool) -> tuple[str, str]:
    """The class and symptom of a call with this real result; both are empty if nothing went wrong."""
    opening = call.output[:500].lower()
    if result is Result.REFUSED:
        return (REFUSAL, call.objection) if call.declined else (BLOCKED, _first_line(call))
    if result is not Result.FAILED:
        return "", ""
    if call.tool is Tool.EDIT or "apply_patch" in commands:
        for name, cues in _EDIT_CUES.items():
            if any(cue in opening for cue in cues):
                return name, _first_line(call)
    symptom = symptom_of(call.output) if call.tool is Tool.SHELL else _first_line(call)
    if call.exit_code == _NO_SUCH_PROGRAM:  # Whatever else the shell printed as it started.
        symptom = next((line for line in troubling_lines(call.output) if cause_of(line) is NO_COMMAND), symptom)
    cause = cause_of(symptom)
    if cause is NO_COMMAND and call.tool is Tool.SHELL:
        return NOT_FOUND, symptom
    if _RUNS_HOOKS.intersection(commands) and any(map(excerpt(call.output).lower().__contains__, _HOOK_CUES)):
        return PRE_COMMIT, symptom
    found_nothing = (
        looks and call.tool is Tool.SHELL and (cause is None or cause.in_code) and call.exit_code in (1, None)
    )
    return ("", "") if found_nothing else (OTHER, symptom)


def _first_line(call: Call) -> str:
    """A tool says first what went wrong, unless a warning comes before it."""
    lines = call.output[:2000].strip().split("\n", 2)
    return normalise(lines[1] if "warning: " in lines[0] and lines[1:] else lines[0])
