"""Plays sessions against a library: every moment is answered by the hooks' code, and every turn's end is captured."""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from experience import clock, projects
from experience.capture.saving import keep
from experience.capture.scanning import Follower, Scan
from experience.injection import moments
from experience.injection.context import Context, Injection, Planned, Recording
from experience.injection.log import Moment
from experience.library import Library
from experience.projects import Project
from experience.replay.timeline import Boundary, in_time_order
from experience.transcripts import Trace
from gates.trace import Call, Entry, Event, Happening, Message, Result, Speaker, Tool

_ONE_PROJECT = "replayed"


class Arrival(NamedTuple):
    """A lesson reaching the agent."""

    lesson: str
    moment: str
    path: str
    session: str
    call_id: str | None
    time: float
    characters: int
    passed: bool = False
    """Whether the call that it was given for in fact passed."""


class Player:
    """Plays sessions against `library`, which must be a throwaway one: all that review would offer is approved."""

    def __init__(self, library: Library, one_project: bool) -> None:
        self.library, self.one_project = library, one_project
        self.arrivals: list[Arrival] = []
        self.platform = sys.platform
        """That of the latest session which said, for those that do not."""
        self.prompts = self.calls = 0
        self.approved: dict[str, float] = {}
        """When each lesson was first offered, and so approved."""

    def play(self, traces: Sequence[Trace], progress: Callable[[float], None]) -> None:
        sessions: dict[int, _Session] = {}
        for time, index, entry in in_time_order(traces):
            with clock.set_to(time + 1):  # Times are kept in whole seconds, and nothing may lie in the future.
                session = sessions.get(index) or sessions.setdefault(index, _Session(self, traces[index], time))
                session.meet(entry, time)
            if entry is Boundary.SESSION:
                del sessions[index]
                progress(1 / len(traces))

    def approve_what_is_offered(self, time: float) -> None:
        for lesson in self.library.store.to_decide():
            self.library.approve(lesson.id)
            self.approved.setdefault(lesson.id, time)


class _Session:
    def __init__(self, player: Player, trace: Trace, time: float) -> None:
        self._player, self._library, self._path = player, player.library, trace.path
        self._session = trace.session
        player.platform = self._platform = trace.session.platform or player.platform
        folder = self._session.folder
        self._project = (
            Project(folder, [_ONE_PROJECT]) if player.one_project else projects.recorded(folder, self._session.remote)
        )
        self._follower = Follower(self._library.store, self._library.settings, self._scan())
        self._has_news = False
        self._brief(time)

    def meet(self, entry: Entry | Boundary, time: float) -> None:
        if isinstance(entry, Boundary):
            self._end_turn(time)
            return
        if isinstance(entry, Message) and entry.speaker is Speaker.PERSON and not entry.agent:
            self._player.prompts += 1
            self._note(moments.at_prompt(self._context(time), entry.text), Moment.PROMPT, time)
        elif isinstance(entry, Event) and entry.kind is Happening.COMPACTION:
            moments.after_compaction(self._context(time, entry.agent))
            self._brief(time)
        self._follower.feed(entry)
        self._has_news = True
        if isinstance(entry, Call):
            self._call(entry, time)

    def _call(self, call: Call, time: float) -> None:
        self._player.calls += 1
        context, is_shell = self._context(time, call.agent), call.tool is Tool.SHELL
        if call.result is not Result.CANCELLED and (is_shell or call.edits):
            planned = Planned(call.command, [edit.path for edit in call.edits], call.id, call.powershell)
            before = moments.before_action(context, planned)
            self._note(before, Moment.STOP if before and before.denies else Moment.ACTION, time, call)
        if call.result in (Result.REFUSED, Result.CANCELLED) or not (is_shell or call.result is Result.FAILED):
            return
        failed = call.result is Result.FAILED or (None if call.exit_code is None else False)
        given = moments.at_failure(
            context,
            call.command,
            call.output,
            failed,
            call.id,
            tool="" if is_shell else call.name,
            paths=call.paths,
            workdir=call.folder,
            timed_out=call.timed_out,
            powershell=call.powershell,
        )
        self._note(given, Moment.FAILURE, time, call)

    def _brief(self, time: float) -> None:
        self._note(moments.at_session_start(self._context(time)), Moment.BRIEFING, time)

    def _end_turn(self, time: float) -> None:
        if self._has_news:
            self._follower.end_turn()
            found, self._follower.found, self._has_news = self._follower.found, self._scan(), False
            keep(self._library, found, limited=False)
            self._player.approve_what_is_offered(time)

    def _scan(self) -> Scan:
        return Scan(self._path, self._session, self._project)

    def _context(self, time: float, agent: str = "") -> Context:
        library, session = self._library, self._session
        recording = Recording(library.store.db, library.settings, self._project, time)
        return Context(
            "", session.folder, session.host, self._path, agent, platform=self._platform, recording=recording
        )

    def _note(self, given: Injection | None, moment: str, time: float, call: Call | None = None) -> None:
        passed = call is not None and self._follower.tracker.problem is None and call.result is Result.OK
        for lesson, size in zip(given.ids, given.sizes, strict=True) if given else ():
            arrival = Arrival(
                lesson, moment, self._path, self._session.id, call.id if call else None, time, size, passed
            )
            self._player.arrivals.append(arrival)
