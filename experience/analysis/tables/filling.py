"""Turns one trace into rows."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

from attrs import define

from experience.analysis.classify import cues
from experience.analysis.classify.habits import Habits, habits_of
from experience.analysis.rows import BLOCKED, REFUSAL, CallRow, EventRow, Row, TurnRow, shortened
from gates.correction import Listener
from gates.draft.cleaning import Cleaner
from gates.draft.statement import statement_of
from gates.output.result import real_result
from gates.output.symptom import normalise
from gates.problems.problem import Problem, problem_of
from gates.trace import Call, Entry, Event, Happening, Message, Place, Result, Session, Speaker, Tool

_EPOCH = datetime.fromtimestamp(0, UTC).replace(tzinfo=None)
_LAST_TIME = 1e11

_Recorded = tuple[str, str, str, str, str, int, int, datetime | None, str, int, str, bool]


@define
class _OpenTurn:
    asked: _Recorded
    request: str
    line: int
    answer: str = ""
    answer_line: int = 0
    calls: int = 0
    failures: int = 0
    failing: bool = False
    """Whether its latest command, edit or refusal went wrong, or it was interrupted."""
    passed: bool = False
    """Whether its latest call was a command that did some work, and passed."""
    doing: str = ""

    @property
    def outcome(self) -> str:
        return "failed" if self.failing else "succeeded" if self.answer or self.passed else "open"


class Filler:
    """Feed it the entries of one file, and take away its `rows` from time to time."""

    def __init__(self, session: Session, file: str, root: str, project: str) -> None:
        self.rows: list[Row] = []
        self.calls = 0
        self.first = self.last = 0.0
        self._who, self._file = (session.id, root, session.host, project), file
        self._session = session
        self._add = self.rows.append
        self._listener = Listener()
        self._habits_of = lru_cache(maxsize=256)(habits_of)  # A session runs the same checks again and again.
        self._turns = 0
        self._turn: _OpenTurn | None = None

    def feed(self, entry: Entry) -> None:
        if entry.time:
            self.first, self.last = min(self.first or entry.time, entry.time), max(self.last, entry.time)
        rules = self._listener.feed(entry)
        for heard in rules:
            where = self._recorded(entry, heard.place)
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
            objected = bool(self._turn) and cues.complains(entry.text)
            if objected and not rules:
                self._note(entry, "objection", entry.text)
            self._begin_turn(entry, entry.text, objected=objected)

    def finish(self) -> None:
        self._end_turn(objected=False)

    def _call(self, call: Call) -> None:
        if call.tool is Tool.SHELL:
            habits = self._habits_of(call.command)
        else:
            habits = Habits(looks=call.tool in (Tool.READ, Tool.SEARCH))
        result, given = real_result(call), shortened(_main_argument(call))
        problem = None if result is Result.OK else problem_of(call, self._session.host)
        error_class, symptom = _trouble(call, result, problem, habits.looks)
        self._add(
            CallRow(
                *self._recorded(call, call.place),
                id=call.id,
                name=call.name,
                tool=call.tool.value,
                input=given,
                commands=list(habits.commands),
                paths=[*call.paths, *map(shortened, habits.paths)],
                looks=habits.looks,
                bypasses=list(habits.bypasses),
                bypass_commands=list(map(shortened, habits.bypasses.values())),
                result=result.value,
                exit_code=call.exit_code,
                error_class=error_class,
                symptom=shortened(symptom),
                byte=call.place.offset,
                result_line=call.result_place.line,
                result_field=call.result_place.path,
                subagent_type=call.delegate,
                model=call.model,
                powershell=call.powershell,
                problem_digest=problem.digest if problem else "",
                statement=self._statement(problem) if problem and not problem.is_bug else "",
                lasts=bool(problem and problem.lasts),
            )
        )
        self.calls += 1
        if (turn := self._turn) and not call.agent and call.place.line >= turn.line:
            turn.calls += 1
            turn.failures += bool(error_class)
            turn.answer, turn.answer_line, turn.doing = "", 0, f"{call.name} {shortened(given, 300)}"
            turn.passed = call.tool is Tool.SHELL and result is Result.OK and not habits.looks
            if result is Result.REFUSED or (call.tool in (Tool.SHELL, Tool.EDIT) and not habits.looks):
                turn.failing = bool(error_class)

    def _statement(self, problem: Problem) -> str:
        return statement_of(problem, Cleaner(self._session.folder, problem.failure.suspects[:1]))

    def _event(self, event: Event) -> None:
        name = shortened(event.detail.partition(": ")[0] if event.kind is Happening.HOOK else event.detail, 200)
        named = event.kind in (Happening.HOOK, Happening.API_ERROR)
        self._note(event, event.kind.value, event.detail, name if named else "", event.failed)
        if event.kind is Happening.COMMAND and not event.agent:
            self._begin_turn(event, event.detail)
        elif self._turn and event.kind is Happening.INTERRUPTION:
            self._turn.failing = True

    def _answer(self, message: Message) -> None:
        if cues.gives_up(message.text):
            self._note(message, "pivot", message.text)
        if self._turn and not message.agent:
            self._turn.answer, self._turn.answer_line = message.text, message.place.line

    def _note(self, entry: Entry, kind: str, detail: str, name: str = "", troubled: bool = False) -> None:
        where, doing = self._recorded(entry, entry.place), self._turn.doing if self._turn else ""
        self._add(EventRow(*where, kind, name, shortened(detail), troubled, doing))

    def _begin_turn(self, entry: Entry, request: str, *, objected: bool = False) -> None:
        self._end_turn(objected=objected)
        self._turns += 1
        self._turn = _OpenTurn(self._recorded(entry, entry.place), shortened(request), entry.place.line)

    def _end_turn(self, *, objected: bool) -> None:
        if turn := self._turn:
            answer, outcome = shortened(turn.answer), "failed" if objected else turn.outcome
            self._add(TurnRow(*turn.asked, turn.request, answer, turn.answer_line, turn.calls, turn.failures, outcome))

    def _recorded(self, entry: Entry, place: Place) -> _Recorded:
        """The columns of `Recorded`, in their order. What is inherited shows only once every file is in."""
        # A call can be answered after the next request has come.
        turn = self._turns - (self._turn is not None and place.line < self._turn.line)
        return (
            *self._who,
            entry.agent,
            turn,
            self.calls,
            moment(entry.time),
            self._file,
            place.line,
            place.path,
            False,
        )


def moment(epoch: float) -> datetime | None:
    return _EPOCH + timedelta(0, epoch) if 0 < epoch < _LAST_TIME else None


def _trouble(call: Call, result: Result, problem: Problem | None, looks: bool) -> tuple[str, str]:
    """The call's `error_class` and `symptom`; both are empty if nothing went wrong."""
    if problem:
        return problem.kind, problem.failure.symptom
    if result is Result.REFUSED:
        return (REFUSAL, call.objection) if call.declined else (BLOCKED, normalise(call.output.partition("\n")[0]))
    return "other" if result is Result.FAILED and not looks and not call.output.strip() else "", ""


def _main_argument(call: Call) -> str:
    first_text = next((value for value in call.arguments.values() if isinstance(value, str)), "")
    if call.tool is Tool.SEARCH:
        return str(call.arguments.get("pattern") or first_text)
    return call.command or (call.paths[0] if call.paths else call.purpose or first_text)
