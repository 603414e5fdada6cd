"""One story reads the same whichever host wrote it down."""

import re

import pytest

from experience.transcripts import history, open_trace, raw_fields, subagent_files, trace_of, transcripts_in
from experience.transcripts.reader import MAX_OUTPUT_CHARS
from gates.trace import Happening, Result, Speaker, Tool
from tests.builders import answered, asked, compacted, edited, failed, injected, ran, refused, started, story
from tests.transcript_formats import FORMATS

IN_FILES = [host for host in FORMATS if host != "opencode"]
"""OpenCode's database has tests of its own."""


@pytest.fixture(params=FORMATS)
def host(request):
    return request.param


def entries(host, *steps):
    return list(open_trace(story(*steps, host=host).write()))


@pytest.mark.parametrize("copies", [1, 2])
def test_a_model_may_give_every_call_the_same_short_id(host, saved, copies):
    text = story(failed("just fmt", "not found"), ran("cargo fmt"), host=host).text

    trace = open_trace(saved(re.sub(r"(toolu|call)_[0-9a-f]{24}", "call_0", text).encode() * copies))

    assert [(call.command, call.result) for call in trace] == [("just fmt", Result.FAILED), ("cargo fmt", Result.OK)]


def test_the_header_says_whose_session_it_is(host):
    told = story(asked("hi"), host=host, session="ses_1", folder="/Users/ada/app", start=1_750_000_000)

    session = open_trace(told.write()).session

    assert (session.host, session.id, session.agent) == (host, "ses_1", "")
    assert (session.folder, session.platform, session.started) == ("/Users/ada/app", "darwin", 1_750_000_000)


@pytest.mark.parametrize(
    ("folder", "platform"),
    [("C:\\Users\\Jane Doe\\p", "win32"), ("\\\\server\\share", "win32"), ("/home/ada", "linux"), ("/srv/app", None)],
)
def test_the_folder_tells_the_platform_if_it_can(host, folder, platform):
    assert open_trace(story(asked("hi"), host=host, folder=folder).write()).session.platform == platform


def test_a_call_comes_with_its_result(host):
    red, green, unanswered = entries(host, failed("make", "no rule", code=2), ran("make all", "好"), started("serve"))

    assert (red.tool, red.command, red.result, red.exit_code) == (Tool.SHELL, "make", Result.FAILED, 2)
    assert red.output == "no rule"
    assert (green.result, green.exit_code, green.output) == (Result.OK, 0, "好")
    assert unanswered.result is Result.UNKNOWN
    assert red.place.line <= red.result_place.line < green.place.line


def test_an_edit_says_what_it_changed(host):
    (call,) = entries(host, edited("a.toml", "x = 1", "x = 2"))

    assert [(edit.path, edit.removed, edit.added) for edit in call.edits] == [(call.paths[0], "x = 1", "x = 2")]
    assert call.paths[0].endswith("a.toml")


def test_a_refusal_is_no_failure(host):
    (call,) = entries(host, refused("rm -rf build"))

    assert (call.result, call.declined) == (Result.REFUSED, host != "pi")  # There only extensions refuse.


def test_our_own_text_is_never_taken_for_the_persons(host):
    prompt, ours, *compaction, answer = entries(host, asked("go"), injected("[exp-1] x"), compacted(), answered("ok"))

    assert (prompt.speaker, prompt.text, answer.speaker, answer.text) == (Speaker.PERSON, "go", Speaker.AGENT, "ok")
    assert ours.kind is Happening.INJECTION
    assert [event.kind for event in compaction] == ([] if host == "gemini-cli" else [Happening.COMPACTION])
    assert "[exp-1] x" in ours.detail


def test_a_long_output_keeps_its_two_ends_and_no_half_word(host):
    output = "first\n" + "abcdefghijk " * MAX_OUTPUT_CHARS + "\nlast"
    path = story(ran("make", output), host=host).write()

    (cut,), (whole,) = open_trace(path), open_trace(path, whole=True)

    assert set(cut.output.split()) == {"first", "abcdefghijk", "...", "last"}
    assert (cut.truncated, whole.truncated, whole.output) == (True, False, output)
    assert len(cut.output) < MAX_OUTPUT_CHARS + 10


def test_reading_can_start_at_any_call(host):
    path = story(ran("one"), ran("two"), ran("three"), host=host).write()
    second = list(open_trace(path))[1]

    assert [call.command for call in open_trace(path, second.place.offset)] == ["two", "three"]


@pytest.mark.parametrize("host", [host for host in IN_FILES if host != "pi"])
def test_a_subagent_is_found_and_belongs_to_its_root_session(host):
    root = story(asked("go"), host=host, session="root")
    path, child = root.write(), root.subagent(asked("from the parent"), ran("ls")).write()
    story(asked("go"), host=host, session="other").subagent(ran("ls"), name="stranger").write()

    trace = open_trace(child)

    assert (trace.session.id, trace.session.agent) == ("root", "helper")
    assert [entry.agent for entry in trace] == ["helper"]
    assert subagent_files(str(path), open_trace(path).session) == [str(child)]


@pytest.mark.parametrize("host", IN_FILES)
def test_the_history_is_where_the_host_keeps_it_and_each_file_is_named_once(host):
    path = story(asked("go"), host=host).write()
    (path.parent / "notes.txt").write_text("not one")
    (path.parent / "tool-results").mkdir()
    (path.parent / "tool-results" / "output.jsonl").write_text("{}")

    assert history() == history(host) == transcripts_in([path.parent, path]) == [str(path)]


@pytest.mark.parametrize(
    ("host", "variable", "folder"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude"),
        ("codex", "CODEX_HOME", ".codex"),
        ("dsh", "DSH_HOME", ".dsh"),
        ("pi", "PI_CODING_AGENT_DIR", ".pi/agent"),
        ("pi", "PI_CODING_AGENT_SESSION_DIR", ".pi/agent/sessions"),
        ("gemini-cli", "GEMINI_CLI_HOME", ""),
    ],
)
def test_a_variable_moves_the_hosts_home(host, variable, folder, tmp_path, monkeypatch):
    path = story(asked("go"), host=host).write(tmp_path / "elsewhere")
    monkeypatch.setenv(variable, str(tmp_path / "elsewhere" / folder))

    assert history() == [str(path)]


def test_records_that_are_already_parsed_read_the_same(host):
    assert [call.command for call in trace_of(story(ran("ls"), host=host).records, "array.json")] == ["ls"]


def test_the_fields_that_are_read_are_documented(host):
    assert {"type", "parts[].type"} & set(raw_fields()[host])


@pytest.mark.parametrize("debris", ['{"type":"last-prompt","lastPro', '{"data":{"time":1,"a":[{"b":2},', "\0" * 99])
def test_a_whole_record_that_shares_its_line_with_debris_is_read(host, saved, debris):
    header, *lines = story(asked("go"), ran("make"), host=host).text.splitlines(keepends=True)
    last = lines.pop().rstrip()

    for damaged in (debris + last, last + debris):
        trace = open_trace(saved("".join([header, *lines, damaged, "\n"]).encode()))

        assert [(entry.command, entry.result) for entry in list(trace)[1:]] == [("make", Result.OK)]
        assert trace.bad_lines == 1


@pytest.mark.parametrize("host", IN_FILES)
def test_a_linked_folder_is_read_once_even_in_a_loop(host, tmp_path):
    path = story(asked("go"), host=host).write()
    moved = path.parent.rename(tmp_path / "synced")
    path.parent.symlink_to(moved)
    (moved / "loop").symlink_to(moved)

    assert history() == [str(path)]
