"""Sorts all that happened in an episode into what mattered, what did not work, and what was beside the point."""

from functools import cached_property

from gates import causes
from gates.changes import Change, changes_between
from gates.deeds import Deed, deeds_in
from gates.episodes import Episode
from gates.files import facts, is_config, is_source, name_of
from gates.goals import Pair
from gates.roles import MOVES, Role
from gates.runs import Run, mentions, runs_of, terms_of
from gates.trace import Call, Edit

_MOST_DEEDS = 4
_EVERYDAY = frozenset({"run", "error", "the", "not", "no", "to", "in", "is", "of", "for", "file", "tmp", "src", "test"})


class Fix:
    """The analysis of an episode that reached its goal."""

    def __init__(self, episode: Episode, success: Call, pair: Pair) -> None:
        self.episode = episode
        self.success = success
        self.failed, self.passed = pair
        self.goal = episode.goal
        self.cause = self.goal.cause
        self.output = episode.failure.output[:3000] + episode.failure.output[3000:][-5000:]
        self.tried, self._latest = self._sort_deeds()
        """What was done before a retry that failed in the same way, and what was done after the last of those."""
        self.edits = [deed.edit for deed in self._latest if deed.edit and not _is_scratch(deed.edit, episode)]
        self.source_edits = [edit for edit in self.edits if is_source(edit.path)]

    @property
    def outside_code(self) -> bool:
        """Whether the symptom itself shows that the code is not to blame."""
        return self.cause is not None and not self.cause.in_code

    @cached_property
    def changes(self) -> list[Change]:
        """How the command differed once the symptom was gone, and still did when it passed."""
        failure, last = self.episode.failure, self.episode.calls[-1]
        changes = changes_between(self.failed, failure, self.passed, self.success)
        if last is not self.success and self.episode.turn:
            early = {
                (change.kind, change.name) for change in changes_between(self.failed, failure, self.episode.turn, last)
            }
            changes = [change for change in changes if (change.kind, change.name) in early]
        moves = [deed.run for deed in self._latest if deed.run and deed.run.program.lower() in MOVES]
        if moves and not self.passed.moves and not self.failed.moves and failure.folder == self.success.folder:
            # The host's record of the folder may lag behind a `cd` that stood alone.
            alone = [run for call in self.episode.between if (run := runs_of(call)[-1:]) and run[0] is moves[-1]]
            if alone and (folder := moves[-1].folder(failure)) != self.failed.folder(failure):
                changes.append(Change("folder", failure.folder, folder))
        return changes

    @cached_property
    def deeds(self) -> list[Deed]:
        """The commands and config edits that mattered, in order."""
        done = [deed for deed in self._latest if deed.worked and self._could_be_step(deed)]
        done = list({_identity(deed): deed for deed in done}.values())
        told = [deed for deed in done if self.explains(deed)]
        prepared = [deed for deed in done if deed.edit or (deed.run and deed.run.role is Role.PREPARE)]
        if any(change.kind not in ("words", "folder") for change in self.changes):
            # The command was mended, so only what that needed, such as the environment it now runs in, is a step.
            mended = terms_of(" ".join(change.new for change in self.changes if change.kind != "escalation"))
            return [deed for deed in prepared if deed.run and mended & _terms(deed) or deed in told][-_MOST_DEEDS:]
        if told:
            # An edited manifest takes effect through whatever installs from it.
            first = done.index(told[0])
            return [deed for deed in done if deed in told or (deed in prepared and self._follows(deed, done, first))][
                -_MOST_DEEDS:
            ]
        return (prepared or done[-2:])[-_MOST_DEEDS:]

    @staticmethod
    def _follows(deed: Deed, done: list[Deed], first: int) -> bool:
        return deed.run is not None and (done.index(deed) > first or len(done) <= 3)

    def explains(self, deed: Deed) -> bool:
        """Whether the failure's own output points at this deed."""
        if deed.edit:
            names = facts(deed.edit, self.output)[1]
            return any(mentions(self.episode.symptom, name) for name in (*names, name_of(deed.edit.path)))
        if deed.run is None:
            return False
        own = terms_of(" ".join(self.failed.texts)) if self.cause is not causes.NO_COMMAND else frozenset()
        advised = len(deed.run.texts) > 1 and " ".join(deed.run.texts[:3]) in self.output
        files = [name for name in deed.run.operands if "." in name[1:] and mentions(self.episode.symptom, name)]
        return advised or bool((_terms(deed) - own) & terms_of(self.episode.symptom)) or bool(files and not self.goal.in_code)

    def _could_be_step(self, deed: Deed) -> bool:
        if deed.edit:
            return deed.edit in self.edits and is_config(deed.edit.path)
        run = deed.run
        if run is None or run.program.lower() in MOVES:
            return False
        return run.role is Role.PREPARE or (run.family != self.failed.family and not run.piped)

    def _sort_deeds(self) -> tuple[list[Deed], list[Deed]]:
        retries = {id(call): run for call, run in self.episode.attempts}
        last = self.episode.calls[-1]
        retries[id(last)] = self.episode.turn or self.passed
        tried: list[Deed] = []
        latest: list[Deed] = []
        for call in self.episode.calls[1:]:
            retry = retries.get(id(call))
            for deed in deeds_in(call, self._lead_up(call, retry) if retry else None):
                if any(deed.undoes(earlier) for earlier in tried[-20:]):
                    continue
                undone = [earlier for earlier in latest[-20:] if earlier.edit and deed.edit and deed.edit.added]
                undone = [earlier for earlier in undone if deed.undoes(earlier)]
                latest = [earlier for earlier in latest if earlier not in undone] if undone else [*latest, deed]
            if retry and call is not last:
                tried, latest = tried + latest, []
        return tried + [deed for deed in latest if not deed.worked and deed.run and deed.run.role is Role.PREPARE], latest

    def _lead_up(self, call: Call, retry: Run) -> list[Run]:
        """The commands before the retry in its own line, unless the failing line had them too."""
        runs = runs_of(call)
        before = {run.texts for run in runs_of(self.episode.failure)}
        at = next((at for at, run in enumerate(runs) if run.texts == retry.texts), 0)
        return [run for run in runs[:at] if run.texts not in before and run.program != "export"]


def _identity(deed: Deed) -> object:
    return deed.run.texts if deed.run else deed.edit


def _terms(deed: Deed) -> frozenset[str]:
    texts = deed.run.texts if deed.run else ()
    return terms_of(" ".join(text for text in texts if not is_source(text) or "." not in name_of(text)[1:-1])) - _EVERYDAY


def _is_scratch(edit: Edit, episode: Episode) -> bool:
    """A file that was written to try something out, and that the failing command has nothing to do with."""
    temporary = edit.path.startswith(("/tmp/", "/private/tmp/")) and not edit.path.startswith(episode.root or "\0")
    return temporary and name_of(edit.path) not in episode.failure.command
