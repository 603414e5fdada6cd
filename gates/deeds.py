"""What was done between a failure and its pass: commands that changed something, and edits."""

import re
from collections.abc import Iterable, Iterator

from gates.files import name_of
from gates.results import real_result
from gates.roles import MOVES, Role
from gates.runs import Run, runs_of
from gates.trace import Call, Edit, Result, Tool

UNSEEN = "(unseen)"
"""The path of an edit that we cannot see into, such as a subagent's or a script's."""

_ROUTINE = frozenset({"git add", "git commit", "git push", "git branch"})
_BRINGS_CODE = frozenset({"git checkout", "git switch", "git merge", "git rebase", "git reset", "git pull"})
_UNDOING = frozenset({"uninstall", "remove", "rm", "unset", "--unset", "unlink", "stop", "down", "deactivate"})


class Deed:
    """A command or an edit. `worked` is False for a command that itself failed."""

    __slots__ = ("edit", "run", "worked")

    def __init__(self, *, run: Run | None = None, edit: Edit | None = None, worked: bool = True) -> None:
        self.run, self.edit, self.worked = run, edit, worked

    @property
    def brings_code(self) -> bool:
        return self.run is not None and self.run.family in _BRINGS_CODE

    def undoes(self, earlier: "Deed") -> bool:
        if self.edit and earlier.edit:
            mine, theirs = self.edit, earlier.edit
            reverts = mine.deleted or (mine.added, mine.removed) == (theirs.removed, theirs.added)
            return name_of(mine.path) == name_of(theirs.path) and (reverts or not (mine.added or mine.removed))
        if self.run and _UNDOING.intersection(self.run.texts[:4]):
            touched = {name_of(earlier.edit.path)} if earlier.edit else earlier.run and _things(earlier.run)
            undone_before = earlier.run is not None and _UNDOING.intersection(earlier.run.texts[:4])
            return bool(touched and touched & _things(self.run)) and not undone_before
        return False


def _things(run: Run) -> set[str]:
    return {re.split(r"[=<>@]", operand)[0] for operand in run.operands} - {""}


def deeds_in(call: Call, runs: Iterable[Run] | None = None) -> Iterator[Deed]:
    """What a call changed, or what the given part of its command line did."""
    if call.result in (Result.REFUSED, Result.CANCELLED):
        return
    if call.tool is Tool.DELEGATE:
        yield Deed(edit=Edit(path=UNSEEN))
    if call.result is Result.OK or call.tool is Tool.SHELL:
        yield from (Deed(edit=edit) for edit in call.edits)
    if call.tool is not Tool.SHELL:
        return
    worked = runs is not None or real_result(call) is not Result.FAILED
    line = runs_of(call)
    for run in line if runs is None else runs:
        if run.role is Role.EDIT:
            yield from () if call.edits else (Deed(edit=edit) for edit in _edits_by(run))
        elif run.role in (Role.PREPARE, Role.WORK) and run.family not in _ROUTINE:
            if run.program != "export" or len(line) == 1 or all(other.role is Role.PREPARE for other in line):
                yield Deed(run=run, worked=worked)
        elif run.program.lower() in MOVES and runs is None and worked:
            yield Deed(run=run)


def _edits_by(run: Run) -> list[Edit]:
    invocation = run.invocation
    written = [redirect.target.text for redirect in invocation.command.redirects if redirect.writes]
    if written:
        return [Edit(path=written[0], added=invocation.command.heredoc or " ".join(invocation.operands))]
    if run.family in ("git checkout", "git restore"):
        return [Edit(path=path) for path in invocation.operands]
    if run.program in ("sed", "gsed", "perl") and len(operands := [word for word in invocation.operands if word]) > 1:
        script = operands[0].split(operands[0][1:2]) if operands[0].startswith("s") and len(operands[0]) > 3 else []
        removed, added = script[1:3] if len(script) > 2 else ("", operands[0])
        return [Edit(path=path, removed=removed, added=added) for path in operands[1:]]
    return [Edit(path=UNSEEN)]
