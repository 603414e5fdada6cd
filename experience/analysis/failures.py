"""Sorts failed calls into classes."""

from gates.causes import NO_COMMAND, cause_of
from gates.symptom import excerpt, normalise, symptom_of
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
_HOOK_CUES = ("pre-commit", "hook id:", "husky", "lefthook", "lint-staged", "commit-msg")


def classify(call: Call, result: Result, commands: tuple[str, ...], looks: bool) -> tuple[str, str]:
    """The class and symptom of a call with this real result; both are empty if nothing went wrong."""
    opening = call.output[:300].lower()
    if result is Result.REFUSED:
        return (REFUSAL, call.objection) if call.declined else (BLOCKED, _first_line(call))
    if result is not Result.FAILED:
        return "", ""
    if call.tool is Tool.EDIT or "apply_patch" in commands:
        for name, cues in _EDIT_CUES.items():
            if any(cue in opening for cue in cues):
                return name, _first_line(call)
    symptom = symptom_of(call.output) if call.tool is Tool.SHELL else _first_line(call)
    cause = cause_of(symptom)
    if cause is NO_COMMAND and call.tool is Tool.SHELL:
        return NOT_FOUND, symptom
    if "git commit" in commands and any(cue in excerpt(call.output).lower() for cue in _HOOK_CUES):
        return PRE_COMMIT, symptom
    found_nothing = looks and call.tool is Tool.SHELL and (cause is None or cause.in_code) and call.exit_code in (1, None)
    return ("", "") if found_nothing else (OTHER, symptom)


def _first_line(call: Call) -> str:
    text = call.output[:1000]
    return normalise(text.strip().partition("\n")[0])
