"""Claude Code's transcripts, from 1.0 on: main sessions, forks, and subagents inline or in files of their own."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import ClassVar

from experience.transcripts.claude_code import calls
from experience.transcripts.prompts import injections, typed
from experience.transcripts.reader import Reader, platform_of
from experience.transcripts.values import Record, fields, integer, items, moment, text, texts
from gates.patterns import vocabulary
from gates.trace import Entry, Event, Happening, Message, Place, Session, Speaker

_INTERRUPTED = "[Request interrupted by user"
_HOSTS_WORDS = ("Caveat: The messages below", "This session is being continued from", "Stop hook feedback:")
_NOTIFICATION = "<task-notification>"
_COMMAND_PART = re.compile(r"<command-(?:name|args)>([^<]*+)")
_MACHINE_FLAGS = ("isMeta", "isCompactSummary", "isSidechain", "planContent")
_SCRIPTED = ("sdk-cli", "sdk-py", "claude-code-github-action")
_UUID_LENGTH = 36
_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")


class ClaudeCode(Reader):
    FIELDS: ClassVar = {
        "type": "user, assistant, attachment, system, progress, and many that hold no conversation",
        "subtype": "of a system record: compact_boundary, api_error, stop_hook_summary, ...",
        "sessionId": "the root session, also in a subagent's file",
        "agentId": "the subagent",
        "isSidechain": "true in a subagent's records",
        "uuid": "the record's id, which a fork keeps",
        "timestamp": "ISO 8601",
        "cwd": "the working folder",
        "version": "of Claude Code",
        "turnOrigin": "who started the turn: human, sdk, scheduled, task_notification, peer",
        "entrypoint": "what started the host: cli, sdk-cli (claude -p), sdk-py, sdk-ts, ...",
        "isMeta": "a user record that the host wrote",
        "isCompactSummary": "the summary after a compaction",
        "isApiErrorMessage": "an assistant record that reports an API error",
        "message.content": "a string, or a list of blocks",
        "message.content[].type": "text, thinking, tool_use, tool_result",
        "message.content[].text": "a prompt or an answer",
        "message.content[].id": "a call's id",
        "message.content[].name": "the tool",
        "message.content[].input": "its arguments: command, file_path, subagent_type, model, ...",
        "message.content[].tool_use_id": "the call that a result answers",
        "message.content[].content": "the result; that of a failed command starts with its exit code",
        "message.content[].is_error": "true for a failure, a refusal or a cancelled call",
        "message.usage": "the reply's tokens; each record of one message.id repeats them, and the last is right",
        "toolUseResult": "the result as data: interrupted, backgroundTaskId, persistedOutputPath, ...",
        "toolDenialKind": "permission-rule or user-rejected",
        "attachment.type": "hook_additional_context, agent_listing_delta, queued_command, environment, ...",
        "data.type": "of a progress record: hook_progress, ...",
    }
    TYPES = vocabulary("""
        user assistant attachment system progress summary file-history-snapshot queue-operation last-prompt mode
        permission-mode ai-title custom-title atis-latch call-started cost-state tools-used
        api-request api-request-blob api-request-route api-request-shape
        pr-link bridge-session agent-name file-history-delta
    """)

    def __init__(self, path: str, head: Iterator[Record]) -> None:
        super().__init__(path, head)
        self._sidechains: dict[str, str] = {}
        self._at_boundary = False

    def identify(self, head: Iterator[Record]) -> Session:
        id, platform = "", ""
        first: Record = {}
        self._first_prompt: object = None
        for record in head:
            if self._first_prompt is None and record.get("type") == "user" and not record.get("isMeta"):
                self._first_prompt = record.get("uuid")
            id = id or text(record.get("sessionId"))
            first = first or (record if "cwd" in record else {})
            platform = text(fields(fields(record.get("attachment")).get("snapshot")).get("platform"))
            if first and (platform or record.get("type") == "assistant"):
                break
        folder, uuid = text(first.get("cwd")), text(first.get("uuid"))
        agent = text(first.get("agentId")) or (self.file_name if first.get("isSidechain") else "")
        return Session(
            host="claude-code",
            id=text(first.get("sessionId")) or id or self.file_name,
            agent=agent,
            lineage=uuid if len(uuid) == _UUID_LENGTH and not agent else "",
            folder=folder,
            platform=platform or platform_of(folder),
            version=text(first.get("version")),
            started=moment(first.get("timestamp")),
        )

    def neighbours(self) -> Iterable[str]:
        return [os.path.join(os.path.splitext(self.path)[0], "subagents")]

    def read(self, kind: str, record: Record, line: int, offset: int) -> list[Entry]:
        agent = self._agent_of(record) if record.get("isSidechain") else ""
        if kind == "assistant":
            return self._assistant(record, agent, line, offset)
        if kind == "user":
            return self._user(record, agent, line, offset)
        if kind == "attachment":
            return self._attachment(record, agent, Place(line, offset, "attachment"))
        if kind == "system":
            return self._system(record, agent, Place(line, offset, "subtype"))
        if kind == "progress" and (data := fields(record.get("data"))).get("type") == "hook_progress":
            place = Place(line, offset, "data.hookName")
            return [_event(Happening.HOOK, text(data.get("hookName")), record, agent, place)]
        return []

    def usage(self, record: Record) -> tuple[object, object]:
        message = fields(record.get("message"))
        usage = fields(message.get("usage"))
        return message.get("id"), usage and sum(integer(usage.get(kind)) or 0 for kind in _TOKENS)

    def _agent_of(self, record: Record) -> str:
        if agent := text(record.get("agentId")) or self.session.agent:
            return agent
        # In 1.0 subagents are inline and nameless; each is a chain of records, which we name after its first.
        uuid = text(record.get("uuid"))
        self._sidechains[uuid] = self._sidechains.get(text(record.get("parentUuid")), uuid or "sidechain")
        return self._sidechains[uuid]

    def _assistant(self, record: Record, agent: str, line: int, offset: int) -> list[Entry]:
        message = fields(record.get("message"))
        time = moment(record.get("timestamp"))
        entries: list[Entry] = []
        for path, block in _blocks(message.get("content")):
            kind = block.get("type")
            if kind == "tool_use":
                call = calls.request(block, line, offset, path)
                call.update(folder=text(record.get("cwd")), agent=agent, time=time)
                entries += self.calls.begin(call)
            elif kind == "text" and (words := text(block.get("text")).strip()):
                place = Place(line, offset, f"{path}.text")
                if record.get("isApiErrorMessage"):
                    entries.append(_event(Happening.API_ERROR, words, record, agent, place))
                elif not agent and message.get("model") != "<synthetic>":
                    entries.append(Message(speaker=Speaker.AGENT, text=words, time=time, place=place))
        return entries

    def _user(self, record: Record, agent: str, line: int, offset: int) -> list[Entry]:
        content = fields(record.get("message")).get("content")
        entries: list[Entry] = []
        answered = False
        for path, block in _blocks(content):
            if block.get("type") == "tool_result":
                answered = True
                if call := self.calls.open.get(text(block.get("tool_use_id"))):
                    place = Place(line, offset, f"{path}.content")
                    outcome = calls.outcome(call, block, record, self.path)
                    entries += self.calls.settle(call["id"], result_place=place, **outcome)
        if not answered:
            place = Place(line, offset, "message.content")
            entries += self._prompt(record, texts(content), agent, place)
        return entries

    def _prompt(self, record: Record, blocks: list[str], agent: str, place: Place) -> list[Entry]:
        if record.get("isCompactSummary"):
            # Older versions write the summary alone, with no boundary before it.
            announced, self._at_boundary = self._at_boundary, False
            return [] if announced else [_event(Happening.COMPACTION, "", record, agent, place)]
        time = moment(record.get("timestamp"))
        whole = "\n".join(blocks).lstrip()
        entries = injections(whole, agent, time, place)
        if whole.startswith("<command-") and _is_a_persons(record):
            command = " ".join(_COMMAND_PART.findall(whole)).strip()
            return [*entries, *self.calls.abandon(agent), _event(Happening.COMMAND, command, record, agent, place)]
        words = "" if whole.startswith(_NOTIFICATION) else typed(blocks)
        if words.startswith(_INTERRUPTED):
            entries += [*self.calls.abandon(agent), _event(Happening.INTERRUPTION, "", record, agent, place)]
            words = words.partition("]")[2].strip()
        if words and _is_a_persons(record) and not words.startswith(_HOSTS_WORDS):
            prompt = Message(Speaker.PERSON, words, time=time, place=place, automated=self._is_automated(record))
            entries += [*self.calls.abandon(agent), prompt]
        return entries

    def _is_automated(self, record: Record) -> bool:
        """Chat apps are built on the TypeScript SDK too, so there only a session's first prompt is taken for one."""
        if record.get("turnOrigin") == "human" or fields(record.get("origin")).get("kind") == "human":
            return False
        entrypoint = record.get("entrypoint")
        return entrypoint in _SCRIPTED or (entrypoint == "sdk-ts" and record.get("uuid") == self._first_prompt)

    def _attachment(self, record: Record, agent: str, place: Place) -> list[Entry]:
        attachment = fields(record.get("attachment"))
        kind = text(attachment.get("type"))
        time = moment(record.get("timestamp"))
        if kind == "agent_listing_delta":
            offered = "\n".join(map(text, items(attachment.get("addedTypes"))))
            return [_event(Happening.ROSTER, offered, record, agent, place)]
        if kind == "queued_command" and attachment.get("commandMode") == "prompt":
            words = typed(texts(attachment.get("prompt")))
            by_person = words and _is_a_persons(record) and _is_a_persons(attachment)
            return [Message(speaker=Speaker.PERSON, text=words, time=time, place=place)] if by_person else []
        if kind == "hook_additional_context":
            content = attachment.get("content")
            return injections("\n".join(map(text, items(content))) or text(content), agent, time, place)
        if kind.startswith("hook_") and kind != "hook_system_message":
            problem = text(attachment.get("stderr")) or text(
                fields(attachment.get("blockingError")).get("blockingError")
            )
            name, failed = text(attachment.get("hookName")), kind != "hook_success"
            detail = f"{name}: {problem or kind}" if failed else name
            return [_event(Happening.HOOK, detail, record, agent, place, failed)]
        return []

    def _system(self, record: Record, agent: str, place: Place) -> list[Entry]:
        subtype = record.get("subtype")
        if subtype == "compact_boundary":
            self._at_boundary = True
            trigger = text(fields(record.get("compactMetadata")).get("trigger"))
            return [_event(Happening.COMPACTION, trigger, record, agent, place)]
        if subtype == "api_error":
            error = fields(record.get("error"))
            cause = text(fields(error.get("cause")).get("code")) or text(error.get("message"))
            place = place._replace(path="error") if error else place
            return [_event(Happening.API_ERROR, cause or str(integer(error.get("status")) or ""), record, agent, place)]
        if subtype == "stop_hook_summary":
            problems = [text(problem) for problem in items(record.get("hookErrors"))]
            place = place._replace(path="hookErrors") if problems else place
            return [_event(Happening.HOOK, ": ".join(["Stop", *problems]), record, agent, place, bool(problems))]
        return []


def _blocks(content: object) -> list[tuple[str, Record]]:
    if isinstance(content, str):
        return [("message.content", {"type": "text", "text": content})]
    return [(f"message.content[{index}]", fields(block)) for index, block in enumerate(items(content))]


def _is_a_persons(record: Record) -> bool:
    return (
        not any(map(record.get, _MACHINE_FLAGS))
        and record.get("turnOrigin") in (None, "human", "sdk")
        and fields(record.get("origin")).get("kind") in (None, "human")
    )


def _event(kind: Happening, detail: str, record: Record, agent: str, place: Place, failed: bool = False) -> Event:
    time = moment(record.get("timestamp"))
    return Event(kind=kind, detail=detail, failed=failed, agent=agent, time=time, place=place)


READER = ClaudeCode
