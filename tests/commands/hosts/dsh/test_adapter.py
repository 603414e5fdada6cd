import os
from pathlib import Path

import pytest

from commands.hosts.dsh.adapter import read
from commands.hosts.events import HookKind

ROOT = {"session": {"id": "root", "header": {"cwd": "/shop"}}}
CHILD = {"session": {"id": "child", "header": {"cwd": "/shop", "origin": "subagent", "parentSession": "middle"}}}
FORK = {"session": {"id": "fork", "header": {"cwd": "/shop", "parentSession": "root"}}}


def step(agent, kind="user", **more):
    message = {"source": {"kind": kind}, "content": [{"type": "image"}, {"type": "text", "text": "Fix it"}]}
    return read({"event": "agent/pre-step", "args": [{"agent": agent, "messages": [message]}], **more})


def call(tool, agent=ROOT, **arguments):
    return {"name": tool, "arguments": arguments, "agent": agent}


def result(value, **more):
    return read({"event": "tools/result", "args": [call("bash", command="make"), {"value": value, **more}]})


def test_only_a_persons_words_are_a_prompt():
    assert (step(ROOT).kind, step(ROOT).text) == (HookKind.PROMPT, "Fix it")
    assert step(ROOT, kind="subagent-settled") is None
    assert step(ROOT, kind="experience") is None
    assert step(CHILD) is None


def test_a_fork_is_a_session_with_a_person_in_it():
    assert (step(FORK).session, step(FORK).agent) == ("fork", "")


def test_a_subagent_counts_for_its_root_session_however_deep():
    event = read({"event": "tools/pre-execute", "args": [call("bash", CHILD, command="make")], "root": "root"})

    assert (event.session, event.agent) == ("root", "child")


@pytest.mark.parametrize(
    ("value", "failed"),
    [
        ({"kind": "foreground", "exitCode": 2}, True),
        ({"kind": "foreground", "exitCode": 0}, False),
        ({"kind": "foreground", "exitCode": None, "timedOut": True}, None),
        ({"kind": "background"}, None),
        ({"kind": "promoted"}, None),
        ("no rule\n[Command finished with exit code 10]\n", True),
        ("built\n[Command finished with exit code 0]", False),
        ("built", False),
    ],
)
def test_failure_is_read_from_the_exit_code_and_not_from_is_error(value, failed):
    assert result(value, isError=False).failed is failed


def test_a_command_that_never_ran_has_no_result():
    assert result(None, isError=True) is None


def test_both_streams_are_the_output():
    assert result({"stdout": {"text": "building"}, "stderr": {"text": "no rule"}}).text == "building\nno rule"


def test_paths_are_taken_from_where_the_agent_now_is():
    def before(planned):
        return read({"event": "tools/pre-execute", "args": [planned], "cwd": "/shop/web"})

    assert Path(before(call("bash", command="make", workdir="docs")).workdir) == Path("/shop/web/docs")
    assert before(call("write", file_path="a.js", content="new")).paths == (f"/shop/web{os.sep}a.js",)
    assert before(call("str_replace_editor", command="create", path="/b.js", file_text="new")).text == "new"
    assert before(call("str_replace_editor", command="view", path="/b.js")) is None
    assert before(call("read", file_path="a.js")) is None


@pytest.mark.parametrize("args", [None, [], [None], "text", [{"agent": 3}], [[]]])
def test_a_payload_of_another_shape_is_ignored(args):
    assert read({"event": "agent/pre-step", "args": args}) is None
