"""How a Codex call ended. Every generation of its tools words that differently."""

import re
from typing import NamedTuple

from experience.transcripts.values import Record, embedded, fields, integer, text, texts
from gates.trace import Result


class Ending(NamedTuple):
    result: Result
    output: str
    exit_code: int | None = None
    running_as: str = ""
    """The handle by which the agent can poll a command that has not ended."""


_REFUSAL = r"(?:Command|Tool call) blocked by|(?:exec command|patch) rejected|.{0,200}\b[Rr]ejected(?:\(| by)"
# What the host says in place of a tool's output.
_NOTICES = (
    (
        Result.REFUSED,
        re.compile(_REFUSAL),
    ),
    (Result.UNKNOWN, re.compile(r"aborted|(?:failed in sandbox \w+ with execution error: )?command timed out")),
    (
        Result.FAILED,
        re.compile(
            r"apply_patch verification failed|(?:exec_command|write_stdin) failed|failed (?:in sandbox|to parse)"
            r"|execution error|unsupported call|error:"
        ),
    ),
)
# Up to 0.34 any failure of a sandboxed command is worded as a denial.
_SANDBOXED = re.compile(r"failed in sandbox .{0,100}?exit code: (-?\d{1,10}), stdout: ")
_FAILED_IN_SANDBOX = "failed in sandbox: "
# Some later versions print the Rust value of the denial, and others that value as a string inside another.
_WRAPPED = r'`: CreateProcess \{ message: "(Codex\(Sandbox\(Denied .*)'
_DENIED = r'exit_code: (-?\d{1,10}),.*?aggregated_output: StreamOutput \{ text: "((?:[^"\\]|\\.)*+)"'
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_STATUS = re.compile(
    r"^(?:(?:Exit code:|Process exited with code) (?P<code>-?\d{1,10})"
    r"|(?:Process running with session|Script running with cell) ID (?P<handle>\w+))",
    re.MULTILINE,
)
_HEADERS = ("Chunk ID:", "Exit code:", "Wall time", "Script ", "Command: ")
_PRINTED_CODE = re.compile(
    r"""^\W{0,3}exit(?:[ _]code)?["']?[ =:]{1,3}(-?\d{1,10})\W{0,3}$""", re.MULTILINE | re.IGNORECASE
)
_CUTS = ("tokens truncated", "chars truncated", "characters truncated", "truncated output", "utput truncated")
_OMITTED = re.compile(r"omitted \d+ of \d+ lines")
_NOTICE_WITHIN = 200
_KILLED = (-1, 124, 130)


def ending(output: object) -> Ending:
    if isinstance(output, dict):
        output = output.get("content")
    first, *rest = texts(output) or [""]
    if first.startswith('{"output"') and (saved := embedded(first)):
        return exited(integer(fields(saved.get("metadata")).get("exit_code")), text(saved.get("output")))
    if first.startswith(_HEADERS):
        header, _, body = first.partition("Output:\n")
        blocks = [block for block in (body, *rest) if block]
        status = _STATUS.search(header)
        if status and status["code"]:
            return exited(int(status["code"]), "\n".join(blocks))
        if status:
            return Ending(Result.UNKNOWN, "\n".join(blocks), running_as=status["handle"])
        return _script(header, blocks)
    return _notice("\n".join([first, *rest]), otherwise=Result.OK)


def exited(code: int | None, output: str) -> Ending:
    if code is None or code in _KILLED:
        return Ending(Result.UNKNOWN, output, code)
    return Ending(Result.FAILED if code else Result.OK, output, code)


def ending_of_item(item: Record) -> Ending:
    if item.get("status") == "declined":
        return Ending(Result.REFUSED, "rejected by user")
    if "exit_code" in item:
        return exited(integer(item["exit_code"]), text(item.get("aggregated_output")))
    reply, error = fields(item.get("result")), fields(item.get("error"))
    said = [
        *texts(reply.get("content")),
        text(error.get("message")),
        text(item.get("stdout")),
        text(item.get("stderr")),
    ]
    failed = item.get("status") == "failed" or reply.get("isError")
    return Ending(Result.FAILED if failed else Result.OK, "\n".join(filter(None, said)))


def has_timed_out(end: Ending) -> bool:
    return end.result is Result.UNKNOWN and "command timed out" in end.output[:_NOTICE_WITHIN]


def is_cut(output: str) -> bool:
    return ("truncated" in output and any(cut in output for cut in _CUTS)) or bool(_OMITTED.search(output))


def _notice(output: str, otherwise: Result) -> Ending:
    if sandboxed := _SANDBOXED.match(output):
        return exited(int(sandboxed[1]), output[sandboxed.end() :].replace(", stderr: ", "\n", 1).lstrip("\n"))
    if output.startswith(_FAILED_IN_SANDBOX):
        return Ending(Result.FAILED, output.removeprefix(_FAILED_IN_SANDBOX))
    is_unstarted = output.startswith("exec_command failed for ")
    wrapped = re.search(_WRAPPED, output) if is_unstarted else None
    is_a_value = is_unstarted or "Denied { output: " in output[:100]
    if is_a_value and (denied := re.search(_DENIED, _unescaped(wrapped[1]) if wrapped else output)):
        return exited(int(denied[1]), _unescaped(denied[2]))
    return Ending(next((result for result, wording in _NOTICES if wording.match(output)), otherwise), output)


def _unescaped(rust_string: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), rust_string)


def _script(header: str, blocks: list[str]) -> Ending:
    """A script "completes" although its commands failed: their exit codes are known only if it printed them."""
    if header.startswith("Script failed"):
        return _notice("\n".join(blocks).rpartition("Script error:\n")[2], otherwise=Result.FAILED)
    endings = [_printed(block) for block in blocks]
    worst = next((ending for ending in endings if ending.result is not Result.OK), None)
    told = next((ending for ending in endings if ending.exit_code is not None), Ending(Result.OK, ""))
    return (worst or told)._replace(output="\n".join(ending.output for ending in endings))


def _printed(block: str) -> Ending:
    reply = embedded(block) if block.startswith("{") else {}
    if "output" in reply and integer(reply.get("exit_code")) is not None:
        return exited(reply["exit_code"], text(reply["output"]))
    if "output" in reply and integer(reply.get("session_id")) is not None:
        return Ending(Result.UNKNOWN, text(reply["output"]), running_as=str(reply["session_id"]))
    if printed := _PRINTED_CODE.search(block.rstrip().rpartition("\n")[2]):
        return exited(int(printed[1]), block)
    return Ending(Result.OK, block)
