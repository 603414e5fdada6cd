"""Sorts all that happened in an episode into what mattered, what did not work, and what was beside the point.

Agents change several things at once. Where the failure's own output points at one of them, that one is the fix.
"""

from functools import cached_property

from gates.episodes.episode import Attempt, Episode
from gates.episodes.retry import Retry
from gates.fix.arguments import flag_name
from gates.fix.attempt_diff import differences
from gates.fix.command_diff import SURROUNDINGS, Difference, DifferenceKind
from gates.fix.files import facts, is_config, is_source, name_of
from gates.fix.interventions import Intervention, sort_interventions, stops_at_a_conflict
from gates.output import causes
from gates.output.result import only_reads
from gates.patterns import vocabulary
from gates.shell.roles import TASK_RUNNERS, Role
from gates.shell.runs import mentions, runs_of, terms_of
from gates.trace import Call, Edit

_MOST_INTERVENTIONS = 4
_SOON = 4
_DELIBERATE = SURROUNDINGS | {
    DifferenceKind.COMMAND,
    DifferenceKind.SYNTAX,
    DifferenceKind.FOLDER,
    DifferenceKind.SLASHES,
}
"""Nobody changes these in passing, as they do a flag or an operand."""
_OF_THE_LINE = (causes.NO_COMMAND, causes.NO_OPTION, causes.GLOB, causes.SHELL_SYNTAX)
"""No permission mends these."""
_OF_THE_FOLDER = (causes.SETUP, causes.NO_OPTION)
"""Going to another folder is enough to mend these."""
_EVERYDAY = vocabulary("run error the not no to in is of for file tmp src test all with and use was")


class Fix:
    """The analysis of an episode that reached its goal."""

    def __init__(self, episode: Episode, success: Call, retry: Retry) -> None:
        self.episode = episode
        self.success = success
        self.failed, self.passed = retry
        self.failure = episode.failure
        self.cause = self.failure.cause
        self.output = episode.failed_call.output[:3000] + episode.failed_call.output[3000:][-5000:]
        self.tried, self._latest = sort_interventions(episode)
        """What was done before a retry that failed in the same way, and what was done after the last of those."""
        if self.failed.family == "git push" and any(map(stops_at_a_conflict, episode.between)):
            self._latest = [
                intervention for intervention in self._latest if intervention.run
            ]  # the edits only settled it
        self.edits = [intervention.edit for intervention in self._latest if intervention.edit]
        self.source_edits = [edit for edit in self.edits if is_source(edit.path) or self._is_faulted_prose(edit)]
        self.brought_code = any(intervention.brings_code and intervention.worked for intervention in self._latest)

    def _is_faulted_prose(self, edit: Edit) -> bool:
        """To a check of the documentation, that is the source."""
        return not is_config(edit.path) and mentions(self.failure.symptom, name_of(edit.path))

    def differences_in(self, attempt: Attempt) -> list[Difference]:
        return differences(self.failure, Attempt(self.episode.failed_call, self.failed), attempt)

    @cached_property
    def all_differences(self) -> list[Difference]:
        """How the command differed once the symptom was gone, and still did when it passed."""
        found = self.differences_in(Attempt(self.success, self.passed))
        turn = self.episode.turn
        if turn and turn.call is not self.success:
            early = {(change.kind, change.name) for change in self.differences_in(turn)}
            is_replaced = turn.run.family == self.passed.family != self.failed.family  # however it was launched
            found = [
                change
                for change in found
                if (change.kind, change.name) in early or (is_replaced and change.kind is DifferenceKind.COMMAND)
            ]
        return found or self._unrecorded_move()

    def _unrecorded_move(self) -> list[Difference]:
        """A host's record of the folder can lag behind a `cd`. If nothing else was done, a new `cd` was the fix."""
        if self.failed.moves or self.edits or self._done or self.failure.in_code or self.cause is causes.TRANSIENT:
            return []
        calls = [call for call in self.episode.calls[1:] if "cd " in call.command]
        moves = [(call, run) for call in calls for run in runs_of(call) if run.is_move]
        return [Difference(DifferenceKind.FOLDER, "", run.folder(call)) for call, run in moves[-1:]]

    @cached_property
    def key_differences(self) -> list[Difference]:
        """The differences that mattered, the point of the fix first."""
        found = self.all_differences
        if self.cause in _OF_THE_LINE and len(found) > 1:
            found = [change for change in found if change.kind is not DifferenceKind.ESCALATION]
        if self.cause is causes.NO_PACKAGE and any(
            intervention.installs and self.explains(intervention) for intervention in self._done
        ):
            found = [change for change in found if change.kind is not DifferenceKind.VARIABLE or self.points_at(change)]
        prepared = any(
            intervention.edit or intervention.prepares or self.explains(intervention) for intervention in self._done
        )
        if not self.failure.unusable and (prepared or any(change.kind in SURROUNDINGS for change in found)):
            found = [change for change in found if not self._only_respells_the_program(change)]
        if self._only_gets_round_the_task():
            found = [change for change in found if change.kind not in (DifferenceKind.COMMAND, DifferenceKind.WRAPPER)]
        if weighty := [change for change in found if change.kind in _DELIBERATE or self.points_at(change)]:
            return sorted(weighty, key=self._rank)
        return [] if prepared or self.source_edits else sorted(found, key=lambda change: not change.new)

    def _only_respells_the_program(self, change: Difference) -> bool:
        """As `pip` for `pip3`."""
        return change.kind is DifferenceKind.COMMAND and self.failed.family == self.passed.family

    def _only_gets_round_the_task(self) -> bool:
        """As `npx vitest` does `npm test`, once what the output complained of has been installed."""
        is_same_job = self.failed.job != "" and self.failed.job == self.passed.job
        is_its_tool = is_same_job and self.failed.program in TASK_RUNNERS and self.passed.program not in TASK_RUNNERS
        return (
            is_its_tool
            and not self.failure.unusable
            and any(each.installs and self.explains(each) for each in self._done)
        )

    def _rank(self, change: Difference) -> tuple[bool, ...]:
        is_replaced = self.failure.unusable or (self.failed.stem != self.passed.stem and self.cause is not causes.GLOB)
        always_first = change.kind is DifferenceKind.ESCALATION or (
            change.kind is DifferenceKind.COMMAND and is_replaced
        )
        return not always_first, not self.points_at(change)

    def points_at(self, change: Difference) -> bool:
        """Whether the failure's own output blames what went, or it or the person asks for what came."""
        if change.kind is DifferenceKind.QUOTING:
            return self.cause in (causes.GLOB, causes.SHELL_SYNTAX, causes.BACKTICKS)
        if change.kind not in (DifferenceKind.FLAG, DifferenceKind.VARIABLE, DifferenceKind.WRAPPER):
            return False
        return self.blames(change) or (bool(change.new) and not change.old and self._asks_for(change.name))

    def blames(self, change: Difference) -> bool:
        name = flag_name(change.old)
        value = change.old[len(name) + 1 :].strip("'\"")
        if change.kind is DifferenceKind.WORDS or not change.old:
            return any(self.failure.names(word.strip("'\"")) for word in change.old.split()[:20])
        lost = terms_of(value) - terms_of(change.new) if change.new else frozenset()
        return self.failure.names(name) or self.failure.names(value) or not lost.isdisjoint(self._symptom_terms)

    def _asks_for(self, name: str) -> bool:
        is_advised = len(name) > 2 and mentions(self.output, name) and "usage:" not in self.output.lower()
        is_advised = is_advised or mentions(self.episode.said, name)
        return is_advised or any(len(term) > 3 for term in terms_of(name) & self._symptom_terms)

    @cached_property
    def _symptom_terms(self) -> frozenset[str]:
        return terms_of(self.failure.symptom) - _EVERYDAY

    @cached_property
    def _done(self) -> list[Intervention]:
        """All that could be a step, once each."""
        done = [
            intervention for intervention in self._latest if intervention.worked and self._could_be_step(intervention)
        ]
        return list(
            {
                intervention.run.texts if intervention.run else intervention.edit: intervention for intervention in done
            }.values()
        )

    def _could_be_step(self, intervention: Intervention) -> bool:
        if intervention.run is None:
            settles_a_conflict = self.brought_code and self.failed.program == "git"
            return intervention.edit is not None and _changes_config(intervention.edit) and not settles_a_conflict
        if "--continue" in intervention.run.texts and self.failed.program == "git":
            return False
        if intervention.is_routine:
            is_asked_for = (
                intervention.run.program != self.failed.program
                and intervention.run.family.split()[-1] in self._symptom_terms
            )
            is_named = (
                self.failed.program != "git"
                and not self.edits
                and any(map(self.failure.names, intervention.run.operands))
            )
            return is_asked_for or (
                intervention.run.family == "git add" and (self.cause is causes.UNFORMATTED or is_named)
            )
        return intervention.prepares or (
            intervention.run.outline != self.failed.outline and self._is_other_work(intervention)
        )

    def _is_other_work(self, intervention: Intervention) -> bool:
        run = intervention.run
        return bool(run and not run.piped and (run.family != self.failed.family or run.task != self.failed.task))

    @cached_property
    def interventions(self) -> list[Intervention]:
        """The commands and config edits that mattered, in order."""
        told = [intervention for intervention in self._done if self.explains(intervention)]
        prepared = [intervention for intervention in self._done if intervention.edit or intervention.prepares]
        if any(change.kind is not DifferenceKind.FOLDER for change in self.key_differences):
            # The command was mended, so only what that needed, such as the environment it now runs in, is a step.
            mended = terms_of(
                " ".join(change.new for change in self.key_differences if change.kind is not DifferenceKind.ESCALATION)
            )
            kept = [
                intervention
                for intervention in prepared
                if intervention in told or (mended - _EVERYDAY - self.failed.terms) & intervention.terms
            ]
        elif told:
            # An edited manifest takes effect through whatever installs from it.
            after = self._done[self._done.index(told[0]) :] if len(self._done) > 3 else self._done
            kept = [
                intervention
                for intervention in self._done
                if intervention in told or (intervention.prepares and intervention in after)
            ]
        elif (self.key_differences and self.cause in _OF_THE_FOLDER) or self._was_all_other_work():
            kept = []
        else:
            built = [
                intervention
                for intervention in self._done
                if intervention in prepared or (intervention.run and intervention.run.job == "build")
            ]
            kept = built if prepared else [] if self.key_differences else self._done[-2:]
        return ([intervention for intervention in kept if not self._is_the_same_command(intervention)] or kept)[
            -_MOST_INTERVENTIONS:
        ]

    def _is_the_same_command(self, intervention: Intervention) -> bool:
        """On something else. If anything more was done, this only went round the trouble."""
        return (
            intervention.run is not None and intervention.run.family == self.failed.family and not intervention.installs
        )

    def _was_all_other_work(self) -> bool:
        """Whoever applies a remedy soon tries the command again."""
        if self.failure.outside_code or not self._done:
            return False
        acts = [call for call in self.episode.calls[1:] if call.command and not only_reads(call.command)]
        recent = {run.texts for call in acts[-_SOON:] for run in runs_of(call)}
        return all(intervention.run and intervention.run.texts not in recent for intervention in self._done)

    @cached_property
    def key_intervention(self) -> Intervention | None:
        """The intervention that is the point of the fix, unless a change to the command is."""
        told = [intervention for intervention in self.interventions if self.explains(intervention)]
        if any(change.kind is not DifferenceKind.FOLDER for change in self.key_differences) or (
            self.key_differences and not told
        ):
            return None
        edits = [intervention for intervention in self.interventions if intervention.edit]
        specific = [
            intervention
            for intervention in self.interventions
            if intervention.run and (intervention.run.operands or intervention.run.job)
        ]
        return min(
            told or edits or specific or self.interventions,
            key=lambda intervention: intervention.kills or intervention.takes_away,
            default=None,
        )

    def explains(self, intervention: Intervention) -> bool:
        """Whether the failure's own output points at this intervention."""
        symptom = self.failure.symptom
        if intervention.run is None:
            names = (
                (*facts(intervention.edit, self.output)[1], name_of(intervention.edit.path))
                if intervention.edit
                else ()
            )
            return any(mentions(symptom, name) for name in names)
        if intervention.run.formats:
            return self.cause is causes.UNFORMATTED
        if (
            len(intervention.run.texts) > 1
            and " ".join(intervention.run.texts[:3]) in self.output
            and not intervention.is_routine
        ):
            return True
        own = terms_of(" ".join(self.failed.texts)) if self.cause is not causes.NO_COMMAND else frozenset()
        files = [name for name in intervention.run.operands if "." in name[1:] and mentions(symptom, name)]
        return bool((intervention.terms - own) & self._symptom_terms) or (bool(files) and not self.failure.in_code)

    @property
    def kinds(self) -> set[DifferenceKind]:
        return {change.kind for change in self.key_differences}

    @property
    def words(self) -> Difference | None:
        """How the operands differed, whether or not that mattered."""
        return next((change for change in self.all_differences if change.kind is DifferenceKind.WORDS), None)

    @property
    def heredoc_changed(self) -> bool:
        return self.failed.invocation.command.heredoc != self.passed.invocation.command.heredoc

    @property
    def waited(self) -> bool:
        """Whether the agent slept before the pass, and had not before the failure."""
        slept = any("sleep " in call.command for call in self.episode.calls[1:])
        return slept and "sleep " not in self.episode.failed_call.command

    @property
    def only_reformats(self) -> bool:
        """Whether running a formatter, or a linter's own fixer, was all that it took."""
        intervention = self.key_intervention
        return bool(intervention and intervention.run and intervention.run.formats and not self.source_edits)

    @property
    def is_throwaway(self) -> bool:
        return self.failed.role in (Role.SCRIPT, Role.EDIT)


def _changes_config(edit: Edit) -> bool:
    """As against putting a file back as it was."""
    return is_config(edit.path) and bool(edit.added or edit.removed or edit.deleted)
