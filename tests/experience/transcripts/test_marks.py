"""What every reader marks where its host shows it: hangs, PowerShell, and prompts that no person sent."""

import pytest

from gates.trace import Result
from tests.builders import answered, asked, failed, ran, story

WINDOWS = "C:\\Users\\ada\\app"


def respelled(records, old, new):
    """The records with one value replaced, at any depth."""
    if isinstance(records, dict):
        return {key: respelled(value, old, new) for key, value in records.items()}
    if isinstance(records, list):
        return [respelled(value, old, new) for value in records]
    return new if records == old else records


@pytest.mark.parametrize(
    ("host", "step", "change"),
    [
        ("claude-code", failed("vite", "Command timed out after 2m 0s", code=143), None),
        (
            "claude-code",
            ran("vite", "Command did not complete within its 120s timeout and was moved to the background"),
            None,
        ),
        ("codex", failed("vite", "command timed out after 10000 milliseconds", code=124), None),
        ("dsh", ran("vite", "ready\n[timed out after 1000ms]"), None),
        ("dsh", ran("vite", "ready\n[still running after 1000ms]"), None),
        (
            "opencode",
            ran("vite", "<bash_metadata>\nbash tool terminated command after exceeding timeout", code=None),
            None,
        ),
        ("pi", failed("vite", "x"), ("x\n\nCommand exited with code 1", "ready\n\nCommand timed out after 5 seconds")),
        (
            "gemini-cli",
            ran("vite", "x"),
            (
                "<untrusted_context>\nOutput: x\nProcess Group PGID: 7\n</untrusted_context>",
                "Command was automatically cancelled because it exceeded the timeout of 5.0 minutes without output.",
            ),
        ),
    ],
)
def test_a_hang_is_marked_and_is_neither_pass_nor_failure(read, host, step, change):
    records = story(step, failed("curl x", "curl: (28) Connection timed out", code=28), host=host).records

    hung, other = read(*(respelled(records, *change) if change else records))

    assert (hung.timed_out, hung.result, other.timed_out) == (True, Result.UNKNOWN, False)


@pytest.mark.parametrize(
    ("host", "folder", "tool", "expected"),
    [
        ("claude-code", WINDOWS, ("Bash", "Bash"), False),
        ("claude-code", WINDOWS, ("Bash", "PowerShell"), True),
        ("codex", WINDOWS, ("", ""), True),
        ("codex", WINDOWS, ('{"cmd": "ls"}', '{"cmd": "ls", "shell": "bash.exe"}'), False),
        ("codex", WINDOWS, ('{"cmd": "ls"}', '{"command": ["cmd", "/c", "ls"]}'), False),
        ("codex", "/home/ada", ('{"cmd": "ls"}', '{"command": ["pwsh", "-Command", "ls"]}'), True),
        ("codex", "/home/ada", ("", ""), False),
        ("dsh", WINDOWS, ("bash", "pwsh"), True),
        ("pi", WINDOWS, ("bash", "powershell"), True),
        ("gemini-cli", WINDOWS, ("", ""), True),
    ],
)
def test_powershell_is_marked_where_the_host_is_known_to_use_it(read, host, folder, tool, expected):
    (call,) = read(*respelled(story(ran("ls"), host=host, folder=folder).records, *tool))

    assert (call.command, call.powershell) == ("ls", expected)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"entrypoint": "cli"}, [False, False]),
        ({"entrypoint": "sdk-cli"}, [True, True]),
        ({"entrypoint": "sdk-ts"}, [True, False]),
        ({"entrypoint": "sdk-ts", "turnOrigin": "human"}, [False, False]),
    ],
)
def test_claude_code_shows_a_script_by_how_it_was_started(read, fields, expected):
    first, _, second = read(*(one | fields for one in story(asked("a"), answered("b"), asked("c")).records))

    assert [first.automated, second.automated] == expected


@pytest.mark.parametrize(
    ("source", "trigger", "expected"), [("exec", None, True), ("cli", "exec", True), ("exec", "user", False)]
)
def test_codex_shows_a_script_by_what_started_the_turn_or_else_the_session(read, source, trigger, expected):
    header, turn, prompt = respelled(story(asked("go"), host="codex").records, "cli", source)
    turn["payload"]["turn_attribution"] = {"turn_trigger": trigger}

    assert [message.automated for message in read(header, turn, prompt)] == [expected]


def test_a_turn_that_codex_imported_is_left_to_the_host_that_it_came_from(read):
    records = story(asked("copied"), ran("ls"), asked("own"), host="codex").records
    records[1]["payload"]["turn_id"] = "external-import-turn-1"

    assert [message.text for message in read(*records)] == ["own"]


@pytest.mark.parametrize("heading", ["## My request for Codex:", "## My request:"])
def test_what_codexs_ide_puts_before_a_prompt_is_not_the_persons(read, heading):
    (prompt,) = read(*story(asked(f"# Context from my IDE setup:\n- a.py\n{heading}\nfix it"), host="codex").records)

    assert prompt.text == "fix it"
