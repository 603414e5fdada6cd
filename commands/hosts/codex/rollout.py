"""What Codex leaves out of its hook payloads, looked up in the session's rollout file.

The file is searched backwards for a quoted word and only the line that holds it is parsed, so its size does not matter.
A word in a message or an output cannot mislead the search, because its quotes are escaped there.
"""

import json
import mmap
from collections.abc import Iterator

from commands.hosts.events import items_at, text_at, value_at

CALL_REACH = 4 << 20
"""How far back, in bytes, a call that has just finished can be. Codex caps each call's output at 64 KiB."""
TURN_REACH = 64 << 20
_STEP_REACH = 256 << 10


def result(path: str, call: str) -> tuple[int | None, str]:
    """A finished command's exit code and output, as far as the rollout has them."""
    for record in _records_naming(call, path, CALL_REACH):
        code = value_at(record, "item", "exit_code")
        if text_at(record, "item", "id") == call and isinstance(code, int):
            return code, text_at(record, "item", "aggregated_output")
    return None, ""


class MissedFailure:
    def __init__(self, tool: str, call: str, error: str, paths: tuple[str, ...] = ()) -> None:
        self.tool, self.call, self.error, self.paths = tool, call, error, paths


def unreported_failure(path: str) -> MissedFailure | None:
    """The patch or MCP call that failed just before the command that has now finished, if one did."""
    commands = 0
    for record in _records_naming("payload", path, _STEP_REACH):
        item, kind = value_at(record, "item"), text_at(record, "type")
        commands += text_at(item, "type") == "CommandExecution"
        if commands > 1 or kind == "task_started" or text_at(item, "type") == "FileChange":
            break
        if text_at(item, "type") == "McpToolCall":
            return _failed_mcp_call(item)
        if kind.endswith("_call_output") and (error := _patch_error(record)):
            named = error.partition("\n")[0].partition(" expected lines in ")[2].removesuffix(":")
            return MissedFailure("apply_patch", text_at(record, "call_id"), error, (named,) if named else ())
    return None


def _failed_mcp_call(item: object) -> MissedFailure | None:
    said = [text_at(block, "text") for block in items_at(item, "result", "content")]
    tool = f"mcp__{text_at(item, 'server')}__{text_at(item, 'tool')}"
    failed = MissedFailure(tool, text_at(item, "id"), text_at(item, "error", "message") or "\n".join(said))
    return failed if text_at(item, "status") == "failed" or value_at(item, "result", "isError") else None


def _patch_error(output: object) -> str:
    """In code mode it is the error of the script."""
    blocks = [text_at(output, "output"), *(text_at(block, "text") for block in items_at(output, "output"))]
    errors = (block.rpartition("Script error:\n")[2] for block in blocks)
    return next((error for error in errors if error.startswith("apply_patch verification failed")), "")


def trigger(path: str, turn: str) -> str:
    """What started the turn: "user", "composer", "exec", "queue" or "goal"; empty if the rollout does not say."""
    for record in _records_naming("task_started", path, TURN_REACH):
        if text_at(record, "type") == "task_started" and text_at(record, "turn_id") == turn:
            return text_at(record, "turn_attribution", "turn_trigger")
    return ""


def is_a_subagents(path: str) -> bool:
    """The subagent of `/review` has no `agent_id` in its payloads, and a subagent inherits its parent's trigger."""
    try:
        with open(path, "rb") as file:
            return value_at(_payload(file.readline(CALL_REACH)), "source", "subagent") is not None
    except (OSError, ValueError):
        return False


def under_way(path: str, turn: str) -> bool:
    """Whether the turn has got past its first prompt. That one is written only after the prompt hook has run."""
    return any(
        text_at(record, "type") == "item_completed" and text_at(record, "item", "type") != "ContextCompaction"
        for record in _records_naming(turn, path, TURN_REACH)
        if text_at(record, "turn_id") == turn
    )


def _records_naming(word: str, path: str, reach: int) -> Iterator[object]:
    """The payloads of the records that hold this JSON string, last first; none if the file is missing or empty."""
    quoted = json.dumps(word).encode()
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            start = len(data)
            while word and (found := data.rfind(quoted, max(0, len(data) - reach), start)) >= 0:
                start = data.rfind(b"\n", 0, found) + 1
                data.seek(start)
                yield _payload(data.readline())
    except (OSError, ValueError):
        return


def _payload(line: bytes) -> object:
    try:
        return value_at(json.loads(line.decode()), "payload")
    except ValueError:  # Codex is still writing this line.
        return None
