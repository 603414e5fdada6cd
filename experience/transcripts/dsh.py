"""DeepSeek Harness's stored sessions, formats v3 and v4."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import ClassVar

from experience.transcripts.history import transcripts_in
from experience.transcripts.prompts import injections, is_our_denial
from experience.transcripts.reader import Pending, Reader, platform_of
from experience.transcripts.stream import NotATranscript, open_trace
from experience.transcripts.values import Record, embedded, fields, integer, items, moment, text, texts
from gates.patterns import vocabulary
from gates.trace import Edit, Entry, Event, Happening, Message, Place, Result, Session, Speaker, Tool

TOOLS = {
    "bash": Tool.SHELL,
    "pwsh": Tool.SHELL,
    "edit": Tool.EDIT,
    "write": Tool.EDIT,
    "read": Tool.READ,
    "glob": Tool.SEARCH,
    "grep": Tool.SEARCH,
    "subagent": Tool.DELEGATE,
    "subagent_fork": Tool.DELEGATE,
}

_EXIT_CODE = re.compile(r"\n?\[(?:exit code:|Command finished with exit code) (-?\d{1,10})\]\s*\Z")
_UNFINISHED = re.compile(
    r"^(?:started background job|\[(?:(?P<hung>still running|timed out) after|killed by signal))", re.MULTILINE
)
_MARKERS_WITHIN = 400
_MAX_DEPTH = 16
_TURN_ENDINGS = {"error": Happening.API_ERROR, "aborted": Happening.INTERRUPTION, "interrupted": Happening.INTERRUPTION}


class DeepSeekHarness(Reader):
    FIELDS: ClassVar = {
        "type": "session (the first line), user/message, assistant/message, tool/call, tool/result, turn/end, ...",
        "id": "in the first line, the session",
        "version": "in the first line, the format: 3 or 4",
        "cwd": "in the first line, the working folder",
        "parentSession": "in the first line, the session that this one was started or forked from",
        "origin": "in the first line, subagent if it is one",
        "time": "milliseconds since the epoch",
        "data.source.kind": "who wrote a user message: user, or the name of a plugin or of a notice",
        "data.content[].text": "a user message's text",
        "data.callId": "a call's id",
        "data.name": "the tool",
        "data.arguments": "a string of JSON: command, description, file_path, ...",
        "data.message.source.callId": "the call that a result answers",
        "data.message.content": "an answer or a result; that of a failed command ends in [exit code: N]",
        "data.message.isError": "true when the tool broke or was denied, but not when a command failed",
        "data.meta.cwd": "the folder in which a command ran",
        "data.reason.kind": "how a turn ended: completed, error, aborted",
    }
    TYPES = vocabulary("""
        session user assistant system tool turn step request agent job compaction command approval permission sandbox
    """)

    def identify(self, head: Iterator[Record]) -> Session:
        header = next(head)
        id, parent, folder = text(header.get("id")), text(header.get("parentSession")), text(header.get("cwd"))
        depth = integer(header.get("delegationDepth")) or 0
        delegated = bool(parent) and (header.get("origin") == "subagent" or depth > 0)
        return Session(
            host="dsh",
            id=self._root_above(parent, depth) if delegated else id,
            agent=id if delegated else "",
            lineage="" if delegated else parent,
            folder=folder,
            platform=platform_of(folder),
            version=f"v{integer(header.get('version'))}",
            started=moment(header.get("createdAt")),
        )

    def _root_above(self, parent: str, depth: int) -> str:
        """A subagent names only its parent, whose file lies in the next folder and may name a parent in turn."""
        folder = os.path.join(os.path.dirname(os.path.dirname(self.path)), os.path.basename(parent))
        if not 1 < depth <= _MAX_DEPTH or not os.path.isdir(folder):
            return parent
        try:
            return next((open_trace(path).session.id for path in transcripts_in([folder])), parent)
        except (NotATranscript, RecursionError):
            return parent

    def neighbours(self) -> Iterable[str]:
        project = os.path.dirname(os.path.dirname(self.path))
        return [project] if os.path.basename(project).startswith("--") else []

    def read(self, kind: str, record: Record, line: int, offset: int) -> list[Entry]:
        data, time, agent = fields(record.get("data")), moment(record.get("time")), self.session.agent
        if kind == "tool/call":
            place = Place(line, offset, "data.arguments")
            call = {"folder": self.session.folder, "agent": agent, "time": time, "place": place}
            return self.calls.begin(call | _request(data))
        if kind == "tool/result":
            return self._result(data, Place(line, offset, "data.message.content"))
        if kind == "user/message":
            words, place = "\n".join(texts(data.get("content"))), Place(line, offset, "data.content")
            if fields(data.get("source")).get("kind") != "user":
                return injections(words, agent, time, place)
            return self._said(Speaker.PERSON, words, time, place)
        if kind == "assistant/message":
            blocks = items(fields(data.get("message")).get("content"))
            words = "\n".join(texts([block for block in blocks if fields(block).get("type") == "text"]))
            return self._said(Speaker.AGENT, words, time, Place(line, offset, "data.message.content"))
        if kind == "turn/end":
            return self.calls.abandon() + self._turn_ended(data, time, Place(line, offset, "data"))
        if kind == "compaction/end":
            return [Event(kind=Happening.COMPACTION, agent=agent, time=time, place=Place(line, offset))]
        return []

    def _said(self, speaker: Speaker, words: str, time: float, place: Place) -> list[Entry]:
        if self.session.agent or not words.strip():
            return []
        return [Message(speaker=speaker, text=words.strip(), time=time, place=place)]

    def _turn_ended(self, data: Record, time: float, place: Place) -> list[Entry]:
        reason = fields(data.get("reason"))
        kind, detail = _TURN_ENDINGS.get(text(reason.get("kind"))), text(fields(reason.get("error")).get("message"))
        return [Event(kind=kind, detail=detail, agent=self.session.agent, time=time, place=place)] if kind else []

    def _result(self, data: Record, place: Place) -> list[Entry]:
        message = fields(data.get("message"))
        call = self.calls.open.get(text(fields(message.get("source")).get("callId") or message.get("toolCallId")))
        if call is None:
            return []
        first = fields(next(iter(items(message.get("content"))), None))
        result = first if first.get("type") == "tool-result" else message  # v3 wraps the result in a block.
        output = "\n".join(texts(result.get("content")))
        if result.get("isError"):
            outcome = _error(call, output, fields(data.get("error")))
        else:
            outcome = _exited(output) if call["tool"] is Tool.SHELL else {"result": Result.OK, "output": output}
        folder = text(fields(data.get("meta")).get("cwd")) or call["folder"]
        return self.calls.settle(call["id"], folder=folder, result_place=place, **outcome)


def _request(data: Record) -> Pending:
    name, arguments = text(data.get("name")), embedded(data.get("arguments"))
    tool = TOOLS.get(name, Tool.OTHER)
    call: Pending = {"id": text(data.get("callId")), "tool": tool, "name": name, "arguments": arguments}
    call["purpose"] = text(arguments.get("description"))
    if tool is Tool.SHELL:
        wider = text(arguments.get("sandbox_permissions"))
        call.update(command=text(arguments.get("command")), escalation=wider and f'sandbox_permissions: "{wider}"')
        call["powershell"] = name == "pwsh"
    elif tool is Tool.DELEGATE:
        call.update(delegate=name, model=text(arguments.get("model")))
    elif path := text(arguments.get("file_path") or arguments.get("path")):
        call["paths"] = (path,)
        if tool is Tool.EDIT:
            added = text(arguments.get("new_string") or arguments.get("content"))
            call["edits"] = (Edit(path=path, removed=text(arguments.get("old_string")), added=added),)
    return call


def _exited(output: str) -> Pending:
    """A failed command is no error to this host: only a marker after its output tells."""
    markers = max(0, len(output) - _MARKERS_WITHIN)
    if unfinished := _UNFINISHED.findall(output, markers):
        return {"result": Result.UNKNOWN, "output": output, "timed_out": any(unfinished)}
    exited = _EXIT_CODE.search(output, markers)
    code = int(exited[1]) if exited else 0
    output = (output[: exited.start()] if exited else output).replace("[stderr]\n", "", 1)
    truncated = "[output truncated" in output
    return {"result": Result.FAILED if code else Result.OK, "exit_code": code, "output": output, "truncated": truncated}


def _error(call: Pending, output: str, error: Record) -> Pending:
    if "ABORTED" in text(error.get("code")):
        return {"result": Result.UNKNOWN, "output": output}
    declined = "user rejected" in output
    # A tool's own errors have a code. A command that is an error without one never ran.
    refused = declined or is_our_denial(output) or (call["tool"] is Tool.SHELL and not error.get("code"))
    return {"result": Result.REFUSED if refused else Result.FAILED, "output": output, "declined": declined}


READER = DeepSeekHarness
