import pytest

from experience.transcripts import open_trace
from gates.trace import Happening, Result

HEADER = {"type": "session", "version": 4, "id": "s", "createdAt": 1_750_000_000_000, "cwd": "/home/ada/app"}
CALL = {"type": "tool/call", "data": {"callId": "c1", "name": "bash", "arguments": '{"command": "make"}'}}


def result(text, version, error=False, **data):
    inner = {"content": [{"type": "text", "text": text}], "isError": error}
    message = inner if version == 4 else {"content": [{"type": "tool-result", **inner}]}
    return {"type": "tool/result", "data": {"message": {"source": {"callId": "c1"}, **message}, **data}}


@pytest.mark.parametrize("version", [3, 4])
@pytest.mark.parametrize(
    ("text", "more", "expected"),
    [
        ("[stderr]\nboom\n[exit code: 2]", {}, (Result.FAILED, 2)),
        ("the log says [exit code: 2] and goes on", {}, (Result.OK, 0)),
        ("half\n[timed out after 100ms]", {}, (Result.UNKNOWN, None)),
        ("started background job 1", {}, (Result.UNKNOWN, None)),
        ("Error: denied by a plugin", {"error": True}, (Result.REFUSED, None)),
    ],
)
def test_how_a_command_ended(read, version, text, more, expected):
    (call,) = read(HEADER | {"version": version}, CALL, result(text, version, **more))

    assert (call.result, call.exit_code) == expected


def test_a_turn_that_ends_in_an_error_leaves_its_call_unknown(read):
    end = {"type": "turn/end", "data": {"reason": {"kind": "error", "error": {"message": "overloaded"}}}}

    call, event = read(HEADER, CALL, end)

    assert (call.result, event.kind, event.detail) == (Result.UNKNOWN, Happening.API_ERROR, "overloaded")


def test_a_subagents_subagent_counts_for_the_root(saved):
    def child(id, parent, depth):
        header = HEADER | {"id": id, "parentSession": parent, "origin": "subagent", "delegationDepth": depth}
        return saved([header], f"--app--/{id}/session.v4.jsonl")

    child("son", "s", 1)

    assert open_trace(child("grandson", "son", 2)).session.id == "s"
    assert open_trace(child("loop", "loop", 2)).session.id == "loop"
