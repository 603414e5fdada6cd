"""One failure, followed until its goal is reached or given up, and the episode that it makes."""

from typing import NamedTuple

from gates.episodes.retry import Retry, retry_of
from gates.output import causes
from gates.output.result import only_shows
from gates.output.symptom import shows
from gates.problems.failure import Failure
from gates.problems.problem import Problem
from gates.shell.runs import Run
from gates.trace import Call, Edit, Session, Tool

_LOOKING, _ACTING, _BROWSING = 1, 3, 7
"""How far a call takes the agent from a failure. After a failed `ls`, the next is soon about something else."""
_NEAR = 14
"""Within this distance, a command that looks different may still be the fix."""
_GRACE = 9
"""How long a pass that is not firm waits for a closer one."""
_MOST_SAID = 2000


class Attempt(NamedTuple):
    """A command that went for the goal, and the call that it was part of."""

    call: Call
    run: Run


class Episode(NamedTuple):
    session: Session
    root: str
    problem: Problem
    calls: tuple[Call, ...]
    """From the failure to the call in which its symptom was gone: the pass, or a failure with a new symptom."""
    success: Call | None = None
    """None if the goal was never reached."""
    retry: Retry | None = None
    turn: Attempt | None = None
    """The attempt in the last of `calls`."""
    attempts: tuple[Attempt, ...] = ()
    """Those that did not work."""
    detour: bool = False
    """Whether this failure was only a wrong turn on the way to fixing an earlier one."""
    echoed: bool = False
    """Whether the same program failed again, in other words, before one pass ended both failures."""
    said: str = ""
    """The person's last words between the last failure and the pass, if they spoke."""
    earlier_edits: tuple[Edit, ...] = ()
    injected: tuple[str, ...] = ()

    @property
    def failure(self) -> Failure:
        return self.problem.failure

    @property
    def runs(self) -> tuple[Run, ...]:
        """Every command that went for the goal."""
        return (*self.failure.suspects[:1], *(self.retry or ()), *(run for _, run in self.attempts))

    @property
    def symptom(self) -> str:
        """Not redacted."""
        return self.failure.symptom

    @property
    def failed_call(self) -> Call:
        return self.calls[0]

    @property
    def between(self) -> tuple[Call, ...]:
        return self.calls[1:-1] if self.success else self.calls[1:]


class _Pass(NamedTuple):
    call: Call
    retry: Retry
    length: int
    distance: int
    injected: tuple[str, ...]


class _Turn(NamedTuple):
    """A retry that failed in a new way, and so began another episode."""

    attempt: Attempt
    length: int
    sequel: "OpenEpisode"


class OpenEpisode:
    def __init__(self, problem: Problem, earlier_edits: tuple[Edit, ...]) -> None:
        self.problem, self.failure = problem, problem.failure
        self.calls = [self.failure.call]
        self.is_over = False
        self._said = ""
        self._earlier_edits = earlier_edits
        self._attempts: list[Attempt] = []
        self._distance = 0
        self._pass: _Pass | None = None
        self._turn: _Turn | None = None
        self._is_detour = self._is_echoed = False

    @property
    def has_passed(self) -> bool:
        return self._pass is not None

    def note(self, call: Call) -> None:
        """Any call of the same agent, before it is met as a pass or a failure."""
        self.calls.append(call)
        is_browsing = self.failure.suspects[0].reads_files
        if call.tool is Tool.SHELL:
            self._distance += _BROWSING if is_browsing else _LOOKING if only_shows(call.command) else _ACTING
        elif call.edits:
            self._distance += _LOOKING
        if self._pass:
            self.is_over = bool(call.edits) or self._distance > self._pass.distance + _GRACE
        elif is_browsing:
            self.is_over = self._distance > 2 * _BROWSING

    def hear(self, text: str) -> None:
        if not self._pass:
            self._said = text[:_MOST_SAID]

    def meet_pass(self, call: Call, injected: tuple[str, ...]) -> None:
        found = None if self.is_over else self._link(call)
        if found and shows(self.failure.symptom, call.output):
            return
        if not found and self._turn and (theirs := self._turn.sequel._pass) and theirs.call is call:
            found = Retry(self.failure.suspects[0], theirs.retry.retried)
        if found and (not self._pass or found.closeness > self._pass.retry.closeness):
            self._pass = _Pass(call, found, len(self.calls), self._distance, injected)
            self.is_over = found.is_firm
            if self._turn and self.failure.cause is not causes.TAKEN:
                self._turn.sequel._is_detour = _was_abandoned(self._turn.attempt, self._pass, self.failure.call)

    def meet_failure(self, call: Call, problem: Problem | None) -> Retry | None:
        """The link, if the call was a retry."""
        if self._pass:
            self.is_over = True
            return None
        found = self._link(call)
        if found and ((problem and problem.key == self.problem.key) or shows(self.failure.symptom, call.output)):
            self._attempts.append(Attempt(call, found.retried))
            self._distance, self._turn, self._said, self.is_over = 0, None, "", False
        return found

    def give_way_to(self, later: "OpenEpisode") -> None:
        """One fix is one lesson, and the failure that is nearest to it tells it best."""
        if self._pass and later._pass and self._pass.call is later._pass.call and not self._turn:
            same_program = self._pass.retry.failed.stem == later._pass.retry.failed.stem
            self._is_echoed |= same_program and not later.failure.in_code and not later._is_detour

    def was_repeated_by(self, call: Call) -> bool:
        return bool(self._attempts) and self._attempts[-1].call is call

    def move_on(self, retry: Run, sequel: "OpenEpisode") -> None:
        self._turn = self._turn or _Turn(Attempt(self.calls[-1], retry), len(self.calls), sequel)

    def episode(self, session: Session, root: str) -> Episode:
        if self._pass is None:
            return Episode(session, root, self.problem, tuple(self.calls))
        success, found = self._pass.call, self._pass.retry
        length, turn, attempts = self._pass.length, Attempt(success, found.retried), self._attempts
        if self._turn and self._turn.sequel._is_detour:
            attempts = [*attempts, self._turn.attempt]
        elif self._turn:
            length, turn = self._turn.length, self._turn.attempt
        return Episode(
            session=session,
            root=root,
            problem=self.problem,
            calls=tuple(self.calls[:length]),
            success=success,
            retry=found,
            turn=turn,
            attempts=tuple(attempts),
            detour=self._is_detour,
            echoed=self._is_echoed,
            said=self._said,
            earlier_edits=self._earlier_edits,
            injected=self._pass.injected,
        )

    def _link(self, call: Call) -> Retry | None:
        reach = 2 * _BROWSING if self.failure.suspects[0].reads_files else _NEAR
        return retry_of(self.failure, call, near=self._distance <= reach)


def _was_abandoned(attempt: Attempt, passed: _Pass, failed_call: Call) -> bool:
    """Whether the attempt tried something, and none of that is left in the command that passed."""
    tried = _spelling(attempt.run, attempt.call) - _spelling(passed.retry.failed, failed_call)
    return bool(tried) and tried.isdisjoint(_spelling(passed.retry.retried, passed.call))


def _spelling(run: Run, call: Call) -> set[str]:
    return {*run.texts, *map("=".join, run.variables.items()), call.escalation} - {""}
