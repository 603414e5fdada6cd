"""Whether a later call went for the same thing as a failed one.

That something merely ran next is no link. A link is the same family, shared operands or the same stated purpose.
"""

from typing import NamedTuple

from gates.output import causes
from gates.output.result import only_reads
from gates.patterns import vocabulary
from gates.problems.failure import Failure
from gates.shell.roles import ONLOOKERS, ROUTINE, TASK_RUNNERS, Role
from gates.shell.runs import Run, called, likeness, runs_of, terms_of
from gates.trace import Call

_REHEARSALS = vocabulary(
    "--help -h --version --dry-run --collect-only --co --list --markers --fixtures --no-run --abort"
)
_FILLER = vocabulary("run the to with and for in of check again using via all do you want allow so can")
_PROSE = 8
"""An argument of this many words shares some with any command."""
_KIN = (vocabulary("rg grep egrep ag ack findstr"), vocabulary("wget curl"))


class Retry(NamedTuple):
    failed: Run
    retried: Run
    """The command that took its place."""

    @property
    def is_firm(self) -> bool:
        """The very same work. Anything less may turn out to have been a step towards it."""
        return self.failed.family == self.retried.family and self.failed.operands <= self.retried.operands

    @property
    def closeness(self) -> float:
        return (
            self.is_firm + (self.failed.family == self.retried.family) + likeness(self.failed.terms, self.retried.terms)
        )


def retry_of(failure: Failure, call: Call, *, near: bool) -> Retry | None:
    """Only a call `near` the failure may use another program."""
    return _LaterCall(failure, call, near).retry() if _is_worth_parsing(failure, call.command, near) else None


def _is_worth_parsing(failure: Failure, command: str, near: bool) -> bool:
    first = failure.suspects[0]
    if first.role not in ONLOOKERS and not failure.unusable and only_reads(command):
        return False
    if not near and first.role in ONLOOKERS:
        return all(word in command for word in first.family.split())
    if any(suspect.stem in command for suspect in failure.suspects):
        return True
    return near and (not failure.in_code or "test" in command or any(name in command for name in first.files))


class _LaterCall:
    """One later call, held against a goal."""

    def __init__(self, failure: Failure, call: Call, near: bool) -> None:
        self.failure, self.call, self.near = failure, call, near
        self.escalated = bool(call.escalation) and not failure.call.escalation
        wants_plumbing = failure.suspects[0].role is Role.PLUMBING
        self.runs = [run for run in runs_of(call) if run.words and (wants_plumbing or run.role is not Role.PLUMBING)]

    def retry(self) -> Retry | None:
        retries = [found for suspect in self.failure.suspects if (found := self._retry_of(suspect))]
        changed = [each for each in retries if each.failed.outline != each.retried.outline]
        if retries and retries[0].failed is self.failure.suspects[0]:
            return (changed or retries)[0]
        if not self.near:
            return None
        if self.failure.in_code:
            return self._stand_in(self.failure.suspects[0])
        # Another command of the line passing unchanged shows only that it was not the one that failed.
        if changed or (retries and (self.escalated or self._prepares_anew())):
            return (changed or retries)[0]
        return self._stand_in(self.failure.suspects[0])

    def _prepares_anew(self) -> bool:
        known = {run.texts for run in runs_of(self.failure.call)}
        return any(run.role is Role.PREPARE and run.texts not in known for run in self.runs)

    def _retry_of(self, failed: Run) -> Retry | None:
        again = [run for run in self.runs if _same_family(failed, run) and self._same_work(failed, run)]
        if not again:
            return None
        return Retry(failed, max(reversed(again), key=lambda run: likeness(set(failed.texts), set(run.texts))))

    def _same_work(self, failed: Run, run: Run) -> bool:
        if failed.texts == run.texts:
            same_place = failed.moves == run.moves or failed.folder(self.failure.call) == run.folder(self.call)
            return same_place or self.near or not self.failure.in_code
        if _rehearses(run, failed) or (failed.role is Role.CHECK and run.role is Role.PREPARE):
            return False  # `ruff check --fix` prepares for `ruff check`
        if failed.operands == run.operands or self._drops_the_culprit(failed, run):
            return True
        if failed.task and (run.role in ONLOOKERS or run.task not in ("", failed.task)):
            return False
        if failed.role is Role.CHECK:
            return self._same_check(failed, run)
        alike = likeness(failed.terms, run.terms) >= 0.5 or self._same_purpose()
        if failed.role is Role.SCRIPT:
            return self.near and (alike or self.failure.outside_code)
        if failed.role in (Role.ASK, Role.LOOK):
            return self.near and (alike or self.escalated)
        same_task = failed.invocation.operands[:1] == run.invocation.operands[:1] or " " in failed.family
        return (alike and same_task) or (self.near and (alike or same_task or not failed.operands))

    def _drops_the_culprit(self, failed: Run, run: Run) -> bool:
        if failed.task and run.task not in ("", failed.task) and not self.failure.names(failed.task):
            return False  # another subcommand never had the flag
        gone = set(failed.texts).difference(run.texts)
        return self.near and not self.failure.in_code and any(map(self.failure.names, gone))

    def _same_check(self, failed: Run, run: Run) -> bool:
        """Other tests passing is news if something was done, or if the trouble was of a kind that stops every test."""
        covers = not run.operands or failed.operands <= run.operands
        return covers or failed.surroundings != run.surroundings or self.escalated or self.failure.outside_code

    def _same_purpose(self) -> bool:
        before, now = terms_of(self.failure.call.purpose) - _FILLER, terms_of(self.call.purpose) - _FILLER
        return bool(before) and (before <= now or likeness(before, now) >= 0.6)

    def _stand_in(self, failed: Run) -> Retry | None:
        """Another program, or another subcommand of the same one, doing the same job."""
        earlier = runs_of(self.failure.call)
        known = {run.texts for run in earlier}
        new = [run for run in self.runs if run.texts not in known and not _rehearses(run, failed)]
        if failed.piped:
            same_source = any(self.runs[0].family == run.family for run in earlier) if self.runs else False
            filters = [run for run in new if run.piped and run.program not in ("head", "tail")]
            if not (self.failure.unusable and same_source and filters):
                return None
            return Retry(failed, max(filters, key=lambda run: len(run.invocation.command.text)))
        others = {run.family for run in earlier if run.program != failed.program and not self.failure.unusable}
        leading = [run for run in new if not run.piped and run.family not in others]
        links = [Retry(failed, run) for run in leading if self._stands_in(failed, run)]
        return max(links, key=lambda each: each.closeness, default=None)

    def _stands_in(self, failed: Run, run: Run) -> bool:
        if run.role is Role.ASK or (run.family in ROUTINE and failed.program != run.program):
            return False
        if run.role is Role.EDIT and failed.role is not Role.EDIT:
            return False
        if failed.job and run.job and failed.job != run.job:
            return False
        if self.failure.in_code:
            return self._runs_the_same_code(failed, run)
        if self.failure.unusable and is_the_same_chore(failed, run):
            return True
        shared = _takes_over_the_arguments(run, failed)
        if run.role is Role.PREPARE and failed.job == "test":
            return False
        if run.role is Role.PREPARE and (failed.role is not Role.PREPARE or failed.program in run.operands):
            return self.failure.unusable and shared and failed.program not in run.terms  # or else it is a step
        if failed.program == run.program and self.escalated:
            return True
        return (
            self._replaces_the_unusable(failed, run, shared) if self.failure.unusable else self._is_alike(failed, run)
        )

    def _runs_the_same_code(self, failed: Run, run: Run) -> bool:
        """Under another runner, which may set it up as it needs."""
        if failed.role is not run.role or failed.job != run.job or failed.role in ONLOOKERS:
            return False
        by_task = failed.job == "test" and run.program in TASK_RUNNERS and failed.program not in TASK_RUNNERS
        return bool(failed.files & run.files) or (by_task and failed.folder(self.failure.call) == run.folder(self.call))

    def _replaces_the_unusable(self, failed: Run, run: Run, takes_over: bool) -> bool:
        if run.role is Role.LOOK and (failed.role not in ONLOOKERS or failed.program in run.terms):
            return failed.role is not Role.CHECK and self._same_purpose()
        wrong_task = failed.program == run.program and self.failure.names(called(failed).rpartition(" ")[2])
        same_job = failed.role is run.role is Role.CHECK or (failed.job != "" and failed.job == run.job)
        runs_it = any(text.startswith(failed.program) or text.endswith(failed.program) for text in run.texts[1:])
        return takes_over or wrong_task or same_job or runs_it or self._same_purpose()

    def _is_alike(self, failed: Run, run: Run) -> bool:
        if self.failure.cause is causes.NO_PATH or not _can_do_the_job_of(run, failed):
            return False
        if failed.role is Role.CHECK and self.failure.cause is causes.UNFORMATTED:
            return False  # it did its job, and another check does not undo its verdict
        if self._same_purpose() or self._runs_the_same_code(failed, run):
            return True
        if failed.program == run.program and failed.role is Role.PREPARE:
            return False  # `go mod download` is not `go get`
        ours, theirs = failed.terms - _FILLER, run.terms - _FILLER
        same_operands = failed.role not in ONLOOKERS and bool(failed.operands) and failed.operands <= run.operands
        only_a_flag = ours & theirs <= terms_of(" ".join(failed.invocation.flags))
        both_check = failed.role is run.role is Role.CHECK
        is_much_the_same = likeness(ours, theirs) >= 0.6 and (failed.program == run.program or not only_a_flag)
        return same_operands or is_much_the_same or (both_check and bool(ours & theirs))


def is_the_same_chore(failed: Run, run: Run) -> bool:
    """Formatters, installers, searchers and downloaders stand in for their kin, though they share no word."""
    if failed.program == run.program:
        return failed.formats and run.formats
    if (failed.job and failed.job == run.job) or failed.program in run.program:
        return failed.role is run.role
    both_install = all(each.program in TASK_RUNNERS and each.installs_everything for each in (failed, run))
    are_kin = any({failed.program, run.program} <= kin for kin in _KIN)
    return are_kin or both_install or (failed.formats and run.formats and failed.program not in run.terms)


def _takes_over_the_arguments(run: Run, failed: Run) -> bool:
    """One whole word of them, or a good part. In one project, any two commands share a piece of some path."""
    has_prose = any(" " in text for text in failed.texts)
    words = [text for text in run.texts[run.program_at + 1 :] if has_prose or text.count(" ") < _PROSE]
    ours, theirs = failed.terms - _FILLER, terms_of(" ".join([run.program, *words]))
    return bool(failed.operands & run.operands - {"."}) or (bool(ours & theirs) and 3 * len(ours & theirs) >= len(ours))


def _rehearses(run: Run, failed: Run) -> bool:
    return bool(_REHEARSALS.intersection(run.texts).difference(failed.texts))


def _can_do_the_job_of(run: Run, failed: Run) -> bool:
    if failed.role is Role.PREPARE:
        return run.role is Role.PREPARE and bool(failed.terms & run.terms or failed.files & run.files)
    return failed.role is run.role or {failed.role, run.role}.isdisjoint(ONLOOKERS)


def _same_family(one: Run, other: Run) -> bool:
    return one.family == other.family or _wraps(one, other) or _wraps(other, one)


def _wraps(outer: Run, inner: Run) -> bool:
    """A wrapper that the parser does not know still has the whole command at its end."""
    core = inner.texts[inner.program_at : inner.program_at + 2]
    if not core or core[0] not in outer.texts:
        return False
    if core[0] in outer.family.split() and outer.operands != inner.operands:
        return False  # `git rm` is not any `rm`
    if outer.role in ONLOOKERS and inner.role not in ONLOOKERS:
        return False
    if len(core) == 1 and outer.role in (Role.PREPARE, Role.EDIT):
        return False  # `brew install jq` does not run `jq`
    return any(outer.texts[at : at + len(core)] == core for at in range(outer.program_at + 1, len(outer.texts)))
