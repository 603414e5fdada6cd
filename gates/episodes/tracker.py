"""Finds episodes in a stream of calls: a command fails, something changes, and the same goal is then reached."""

from collections import deque
from collections.abc import Iterable
from itertools import combinations

from gates.episodes.episode import Episode, OpenEpisode
from gates.output.result import real_result
from gates.problems.problem import Problem, problem_of
from gates.trace import Call, Edit, Entry, Event, Happening, Message, Place, Result, Session, Speaker, Tool

__all__ = ["Episode", "Tracker"]

_MOST_OPEN = 12
_OTHER_TOOLS_PATIENCE = 10
_EDITS_REMEMBERED = 30
_INJECTIONS_REMEMBERED = 50


class Tracker:
    """Feed it a transcript's entries in order. `injected` is text of ours that the model got before those entries."""

    def __init__(self, session: Session, root: str, max_calls: int = 40, injected: Iterable[str] = ()) -> None:
        self._session = session
        self._root = root
        self._patience = 2 * max_calls
        """Longer than G6 allows, so that an episode that took too long is told from one that never ended."""
        self._open: list[OpenEpisode] = []
        self._of_other_tools: list[tuple[Problem, list[Call]]] = []
        """Known problems that have no command to retry, each with the calls from its failure on."""
        self.problem: Problem | None = None
        """That of the entry which was fed last."""
        self.passed = False
        """Whether that entry is a command that really passed."""
        self._edits: deque[Edit] = deque(maxlen=_EDITS_REMEMBERED)
        self._injected = deque(injected, maxlen=_INJECTIONS_REMEMBERED)

    @property
    def oldest_open(self) -> Place | None:
        """Where a later run must start reading to rebuild the episodes that are still open."""
        problems = [*(each.problem for each in self._open), *(problem for problem, _ in self._of_other_tools)]
        return min((each.failure.call.place for each in problems), key=lambda place: place.offset, default=None)

    def feed(self, entry: Entry) -> list[Episode]:
        """The episodes that this entry ends."""
        self.problem = problem_of(entry, self._session.host) if isinstance(entry, Call) else None
        self.passed = False
        if not isinstance(entry, Call):
            self._overhear(entry)
            return []
        mine = [each for each in self._open if each.failure.call.agent == entry.agent]
        for each in mine:
            each.note(entry)
        if entry.tool is Tool.SHELL and entry.result is not Result.REFUSED:
            self._follow(entry, mine)
        if entry.edits and entry.result is Result.OK:
            self._edits.extend(entry.edits)
        over = [each for each in mine if each.is_over or len(each.calls) > self._patience]
        return self._close(over or self._open[:-_MOST_OPEN]) + self._follow_other_tools(entry)

    def finish(self) -> list[Episode]:
        """The episodes that are still open, as they stand. They stay open, since a later turn may end them."""
        unmended = [Episode(self._session, self._root, one, tuple(calls)) for one, calls in self._of_other_tools]
        return [each.episode(self._session, self._root) for each in self._open] + unmended

    def _overhear(self, entry: Message | Event) -> None:
        if isinstance(entry, Event) and entry.kind is Happening.INJECTION:
            self._injected.append(entry.detail)
        elif isinstance(entry, Message) and entry.speaker is Speaker.PERSON:
            for each in self._open:
                each.hear(entry.text)

    def _follow(self, call: Call, mine: list[OpenEpisode]) -> None:
        result = Result.FAILED if self.problem else real_result(call)
        self.passed = result is Result.OK
        if self.passed:
            for each in reversed(mine):
                each.meet_pass(call, tuple(self._injected))
            for earlier, later in combinations([each for each in mine if each.has_passed], 2):
                earlier.give_way_to(later)
        elif result is Result.FAILED:
            self._failed(call, mine)

    def _failed(self, call: Call, mine: list[OpenEpisode]) -> None:
        problem = self.problem
        retried = [(each, retry) for each in mine if (retry := each.meet_failure(call, problem))]
        repeated = [each for each, _ in retried if each.was_repeated_by(call)]
        if problem is None or any(each.problem.key == problem.key for each in repeated):
            return
        new = OpenEpisode(problem, tuple(self._edits))
        for each, retry in retried:
            if each not in repeated:
                each.move_on(retry.retried, new)
        self._open.append(new)

    def _follow_other_tools(self, call: Call) -> list[Episode]:
        """Such an episode ends when the same tool passes, on a file of the same name if it takes one."""
        ended, waiting = [], []
        for problem, calls in self._of_other_tools:
            calls.append(call)
            passed = call.result is Result.OK and _aim(call) == _aim(calls[0])
            if passed or len(calls) > _OTHER_TOOLS_PATIENCE:
                ended.append(Episode(self._session, self._root, problem, tuple(calls), call if passed else None))
            else:
                waiting.append((problem, calls))
        new = self.problem
        if new and new.known and (new.known.refused or not new.run) and all(new.key != one.key for one, _ in waiting):
            waiting.append((new, [call]))
        self._of_other_tools = waiting
        return ended

    def _close(self, over: list[OpenEpisode]) -> list[Episode]:
        if over:
            self._open = [each for each in self._open if each not in over]
        return [each.episode(self._session, self._root) for each in over]


def _aim(call: Call) -> tuple[str, ...]:
    return (call.name, *(path.replace("\\", "/").rpartition("/")[2] for path in call.paths[:1]))
