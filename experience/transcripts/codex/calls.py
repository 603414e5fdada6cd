"""Joining the records of one Codex call: its request, its output, its completed item, and any polls."""

from experience.transcripts.codex import requests
from experience.transcripts.codex.outputs import Ending, ending, ending_of_item, has_timed_out, is_cut
from experience.transcripts.reader import Calls
from experience.transcripts.values import Record, embedded, fields, integer, text
from gates.trace import Entry, Place, Result, Session, Tool

_POLLS = {"write_stdin": "session_id", "wait": "cell_id"}
"""The tools that ask after something still running, with the argument that names it."""


class CallLog:
    def __init__(self, calls: Calls, session: Session) -> None:
        self.folder = session.folder
        self._calls = calls
        self._agent = session.agent
        self._running: dict[str, str] = {}
        """The id of the call behind each handle that can be polled."""
        self._polls: dict[str, str] = {}
        """The id of the call that each poll asks after."""
        self._script = ""
        self._inner: list[tuple[str, Record]] = []
        self._itemised: set[str] = set()
        """The scripts whose inner calls have records of their own."""

    def request(self, payload: Record, time: float, place: Place) -> list[Entry]:
        id = text(payload.get("call_id") or payload.get("id"))
        name = text(payload.get("name")) or "local_shell"
        source = text(payload.get("input"))
        if name == requests.SCRIPT and source:
            self._script, self._inner = id, requests.calls_in_script(source)
            inner = self._inner
            call = requests.scripted(source, inner, self.folder)
        else:
            arguments = {"input": source} if source else embedded(payload.get("arguments") or payload.get("action"))
            inner = [(name, arguments)]
            namespace = text(payload.get("namespace"))
            name = f"{namespace.rstrip('_')}__{name}" if namespace.startswith("mcp") else name
            call = requests.direct(name, arguments, self.folder)
        if len(inner) == 1 and (handle := _polled(*inner[0])):
            self._polls[id] = self._running.get(handle, "")
            return []
        return self._calls.begin({**call, "id": id, "agent": self._agent, "time": time, "place": place})

    def output(self, payload: Record, place: Place) -> list[Entry]:
        own_id = text(payload.get("call_id"))
        id = self._polls.pop(own_id, own_id)
        call = self._calls.open.get(id)
        if call is None:
            return []
        end = ending(payload.get("output"))
        if id != own_id and end.exit_code is None and end.result is Result.FAILED and call["tool"] is Tool.SHELL:
            return []  # The poll itself failed, which says nothing about the command.
        end = end._replace(output=call.get("output", "") + end.output)
        if end.running_as:
            self._running[end.running_as] = id
            call.update(output=self._calls.kept(end.output), result_place=place)
            return []
        if id in self._itemised and (end.exit_code is not None or end.result is Result.OK):
            self._calls.drop(id)
            return []
        return self._settle(id, end, place)

    def process_ended(self, event: Record, place: Place) -> list[Entry]:
        """Some versions report the end of a slow command whether or not the agent polls it."""
        id = text(event.get("call_id"))
        if "output" in self._calls.open.get(id, {}) and event.get("aggregated_output"):
            return self._settle(id, ending_of_item(event), place)
        return []

    def completed(self, item: Record, time: float, place: Place) -> list[Entry]:
        id = text(item.get("id"))
        if id in self._calls.open:
            reported = item.get("type") in ("CommandExecution", "FileChange", "McpToolCall")
            return self._settle(id, ending_of_item(item), place) if reported else []
        call = requests.completed(item, self.folder)
        if call is None:
            return []
        starter = self._running.pop(text(item.get("process_id")), "")
        if script := self._calls.open.get(starter):
            self._calls.drop(starter)
            call.update(escalation=script.get("escalation", ""), purpose=script.get("purpose", ""))
        else:
            self._itemised.add(self._script)
            asked = next((given for _, given in self._inner if given.get("cmd", 0) == call.get("command")), {})
            call.update(escalation=requests.escalation(asked), purpose=text(asked.get("justification")))
        if id in self._calls.seen:  # Its output came first.
            return []
        entries = self._calls.begin({**call, "id": id, "agent": self._agent, "time": time, "place": place})
        return entries + self._settle(id, ending_of_item(item), place)

    def new_turn(self) -> list[Entry]:
        """What still runs now, such as a server, is not waited for."""
        self._running.clear()
        self._polls.clear()
        self._itemised.clear()
        return self._calls.abandon()

    def _settle(self, id: str, end: Ending, place: Place) -> list[Entry]:
        declined = end.result is Result.REFUSED and "by user" in end.output and "approval settings" not in end.output
        return self._calls.settle(
            id,
            result=end.result,
            output=end.output,
            exit_code=end.exit_code,
            truncated=is_cut(end.output),
            timed_out=has_timed_out(end),
            declined=declined,
            result_place=place,
        )


def _polled(name: str, arguments: Record) -> str:
    handle = fields(arguments).get(_POLLS.get(name, ""))
    return text(handle) or str(integer(handle) or "")
