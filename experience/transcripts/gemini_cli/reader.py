"""Gemini CLI's chats: the older single object, and the log in which a message is written again as it changes."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import ClassVar

from experience.transcripts.gemini_cli import calls
from experience.transcripts.gemini_cli.project_folder import project_folder
from experience.transcripts.prompts import appended, injections, typed
from experience.transcripts.reader import Reader, platform_of
from experience.transcripts.values import Record, fields, items, moment, text, texts
from gates.patterns import vocabulary
from gates.trace import Entry, Event, Happening, Message, Place, Session, Speaker

_ENDED = ("success", "error", "cancelled")
_HOSTS_WORDS = ("I ran the following shell command:", "System: ")
_ATTACHED = "--- Content from referenced files ---"
_NOTICES = {"[API Error": Happening.API_ERROR, "Request cancelled": Happening.INTERRUPTION}


class GeminiCli(Reader):
    FIELDS: ClassVar = {
        "sessionId": "in the first record, the session",
        "projectHash": "in the first record, the SHA-256 of the project's folder",
        "kind": "in the first record, main or subagent",
        "id": "a message's id; of the records that share one, the last is the newest",
        "type": "user, gemini, info, warning, error",
        "timestamp": "ISO 8601",
        "content": "a string, or a list of parts with text",
        "displayContent": "the prompt without what hooks and attached files added",
        "tokens.total": "the reply's tokens",
        "toolCalls[].id": "a call's id",
        "toolCalls[].name": "the tool",
        "toolCalls[].args": "its arguments: command, dir_path, file_path, ...",
        "toolCalls[].status": "success (a failed command too), error, cancelled, or not ended",
        "toolCalls[].result[].functionResponse.response": "output or error; a failed command's has an Exit Code line",
    }
    TYPES = vocabulary("session user gemini info warning error $set $patch $rewindTo")

    def __init__(self, path: str, head: Iterator[Record]) -> None:
        super().__init__(path, head)
        self._heard: set[str] = set()

    def identify(self, head: Iterator[Record]) -> Session:
        header = next(head)
        id, delegated = text(header.get("sessionId")), header.get("kind") == "subagent"
        folder = project_folder(self.path, text(header.get("projectHash")), chain([header], head))
        parent = os.path.basename(os.path.dirname(self.path))
        return Session(
            host="gemini-cli",
            id=parent if delegated and parent not in ("", "chats") else id,
            agent=id if delegated else "",
            folder=folder,
            platform=platform_of(folder),
            started=moment(header.get("startTime")),
        )

    def neighbours(self) -> Iterable[str]:
        return [os.path.join(os.path.dirname(self.path), os.path.basename(self.session.id))]

    def kind_of(self, record: Record) -> str:
        return "session" if "projectHash" in record else text(record.get("type") or next(iter(record), "unknown"))

    def read(self, kind: str, record: Record, line: int, offset: int) -> list[Entry]:
        time, id, blocks = moment(record.get("timestamp")), text(record.get("id")), texts(record.get("content"))
        entries: list[Entry] = []
        if any(blocks) and id not in self._heard:
            self._heard.add(id)
            entries += self._said(kind, record, blocks, time, Place(line, offset, "content"))
        for index, call in enumerate(map(fields, items(record.get("toolCalls")))):
            entries += self._call(call, time, Place(line, offset, f"toolCalls[{index}]"))
        return entries

    def usage(self, record: Record) -> tuple[object, object]:
        return record.get("id"), fields(record.get("tokens")).get("total")

    def _said(self, kind: str, record: Record, blocks: list[str], time: float, place: Place) -> list[Entry]:
        words, agent = "\n".join(blocks).strip(), self.session.agent
        if kind == "gemini":
            return [Message(speaker=Speaker.AGENT, text=words, time=time, place=place)] if words and not agent else []
        if kind != "user":
            happenings = (happening for start, happening in _NOTICES.items() if words.startswith(start))
            return [
                Event(kind=happening, detail=words, agent=agent, time=time, place=place) for happening in happenings
            ]
        entries = injections(_hook_context(words), agent, time, place)
        prompt = typed(texts(record.get("displayContent") or record.get("content"))).partition(_ATTACHED)[0].strip()
        if not prompt or agent or prompt.startswith(_HOSTS_WORDS):
            return entries
        headless = blocks[0].startswith("<hook_context>")  # Only `gemini -p` joins a session's context to its prompt.
        message = Message(speaker=Speaker.PERSON, text=prompt, time=time, place=place, automated=headless)
        return [*self.calls.abandon(), message, *entries]

    def _call(self, record: Record, time: float, place: Place) -> list[Entry]:
        id, agent, status = text(record.get("id")), self.session.agent, text(record.get("status"))
        call = calls.request(text(record.get("name")), fields(record.get("args")), self.session.folder)
        asked = place._replace(path=f"{place.path}.args")
        entries = self.calls.begin(call | {"id": id, "agent": agent, "time": time, "place": asked})
        if status not in _ENDED or id not in self.calls.open:
            return entries
        response, answered = _response(record), place._replace(path=f"{place.path}.result")
        # A hook may have rewritten the arguments since the call was first written.
        entries += self.calls.settle(id, result_place=answered, **call | calls.outcome(call["tool"], status, response))
        entries += injections(_hook_context(response), agent, time, answered)
        return entries + (appended(response, agent, time, answered) if status == "error" else [])


def _response(call: Record) -> str:
    parts = (fields(fields(part).get("functionResponse")) for part in items(call.get("result")))
    responses = (fields(part.get("response")) for part in parts)
    said = "\n".join(text(response.get("error") or response.get("output")) for response in responses if response)
    return said or text(call.get("resultDisplay"))


def _hook_context(said: str) -> str:
    """What hooks added, as they wrote it: the host escapes angle brackets."""
    return said.partition("<hook_context>")[2].replace("&lt;", "<").replace("&gt;", ">")


READER = GeminiCli
