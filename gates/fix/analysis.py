"""Sorts all that happened in an episode into what mattered, what did not work, and what was beside the point.

Agents change several things at once. Where the failure's own output points at one of them, that one is the fix.
"""

import re
from functools import cached_property

from gates.episodes.episode import Attempt, Episode
from gates.episodes.retry import Retry
from gates.fix.arguments import flag_name
from gates.fix.attempt_diff import differences
from gates.fix.command_diff import SURROUNDINGS, Difference, DifferenceKind
from gates.fix.files import facts, is_config, is_source, name_of
from gates.fix.interventions import Intervention, sort_interventions
from gates.output import causes
from gates.patterns import vocabulary
from gates.shell.roles import Role
from gates.shell.runs import mentions, terms_of
from gates.trace import Call, Edit

_MOST_INTERVENTIONS = 3
_EVERYDAY = vocabulary("run error the not no to in is of for file tmp src test all with and use was")


class Fix:
    """The analysis of an episode that reached its goal."""

    def __init__(self, episode: Episode, success: Call, retry: Retry) -> None:
        self.episode, self.success = episode, success
        self.failed, self.passed = retry
        self.failure, self.cause = episode.failure, episode.failure.cause
        self.output = episode.failed_call.output[:3000] + episode.failed_call.output[3000:][-5000:]
        self.tried, self._latest = sort_interventions(episode)
        """What was done before a retry that failed in the same way, and what was done after the last of those."""
        self.edits = [each.edit for each in self._latest if each.edit]
        self.source_edits = [edit for edit in self.edits if is_source(edit.path) or self._is_faulted_prose(edit)]
        self.brought_code = any(each.brings_code and each.worked for each in self._latest)
        self._symptom_terms = terms_of(self.failure.symptom) - _EVERYDAY

    def differences_in(self, attempt: Attempt) -> list[Difference]:
        return differences(self.failure, Attempt(self.episode.failed_call, self.failed), attempt)

    @cached_property
    def all_differences(self) -> list[Difference]:
        """How the command differed once the symptom was gone, and still did when it passed."""
        found, turn = self.differences_in(Attempt(self.success, self.passed)), self.episode.turn
        if turn is None or turn.call is self.success:
            return found
        early = {(each.kind, each.name) for each in self.differences_in(turn)}
        return [each for each in found if (each.kind, each.name) in early]

    @cached_property
    def key_differences(self) -> list[Difference]:
        """The differences that mattered, the point of the fix first."""
        found = self.all_differences
        if self.failure.unusable and len(found) > 1:  # No permission supplies a program or a flag.
            found = [each for each in found if each.kind is not DifferenceKind.ESCALATION]
        if self.failed.family == self.passed.family and any(
            each.new and each.kind is DifferenceKind.WRAPPER for each in found
        ):
            found = [each for each in found if each.kind is not DifferenceKind.COMMAND]  # `uv run python` for `python3`
        if weighty := [
            each
            for each in found
            if (not each.kind.is_of_the_arguments and (each.new or self.failure.unusable)) or self.points_at(each)
        ]:
            # Other flags or wrappers came in passing, but nobody sets a variable by chance.
            pointed = {each.kind for each in weighty if self.points_at(each)} - {DifferenceKind.VARIABLE}
            weighty = [each for each in weighty if each.kind not in pointed or self.points_at(each)]
            return self._with_its_successor(sorted(weighty, key=self._rank))
        return [] if self._done or self.source_edits else sorted(found, key=lambda each: not each.new)

    @cached_property
    def interventions(self) -> list[Intervention]:
        """The commands and edits of settings that mattered, in order."""
        told = [each for each in self._done if self.explains(each)]
        if self.kinds - {DifferenceKind.FOLDER}:
            # The command was mended, so only what that needed, such as the environment it now runs in, is a step.
            mended = terms_of(" ".join(each.new for each in self.key_differences)) - _EVERYDAY - self.failed.terms
            kept = [each for each in self._done if each in told or (each.prepares and mended & each.terms)]
        else:
            # An edited manifest takes effect through whatever installs from it.
            kept = [each for each in self._done if not told or each in told or each.installs or each.builds]
        return kept[-_MOST_INTERVENTIONS:]

    @cached_property
    def key_intervention(self) -> Intervention | None:
        """The intervention that is the point of the fix, unless a difference in the command is."""
        told = [each for each in self.interventions if self.explains(each)]
        is_mended = DifferenceKind.ESCALATION in self.kinds or any(map(self.points_at, self.key_differences))
        if self.kinds and (is_mended or self.failure.unusable or not told):
            return None
        edits = [each for each in self.interventions if each.edit]
        return min((told or edits or self.interventions)[::-1], key=lambda each: each.takes_away, default=None)

    def points_at(self, difference: Difference) -> bool:
        """Whether the failure's own output blames what went, or it or the person asks for what came."""
        if difference.kind is DifferenceKind.QUOTING:
            return self.cause in (causes.GLOB, causes.SHELL_SYNTAX)
        if difference.kind not in (DifferenceKind.FLAG, DifferenceKind.VARIABLE, DifferenceKind.WRAPPER):
            return False
        return self.blames(difference) or (not difference.old and self._asks_for(difference.name))

    def blames(self, difference: Difference) -> bool:
        """Whether the symptom names what the command had and has no more."""
        name = flag_name(difference.old)
        value = difference.old[len(name) + 1 :].strip("'\"")
        if difference.kind is DifferenceKind.WORDS or not difference.old:
            return any(self.failure.names(word.strip("'\"")) for word in difference.old.split()[:20])
        lost = terms_of(value) - terms_of(difference.new) if difference.new else frozenset()
        return self.failure.names(name) or self.failure.names(value) or not lost.isdisjoint(self._symptom_terms)

    def explains(self, intervention: Intervention) -> bool:
        """Whether the failure's own output points at this intervention."""
        run, edit, symptom = intervention.run, intervention.edit, self.failure.symptom
        if run is None:
            return (
                any(mentions(symptom, name) for name in (*facts(edit, self.output)[1], name_of(edit.path)))
                if edit
                else False
            )
        if run.formats:
            return self.cause is causes.UNFORMATTED
        verb = run.family.partition(" ")[2]
        if (len(run.texts) > 1 and " ".join(run.texts[:3]) in self.output) or (
            verb and re.search(rf"(?:first|or|[Pp]lease) {re.escape(verb)} ", self.output[-600:])
        ):
            return True
        if not (intervention.prepares or intervention.builds):
            return False
        own = terms_of(" ".join(self.failed.texts)) if self.cause is not causes.NO_COMMAND else frozenset()
        files = [name for name in run.operands if "." in name[1:] and mentions(symptom, name)]
        return bool((intervention.terms - own) & self._symptom_terms) or (bool(files) and not self.failure.in_code)

    @property
    def kinds(self) -> set[DifferenceKind]:
        return {each.kind for each in self.key_differences}

    @property
    def has_new_surroundings(self) -> bool:
        """Whether it passed with other permissions, variables or wrappers."""
        return bool(self.kinds & SURROUNDINGS)

    @property
    def other_preparations(self) -> list[Intervention]:
        """What was prepared on the way, and is not taken for a step. It may have been the fix all the same."""
        return [each for each in self._done if each not in self.interventions]

    @property
    def words(self) -> Difference | None:
        """How the operands differed, whether or not that mattered."""
        return next((each for each in self.all_differences if each.kind is DifferenceKind.WORDS), None)

    @property
    def is_throwaway(self) -> bool:
        return self.failed.role in (Role.SCRIPT, Role.EDIT)

    @cached_property
    def _done(self) -> list[Intervention]:
        """All that could be a step, once each."""
        done = [each for each in self._latest if each.worked and self._could_be_step(each)]
        return list({each.run.texts if each.run else each.edit: each for each in done}.values())

    def _could_be_step(self, intervention: Intervention) -> bool:
        """Other work that merely came between is none: it has to prepare, build, or be what the error asked for."""
        run, edit = intervention.run, intervention.edit
        if run is None:
            return edit is not None and is_config(edit.path) and bool(edit.added or edit.removed or edit.deleted)
        is_the_same = (run.family, run.task) == (self.failed.family, self.failed.task)
        if (intervention.is_routine and run.program == self.failed.program) or (
            is_the_same and not intervention.installs and not run.formats
        ):
            return False
        return intervention.prepares or intervention.builds or (not run.piped and self.explains(intervention))

    def _with_its_successor(self, weighty: list[Difference]) -> list[Difference]:
        """Where the blamed flag went and just one other came, with nothing else changed, that one took its place."""
        lead, *others = weighty
        added = [
            each
            for each in self.all_differences
            if each.kind is DifferenceKind.FLAG and not each.old and each not in weighty
        ]
        is_replaced = lead.kind is DifferenceKind.FLAG and not lead.new and len(added) == 1
        return [lead._replace(new=added[0].new), *others] if is_replaced and len(self.all_differences) == 2 else weighty

    def _rank(self, difference: Difference) -> tuple[bool, bool]:
        is_replaced = self.failure.unusable or (self.failed.stem != self.passed.stem and self.cause is not causes.GLOB)
        leads = difference.kind is DifferenceKind.ESCALATION or (
            difference.kind is DifferenceKind.COMMAND and is_replaced
        )
        return not leads, not self.points_at(difference)

    def _asks_for(self, name: str) -> bool:
        is_advised = len(name) > 2 and mentions(self.output, name) and "usage:" not in self.output.lower()
        is_advised = is_advised or mentions(self.episode.said, name)
        return is_advised or any(len(term) > 3 for term in terms_of(name) & self._symptom_terms)

    def _is_faulted_prose(self, edit: Edit) -> bool:
        """To a check of the documentation, that is the source."""
        return not is_config(edit.path) and mentions(self.failure.symptom, name_of(edit.path))
