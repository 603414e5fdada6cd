"""pi's sessions. They are trees, but a branch takes back no command and no edit, so they are read in line order."""

import ntpath
import re
from collections.abc import Iterator
from typing import ClassVar

from experience.transcripts.prompts import injections, is_our_denial, is_ours, typed
from experience.transcripts.reader import Pending, Reader, platform_of
from experience.transcripts.values import Record, fields, integer, items, moment, text, texts
from gates.patterns import vocabulary
from gates.trace import Edit, Entry, Event, Happening, Message, Place, Result, Session, Speaker, Tool

TOOLS = {
    "bash": Tool.SHELL,
    "powershell": Tool.SHELL,
    "edit": Tool.EDIT,
    "write": Tool.EDIT,
    "read": Tool.READ,
    "find": Tool.SEARCH,
    "grep": Tool.SEARCH,
    "ls": Tool.SEARCH,
}

_ENDING = re.compile(
    r"^Command (?:exited with code (?P<code>-?\d{1,10})|(?P<hung>timed out after)|aborted)", re.MULTILINE
)
_COULD_NOT_START = ("Validation failed for tool", "Working directory does not exist")
_ABORTED = ("Operation aborted", "Skipped due to queued user message")
_BROKE_OFF = {"error": Happening.API_ERROR, "aborted": Happening.INTERRUPTION}


class Pi(Reader):
    FIELDS: ClassVar = {
        "type": "session (the first line), message, custom_message, compaction, model_change, ...",
        "id": "in the first line, the session",
        "cwd": "in the first line, the working folder",
        "parentSession": "in the first line, the file that this one was forked from",
        "timestamp": "ISO 8601",
        "content": "of a custom_message, what an extension told the model",
        "message.role": "user, assistant, toolResult, bashExecution",
        "message.content[].type": "text, thinking, toolCall",
        "message.content[].text": "a prompt, an answer or a result; that of a failed command ends in its exit code",
        "message.content[].id": "a call's id",
        "message.content[].name": "the tool",
        "message.content[].arguments": "its arguments: command, path, edits, ...",
        "message.usage.totalTokens": "the reply's tokens",
        "message.toolCallId": "the call that a result answers",
        "message.isError": "true for a failure or a refusal",
        "message.nestedCalls.calls": "the calls that a codemode script made",
        "message.stopReason": "error or aborted, if an answer broke off",
    }
    TYPES = vocabulary("""
        session message custom custom_message compaction branch_summary label session_info
        model_change thinking_level_change
    """)

    def identify(self, head: Iterator[Record]) -> Session:
        header = next(head)
        folder, original = text(header.get("cwd")), ntpath.basename(text(header.get("parentSession")))
        return Session(
            host="pi",
            id=text(header.get("id")) or self.file_name,
            lineage=original.removesuffix(".jsonl").rpartition("_")[2],
            folder=folder,
            platform=platform_of(folder),
            version=f"v{integer(header.get('version')) or 1}",
            started=moment(header.get("timestamp")),
        )

    def read(self, kind: str, record: Record, line: int, offset: int) -> list[Entry]:
        time, message = moment(record.get("timestamp")), fields(record.get("message"))
        if kind == "custom_message":
            return injections("\n".join(texts(record.get("content"))), "", time, Place(line, offset, "content"))
        if kind == "compaction":
            return [Event(kind=Happening.COMPACTION, time=time, place=Place(line, offset))]
        place = Place(line, offset, "message.content")
        if message.get("role") == "assistant":
            return self._assistant(message, time, place)
        if message.get("role") == "toolResult":
            return self._result(message, time, place)
        if message.get("role") == "user" and (words := typed(texts(message.get("content")))):
            return [*self.calls.abandon(), Message(speaker=Speaker.PERSON, text=words, time=time, place=place)]
        return []

    def usage(self, record: Record) -> tuple[object, object]:
        return record.get("id"), fields(fields(record.get("message")).get("usage")).get("totalTokens")

    def _assistant(self, message: Record, time: float, place: Place) -> list[Entry]:
        entries: list[Entry] = []
        for index, block in enumerate(map(fields, items(message.get("content")))):
            if block.get("type") == "toolCall":
                entries += self._begin(block, time, place._replace(path=f"{place.path}[{index}].arguments"))
            elif block.get("type") == "text" and (words := text(block.get("text")).strip()):
                said = place._replace(path=f"{place.path}[{index}].text")
                entries.append(Message(speaker=Speaker.AGENT, text=words, time=time, place=said))
        if kind := _BROKE_OFF.get(text(message.get("stopReason"))):
            detail, place = text(message.get("errorMessage")), place._replace(path="message.stopReason")
            entries += [*self.calls.abandon(), Event(kind=kind, detail=detail, time=time, place=place)]
        return entries

    def _begin(self, block: Record, time: float, place: Place) -> list[Entry]:
        call = request(text(block.get("name")), fields(block.get("arguments")))
        call.update(id=text(block.get("id")), folder=self.session.folder, agent="", time=time, place=place)
        return self.calls.begin(call)

    def _result(self, message: Record, time: float, place: Place) -> list[Entry]:
        id, inner = text(message.get("toolCallId")), items(fields(message.get("nestedCalls")).get("calls"))
        parts = texts(message.get("content"))
        ours = injections(parts.pop(), "", time, place) if parts[1:] and is_ours(parts[-1]) else []
        if not inner:
            return self._settle(id, parts, message.get("isError") is True, place) + ours
        self.calls.drop(id)
        entries: list[Entry] = []
        for index, call in enumerate(map(fields, inner)):
            nested = place._replace(path=f"message.nestedCalls.calls[{index}]")
            entries += self._begin(call, time, nested)
            entries += self._settle(text(call.get("id")), [text(call.get("error"))], "error" in call, nested)
        return entries + ours

    def _settle(self, id: str, parts: list[str], failed: bool, place: Place) -> list[Entry]:
        call = self.calls.open.get(id)
        return self.calls.settle(id, result_place=place, **outcome(call["tool"], parts, failed)) if call else []


def request(name: str, arguments: Record) -> Pending:
    tool = TOOLS.get(name, Tool.OTHER)
    call: Pending = {"tool": tool, "name": name, "arguments": arguments}
    if tool is Tool.SHELL:
        call.update(command=text(arguments.get("command")), powershell=name == "powershell")
    elif path := text(arguments.get("path")):
        call["paths"] = (path,)
        if tool is Tool.EDIT:
            changes = map(fields, items(arguments.get("edits")) or [arguments])
            call["edits"] = tuple(
                Edit(path, text(one.get("oldText")), text(one.get("newText") or one.get("content"))) for one in changes
            )
    return call


def outcome(tool: Tool, parts: list[str], failed: bool) -> Pending:
    """Of a command's result only the first part is its own: extensions add the others."""
    output = "\n".join(parts[:1] if tool is Tool.SHELL else parts)
    if not failed:
        ended = {"exit_code": 0, "truncated": "[Showing lines " in output} if tool is Tool.SHELL else {}
        return {"result": Result.OK, "output": output, **ended}
    if is_our_denial(output):
        return {"result": Result.REFUSED, "output": output}
    if output.startswith(_ABORTED):
        return {"result": Result.UNKNOWN, "output": output}
    if tool is not Tool.SHELL or output.startswith(_COULD_NOT_START):
        return {"result": Result.FAILED, "output": output}
    ending = max(_ENDING.finditer(output), key=lambda found: found.start(), default=None)
    if ending is None:  # It never ran, and the words are those of the extension that blocked it.
        return {"result": Result.REFUSED, "output": output}
    if not ending["code"]:
        return {"result": Result.UNKNOWN, "output": output, "timed_out": bool(ending["hung"])}
    output, truncated = output[: ending.start()].rstrip(), "[Showing lines " in output
    return {"result": Result.FAILED, "exit_code": int(ending["code"]), "output": output, "truncated": truncated}


READER = Pi
