"""A lesson's title says the point: the problem, then the remedy."""

import re

from gates import causes
from gates.changes import Change
from gates.fix import Fix
from gates.runs import called, mentions
from gates.steps import deed_step, folder_name, project_root

_LONGEST_GIST = 60
_LONGEST_QUOTE = 48

_PROBLEMS = {
    causes.NETWORK: "{command} cannot reach the network",
    causes.NO_SERVICE: "{command} cannot connect",
    causes.PORT_TAKEN: "{command} finds its port in use",
    causes.UNFORMATTED: "{command} rejects unformatted code",
    causes.SHELL_SYNTAX: "The shell cannot parse the {command} line",
    causes.GLOB: "zsh takes an argument of {command} for a glob",
}


def title_of(fix: Fix, symptom: str) -> str:
    """`symptom` has been redacted, so a part of it may be quoted."""
    return f"{_problem(fix, symptom)}: {_remedy(fix)}"


def leading_changes(fix: Fix) -> list[Change]:
    """The changes that explain the fix: those that the symptom points at, or else those of the most telling kind."""
    changes = fix.changes
    if not changes or changes[0].kind == "escalation":
        return changes[:1]
    if fix.cause is causes.GLOB and (quoted := [change for change in changes if change.kind == "quoting"]):
        return quoted[:1]
    blamed = [change for change in changes if change.kind == "flag" and change.old and fix.goal.names(change.name)]
    if blamed and not any(change.kind == "command" for change in changes):
        return blamed + [change for change in changes if change.kind == "flag" and change.new][:1]
    kinds = [change.kind for change in changes if change.kind != "quoting"] or ["quoting"]
    same = [change for change in changes if change.kind == kinds[0]]
    advised = [change for change in same if change.new and mentions(fix.output, change.name)]
    return advised or [change for change in same if change.new] or same


def _problem(fix: Fix, symptom: str) -> str:
    failed = fix.failed
    command = f"`{called(failed)}`" if failed.words else "A command"
    kinds = {change.kind for change in fix.changes}
    if "escalation" in kinds:
        offline = fix.cause is causes.NETWORK
        return f"The sandbox has no network, as {command} found" if offline else f"The sandbox blocks {command}"
    if fix.cause is causes.NO_COMMAND:
        program = fix.goal.missing or failed.program
        return f"`{program}` is not on the PATH" if kinds & {"wrapper", "variable"} else f"`{program}` is not available"
    if fix.cause is causes.NO_OPTION:
        for change in fix.changes:
            if change.kind == "flag" and change.old and fix.goal.names(change.name):
                return f"{command} has no `{_rejected_flag(change.name, symptom)}`"
            if change.kind == "command" and fix.goal.names(change.old.rpartition(" ")[2]):
                return f"There is no {command}"
    if fix.cause is causes.NO_PACKAGE and (
        name := re.search(r"['\"`]([\w@./-]{1,50})['\"`]|(?:--|named) ([\w/.-]+)", symptom)
    ):
        return f"{command} cannot find `{name[1] or name[2]}`"
    if fix.cause in _PROBLEMS:
        return _PROBLEMS[fix.cause].format(command=command)
    gist = _gist(symptom, failed.program)
    return f'{command} fails with "{gist}"' if gist else f"{command} fails"


def _rejected_flag(flag: str, symptom: str) -> str:
    letter = symptom.rpartition(" -- ")[2].strip("'‘’")
    return f"-{letter}" if len(letter) == 1 else flag


def _gist(symptom: str, program: str) -> str:
    """The first clause of the symptom that says something."""
    clauses = [clause.strip(" .()[]*") for clause in re.split(r": |\. |; | \(|\) |, ", symptom.replace('"', "'"))]
    said = [clause for clause in clauses if causes.cause_of(clause) and " " in clause]
    said = said or [clause for clause in clauses if len(clause.split()) > 2 or not clause.isascii()]
    said = said or [clause for clause in clauses if clause and clause.lower() not in ("error", "fatal", program)][-1:]
    if not said:
        return ""
    return said[0] if len(said[0]) <= _LONGEST_GIST else said[0][:_LONGEST_GIST].rpartition(" ")[0] + "..."


def _remedy(fix: Fix) -> str:
    leading = leading_changes(fix)
    if fix.deeds and (not leading or leading[0].kind in ("words", "quoting")):
        deed = next((deed for deed in fix.deeds if fix.explains(deed)), fix.deeds[0])
        step = deed_step(deed, fix)
        if deed.run is None:
            return step[0].lower() + step[1:]
        return f"run `{step if len(step) <= _LONGEST_QUOTE else called(deed.run)}` first"
    return _for_changes(leading, fix) if leading else "run it again"


def _for_changes(changes: list[Change], fix: Fix) -> str:
    first = changes[0]
    if first.kind == "escalation":
        return "ask for escalated permissions"
    if first.kind == "folder":
        folder = folder_name(first.new, fix.episode.root)
        return f"run it from {project_root(fix.episode.root)}" if folder == "." else f"run it in `{folder}`"
    if first.kind == "quoting":
        return "quote it" if fix.cause is causes.GLOB else f"write `{first.new}`" if _short(first.new) else "quote it"
    if first.kind == "wrapper":
        return f"run it through `{first.new}`" if first.new else f"run it without `{first.old}`"
    added = [change for change in changes if change.new][:2]
    if not added:
        return f"leave out {_listed([change.name for change in changes[:2]])}"
    texts = [text if _short(text := _spelled(change, fix)) else change.name for change in added]
    if not all(map(_short, texts)):
        return "change its arguments"
    replaces = first.kind == "command" or any(change.old for change in changes)
    verb = "set" if first.kind == "variable" else "use" if replaces else "add"
    return f"{verb} {_listed(texts)}"


def _spelled(change: Change, fix: Fix) -> str:
    joined_by_us = change.kind == "flag" and change.new not in fix.passed.texts
    if joined_by_us and re.search(r"[ /]", change.new):
        return change.name
    return change.new.replace("=", " ", 1) if joined_by_us else change.new.removesuffix("=") or change.name


def _short(text: str) -> bool:
    return len(text) <= _LONGEST_QUOTE and "\n" not in text


def _listed(texts: list[str]) -> str:
    return " and ".join(f"`{text}`" for text in texts)
