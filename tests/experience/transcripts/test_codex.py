import json
from unittest.mock import ANY

import pytest

from experience.transcripts import open_trace
from gates.trace import Edit, Result, Tool

META = {"type": "session_meta", "payload": {"id": "s", "cwd": "/home/ada/app"}}
PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n*** End Patch"
RUNNING = "Chunk ID: 1\nProcess running with session ID 7\nOutput:\nbuilding\n"


def item(kind, **fields):
    return {"type": "response_item", "payload": {"type": kind, **fields}}


def event(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def call(name="exec_command", id="c1", **arguments):
    return item("function_call", name=name, call_id=id, arguments=json.dumps(arguments))


def script(source):
    return item("custom_tool_call", name="exec", call_id="c1", input=source)


def output(content, id="c1"):
    return item("function_call_output", call_id=id, output=content)


def user(text):
    return item("message", role="user", content=[{"type": "input_text", "text": text}])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (json.dumps({"output": "boom", "metadata": {"exit_code": 2}}), (Result.FAILED, 2)),
        ("Exit code: 2\nWall time: 1 seconds\nOutput:\nboom", (Result.FAILED, 2)),
        ("Chunk ID: 1\nProcess exited with code 0\nOutput:\nExit code: 9", (Result.OK, 0)),
        ("failed in sandbox X with execution error: sandbox denied, exit code: 2, stdout: boom", (Result.FAILED, 2)),
        ("Exit code: 124\nOutput:\n", (Result.UNKNOWN, 124)),
        ("aborted by user after 3s", (Result.UNKNOWN, None)),
        ("exec command rejected by user", (Result.REFUSED, None)),
        (RUNNING, (Result.UNKNOWN, None)),
    ],
)
def test_how_a_command_ended(read, content, expected):
    (command,) = read(META, call(cmd="make"), output(content))

    assert (command.result, command.exit_code) == expected


@pytest.mark.parametrize(
    ("asked", "line"),
    [
        (call("shell", command=["bash", "-lc", "make && ls"]), "make && ls"),
        (call("shell", command=["C:\\Windows\\powershell.exe", "-NoProfile", "-Command", "dir"]), "dir"),
        (call("shell<|channel|>", command=["grep", "a b"]), "grep 'a b'"),
        (call("shell_command", command="make"), "make"),
        (item("local_shell_call", call_id="c1", action={"command": ["ls"]}), "ls"),
    ],
)
def test_every_generation_of_the_shell_tool_gives_a_command_line(read, asked, line):
    assert [(one.tool, one.command) for one in read(META, asked)] == [(Tool.SHELL, line)]


def test_the_oldest_rollouts_have_bare_records(saved):
    header = {"id": "s", "timestamp": "2025-08-20T10:00:00Z", "instructions": None}
    context = user("<environment_context>\nCurrent working directory: /Users/ada/app\n</environment_context>")
    bare = [record["payload"] for record in (context, call("shell", command=["ls"]), output("a.py"))]

    trace = open_trace(saved([header, {"record_type": "state"}, *bare]))

    assert [(one.command, one.output) for one in trace] == [("ls", "a.py")]
    assert (trace.session.id, trace.session.folder) == ("s", "/Users/ada/app")


def test_a_failure_that_arrives_in_a_poll_belongs_to_its_command(read):
    poll = call("write_stdin", "c2", session_id=7)
    ended = output("Chunk ID: 2\nProcess exited with code 1\nOutput:\nboom", "c2")

    (command,) = read(META, call(cmd="make"), output(RUNNING), poll, ended)

    assert (command.id, command.result, command.output) == ("c1", Result.FAILED, "building\nboom")


def test_the_folder_and_a_request_for_permission_are_kept(read):
    (command,) = read(META, call(cmd="make", workdir="web", sandbox_permissions="require_escalated"))

    assert (command.folder, command.escalation) == ("/home/ada/app/web", 'sandbox_permissions: "require_escalated"')


@pytest.mark.parametrize(
    ("asked", "tool"),
    [
        (call("shell", command=["apply_patch", PATCH]), Tool.EDIT),
        (call(cmd=f"apply_patch <<'EOF'\n{PATCH}\nEOF"), Tool.EDIT),
        (call(cmd=f"apply_patch <<'EOF'\n{PATCH}\nEOF\npytest -q"), Tool.SHELL),
        (script(f"await tools.apply_patch({json.dumps(PATCH)})"), Tool.EDIT),
    ],
)
def test_a_patch_is_an_edit_however_it_was_sent(read, asked, tool):
    (edit,) = read(META, asked)

    assert (edit.tool, edit.edits) == (tool, (Edit(path="a.py", removed="old", added="new", patch=ANY),))
    assert "-old\n+new" in edit.edits[0].patch


@pytest.mark.parametrize(
    ("printed", "expected"),
    [("boom", (Result.OK, None)), (json.dumps({"exit_code": 2, "output": "boom"}), (Result.FAILED, 2))],
)
def test_a_script_hides_an_exit_code_that_it_does_not_print(read, printed, expected):
    blocks = [{"text": "Script completed\nOutput:\n"}, {"text": printed}]

    (command,) = read(META, script("const r = await tools.exec_command({cmd: 'make'}); text(r)"), output(blocks))

    assert (command.command, command.output, (command.result, command.exit_code)) == ("make", "boom", expected)


def test_the_recorded_commands_of_a_script_take_its_place(saved):
    def ran(id, line, code):
        fields = {"id": id, "command": ["sh", "-c", line], "exit_code": code, "cwd": "file:///home/ada/my%20app"}
        return event("item_completed", item={"type": "CommandExecution", **fields})

    source = script("for (const cmd of all) await tools.exec_command({cmd})")
    trace = open_trace(saved([META, source, ran("x", "make", 2), ran("y", "ls", 0), output("Script completed\n")]))

    assert [(one.command, one.exit_code, one.folder) for one in trace] == [
        ("make", 2, "/home/ada/my app"),
        ("ls", 0, "/home/ada/my app"),
    ]
    assert trace.tool_calls == 2


def test_a_prompt_is_given_once_and_instructions_never(read):
    queued = event("task_started", turn_attribution={"turn_trigger": "queue"})
    records = (
        user("# AGENTS.md instructions for x"),
        user("go"),
        event("user_message", message="go"),
        queued,
        user("on"),
    )

    assert [message.text for message in read(META, *records)] == ["go"]


def test_a_fork_names_the_thread_that_it_came_from(saved):
    meta = {"id": "child", "forked_from_id": "s", "git": {"repository_url": "git@example.org:a/b.git"}}

    session = open_trace(saved([{"type": "session_meta", "payload": meta}])).session

    assert (session.id, session.lineage, session.remote) == ("child", "s", "git@example.org:a/b.git")


@pytest.mark.parametrize(
    "content",
    [
        'failed in sandbox: no "cart"\n',
        "failed in sandbox X with execution error: Denied { output: ExecToolCallOutput { exit_code: 1, "
        r'stdout: StreamOutput { text: "" }, aggregated_output: StreamOutput { text: "no \"cart\"\n" } } }',
        'exec_command failed for `zsh -lc make`: SandboxDenied { message: "", output: ExecToolCallOutput { '
        r'exit_code: 1, aggregated_output: StreamOutput { text: "no \"cart\"\n" } } }',
        'exec_command failed for `zsh -lc make`: CreateProcess { message: "Codex(Sandbox(Denied { output: '
        r'ExecToolCallOutput { exit_code: 1, aggregated_output: StreamOutput { text: \"no \\\"cart\\\"\\n\" } } }))" }',
    ],
)
def test_the_sandbox_s_own_words_are_no_part_of_the_output(read, content):
    (command,) = read(META, call(cmd="make"), output(content))

    assert (command.result, command.output) == (Result.FAILED, 'no "cart"\n')
