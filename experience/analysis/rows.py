"""The views, each a class. Their SQL definitions, `experience schema` and the signals all read this one description."""

# ruff: noqa: RUF009  (`column` is attrs' `field`)

from datetime import datetime
from typing import Any, ClassVar

from attrs import NOTHING, field, frozen

LONGEST_TEXT = 2000
REFUSAL, BLOCKED = "user refusal", "blocked by a rule"


def column(meaning: str, default: object = NOTHING) -> Any:
    return field(default=default, metadata={"meaning": meaning})


def shortened(text: str, longest: int = LONGEST_TEXT) -> str:
    """Cut between words, as half a secret would not be recognised when it is redacted later."""
    if len(text) <= longest:
        return text
    end = longest
    while end and text[end].isascii() and not text[end].isspace():
        end -= 1
    return text[:end] + "…"


@frozen
class Row:
    view: ClassVar[str]


@frozen
class Recorded(Row):
    """Something that stands on a line of a transcript."""

    session: str = column("The session's id; in a subagent's file, its parent's.")
    root: str = column("The same for a session and its forks.")
    host: str = column("claude-code, codex or dsh.")
    project: str = column("The repository's remote, or else its folder.")
    agent: str = column("The subagent, or '' for the main agent.")
    turn: int = column("The number of the person's request within the file; 0 before the first.")
    step: int = column("How many calls of the file came before.")
    time: datetime | None = column("In UTC.")
    file: str = column("The transcript's path.")
    line: int = column("The record's line in that file, from 1.")
    field: str = column("The JSON path of the value within the record.")
    inherited: bool = column("A fork's copy of something that another file also holds. Findings leave it out.")


@frozen
class CallRow(Recorded):
    """One tool call with its result."""

    view = "calls"
    id: str = column("The host's id for the call.")
    name: str = column("The host's name for the tool.")
    tool: str = column("shell, edit, read, search, delegate or other.")
    input: str = column("The command line, or else the main argument, such as a path or a subagent's task.")
    commands: list[str] = column("The families of a line's commands, such as 'git commit', without cd and filters.")
    paths: list[str] = column("The files that it reads, searches or edits.")
    looks: bool = column("Whether it only reads or searches files, with any tool.")
    bypasses: list[str] = column("The shell programs that did the job of a read, search or edit tool.")
    bypass_commands: list[str] = column("Their parts of the line.")
    result: str = column("ok, failed, unknown, refused or cancelled. A failure hidden by a pipe is failed.")
    exit_code: int | None = column("As the host recorded it.")
    error_class: str = column("A known problem's name, a cause, 'other', 'user refusal', 'blocked by a rule', or ''.")
    symptom: str = column("The telling line of a failure; for a refusal, what the person said.")
    byte: int = column("Where in the file to start reading to meet the call.")
    result_line: int = column("The line of the result.")
    result_field: str = column("The JSON path of the result.")
    subagent_type: str = column("For a delegation, the kind of agent asked for.")
    model: str = column("For a delegation, the model asked for.")
    powershell: bool = column("Whether the command was given to PowerShell.")
    problem_digest: str = column("The digest of a failure's problem, as in lessons.fingerprint, or ''.")
    statement: str = column("That problem in words, redacted; '' for a bug in the code or a slip with a tool.")
    lasts: bool = column("Whether it is a fact about the machine or a tool, which the next session will meet too.")
    reply: int | None = column("The line of the model's reply that made the call, as in replies.line.", None)
    tokens: int | None = column("That reply's tokens, shared equally among its calls.", None)
    seconds: int | None = column("Until the agent's next call in the turn. NULL after a wait of over 11 minutes.", None)


@frozen
class ReplyRow(Row):
    """One reply of the model, where the transcript counts its tokens."""

    view = "replies"
    file: str = column("The transcript's path.")
    line: int = column("The last line that tells of it.")
    tokens: int = column("All that it read, cached or not, and all that it wrote.")


@frozen
class TurnRow(Recorded):
    """A person's request and the work up to the next one."""

    view = "turns"
    request: str = column("What the person typed.")
    answer: str = column("The agent's last words.")
    answer_line: int = column("Their line, or 0.")
    calls: int = column("The main agent's calls.")
    failures: int = column("How many of them failed or were refused.")
    outcome: str = column(
        "failed if interrupted, objected to or left on a failure; succeeded if answered or left on a pass; else open."
    )


@frozen
class EventRow(Recorded):
    """Something that happened to the work."""

    view = "events"
    kind: str = column(
        "compaction, api-error, hook, interruption, injection, roster, command, correction, objection, pivot."
    )
    name: str = column("Which hook or API error; for a correction, a key that is the same for the same rule.")
    detail: str = column("Its text; for a correction, the rule; for a roster, the subagents on offer.")
    troubled: bool = column("Whether a hook failed or blocked.")
    during: str = column("The tool and input of the call before it in the turn; for a correction, what it corrected.")


@frozen
class FileRow(Row):
    """One transcript, also if nothing could be read from it."""

    view = "files"
    file: str = column("Its path.")
    session: str = column("The session's id.")
    root: str = column("The same for a session and its forks.")
    host: str = column("claude-code, codex or dsh.")
    version: str = column("The host's version.")
    platform: str | None = column("linux, darwin or win32.")
    project: str = column("The repository's remote, or else its folder.")
    folder: str = column("Where the session started.")
    agent: str = column("The subagent that wrote it, or ''.")
    started: datetime | None = column("Its first entry, in UTC.")
    ended: datetime | None = column("Its last entry.")
    calls: int = column("Its rows in calls.")
    bad_lines: int = column("Torn or invalid lines, which were skipped.")
    problem: str = column("Why it was skipped or cut short, or ''.")


@frozen
class RecordRow(Row):
    """How many records of one type a file holds."""

    view = "records"
    file: str = column("The transcript's path.")
    type: str = column("The host's name for the type.")
    count: int = column("How many there are.")


@frozen
class SessionRow(Row):
    """One session with its subagents."""

    view = "sessions"
    session: str = column("Its id.")
    root: str = column("The same for a session and its forks.")
    host: str = column("claude-code, codex or dsh.")
    project: str = column("The repository's remote, or else its folder.")
    file: str = column("The main transcript, if it is there.")
    files: int = column("Its transcripts, with those of subagents.")
    started: datetime | None = column("In UTC.")
    ended: datetime | None = column("In UTC.")
    calls: int = column("Its rows in calls.")


SESSIONS_FROM_FILES = """
    SELECT session, min(root), host, first(project ORDER BY agent, file), first(file ORDER BY agent, file), count(*),
           min(started), max(ended), sum(calls)
    FROM files WHERE session <> '' GROUP BY host, session ORDER BY min(started), session
"""


@frozen
class LessonRow(Row):
    """One lesson of the store, of any project."""

    view = "lessons"
    id: str = column("Such as exp-12.")
    status: str = column("candidate, auto-verified, verified, rejected or superseded.")
    title: str = column("Its title.")
    symptom: str = column("The error that it is about.")
    steps: list[str] = column("What to do. Through MCP, this and pitfalls are empty unless it is verified.")
    pitfalls: list[str] = column("What did not work.")
    project: str | None = column("NULL for everywhere.")
    platform: str | None = column("NULL for every platform.")
    archived: bool = column("Whether it was put out of the way.")
    fingerprint: str = column("Equal to calls.problem_digest; for a correction, to events.name.")
    sessions: int = column("How many sessions made the mistake.")
    helped: int = column("How often it helped.")
    harmed: int = column("How often it harmed.")


VIEWS: tuple[type[Row], ...] = (SessionRow, TurnRow, CallRow, EventRow, LessonRow, FileRow, RecordRow, ReplyRow)

SQL_TYPES: dict[object, str] = {
    str: "VARCHAR",
    str | None: "VARCHAR",
    int: "BIGINT",
    int | None: "BIGINT",
    bool: "BOOLEAN",
    list[str]: "VARCHAR[]",
    datetime | None: "TIMESTAMP",
}
