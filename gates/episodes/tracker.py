"""Finds episodes in a stream of calls: a command fails, something changes, and the same goal is then reached."""

from collections import deque
from collections.abc import Iterable
from itertools import combinations

from gates.episodes.episode import Episode, OpenEpisode
from gates.episodes.failure import Failure
from gates.output.result import real_result, timed_out
from gates.output.symptom import shows, telling_line
from gates.trace import Call, Edit, Entry, Event, Happening, Message, Place, Result, Session, Speaker, Tool

__all__ = ["Episode", "Tracker"]

_MOST_OPEN = 12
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
        self._edits: deque[Edit] = deque(maxlen=_EDITS_REMEMBERED)
        self._injected = deque(injected, maxlen=_INJECTIONS_REMEMBERED)

    @property
    def oldest_open(self) -> Place | None:
        """Where a later run must start reading to rebuild the episodes that are still open."""
        return min((each.failure.call.place for each in self._open), key=lambda place: place.offset, default=None)

    def feed(self, entry: Entry) -> list[Episode]:
        """The episodes that this entry ends."""
        if not isinstance(entry, Call):
            self._overhear(entry)
            return []
        mine = [each for each in self._open if each.failure.call.agent == entry.agent]
        for each in mine:
            each.note(entry)
        if entry.tool is Tool.SHELL:
            self._follow(entry, mine)
        if entry.edits and entry.result is Result.OK:
            self._edits.extend(entry.edits)
        over = [each for each in mine if each.is_over or len(each.calls) > self._patience]
        return self._close(over or self._open[:-_MOST_OPEN])

    def finish(self) -> list[Episode]:
        """The episodes that were still open: unresolved, or waiting in vain for a better pass."""
        return self._close(self._open)

    def _overhear(self, entry: Message | Event) -> None:
        if isinstance(entry, Event) and entry.kind is Happening.INJECTION:
            self._injected.append(entry.detail)
        elif isinstance(entry, Message) and entry.speaker is Speaker.PERSON:
            for each in self._open:
                each.hear(entry.text)

    def _follow(self, call: Call, mine: list[OpenEpisode]) -> None:
        result = real_result(call)
        if result is Result.OK:
            for each in reversed(mine):
                each.meet_pass(call, tuple(self._injected))
            for earlier, later in combinations([each for each in mine if each.has_passed], 2):
                earlier.give_way_to(later)
        elif result is Result.FAILED:
            self._failed(call, mine, telling_line(call.output))
        elif line := timed_out(call):
            self._failed(call, mine, line)

    def _failed(self, call: Call, mine: list[OpenEpisode], line: str) -> None:
        retried = [(each, retry) for each in mine if (retry := each.meet_failure(call))]
        repeated = [each for each, _ in retried if each.was_repeated_by(call)]
        if not line or any(shows(each.failure.symptom, line) for each in repeated):
            return
        failure = Failure(call, line)
        if not failure.suspects or failure.is_an_answer:
            return
        new = OpenEpisode(failure, tuple(self._edits))
        for each, retry in retried:
            if each not in repeated:
                each.move_on(retry.retried, new)
        self._open.append(new)

    def _close(self, over: list[OpenEpisode]) -> list[Episode]:
        if over:
            self._open = [each for each in self._open if each not in over]
        return [each.episode(self._session, self._root) for each in over]
