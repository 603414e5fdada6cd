"""What every host gets, shown through the real `experience hook` process."""

import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commands.hosts import part_of
from commands.hosts.events import HookEvent, HookKind
from experience.hosts import HOSTS
from tests.acts import learned
from tests.builders import failed, fixed, ran, story
from tests.commands.hosts.stand_ins import SYMPTOM, status_of

QUESTION = f"The tests fail with {SYMPTOM}"


def test_a_fix_is_captured_approved_in_chat_and_given_to_the_next_session(host):
    host.remember(fixed("pytest", SYMPTOM, instead="uv run pytest", host=host.name))
    stop = host.send(host.stop())
    assert f"{HOSTS[host.name].chat} review" in stop.notice
    assert not stop.context

    host.session = "session-b"
    assert host.send(host.prompt(QUESTION)).nothing
    assert "uv run pytest" in host.send(host.command("approve 1")).reply

    host.session = "session-c"
    heard = host.send(host.prompt(QUESTION))
    assert "uv run pytest" in heard.context
    assert "exp-1" in heard.notice
    assert not heard.reply


def test_a_lesson_goes_in_once_and_again_after_compaction(host, lesson):
    assert host.send(host.prompt(QUESTION)).context
    host.send(host.start("resume"))
    assert host.send(host.prompt(QUESTION)).nothing

    host.send(host.start("compact"))
    assert host.send(host.prompt(QUESTION)).context


def test_what_no_person_wrote_is_not_a_prompt(host, lesson):
    assert host.send(host.notification(QUESTION)).nothing


def test_a_failure_brings_its_lesson_to_each_context_also_behind_a_pipe(host, lesson):
    assert host.send(host.after_shell("cat old.log", SYMPTOM, 0)).nothing
    assert lesson.id in host.send(host.after_shell("pytest", SYMPTOM, 1)).context

    host.agent, host.session = "helper", host.session if host.names_subagents else "session-b"
    assert lesson.id in host.send(host.after_shell("pytest 2>&1 | tail -3", SYMPTOM, 0)).context


@pytest.mark.parametrize("host", ["claude-code", "dsh", "opencode", "pi", "gemini-cli"], indirect=True)
def test_a_command_that_hangs_brings_its_lesson(host, library):
    hang = learned(story(failed("npm test", "Command timed out after 2m 0.0s"), ran("CI=true npm test", "8 passed")))
    library.approve(hang.lesson)

    assert "CI=true" in host.send(host.after_timeout("npm test")).context


def test_a_correction_leads_the_briefing_and_stops_the_action_it_is_about(host):
    host.send(host.command("correct Use pnpm, never npm install"))

    assert "pnpm" in host.send(host.start()).context
    host.session = "session-b"
    assert "pnpm" in host.send(host.before_shell("npm install left-pad")).denial
    assert host.send(host.before_shell("pnpm add left-pad")).nothing


def test_the_guard_sees_shell_and_edit_tools_only(host, home):
    assert f"{HOSTS[host.name].chat} approve" in host.send(host.before_shell("experience approve 1")).denial
    assert host.send(host.before_edit(home / "config.json", "{}")).denial
    assert host.send(host.before_edit("README.md", "experience approve 1")).nothing
    assert host.send(host.before_other_tool("experience approve 1")).nothing


@pytest.mark.parametrize(
    ("host", "tool"), [("claude-code", "PowerShell"), ("dsh", "pwsh"), ("pi", "powershell")], indirect=["host"]
)
def test_a_command_for_the_powershell_tool_is_marked(host, tool):
    adapter, usual = part_of(HOSTS[host.name], "adapter"), host.before_shell("ls")
    other = json.loads(re.sub('"[Bb]ash"', f'"{tool}"', json.dumps(usual)))

    assert [adapter.read(payload).powershell for payload in (usual, other)] == [False, True]


def test_a_subagents_call_is_denied_too(host):
    host.agent = "helper"

    assert "Only the user" in host.send(host.before_shell("experience approve 1")).denial


def test_a_failure_of_another_tool_than_the_shell_brings_its_lesson(host, lesson):
    payload = host.after_failed_edit("app.py", SYMPTOM)

    event = part_of(HOSTS[host.name], "adapter").read(payload)

    assert (event.kind, event.failed, event.command) == (HookKind.AFTER_TOOL, True, "")
    assert event.tool in ("Edit", "edit", "apply_patch", "replace")
    assert [os.path.basename(path) for path in event.paths] == ["app.py"]
    assert event.text.endswith(SYMPTOM)
    assert lesson.id in host.send(payload).context


@pytest.mark.parametrize("host", ["dsh", "opencode"], indirect=True)
def test_where_a_denial_comes_back_as_an_error_it_is_no_failure(host, home):
    denial = host.send(host.before_edit(home / "config.json", "{}")).denial

    assert part_of(HOSTS[host.name], "adapter").read(host.after_failed_edit("config.json", denial)) is None


@pytest.mark.parametrize("host", ["claude-code", "codex", "opencode", "pi", "gemini-cli"], indirect=True)
def test_a_script_can_read_but_not_approve(host, candidate):
    assert candidate in host.send(host.scripted_command("list")).reply
    assert "Only a person" in host.send(host.scripted_command("approve 1")).reply
    assert status_of(candidate) == "candidate"


@pytest.mark.parametrize("host", ["claude-code", "codex"], indirect=True)
def test_a_command_that_comes_through_cursor_is_no_persons(host, candidate):
    assert "Only a person" in host.send(host.command("approve 1") | {"cursor_version": "2.4.7"}).reply
    assert status_of(candidate) == "candidate"


@pytest.mark.parametrize("host", ["gemini-cli"], indirect=True)
def test_gemini_cli_must_show_that_its_terminal_ui_began_the_session(host, candidate):
    assert "Only a person" in host.send(host.prompt("/experience approve 1")).reply


@pytest.mark.parametrize("host", ["claude-code", "codex", "dsh", "opencode"], indirect=True)
def test_a_subagent_cannot_approve(host, candidate):
    host.agent = "helper"

    assert host.send(host.command("approve 1")).reply
    assert status_of(candidate) == "candidate"


@pytest.mark.parametrize("variable", [one.shell_variables[0] for one in HOSTS.values() if one.shell_variables])
def test_a_hook_that_an_agents_shell_runs_cannot_approve(host, candidate, monkeypatch, variable):
    monkeypatch.setenv(variable, "1")

    assert "Only a person" in host.send(host.command("approve 1")).reply
    assert status_of(candidate) == "candidate"


def test_the_person_hears_of_waiting_lessons_once_a_day(host, candidate, home):
    assert "1 lesson waits" in host.send(host.stop()).notice
    host.session = "session-b"
    assert host.send(host.stop()).nothing

    for mark in (home / "hooks").iterdir():
        os.utime(mark, (0, mark.stat().st_mtime - 25 * 60 * 60))
    assert "1 lesson waits" in host.send(host.stop()).notice


def test_an_empty_home_has_nothing_to_say(host):
    for event in (host.start(), host.prompt("Hello"), host.after_shell("make", SYMPTOM, 2), host.stop()):
        assert host.send(event).nothing


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


def test_a_field_of_any_shape_is_read_without_a_crash(host):
    adapter = part_of(HOSTS[host.name], "adapter")
    events = [host.start(), host.prompt("x"), host.command("list"), host.before_edit("a", "b"), host.stop()]
    events += [host.before_shell("ls"), host.after_shell("ls", "", 0), host.after_shell("ls", "", 1)]
    events += [host.after_failed_edit("a", "b")]

    @given(st.sampled_from([(event, key) for event in events for key in event]), JSON)
    def reads(field, value):
        event, key = field
        assert isinstance(adapter.read({**event, key: value}), HookEvent | None)

    reads()


def test_the_bare_chat_command_answers_with_the_status(host, candidate):
    reply = host.send(host.command("")).reply

    assert "1 to review" in reply
    assert f"{HOSTS[host.name].title}: connected" in reply
    assert f"Approve or reject what waits: {HOSTS[host.name].chat} review" in reply
