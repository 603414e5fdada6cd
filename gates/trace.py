"""What happened in a session, in words that belong to no host. Readers make these; every rule works on them.

They are named tuples: each stop hook builds these classes anew, and `learn` makes millions of their values.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple


class Session(NamedTuple):
    """Whose transcript this is. `id` is the root session's, also in a subagent's file."""

    host: str
    id: str
    agent: str = ""
    """The subagent that wrote this file, if one did."""
    lineage: str = ""
    """What a fork has in common with the session it was forked from."""
    folder: str = ""
    remote: str = ""
    platform: str | None = None
    """As `sys.platform` spells it; None when the transcript does not tell."""
    version: str = ""
    started: float = 0.0


class Place(NamedTuple):
    """Where a record stands in its file."""

    line: int = 0
    offset: int = 0
    """Where to start reading to meet the record again: its byte, its frame's if compressed, its time in a database."""
    path: str = ""
    """The JSON path of the value within the record, such as `message.content[0].input.command`."""


_NOWHERE = Place()

UNIQUE_ID_LENGTH = 20
"""A call's id that is shorter may be no more than a count, which some local models start again with each answer."""


class Tool(StrEnum):
    SHELL = "shell"
    EDIT = "edit"
    READ = "read"
    SEARCH = "search"
    DELEGATE = "delegate"
    OTHER = "other"


class Result(StrEnum):
    """What the host reported. A pipe can hide a failure from it, so rules also read the output."""

    OK = "ok"
    FAILED = "failed"
    UNKNOWN = "unknown"
    """Sent to the background, timed out, interrupted, or never answered."""
    REFUSED = "refused"
    """A person, a permission rule or a hook said no, so it never ran."""
    CANCELLED = "cancelled"
    """It never ran because a parallel call failed."""


class Edit(NamedTuple):
    path: str
    removed: str = ""
    added: str = ""
    deleted: bool = False
    patch: str = ""
    """The hunks, if the host recorded the change that way."""


class Call(NamedTuple):
    """One tool call with its result."""

    id: str
    tool: Tool
    name: str = ""
    """The host's own name for the tool."""
    command: str = ""
    powershell: bool = False
    """Whether the host is known to have given the command to PowerShell."""
    purpose: str = ""
    """What the agent said the call was for."""
    folder: str = ""
    escalation: str = ""
    """The argument with which the call asked the host for more permission, as the agent would pass it again."""
    paths: tuple[str, ...] = ()
    """The files that a read, search or edit names."""
    edits: tuple[Edit, ...] = ()
    arguments: Mapping[str, object] = {}
    result: Result = Result.OK
    exit_code: int | None = None
    """None for a command that is `OK` means that the host hid its exit code: only the output can tell."""
    output: str = ""
    timed_out: bool = False
    """Whether the host stopped waiting for it, and killed it or moved it to the background. The result is `UNKNOWN`."""
    truncated: bool = False
    """Whether the host or the reader cut the output."""
    declined: bool = False
    """Whether it was a person who refused the call, and not a rule or a hook."""
    objection: str = ""
    """What the person said when they refused the call."""
    delegate: str = ""
    """The type of subagent that the work was handed to."""
    model: str = ""
    """The model asked for on that subagent's behalf."""
    agent: str = ""
    time: float = 0.0
    place: Place = _NOWHERE
    result_place: Place = _NOWHERE


class Speaker(StrEnum):
    PERSON = "person"
    AGENT = "agent"


class Message(NamedTuple):
    """What a person typed or the agent answered; never instructions, reasoning, summaries or talk between agents."""

    speaker: Speaker
    text: str
    agent: str = ""
    time: float = 0.0
    place: Place = _NOWHERE
    automated: bool = False
    """Whether the transcript shows that a script or an automation sent this prompt in the person's name."""


class Happening(StrEnum):
    COMMAND = "command"
    """A person began a turn with a slash command; the event's detail is `/name arguments`."""
    COMPACTION = "compaction"
    API_ERROR = "api-error"
    HOOK = "hook"
    INTERRUPTION = "interruption"
    INJECTION = "injection"
    """Text of ours that reached the model; the event's detail is that text."""
    ROSTER = "roster"
    """The host offered types of subagent; the event's detail names them, one a line."""


class Event(NamedTuple):
    kind: Happening
    detail: str = ""
    failed: bool = False
    """Whether a hook broke or blocked something."""
    agent: str = ""
    time: float = 0.0
    place: Place = _NOWHERE


Entry = Call | Message | Event
