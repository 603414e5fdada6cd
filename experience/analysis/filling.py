"""Turns one trace into rows."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from attrs import define

from experience.analysis.failures import classify
from experience.analysis.habits import Habits, habits_of
from experience.analysis.rows import CallRow, EventRow, Row, TurnRow, shortened
from gates.correction import Listener
from gates.correction.rules import objects
from gates.results import real_result
from gates.trace import Call, Entry, Event, Happening, Message, Place, Result, Session, Speaker, Tool

_RANDOM_ID = 20
"""A call id this long is unique everywhere. Shorter ones are counters, and unique only within a session."""
_EPOCH = datetime.fromtimestamp(0, UTC).replace(tzinfo=None)
_LAST_TIME = 1e11
_PIVOT = re.compile(
    r"\b(?:(?:different|another) (?:approach|track|direction)|wrong (?:file|place|track|direction|path|approach)"
    r"|red herring|dead end|(?:not|isn't|wasn't) the (?:problem|issue|cause))\b|换个思路|换一种方法"
)
"""The agent says that it gives up a line of inquiry."""

_Recorded = tuple[str, str, str, str, str, int, int, datetime | None, str, int, str, bool]


@define
class _Turn:
    asked: _Recorded
    request: str
    line: int
    answer: str = ""
    calls: int = 0
    failures: int = 0
    failing: bool = False
    """Whether its latest command, edit or refusal went wrong, or it was interrupted."""
    doing: str = ""


class Filler:
    """Feed it the entries of one file. `elsewhere` is what earlier files held, by which a fork's copies are known."""

    def __init__(
        self, session: Session, file: str, root: str, project: str, elsewhere: set[int], add: Callable[[Row], None]
    ) -> None:
        self.calls = 0
        self.first = self.last = 0.0
        self._session, self._file, self._root, self._project = session, file, root, project
        self._elsewhere, self._add = elsewhere, add
        self._here: set[int] = set()
        self._listener = Listener()
        self._habits_of = lru_cache(maxsize=256)(habits_of)  # A session runs the same checks again and again.
        self._turns = 0
        self._turn: _Turn | None = None

    def feed(self, entry: Entry) -> None:
        if entry.time:
            self.first, self.last = min(self.first or entry.time, entry.time), max(self.last, entry.time)
        rules = self._listener.feed(entry)
        for heard in rules:
            where = self._recorded(entry, heard.place, heard.rule)
            self._add(
                EventRow(*where, "correction", heard.fingerprint.digest, shortened(heard.rule), False, heard.action)
            )
        if isinstance(entry, Call):
            if entry.objection and not rules:
                self._note(entry, "objection", entry.objection)
            self._call(entry)
        elif isinstance(entry, Event):
            self._event(entry)
        elif entry.speaker is Speaker.AGENT:
            self._answer(entry)
        elif not entry.agent:
            objected = bool(self._turn) and objects(entry.text)
            if objected and not rules:
                self._note(entry, "objection", entry.text)
            self._begin_turn(entry, entry.text, objected=objected)

    def finish(self) -> None:
        self._end_turn(objected=False)
        self._elsewhere |= self._here

    def _call(self, call: Call) -> None:
        if call.tool is Tool.SHELL:
            habits = self._habits_of(call.command)
        else:
            habits = Habits(looks=call.tool in (Tool.READ, Tool.SEARCH))
        result, given = real_result(call), shortened(_main_argument(call))
        error_class, symptom = classify(call, result, habits.commands, habits.looks)
        self._add(
            CallRow(
                *self._recorded(call, call.place, call.id),
                id=call.id,
                name=call.name,
                tool=call.tool.value,
                input=given,
                commands=list(habits.commands),
                paths=[*call.paths, *map(shortened, habits.paths)],
                looks=habits.looks,
                bypasses=habits.bypasses,
                bypass_command=shortened(habits.bypass_command),
                result=result.value,
                exit_code=call.exit_code,
                error_class=error_class,
                symptom=shortened(symptom),
                byte=call.place.offset,
                result_line=call.result_place.line,
                result_field=call.result_place.path,
                subagent_type=call.delegate,
                model=call.model,
            )
        )
        self.calls += 1
        if (turn := self._turn) and not call.agent and call.place.line >= turn.line:
            turn.calls += 1
            turn.failures += bool(error_class)
            turn.answer, turn.doing = "", f"{call.name} {shortened(given, 300)}"
            if result is Result.REFUSED or (call.tool in (Tool.SHELL, Tool.EDIT) and not habits.looks):
                turn.failing = bool(error_class)

    def _event(self, event: Event) -> None:
        name = shortened(event.detail.partition(": ")[0] if event.kind is Happening.HOOK else event.detail, 200)
        named = event.kind in (Happening.HOOK, Happening.API_ERROR)
        self._note(event, event.kind.value, event.detail, name if named else "", event.failed)
        if event.kind is Happening.COMMAND and not event.agent:
            self._begin_turn(event, event.detail)
        elif self._turn and event.kind is Happening.INTERRUPTION:
            self._turn.failing = True

    def _answer(self, message: Message) -> None:
        if _PIVOT.search(message.text[:300].lower()):
            self._note(message, "pivot", message.text)
        if self._turn and not message.agent:
            self._turn.answer = message.text

    def _note(self, entry: Entry, kind: str, detail: str, name: str = "", troubled: bool = False) -> None:
        where, doing = self._recorded(entry, entry.place, detail), self._turn.doing if self._turn else ""
        self._add(EventRow(*where, kind, name, shortened(detail), troubled, doing))

    def _begin_turn(self, entry: Entry, request: str, *, objected: bool = False) -> None:
        self._end_turn(objected=objected)
        self._turns += 1
        self._turn = _Turn(self._recorded(entry, entry.place, request), shortened(request), entry.place.line)

    def _end_turn(self, *, objected: bool) -> None:
        if turn := self._turn:
            outcome = "failed" if turn.failing or objected else "succeeded" if turn.answer else "open"
            self._add(TurnRow(*turn.asked, turn.request, shortened(turn.answer), turn.calls, turn.failures, outcome))

    def _recorded(self, entry: Entry, place: Place, text: str) -> _Recorded:
        """The columns of `Recorded`, in their order."""
        unique = isinstance(entry, Call) and len(entry.id) >= _RANDOM_ID
        identity = hash(text if unique else (self._root, entry.agent, entry.time, text))
        self._here.add(identity)
        # A call can be answered after the next request has come.
        turn = self._turns - (self._turn is not None and place.line < self._turn.line)
        session, inherited = self._session, identity in self._elsewhere
        who = (session.id, self._root, session.host, self._project, entry.agent)
        return (*who, turn, self.calls, moment(entry.time), self._file, place.line, place.path, inherited)


def moment(epoch: float) -> datetime | None:
    return _EPOCH + timedelta(0, epoch) if 0 < epoch < _LAST_TIME else None


def _main_argument(call: Call) -> str:
    first_text = next((value for value in call.arguments.values() if isinstance(value, str)), "")
    if call.tool is Tool.SEARCH:
        return str(call.arguments.get("pattern") or first_text)
    return call.command or (call.paths[0] if call.paths else call.purpose or first_text)
