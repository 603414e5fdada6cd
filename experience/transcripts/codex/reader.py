"""Codex's rollouts, from the bare records of August 2025 to code mode."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from typing import ClassVar

from experience.hosts import request_to_codex
from experience.transcripts.codex.calls import CallLog
from experience.transcripts.prompts import injections, typed
from experience.transcripts.reader import Reader, platform_of
from experience.transcripts.values import Record, fields, items, moment, text, texts
from gates.patterns import vocabulary
from gates.trace import Entry, Event, Happening, Message, Place, Session, Speaker

_REQUESTS = {"function_call", "custom_tool_call", "local_shell_call"}
_OUTPUTS = {"function_call_output", "custom_tool_call_output"}
_EVENTS = {
    "compacted": Happening.COMPACTION,
    "error": Happening.API_ERROR,
    "stream_error": Happening.API_ERROR,
    "turn_aborted": Happening.INTERRUPTION,
}
_SPEAKERS = {
    "user": Speaker.PERSON,
    "user_message": Speaker.PERSON,
    "UserMessage": Speaker.PERSON,
    "assistant": Speaker.AGENT,
    "agent_message": Speaker.AGENT,
    "AgentMessage": Speaker.AGENT,
}
_HOSTS_WORDS = ("# AGENTS.md instructions", "Warning: apply_patch was requested", "Another language model started")
_UNATTENDED = ("goal", "queue")
_SCRIPTED = ("exec", "automation")
_IMPORTED_TURN = "external-import-turn"
_FOLDER = re.compile(r"(?:<cwd>|Current working directory: )([^<\n]+)")


class Codex(Reader):
    FIELDS: ClassVar = {
        "timestamp": "ISO 8601",
        "type": "session_meta, turn_context, response_item, event_msg, compacted, ...",
        "payload": "the record's content; in August 2025 its fields stood at the top level",
        "payload.type": "message, function_call, custom_tool_call, their _output, item_completed, task_started, ...",
        "payload.id": "in session_meta, the thread",
        "payload.session_id": "in session_meta, the root session",
        "payload.parent_thread_id": "the thread that started this subagent",
        "payload.forked_from_id": "the thread that this one was forked from",
        "payload.cwd": "the working folder",
        "payload.git.repository_url": "the remote",
        "payload.cli_version": "of Codex",
        "payload.role": "user, assistant or developer",
        "payload.content[].text": "a message's text",
        "payload.call_id": "pairs a call with its output",
        "payload.name": "the tool: shell, shell_command, exec_command, write_stdin, apply_patch, exec, ...",
        "payload.arguments": "a string of JSON: cmd or command, workdir, sandbox_permissions, ...",
        "payload.input": "a patch, or in code mode the JavaScript that calls the tools",
        "payload.output": "the result, with the exit code in its header or in metadata.exit_code",
        "payload.item.type": "CommandExecution, FileChange, McpToolCall, UserMessage, AgentMessage, HookPrompt",
        "payload.item.command": "the command's argument list",
        "payload.item.exit_code": "its exit code",
        "payload.item.aggregated_output": "its output",
        "payload.item.changes": "the files that a patch changed",
        "payload.info.last_token_usage": "in a token_count, the latest reply's tokens",
        "payload.turn_attribution.turn_trigger": "what started the turn: user, composer, exec, queue or goal",
    }
    TYPES = vocabulary("""
        session_meta turn_context response_item event_msg compacted world_state token_usage_record
        inter_agent_communication_metadata state message reasoning function_call function_call_output local_shell_call
    """)

    def __init__(self, path: str, head: Iterator[Record]) -> None:
        super().__init__(path, head)
        self._log = CallLog(self.calls, self.session)
        self._trigger: object = None
        self._imported = False
        self._last_said: tuple[Speaker, str] | None = None

    def identify(self, head: Iterator[Record]) -> Session:
        first = next(head)
        meta = fields(first.get("payload")) if first.get("type") == "session_meta" else first
        thread = text(meta.get("id")) or self.file_name
        subagent = fields(meta.get("source")).get("subagent")
        spawn = fields(fields(subagent).get("thread_spawn"))
        parent = text(meta.get("parent_thread_id")) or text(spawn.get("parent_thread_id"))
        self._scripted = meta.get("source") == "exec" or meta.get("thread_source") == "automation"
        folder = text(meta.get("cwd")) or next(filter(None, map(_folder_in, head)), "")
        return Session(
            host="codex",
            id=text(meta.get("session_id")) or parent or thread,
            agent=thread if subagent or parent else "",
            lineage=text(meta.get("forked_from_id")),
            folder=folder,
            remote=text(fields(meta.get("git")).get("repository_url")),
            platform=platform_of(folder),
            version=text(meta.get("cli_version")),
            started=moment(first.get("timestamp")),
        )

    def neighbours(self) -> Iterable[str]:
        """A rollout is filed under the day on which it began, and a session can be resumed weeks later."""
        day = os.path.dirname(self.path)
        today = os.path.normpath(os.path.join(day, "..", "..", "..", *time.strftime("%Y %m %d").split()))
        return {day, today} if os.path.basename(day).isdigit() else []

    def kind_of(self, record: Record) -> str:
        kind = text(record.get("type") or record.get("record_type"))
        kind = kind or ("session_meta" if "instructions" in record else "unknown")  # The header had no type at first.
        inner = text(fields(record.get("payload")).get("type"))
        return f"{kind}/{inner}" if inner else kind

    def read(self, kind: str, record: Record, line: int, offset: int) -> list[Entry]:
        outer, _, inner = kind.partition("/")
        inner = inner or outer
        if inner in ("token_count", "reasoning", "state", "agent_reasoning"):
            return []
        payload, path = (fields(record["payload"]), "payload.") if "payload" in record else (record, "")
        when = moment(record.get("timestamp")) or self.session.started

        def at(field: str) -> Place:
            return Place(line, offset, path + field)

        if inner == "task_started":
            return self._new_turn(payload)
        if self._imported:
            return []
        if inner in _REQUESTS:
            self._last_said = None
            return self._log.request(payload, when, at("input" if "input" in payload else "arguments"))
        if inner in _OUTPUTS:
            return self._log.output(payload, at("output"))
        if inner == "exec_command_end":
            return self._log.process_ended(payload, at("aggregated_output"))
        if inner == "item_completed":
            return self._item(fields(payload.get("item")), when, at("item"))
        if inner == "message":
            return self._message(payload, when, at("content"))
        if outer == "event_msg" and inner in _SPEAKERS:
            return self._said(_SPEAKERS[inner], [text(payload.get("message"))], when, at("message"))
        if inner in _EVENTS:
            detail = "" if inner == "compacted" else text(payload.get("message") or payload.get("reason"))
            return [self._event(_EVENTS[inner], detail, when, at("type"))]
        if inner == "turn_context":
            self._log.folder = text(payload.get("cwd")) or self._log.folder
        return []

    def usage(self, record: Record) -> tuple[object, object]:
        """A count is often written twice, and only the running total tells that it is the same reply's."""
        info = fields(fields(record.get("payload")).get("info"))
        total, last = fields(info.get("total_token_usage")), fields(info.get("last_token_usage"))
        return total.get("total_tokens"), last.get("total_tokens")

    def _new_turn(self, started: Record) -> list[Entry]:
        """A turn that Codex imported from another host is a copy. It is read in that host's own history."""
        self._trigger = fields(started.get("turn_attribution")).get("turn_trigger")
        self._imported = text(started.get("turn_id")).startswith(_IMPORTED_TURN)
        self._last_said = None
        return self._log.new_turn()

    def _item(self, item: Record, when: float, place: Place) -> list[Entry]:
        kind = text(item.get("type"))
        if kind in _SPEAKERS:
            return self._said(_SPEAKERS[kind], texts(item.get("content")), when, place)
        if kind == "HookPrompt":
            return [self._event(Happening.HOOK, ": ".join(["Stop", *texts(item.get("fragments"))]), when, place, True)]
        return self._log.completed(item, when, place)

    def _message(self, message: Record, when: float, place: Place) -> list[Entry]:
        role, blocks = text(message.get("role")), texts(message.get("content"))
        if role == "assistant":
            return self._said(Speaker.AGENT, blocks, when, place)
        entries = injections("\n".join(blocks), self.session.agent, when, place)
        kinds = items(fields(message.get("internal_chat_message_metadata_passthrough")).get("content_item_kinds"))
        if role == "user" and (not kinds or "user.text" in kinds):
            entries += self._said(Speaker.PERSON, blocks, when, place)
        return entries

    def _said(self, speaker: Speaker, blocks: list[str], when: float, place: Place) -> list[Entry]:
        if self.session.agent or (speaker is Speaker.PERSON and self._trigger in _UNATTENDED):
            return []
        if speaker is Speaker.PERSON:
            blocks = [request_to_codex(block) for block in blocks if not block.startswith(_HOSTS_WORDS)]
        words = typed(blocks) if speaker is Speaker.PERSON else "\n".join(blocks).strip()
        # Most versions write each message twice: once for the model and once for the screen.
        if not words or (speaker, words) == self._last_said:
            return []
        self._last_said = (speaker, words)
        scripted = self._trigger in _SCRIPTED if self._trigger else self._scripted
        return [Message(speaker, words, time=when, place=place, automated=scripted and speaker is Speaker.PERSON)]

    def _event(self, kind: Happening, detail: str, when: float, place: Place, failed: bool = False) -> Event:
        return Event(kind=kind, detail=detail, failed=failed, agent=self.session.agent, time=when, place=place)


def _folder_in(record: Record) -> str:
    """Without `session_meta`, the folder is known only from what the model was told about its environment."""
    payload = fields(record.get("payload")) or record
    for block in texts(payload.get("content")):
        if block.startswith("<environment_context>") and (found := _FOLDER.search(block)):
            return found[1].strip()
    return text(payload.get("cwd"))


READER = Codex
