"""The first half of capture: a transcript's episodes, put through the gates. It reads the store and changes nothing."""

import os
import sys
from itertools import chain

from experience.capture import judging
from experience.capture.outcomes import Observer
from experience.capture.reading import Budget, Reading
from experience.capture.requests import AskedTurn, asked_turn
from experience.projects import Project
from experience.settings import Settings
from experience.store import cursors, episodes, failures, project_names
from experience.store.cursors import Cursor
from experience.store.episodes import JudgedEpisode
from experience.store.failures import FailedCall, Passes
from experience.store.injections import Observation
from experience.store.lessons import Store
from experience.transcripts import open_trace
from gates.correction import Heard, Listener
from gates.episodes.tracker import Episode, Tracker
from gates.recipes.turns import EndedTurn, TurnTracker
from gates.shell.shape import passed_shapes
from gates.trace import Call, Entry, Session


class Scan:
    """What was new in one transcript."""

    def __init__(self, path: str, session: Session, project: Project, again: bool = False) -> None:
        self.path, self.session, self.project, self.again = path, session, project, again
        self.findings: list[JudgedEpisode] = []
        self.failures: list[FailedCall] = []
        self.passes: dict[str, Passes] = {}
        """By the command's shape."""
        self.corrections: list[Heard] = []
        self.turns: list[AskedTurn] = []
        self.observations: list[Observation] = []
        self.shares_calls_with = ""
        """A root session that is known to hold one of these calls: only a fork or a resumed copy holds another's."""
        self.cursor: Cursor | None = None
        """None if there was nothing to read."""
        self.tool_calls = 0
        self.faults: dict[str, int] = {}
        """The new lines that were skipped, by cause."""
        self.unknown_lines = 0


def scan(
    store: Store,
    settings: Settings,
    path: str,
    *,
    live: bool = False,
    again: bool = False,
    budget: Budget | None = None,
    start: int | None = None,
) -> Scan:
    """Read on from the file's cursor, or from `start`. `again` reads it all, and judges refused episodes afresh."""
    cursor = Cursor(start or 0, start or 0) if again or start is not None else cursors.load(store, path)
    trace = open_trace(path, cursor.resume)
    session = trace.session
    if not session.platform and (live or os.path.isdir(session.folder)):
        session = session._replace(platform=sys.platform)
    found = Scan(path, session, project_names.identify(store.db, session.folder, session.remote, learn=False), again)
    if cursor.behind or cursor.read < trace.size:
        _follow(Follower(store, settings, found), Reading(trace, cursor, budget))
        found.faults, found.unknown_lines = dict(trace.faults), trace.unknown_lines
    return found


class Follower:
    """Follows a transcript's entries, and adds what they show to `found`."""

    def __init__(self, store: Store, settings: Settings, found: Scan) -> None:
        self.found = found
        self._store, self._settings = store, settings
        self.observer = Observer(store, found.session)
        self.tracker = Tracker(found.session, found.project.root, settings.max_calls, self.observer.injected)
        self.listener = Listener()
        self.turns = TurnTracker(found.project.root)

    def feed(self, entry: Entry, is_new: bool = True) -> None:
        """Take in the next entry. One that is not new is read only to rebuild what was open."""
        ended, corrections = self.tracker.feed(entry), self.listener.feed(entry)
        self.observer.feed(entry, ended, is_new)
        self._note(self.turns.feed(entry, self.tracker.passed, is_new))
        if is_new:
            self._examine(ended)
            self.found.corrections += corrections
            if isinstance(entry, Call):
                self._count(entry)

    def end_turn(self) -> None:
        """Judge the episodes that are still open as they stand."""
        self._examine(self.tracker.finish())
        self._note(self.turns.finish())

    def _note(self, requests: list[EndedTurn]) -> None:
        if requests and not self.found.session.agent:
            self.found.turns += [asked_turn(request, self.found.session) for request in requests]

    def _count(self, call: Call) -> None:
        found = self.found
        if problem := self.tracker.problem:
            failure = judging.failed_call(problem, found.session, found.path, found.project)
            if known := failures.find(self._store, failure.key):
                found.shares_calls_with = known.session
            else:
                found.failures.append(failure)
        elif self.tracker.passed:
            for shape in passed_shapes(call):
                earlier = found.passes.get(shape, Passes(0, call.time, call.time))
                found.passes[shape] = Passes(earlier.calls + 1, earlier.first, call.time)

    def _examine(self, ended: list[Episode]) -> None:
        found = self.found
        for episode in ended:
            known = episodes.find(self._store, judging.key_of(episode.failed_call, episode.session))
            if known:
                found.shares_calls_with = known.session
            if not (known and known.settles(resolved=episode.success is not None, again=found.again)):
                found.findings.append(judging.examine(episode, found.path, found.project, self._settings))


def _follow(follower: Follower, reading: Reading) -> None:
    for is_new, batches in ((False, reading.old()), (True, reading.new())):
        for entry in chain.from_iterable(batches):
            follower.feed(entry, is_new)
    found, still_open = follower.found, [follower.tracker.oldest_open, follower.observer.oldest_open]
    still_open += [follower.turns.oldest_open] * reading.cut_short
    found.cursor = reading.cursor(still_open, context=follower.listener.oldest_open)
    found.tool_calls = reading.tool_calls
    found.observations = follower.observer.judge(at_the_end=not reading.cut_short)
    if not reading.cut_short:
        follower.end_turn()
