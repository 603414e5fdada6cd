"""Sorts all that happened in an episode into what mattered, what did not work, and what was beside the point.

Agents change several things at once. Where the failure's own output points at one of them, that one is the fix.
"""

from functools import cached_property

from gates.episodes.episode import Attempt, Episode
from gates.episodes.retry import Link
from gates.fix.arguments import flag_name
from gates.fix.attempt_diff import differences
from gates.fix.command_diff import SURROUNDINGS, Change, Kind
from gates.fix.files import facts, is_config, is_source, name_of
from gates.fix.interventions import Deed, sort_deeds, stops_at_a_conflict
from gates.output import causes
from gates.output.result import only_reads
from gates.patterns import vocabulary
from gates.shell.roles import TASK_RUNNERS, Role
from gates.shell.runs import mentions, runs_of, terms_of
from gates.trace import Call, Edit

_MOST_DEEDS = 4
_SOON = 4
_DELIBERATE = SURROUNDINGS | {Kind.COMMAND, Kind.SYNTAX, Kind.FOLDER, Kind.SLASHES}
"""Nobody changes these in passing, as they do a flag or an operand."""
_OF_THE_LINE = (causes.NO_COMMAND, causes.NO_OPTION, causes.GLOB, causes.SHELL_SYNTAX)
"""No permission mends these."""
_OF_THE_FOLDER = (causes.SETUP, causes.NO_OPTION)
"""Going to another folder is enough to mend these."""
_EVERYDAY = vocabulary("run error the not no to in is of for file tmp src test all with and use was")


class Fix:
    """The analysis of an episode that reached its goal."""

    def __init__(self, episode: Episode, success: Call, link: Link) -> None:
        self.episode = episode
        self.success = success
        self.failed, self.passed = link
        self.goal = episode.goal
        self.cause = self.goal.cause
        self.output = episode.failure.output[:3000] + episode.failure.output[3000:][-5000:]
        self.tried, self._latest = sort_deeds(episode)
        """What was done before a retry that failed in the same way, and what was done after the last of those."""
        if self.failed.family == "git push" and any(map(stops_at_a_conflict, episode.between)):
            self._latest = [deed for deed in self._latest if deed.run]  # the edits only settled it
        self.edits = [deed.edit for deed in self._latest if deed.edit]
        self.source_edits = [edit for edit in self.edits if is_source(edit.path) or self._is_faulted_prose(edit)]
        self.brought_code = any(deed.brings_code and deed.worked for deed in self._latest)

    def _is_faulted_prose(self, edit: Edit) -> bool:
        """To a check of the documentation, that is the source."""
        return not is_config(edit.path) and mentions(self.goal.symptom, name_of(edit.path))

    def differences_in(self, attempt: Attempt) -> list[Change]:
        return differences(self.goal, Attempt(self.episode.failure, self.failed), attempt)

    @cached_property
    def differences(self) -> list[Change]:
        """How the command differed once the symptom was gone, and still did when it passed."""
        found = self.differences_in(Attempt(self.success, self.passed))
        turn = self.episode.turn
        if turn and turn.call is not self.success:
            early = {(change.kind, change.name) for change in self.differences_in(turn)}
            is_replaced = turn.run.family == self.passed.family != self.failed.family  # however it was launched
            found = [
                change
                for change in found
                if (change.kind, change.name) in early or (is_replaced and change.kind is Kind.COMMAND)
            ]
        return found or self._unrecorded_move()

    def _unrecorded_move(self) -> list[Change]:
        """A host's record of the folder can lag behind a `cd`. If nothing else was done, a new `cd` was the fix."""
        if self.failed.moves or self.edits or self._done or self.goal.in_code or self.cause is causes.TRANSIENT:
            return []
        calls = [call for call in self.episode.calls[1:] if "cd " in call.command]
        moves = [(call, run) for call in calls for run in runs_of(call) if run.is_move]
        return [Change(Kind.FOLDER, "", run.folder(call)) for call, run in moves[-1:]]

    @cached_property
    def changes(self) -> list[Change]:
        """The differences that mattered, the point of the fix first."""
        found = self.differences
        if self.cause in _OF_THE_LINE and len(found) > 1:
            found = [change for change in found if change.kind is not Kind.ESCALATION]
        if self.cause is causes.NO_PACKAGE and any(deed.installs and self.explains(deed) for deed in self._done):
            found = [change for change in found if change.kind is not Kind.VARIABLE or self.points_at(change)]
        prepared = any(deed.edit or deed.prepares or self.explains(deed) for deed in self._done)
        if not self.goal.unusable and (prepared or any(change.kind in SURROUNDINGS for change in found)):
            found = [change for change in found if not self._only_respells_the_program(change)]
        if self._only_gets_round_the_task():
            found = [change for change in found if change.kind not in (Kind.COMMAND, Kind.WRAPPER)]
        if weighty := [change for change in found if change.kind in _DELIBERATE or self.points_at(change)]:
            return sorted(weighty, key=self._rank)
        return [] if prepared or self.source_edits else sorted(found, key=lambda change: not change.new)

    def _only_respells_the_program(self, change: Change) -> bool:
        """As `pip` for `pip3`."""
        return change.kind is Kind.COMMAND and self.failed.family == self.passed.family

    def _only_gets_round_the_task(self) -> bool:
        """As `npx vitest` does `npm test`, once what the output complained of has been installed."""
        is_same_job = self.failed.job != "" and self.failed.job == self.passed.job
        is_its_tool = is_same_job and self.failed.program in TASK_RUNNERS and self.passed.program not in TASK_RUNNERS
        return (
            is_its_tool and not self.goal.unusable and any(each.installs and self.explains(each) for each in self._done)
        )

    def _rank(self, change: Change) -> tuple[bool, ...]:
        is_replaced = self.goal.unusable or (self.failed.stem != self.passed.stem and self.cause is not causes.GLOB)
        always_first = change.kind is Kind.ESCALATION or (change.kind is Kind.COMMAND and is_replaced)
        return not always_first, not self.points_at(change)

    def points_at(self, change: Change) -> bool:
        """Whether the failure's own output blames what went, or it or the person asks for what came."""
        if change.kind is Kind.QUOTING:
            return self.cause in (causes.GLOB, causes.SHELL_SYNTAX, causes.BACKTICKS)
        if change.kind not in (Kind.FLAG, Kind.VARIABLE, Kind.WRAPPER):
            return False
        return self.blames(change) or (bool(change.new) and not change.old and self._asks_for(change.name))

    def blames(self, change: Change) -> bool:
        name = flag_name(change.old)
        value = change.old[len(name) + 1 :].strip("'\"")
        if change.kind is Kind.WORDS or not change.old:
            return any(self.goal.names(word.strip("'\"")) for word in change.old.split()[:20])
        lost = terms_of(value) - terms_of(change.new) if change.new else frozenset()
        return self.goal.names(name) or self.goal.names(value) or not lost.isdisjoint(self._symptom_terms)

    def _asks_for(self, name: str) -> bool:
        is_advised = len(name) > 2 and mentions(self.output, name) and "usage:" not in self.output.lower()
        is_advised = is_advised or mentions(self.episode.said, name)
        return is_advised or any(len(term) > 3 for term in terms_of(name) & self._symptom_terms)

    @cached_property
    def _symptom_terms(self) -> frozenset[str]:
        return terms_of(self.goal.symptom) - _EVERYDAY

    @cached_property
    def _done(self) -> list[Deed]:
        """All that could be a step, once each."""
        done = [deed for deed in self._latest if deed.worked and self._could_be_step(deed)]
        return list({deed.run.texts if deed.run else deed.edit: deed for deed in done}.values())

    def _could_be_step(self, deed: Deed) -> bool:
        if deed.run is None:
            settles_a_conflict = self.brought_code and self.failed.program == "git"
            return deed.edit is not None and _changes_config(deed.edit) and not settles_a_conflict
        if "--continue" in deed.run.texts and self.failed.program == "git":
            return False
        if deed.is_routine:
            is_asked_for = (
                deed.run.program != self.failed.program and deed.run.family.split()[-1] in self._symptom_terms
            )
            is_named = self.failed.program != "git" and not self.edits and any(map(self.goal.names, deed.run.operands))
            return is_asked_for or (deed.run.family == "git add" and (self.cause is causes.UNFORMATTED or is_named))
        return deed.prepares or (deed.run.outline != self.failed.outline and self._is_other_work(deed))

    def _is_other_work(self, deed: Deed) -> bool:
        run = deed.run
        return bool(run and not run.piped and (run.family != self.failed.family or run.task != self.failed.task))

    @cached_property
    def deeds(self) -> list[Deed]:
        """The commands and config edits that mattered, in order."""
        told = [deed for deed in self._done if self.explains(deed)]
        prepared = [deed for deed in self._done if deed.edit or deed.prepares]
        if any(change.kind is not Kind.FOLDER for change in self.changes):
            # The command was mended, so only what that needed, such as the environment it now runs in, is a step.
            mended = terms_of(" ".join(change.new for change in self.changes if change.kind is not Kind.ESCALATION))
            kept = [deed for deed in prepared if deed in told or (mended - _EVERYDAY - self.failed.terms) & deed.terms]
        elif told:
            # An edited manifest takes effect through whatever installs from it.
            after = self._done[self._done.index(told[0]) :] if len(self._done) > 3 else self._done
            kept = [deed for deed in self._done if deed in told or (deed.prepares and deed in after)]
        elif (self.changes and self.cause in _OF_THE_FOLDER) or self._was_all_other_work():
            kept = []
        else:
            built = [deed for deed in self._done if deed in prepared or (deed.run and deed.run.job == "build")]
            kept = built if prepared else [] if self.changes else self._done[-2:]
        return ([deed for deed in kept if not self._is_the_same_command(deed)] or kept)[-_MOST_DEEDS:]

    def _is_the_same_command(self, deed: Deed) -> bool:
        """On something else. If anything more was done, this only went round the trouble."""
        return deed.run is not None and deed.run.family == self.failed.family and not deed.installs

    def _was_all_other_work(self) -> bool:
        """Whoever applies a remedy soon tries the command again."""
        if self.goal.outside_code or not self._done:
            return False
        acts = [call for call in self.episode.calls[1:] if call.command and not only_reads(call.command)]
        recent = {run.texts for call in acts[-_SOON:] for run in runs_of(call)}
        return all(deed.run and deed.run.texts not in recent for deed in self._done)

    @cached_property
    def chief_deed(self) -> Deed | None:
        """The deed that is the point of the fix, unless a change to the command is."""
        told = [deed for deed in self.deeds if self.explains(deed)]
        if any(change.kind is not Kind.FOLDER for change in self.changes) or (self.changes and not told):
            return None
        edits = [deed for deed in self.deeds if deed.edit]
        specific = [deed for deed in self.deeds if deed.run and (deed.run.operands or deed.run.job)]
        return min(
            told or edits or specific or self.deeds, key=lambda deed: deed.kills or deed.takes_away, default=None
        )

    def explains(self, deed: Deed) -> bool:
        """Whether the failure's own output points at this deed."""
        symptom = self.goal.symptom
        if deed.run is None:
            names = (*facts(deed.edit, self.output)[1], name_of(deed.edit.path)) if deed.edit else ()
            return any(mentions(symptom, name) for name in names)
        if deed.run.formats:
            return self.cause is causes.UNFORMATTED
        if len(deed.run.texts) > 1 and " ".join(deed.run.texts[:3]) in self.output and not deed.is_routine:
            return True
        own = terms_of(" ".join(self.failed.texts)) if self.cause is not causes.NO_COMMAND else frozenset()
        files = [name for name in deed.run.operands if "." in name[1:] and mentions(symptom, name)]
        return bool((deed.terms - own) & self._symptom_terms) or (bool(files) and not self.goal.in_code)

    @property
    def kinds(self) -> set[Kind]:
        return {change.kind for change in self.changes}

    @property
    def words(self) -> Change | None:
        """How the operands differed, whether or not that mattered."""
        return next((change for change in self.differences if change.kind is Kind.WORDS), None)

    @property
    def heredoc_changed(self) -> bool:
        return self.failed.invocation.command.heredoc != self.passed.invocation.command.heredoc

    @property
    def waited(self) -> bool:
        """Whether the agent slept before the pass, and had not before the failure."""
        slept = any("sleep " in call.command for call in self.episode.calls[1:])
        return slept and "sleep " not in self.episode.failure.command

    @property
    def only_reformats(self) -> bool:
        """Whether running a formatter, or a linter's own fixer, was all that it took."""
        deed = self.chief_deed
        return bool(deed and deed.run and deed.run.formats and not self.source_edits)

    @property
    def is_throwaway(self) -> bool:
        return self.failed.role in (Role.SCRIPT, Role.EDIT)


def _changes_config(edit: Edit) -> bool:
    """As against putting a file back as it was."""
    return is_config(edit.path) and bool(edit.added or edit.removed or edit.deleted)
