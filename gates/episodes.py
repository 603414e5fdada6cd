"""Finds episodes in a stream of calls: a command fails, something changes, and the same goal is then reached."""

from collections import deque
from collections.abc import Iterable

from attrs import frozen

from gates.causes import cause_of
from gates.goals import Goal, Pair
from gates.results import real_result
from gates.roles import Role
from gates.runs import Run
from gates.symptom import only_shows, shows, telling_line, troubling_lines
from gates.trace import Call, Edit, Entry, Event, Happening, Place, Result, Session, Tool

_NEAR = 12
"""So soon after a failure, a command that looks different may still be its fix. Looking counts 1, and acting 3."""
_MOST_OPEN = 12
_EDITS_REMEMBERED = 30
_INJECTIONS_REMEMBERED = 50


@frozen(kw_only=True)
class Episode:
    session: Session
    root: str
    goal: Goal
    calls: tuple[Call, ...]
    """From the failure to the call in which its symptom was gone: the pass, or a failure with a new symptom."""
    success: Call | None = None
    """None if the goal was never reached."""
    pair: Pair | None = None
    """The command that failed and the one that passed."""
    turn: Run | None = None
    """The command in the last of `calls` that went for the goal."""
    attempts: tuple[tuple[Call, Run], ...] = ()
    """The retries that did not work."""
    detour: bool = False
    """Whether this failure was only a wrong turn on the way to fixing an earlier one."""
    earlier_edits: tuple[Edit, ...] = ()
    injected: tuple[str, ...] = ()

    @property
    def symptom(self) -> str:
        """Not redacted."""
        return self.goal.symptom

    @property
    def failure(self) -> Call:
        return self.calls[0]

    @property
    def between(self) -> tuple[Call, ...]:
        return self.calls[1:-1] if self.success else self.calls[1:]


class _Open:
    """A failure that waits for its pass."""

    def __init__(self, goal: Goal, earlier_edits: tuple[Edit, ...]) -> None:
        self.goal = goal
        self.earlier_edits = earlier_edits
        self.calls = [goal.call]
        self.attempts: list[tuple[Call, Run]] = []
        self.distance = 0
        first = goal.suspects[0]
        self.is_browsing = first.role is Role.LOOK and first.program == first.family
        """The next `ls` or `grep` is soon about something else."""
        self.moved_on: tuple[int, Run, _Open] | None = None
        """Where a retry failed in a new way: how many calls in, with which command, and the episode that it began."""
        self.detour = False

    def is_hopeless(self, patience: int) -> bool:
        return len(self.calls) > patience or (self.is_browsing and self.distance >= _NEAR)

    def link(self, call: Call) -> Pair | None:
        return self.goal.pursued_by(call, near=self.distance <= _NEAR)


class Tracker:
    """Feed it a transcript's entries in order. `injected` is text of ours that the model got before those entries."""

    def __init__(self, session: Session, root: str, max_calls: int = 40, injected: Iterable[str] = ()) -> None:
        self._session = session
        self._root = root
        self._patience = 2 * max_calls
        """Longer than G6 allows, so that an episode that took too long is told from one that never ended."""
        self._open: list[_Open] = []
        self._edits: deque[Edit] = deque(maxlen=_EDITS_REMEMBERED)
        self._injected = deque(injected, maxlen=_INJECTIONS_REMEMBERED)

    @property
    def oldest_open(self) -> Place | None:
        """Where a later run must start reading to rebuild the episodes that are still open."""
        return min((each.goal.call.place for each in self._open), key=lambda place: place.offset, default=None)

    def feed(self, entry: Entry) -> list[Episode]:
        """The episodes that this entry ends."""
        if not isinstance(entry, Call):
            if isinstance(entry, Event) and entry.kind is Happening.INJECTION:
                self._injected.append(entry.detail)
            return []
        mine = [each for each in self._open if each.goal.call.agent == entry.agent]
        for each in mine:
            each.calls.append(entry)
        ended = self._follow(entry, mine) if entry.tool is Tool.SHELL else []
        if entry.edits and entry.result is Result.OK:
            self._edits.extend(entry.edits)
        if lost := [each for each in mine if each.is_hopeless(self._patience)] or self._open[:-_MOST_OPEN]:
            ended += self._give_up([each for each in lost if each in self._open])
        return ended

    def finish(self) -> list[Episode]:
        """The failures that were never resolved."""
        return self._give_up(self._open)

    def _follow(self, call: Call, mine: list[_Open]) -> list[Episode]:
        result = real_result(call)
        if result is not Result.OK and result is not Result.FAILED:
            return []
        distance = 1 if mine and only_shows(call.command) else 3
        for each in mine:
            each.distance += distance if not each.is_browsing else 4
        if result is Result.FAILED:
            self._failed(call, mine)
            return []
        return self._passed(call, mine) if mine else []

    def _failed(self, call: Call, mine: list[_Open]) -> None:
        linked = [(each, pair[1]) for each in mine if (pair := each.link(call))]
        repeated = [(each, run) for each, run in linked if shows(each.goal.symptom, call.output)]
        for each, run in repeated:
            each.attempts.append((call, run))
            each.distance, each.moved_on = 0, None
        line = telling_line(call.output)
        if not line or any(shows(each.goal.symptom, line) for each, _ in repeated):
            return
        goal = Goal(call, line)
        if not goal.suspects or _found_nothing(goal):
            return
        new = _Open(goal, tuple(self._edits))
        for each, run in linked:
            if not each.moved_on and (each, run) not in repeated:
                each.moved_on = len(each.calls), run, new
        self._open.append(new)

    def _passed(self, call: Call, mine: list[_Open]) -> list[Episode]:
        pairs: dict[_Open, Pair] = {}
        for each in reversed(mine):
            if (pair := each.link(call)) and _is_over(each.goal, call):
                pairs[each] = pair
            elif each.moved_on and each.moved_on[2] in pairs:
                pairs[each] = each.goal.suspects[0], pairs[each.moved_on[2]][1]
        if not pairs:
            return []
        self._open = [each for each in self._open if each not in pairs]
        return [self._closed(each, call, pairs[each]) for each in mine if each in pairs]

    def _closed(self, each: _Open, success: Call, pair: Pair) -> Episode:
        calls, turn, attempts = each.calls, pair[1], each.attempts
        if each.moved_on:
            length, retry, following = each.moved_on
            tried = _spelling(retry, calls[length - 1]) - _spelling(pair[0], calls[0])
            if tried and not tried & _spelling(pair[1], success):
                following.detour = True
                attempts = [*attempts, (calls[length - 1], retry)]
            else:
                calls, turn = calls[:length], retry
        return Episode(
            session=self._session,
            root=self._root,
            goal=_in_hindsight(each.goal, success, pair),
            calls=tuple(calls),
            success=success,
            pair=pair,
            turn=turn,
            attempts=tuple(attempts),
            detour=each.detour,
            earlier_edits=each.earlier_edits,
            injected=tuple(self._injected),
        )

    def _give_up(self, lost: list[_Open]) -> list[Episode]:
        self._open = [each for each in self._open if each not in lost]
        return [
            Episode(session=self._session, root=self._root, goal=each.goal, calls=tuple(each.calls))
            for each in lost
        ]


def _found_nothing(goal: Goal) -> bool:
    """A search that matched nothing, or a diff that found something: what it printed is no complaint of its own."""
    first = goal.suspects[0]
    if first.role not in (Role.LOOK, Role.ASK, Role.PLUMBING):
        return False
    complains = goal.symptom.lower().startswith((f"{first.program.lower()}:", "fatal:", "error:", "error "))
    return not complains and (goal.cause is None or goal.in_code)


def _spelling(run: Run, call: Call) -> set[object]:
    return {*run.texts, *run.variables.items(), call.escalation} - {""}


def _is_over(goal: Goal, call: Call) -> bool:
    """A call that still prints the symptom has passed only if its exit code says so, and that line was mere noise."""
    if not shows(goal.symptom, call.output):
        return True
    return "|" not in call.command and bool(telling_line(goal.call.output, harmless=call.output))


def _in_hindsight(goal: Goal, success: Call, pair: Pair) -> Goal:
    """The pass can show that another line of the failure was the telling one."""
    if shows(goal.symptom, success.output):
        return Goal(goal.call, telling_line(goal.call.output, harmless=success.output) or goal.symptom)
    if goal.in_code and (pair[0].variables != pair[1].variables or success.escalation != goal.call.escalation):
        for line in troubling_lines(goal.call.output):
            if (cause := cause_of(line)) and not cause.in_code and not shows(line, success.output):
                return Goal(goal.call, line)
    return goal
