"""The first half of capture: a transcript's episodes, put through the gates. It reads the store and changes nothing."""

import os
import sys

from experience.capture import judging
from experience.capture.outcomes import Observer
from experience.capture.reading import Budget, Reading
from experience.projects import Project
from experience.settings import Settings
from experience.store import cursors, episodes, project_names
from experience.store.cursors import Cursor
from experience.store.episodes import JudgedEpisode
from experience.store.injections import Observation
from experience.store.lessons import Store
from experience.transcripts import open_trace
from gates.correction import Heard, Listener
from gates.episodes.tracker import Episode, Tracker
from gates.trace import Session


class Scan:
    """What was new in one transcript."""

    def __init__(self, path: str, session: Session, project: Project, *, live: bool, again: bool) -> None:
        self.path, self.again = path, again
        ran_here = live or os.path.isdir(session.folder)
        self.session = session._replace(platform=session.platform or (sys.platform if ran_here else None))
        self.project = project
        self.findings: list[JudgedEpisode] = []
        self.corrections: list[Heard] = []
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
    project = project_names.identify(store.db, trace.session.folder, trace.session.remote, learn=False)
    found = Scan(path, trace.session, project, live=live, again=again)
    if cursor.behind or cursor.read < trace.size:
        _follow(store, settings, Reading(trace, cursor, budget), found)
        found.faults, found.unknown_lines = dict(trace.faults), trace.unknown_lines
    return found


def _follow(store: Store, settings: Settings, reading: Reading, found: Scan) -> None:
    observer = Observer(store, found.session)
    tracker = Tracker(found.session, found.project.root, settings.max_calls, observer.injected)
    listener = Listener()
    for is_new, batches in ((False, reading.old()), (True, reading.new())):
        for entries in batches:
            ended = [tracker.feed(entry) for entry in entries]
            corrections = [heard for entry in entries for heard in listener.feed(entry)]
            observer.feed(zip(entries, ended, strict=True), is_new)
            if is_new:
                _examine(store, settings, [episode for some in ended for episode in some], found)
                found.corrections += corrections
    found.cursor = reading.cursor([tracker.oldest_open, observer.oldest_open], context=listener.oldest_open)
    found.tool_calls = reading.tool_calls
    found.observations = observer.judge(at_the_end=not reading.cut_short)
    if not reading.cut_short:
        _examine(store, settings, tracker.finish(), found)


def _examine(store: Store, settings: Settings, ended: list[Episode], found: Scan) -> None:
    for episode in ended:
        known = episodes.find(store, judging.key_of(episode))
        if known:
            found.shares_calls_with = known.session
        if not (known and known.settles(resolved=episode.success is not None, again=found.again)):
            found.findings.append(judging.examine(episode, found.path, found.project, settings))
