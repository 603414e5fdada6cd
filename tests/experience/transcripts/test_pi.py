import pytest

from experience.hosts import DENIAL_PREFIX
from experience.transcripts import open_trace
from gates.trace import Happening, Result
from tests.builders import asked, story

OURS = "<experience-lessons>\n[exp-1] x\n</experience-lessons>"


@pytest.fixture
def tool(read):
    def entries(name, *parts, **fields):
        call = {"role": "assistant", "content": [{"type": "toolCall", "id": "c", "name": name, "arguments": {}}]}
        content = [{"type": "text", "text": part} for part in parts]
        result = {"role": "toolResult", "toolCallId": "c", "content": content, "isError": True, **fields}
        return read(*story(host="pi").records, *({"type": "message", "message": one} for one in (call, result)))

    return entries


@pytest.mark.parametrize(
    ("name", "said", "result"),
    [
        ("edit", "Could not find the exact text in app.py.", Result.FAILED),
        ("edit", f"{DENIAL_PREFIX}no", Result.REFUSED),
        ("bash", "Another extension says no", Result.REFUSED),
        ("bash", 'Validation failed for tool "bash"', Result.FAILED),
        ("bash", "building\n\nCommand aborted", Result.UNKNOWN),
    ],
)
def test_an_error_is_a_failure_only_if_the_tool_was_allowed_to_try(tool, name, said, result):
    assert [(call.result, call.output) for call in tool(name, said)] == [(result, said)]


def test_the_last_exit_code_counts_and_what_we_added_is_no_output(tool):
    call, ours = tool("bash", "Command exited with code 9\n\nCommand exited with code 2", OURS)

    assert (call.exit_code, call.output, ours.kind) == (2, "Command exited with code 9", Happening.INJECTION)


def test_a_scripts_calls_stand_in_its_place(tool):
    inner = [
        {"id": "c/1", "name": "bash", "arguments": {"command": "make"}, "error": "x\n\nCommand exited with code 2"},
        {"id": "c/2", "name": "bash", "arguments": {"command": "ls"}, "status": "ok"},
    ]

    calls = tool("codemode", "Script failed", nestedCalls={"calls": inner})

    assert [(call.command, call.result) for call in calls] == [("make", Result.FAILED), ("ls", Result.OK)]


def test_a_fork_names_its_original():
    assert open_trace(story(asked("go"), host="pi", session="a").fork("b").write()).session.lineage == "a"
