import pytest

from experience.transcripts import open_trace
from gates.trace import Happening, Result, Tool


def record(kind, content, **more):
    return {"type": kind, "sessionId": "s", "cwd": "/home/ada/app", "message": {"content": content}, **more}


def use(id="t1", name="Bash", more=(), **arguments):
    return record("assistant", [{"type": "tool_use", "id": id, "name": name, "input": arguments}], **dict(more))


def result(content, id="t1", error=False, **more):
    return record("user", [{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": error}], **more)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (result("Exit code 2\nboom", error=True), (Result.FAILED, 2)),
        (result("boom, as 1.0 gave no code", error=True), (Result.FAILED, None)),
        (result([{"type": "text", "text": "fine"}]), (Result.OK, 0)),
        (result("", toolUseResult={"returnCodeInterpretation": "No matches found"}), (Result.OK, 1)),
        (result("<tool_use_error>Sibling tool call errored</tool_use_error>", error=True), (Result.CANCELLED, None)),
        (result("Exit code 143\nCommand timed out after 2m", error=True), (Result.UNKNOWN, None)),
        (result("started", toolUseResult={"backgroundTaskId": "b1"}), (Result.UNKNOWN, None)),
        (result("half", toolUseResult={"interrupted": True}), (Result.UNKNOWN, None)),
        (result("PreToolUse:Bash hook error: no", error=True), (Result.REFUSED, None)),
        (result("new wording", error=True, toolDenialKind="permission-rule"), (Result.REFUSED, None)),
    ],
)
def test_how_a_command_ended(read, answer, expected):
    (call,) = read(use(command="make"), answer)

    assert (call.result, call.exit_code) == expected


def test_the_hosts_mark_of_a_cut_is_not_part_of_the_output(read):
    (call,) = read(use(command="make"), result("Exit code 1\na\n[900 characters truncated]\nb", error=True))

    assert (call.output.split(), call.truncated) == (["a", "b"], True)


def test_a_refusal_carries_what_the_person_said(read):
    words = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nuse pnpm"

    (call,) = read(use(command="npm i"), result(words, error=True))

    assert (call.declined, call.objection) == (True, "use pnpm")


def test_parallel_calls_get_their_own_results_and_a_repeated_record_counts_once(saved):
    records = [use("a", command="one"), use("b", command="two"), result("2", "b"), result("1", "a")]
    trace = open_trace(saved(records + records))

    assert {call.command: call.output for call in trace} == {"one": "1", "two": "2"}
    assert trace.tool_calls == 2


def test_a_saved_output_is_read_from_beside_the_transcript_and_nowhere_else(saved):
    saved(b"the whole output", "session/tool-results/long.txt")
    private = saved(b"private", "private.txt")

    def output(path):
        answer = result("preview", toolUseResult={"persistedOutputPath": path})
        return next(iter(open_trace(saved([use(command="make"), answer])))).output

    assert output("/another/machine/long.txt") == "the whole output"
    assert output(str(private)) == output("../../private.txt") == "preview"


@pytest.mark.parametrize(
    "machine",
    [
        record("user", "Base directory for this skill", isMeta=True),
        record("user", "carry on", turnOrigin="scheduled"),
        record("user", "<task-notification>done</task-notification>\nRead the output file"),
        record("user", "<local-command-stdout>ok</local-command-stdout>"),
        record("user", "Stop hook feedback: run the tests"),
    ],
)
def test_what_the_host_writes_in_the_users_name_is_no_message(read, machine):
    assert read(machine) == []


def test_a_prompt_loses_the_hosts_reminders_and_keeps_pasted_html(read):
    (prompt,) = read(record("user", "<system-reminder>psst</system-reminder><div>why?</div>"))

    assert prompt.text == "<div>why?</div>"


def test_an_interruption_ends_the_call_that_was_running(read):
    call, event, prompt = read(use(command="make"), record("user", "[Request interrupted by user] not that"))

    assert (call.result, event.kind, prompt.text) == (Result.UNKNOWN, Happening.INTERRUPTION, "not that")


def test_a_slash_command_is_an_event(read):
    tags = "<command-message>x</command-message>\n<command-name>/ship</command-name>\n<command-args>now</command-args>"

    (event,) = read(record("user", tags))

    assert (event.kind, event.detail) == (Happening.COMMAND, "/ship now")


def test_inline_subagents_are_told_apart_by_their_chains(read):
    def side(id, parent):
        return use(id, more={"isSidechain": True, "uuid": id, "parentUuid": parent}, command="ls")

    calls = read(use("t0", "Task", subagent_type="explorer"), side("a1", None), side("b1", None), side("a2", "a1"))

    assert (calls[0].tool, calls[0].delegate) == (Tool.DELEGATE, "explorer")
    assert [call.agent for call in calls] == ["", "a1", "b1", "a1"]


def test_a_compaction_is_one_event_with_or_without_its_boundary(read):
    boundary = {"type": "system", "subtype": "compact_boundary", "sessionId": "s"}
    summary = record("user", "So far...", isCompactSummary=True)

    assert [event.kind for event in read(boundary, summary, summary)] == [Happening.COMPACTION] * 2


def test_a_hook_that_broke_and_an_api_error_are_events(read):
    attachment = {"type": "hook_non_blocking_error", "hookName": "PostToolUse:Edit", "stderr": "no ruff"}

    hook, error = read(
        {"type": "attachment", "sessionId": "s", "attachment": attachment},
        {"type": "system", "subtype": "api_error", "error": {"status": 529}},
    )

    assert (hook.kind, hook.failed, hook.detail) == (Happening.HOOK, True, "PostToolUse:Edit: no ruff")
    assert (error.kind, error.detail) == (Happening.API_ERROR, "529")


def test_a_record_of_a_new_type_is_counted_and_is_not_a_bad_line(saved):
    trace = open_trace(saved([{"type": "hologram", "sessionId": "s"}, use(command="ls")]))

    assert len(list(trace)) == 1
    assert (trace.record_types["hologram"], trace.bad_lines) == (1, 0)
