import json

import pytest

from experience.transcripts import open_trace, transcripts_in
from gates.trace import Happening, Result
from tests.builders import answered, asked, failed, story

OURS = "<experience-lessons>\n[exp-1] x\n</experience-lessons>"
OLD_WORDING = (
    "Command: make\nDirectory: (root)\nOutput: no rule\nError: (none)\nExit Code: {}\nSignal: {}\n"
    "Background PIDs: (none)\nProcess Group PGID: 7"
)


def chat(*steps, **details):
    return story(*steps, host="gemini-cli", **details)


@pytest.fixture
def tool(read):
    def entries(name, status, **response):
        call = {"id": "c", "name": name, "status": status, "result": [{"functionResponse": {"response": response}}]}
        return read(*chat().records, {"id": "m", "type": "gemini", "toolCalls": [call]})

    return entries


def test_the_older_single_object_reads_like_the_log(saved):
    told = chat(asked("go"), failed("make", "no rule"), answered("It fails."), folder="/home/ada/my app")
    header, *updates = told.records
    messages = list({record["id"]: record for record in updates}.values())
    path = saved(json.dumps(header | {"messages": messages}, indent=2).encode(), "chats/a.json")

    older, log = open_trace(path), open_trace(told.write())

    assert transcripts_in([path.parent]) == [str(path)]
    assert older.session == log.session
    assert older.session.folder == "/home/ada/my app"
    assert [entry[:2] for entry in older] == [entry[:2] for entry in log]


def test_the_folder_that_the_host_noted_is_preferred():
    path = chat(asked("go")).write()
    (path.parents[1] / ".project_root").write_text("/Users/ada/app\n")

    assert open_trace(path).session.folder == "/Users/ada/app"


def test_a_message_that_is_written_again_is_read_once(read):
    records = chat(asked("go"), failed("make", "no rule"), answered("ok")).records

    assert len(read(*records, *records[1:])) == 3


@pytest.mark.parametrize(
    ("said", "result", "code", "output"),
    [
        (OLD_WORDING.format(2, 0), Result.FAILED, 2, "no rule"),
        (OLD_WORDING.format(0, "(none)"), Result.OK, 0, "no rule"),
        (OLD_WORDING.format("(none)", 15), Result.UNKNOWN, None, "no rule"),
        ("Output: Exit Code: 9\nProcess Group PGID: 7", Result.OK, 0, "Exit Code: 9"),
        ("Command moved to background", Result.UNKNOWN, None, "Command moved to background"),
    ],
)
def test_a_commands_ending_is_read_from_the_lines_after_its_output(tool, said, result, code, output):
    (call,) = tool("run_shell_command", "success", output=said)

    assert (call.result, call.exit_code, call.output) == (result, code, output)


def test_a_denial_is_no_failure(tool):
    (call,) = tool("run_shell_command", "error", error="Tool execution blocked: no")

    assert (call.result, call.output) == (Result.REFUSED, "Tool execution blocked: no")


def test_what_we_added_to_an_error_is_an_injection(tool):
    call, ours = tool("read_file", "error", error=f"Tool result blocked: File not found\n\n{OURS}")

    assert (call.result, call.output, ours.kind) == (Result.FAILED, "File not found", Happening.INJECTION)
