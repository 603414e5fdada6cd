"""OpenCode's sessions as `opencode export` prints them: a header, then each message with its parts."""

from collections.abc import Iterator
from typing import ClassVar

from experience.transcripts.opencode import calls
from experience.transcripts.prompts import appended, injections, typed
from experience.transcripts.reader import Reader, platform_of
from experience.transcripts.values import Record, fields, items, moment, text
from gates.patterns import vocabulary
from gates.trace import Entry, Event, Happening, Message, Place, Session, Speaker, Tool


class OpenCode(Reader):
    FIELDS: ClassVar = {
        "info.id": "in the first record, the session",
        "info.parentID": "in the first record, the session that started this subagent",
        "info.directory": "in the first record, the working folder",
        "info.permission": "in the first record, rules; `opencode run` denies `question`",
        "info.role": "user or assistant",
        "info.time.created": "milliseconds since the epoch",
        "info.path.cwd": "the working folder",
        "info.tokens.total": "the reply's tokens",
        "info.summary": "true for the summary that a compaction wrote",
        "info.error": "why an answer broke off: name, data.message",
        "parts[].type": "text, tool, compaction, reasoning, step-start, step-finish, patch",
        "parts[].text": "a prompt or an answer, unless the part is `synthetic` or `ignored`",
        "parts[].callID": "a call's id",
        "parts[].tool": "the tool",
        "parts[].state.status": "completed (a failed command too), error, running or pending",
        "parts[].state.input": "its arguments: command, workdir, filePath, patchText, ...",
        "parts[].state.output": "the result",
        "parts[].state.error": "why a tool failed or was denied",
        "parts[].state.metadata.exit": "a command's exit code; null after a timeout or an interruption",
    }
    TYPES = vocabulary("session user assistant")

    def identify(self, head: Iterator[Record]) -> Session:
        info = fields(next(head).get("info"))
        id, parent, folder = text(info.get("id")), text(info.get("parentID")), text(info.get("directory"))
        rules = map(fields, items(info.get("permission")))
        self._unattended = any(rule.get("permission") == "question" and rule.get("action") == "deny" for rule in rules)
        return Session(
            host="opencode",
            id=parent or id,
            agent=id if parent else "",
            folder=folder,
            platform=platform_of(folder),
            version=text(info.get("version")),
            started=moment(fields(info.get("time")).get("created")),
        )

    def kind_of(self, record: Record) -> str:
        return text(fields(record.get("info")).get("role")) or ("unknown" if "parts" in record else "session")

    def read(self, kind: str, record: Record, line: int, offset: int) -> list[Entry]:
        info, agent = fields(record.get("info")), self.session.agent
        time = moment(fields(info.get("time")).get("created"))
        entries: list[Entry] = []
        for index, part in enumerate(map(fields, items(record.get("parts")))):
            place = Place(line, offset, f"parts[{index}]")
            if part.get("type") == "tool":
                entries += self._call(part, info, time, place)
            elif part.get("type") == "compaction":
                entries.append(Event(kind=Happening.COMPACTION, agent=agent, time=time, place=place))
            elif part.get("type") == "text" and not part.get("ignored") and info.get("summary") is not True:
                entries += self._text(kind, part, time, place._replace(path=f"{place.path}.text"))
        if error := fields(info.get("error")):
            happening = Happening.INTERRUPTION if error.get("name") == "MessageAbortedError" else Happening.API_ERROR
            detail, place = text(fields(error.get("data")).get("message")), Place(line, offset, "info.error")
            entries.append(Event(kind=happening, detail=detail, agent=agent, time=time, place=place))
        return entries

    def usage(self, record: Record) -> tuple[object, object]:
        info = fields(record.get("info"))
        return info.get("id"), fields(info.get("tokens")).get("total")

    def _text(self, role: str, part: Record, time: float, place: Place) -> list[Entry]:
        words = text(part.get("text")).strip()
        if part.get("synthetic") or self.session.agent:
            return injections(words, self.session.agent, time, place) if role == "user" else []
        if role != "user":
            return [Message(speaker=Speaker.AGENT, text=words, time=time, place=place)] if words else []
        words = typed([unquoted(words) if self._unattended else words])
        prompt = Message(speaker=Speaker.PERSON, text=words, time=time, place=place, automated=self._unattended)
        return [prompt] if words else []

    def _call(self, part: Record, info: Record, time: float, place: Place) -> list[Entry]:
        id, state, agent = text(part.get("callID")), fields(part.get("state")), self.session.agent
        folder = text(fields(info.get("path")).get("cwd")) or self.session.folder
        call = calls.request(text(part.get("tool")), fields(state.get("input")), folder)
        time = moment(fields(state.get("time")).get("start")) or time
        asked = f"{place.path}.state.input{'.command' if call['tool'] is Tool.SHELL else ''}"
        entries = self.calls.begin(call | {"id": id, "agent": agent, "time": time, "place": place._replace(path=asked)})
        field = "error" if "error" in state else "output"
        answered = place._replace(path=f"{place.path}.state.{field}")
        entries += self.calls.settle(id, result_place=answered, **calls.outcome(call["tool"], state))
        return entries + appended(text(state.get(field)), agent, time, answered)


def unquoted(prompt: str) -> str:
    """`opencode run` puts a prompt of several words in quotes."""
    return prompt[1:-1].replace('\\"', '"') if len(prompt) > 1 and prompt[0] == prompt[-1] == '"' else prompt


READER = OpenCode
