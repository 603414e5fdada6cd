"""What was done between a failure and its pass: commands that changed something, and edits."""

import re
from collections.abc import Iterable, Iterator

from gates.episodes.episode import Episode
from gates.fix.files import is_code, is_scratch, is_source, name_of
from gates.output.result import only_reads, real_result
from gates.shell.roles import ROUTINE, Role
from gates.shell.runs import Run, runs_of, terms_of
from gates.trace import Call, Edit, Result, Tool

UNSEEN = "(unseen)"
"""The path of an edit that we cannot see into, such as a subagent's or a script's."""

INSTALLING = frozenset({"install", "add", "i", "get", "require", "sync", "ci", "deps.get"})
_UNDOING = frozenset({"uninstall", "remove", "rm", "unset", "--unset", "unlink", "stop", "down", "deactivate"})
_BRINGS_CODE = ("git checkout", "git switch", "git merge", "git rebase", "git reset", "git pull", "git stash")
_LOOK_BACK = 20


class Intervention:
    """A command or an edit. `worked` is False for a command that itself failed."""

    __slots__ = ("edit", "run", "worked")

    def __init__(self, *, run: Run | None = None, edit: Edit | None = None, worked: bool = True) -> None:
        self.run, self.edit, self.worked = run, edit, worked

    @property
    def prepares(self) -> bool:
        """What is left running in the background is there for the commands that follow."""
        return self.run is not None and (self.run.role is Role.PREPARE or self.run.invocation.command.after == "&")

    @property
    def builds(self) -> bool:
        return self.run is not None and self.run.job == "build"

    @property
    def is_routine(self) -> bool:
        return self.run is not None and self.run.family in ROUTINE

    @property
    def brings_code(self) -> bool:
        return self.run is not None and self.run.family.startswith(_BRINGS_CODE)

    @property
    def makes_a_path(self) -> bool:
        return self.run is not None and self.run.program in ("mkdir", "touch")

    @property
    def installs(self) -> bool:
        return self.run is not None and not self.is_routine and not INSTALLING.isdisjoint(self.run.texts[1:4])

    @property
    def terms(self) -> frozenset[str]:
        """The words of a command, but for the source files that it was pointed at."""
        texts = self.run.texts if self.run else ()
        return terms_of(" ".join(text for text in texts if " " not in text and not _names_a_source_file(text)))

    def undoes(self, earlier: "Intervention") -> bool:
        if self.edit and earlier.edit:
            mine, theirs = self.edit, earlier.edit
            reverts = mine.deleted or (mine.added, mine.removed) == (theirs.removed, theirs.added)
            return name_of(mine.path) == name_of(theirs.path) and (reverts or not (mine.added or mine.removed))
        return self.takes_away and not earlier.takes_away and bool(self._things & earlier._things)

    @property
    def takes_away(self) -> bool:
        return self.run is not None and not _UNDOING.isdisjoint(self.run.texts[:4])

    @property
    def _things(self) -> set[str]:
        if self.run is None:
            return {name_of(self.edit.path)} if self.edit else set()
        return {re.split(r"[=<>@]", operand)[0] for operand in self.run.operands} - {""}


def _names_a_source_file(word: str) -> bool:
    """The dot in `vitest@3.2` is a version's."""
    stem, _, ending = name_of(word).rpartition(".")
    return bool(stem) and ending[:1].isalpha() and is_source(word)


def sort_interventions(episode: Episode) -> tuple[list[Intervention], list[Intervention]]:
    """What left the symptom as it was, and what was done after the last of that. What was undone is in neither."""
    retries = {id(call): run for call, run in (*episode.attempts, *filter(None, [episode.turn]))}
    tried: list[Intervention] = []
    latest: list[Intervention] = []
    for call in episode.calls[1:]:
        retry = retries.get(id(call))
        for intervention in _interventions_in(call, _lead_up(call, retry, episode.failed_call) if retry else None):
            if not _is_aside(intervention, episode) and not any(map(intervention.undoes, tried[-_LOOK_BACK:])):
                latest = _with(intervention, latest)
        if retry and call is not episode.calls[-1]:
            tried, latest = tried + latest, []
    return tried + [
        intervention for intervention in latest if intervention.prepares and not intervention.worked
    ], latest


def _with(intervention: Intervention, interventions: list[Intervention]) -> list[Intervention]:
    """An edit and its exact reverse cancel out."""
    reverses = intervention.edit is not None and intervention.edit.added
    undone = [each for each in interventions[-_LOOK_BACK:] if reverses and each.edit and intervention.undoes(each)]
    return [each for each in interventions if each not in undone] if undone else [*interventions, intervention]


def _lead_up(call: Call, retry: Run, failure: Call) -> list[Run]:
    """The commands before the retry in its own line, unless the failing line had them too."""
    runs = runs_of(call)
    before = {run.texts for run in runs_of(failure) if run.family not in ROUTINE}
    at = next((at for at, run in enumerate(runs) if run.texts == retry.texts), 0)
    return [run for run in runs[:at] if run.texts not in before and not run.sets_variables]


def _is_aside(intervention: Intervention, episode: Episode) -> bool:
    """A file that was written to try something out, and that the failing command has nothing to do with."""
    if intervention.edit is None or not is_scratch(intervention.edit.path, episode.root):
        return False
    return name_of(intervention.edit.path) not in episode.failed_call.command


def _interventions_in(call: Call, runs: Iterable[Run] | None) -> Iterator[Intervention]:
    """What a call changed, or what the given part of its command line did."""
    if call.result in (Result.REFUSED, Result.CANCELLED):
        return
    if call.tool is Tool.DELEGATE:
        yield Intervention(edit=Edit(path=UNSEEN))
    if call.result is Result.OK or call.tool is Tool.SHELL:
        yield from (Intervention(edit=edit) for edit in call.edits)
    if call.tool is not Tool.SHELL or only_reads(call.command):
        return
    worked = runs is not None or real_result(call) is not Result.FAILED
    line = runs_of(call)
    only_prepares = all(run.role in (Role.PREPARE, Role.PLUMBING) for run in line)
    for run in line if runs is None else runs:
        if run.role is Role.EDIT or _runs_a_scratch_script(run) or _moves_code(run):
            yield from () if call.edits else (Intervention(edit=edit) for edit in _edits_by(run))
        elif run.role in (Role.PREPARE, Role.WORK) and (only_prepares or not run.sets_variables):
            yield Intervention(run=run, worked=worked)


def _runs_a_scratch_script(run: Run) -> bool:
    script = run.family.rpartition(" ")[2]
    return "." in script and any(text.endswith(script) and is_scratch(text, "") for text in run.texts)


def _moves_code(run: Run) -> bool:
    return run.family in ("rm", "mv", "cp", "touch", "git rm") and any(map(is_code, run.invocation.operands))


def _edits_by(run: Run) -> list[Edit]:
    invocation = run.invocation
    operands = [word for word in invocation.operands if word]
    if written := [redirect.target.text for redirect in invocation.command.redirects if redirect.writes]:
        return [Edit(path=written[0], added=invocation.command.heredoc or " ".join(operands))]
    if run.family in ("git checkout", "git restore") or _moves_code(run):
        return [Edit(path=path, deleted=run.family.endswith("rm")) for path in operands]
    if run.program in ("sed", "gsed", "perl") and len(operands) > 1:
        script, *paths = operands
        parts = script.split(script[1]) if script.startswith("s") and len(script) > 3 else []
        removed, added = parts[1:3] if len(parts) > 2 else ("", script)
        return [Edit(path=path, removed=removed, added=added) for path in paths]
    return [Edit(path=UNSEEN)]
