import shutil

import pytest

from commands.hosts.claude_code import adapter
from tests.acts import learned
from tests.builders import failed, fixed, ran, story
from tests.commands.hosts.stand_ins import SYMPTOM, run, status_of


def test_a_scheduled_prompt_that_spells_the_command_approves_nothing(claude, candidate):
    claude.environment = {"CLAUDE_CODE_SESSION_ATTENDED": "1"}

    assert claude.send(claude.prompt("/experience approve 1")).nothing
    assert status_of(candidate) == "candidate"


@pytest.mark.parametrize("attended", ["0", ""])
def test_an_unattended_run_may_read_but_not_approve(claude, candidate, attended):
    assert candidate in claude.send(claude.command("list", attended)).reply
    assert "Only a person" in claude.send(claude.command("approve 1", attended)).reply
    assert status_of(candidate) == "candidate"


def test_the_answer_replaces_the_command_and_other_commands_are_left_alone(claude):
    reply = run(claude.hook, claude.command("help", name="memory"))

    assert reply["decision"] == "block"
    assert reply["hookSpecificOutput"]["suppressOriginalPrompt"]
    assert claude.send(claude.command("approve 1", name="other:experience")).nothing


def test_our_command_does_not_use_up_a_lesson_as_if_it_were_a_prompt(claude, lesson):
    assert claude.send(claude.prompt(f"/experience why {SYMPTOM}")).nothing
    assert claude.send(claude.prompt(SYMPTOM)).context


def test_a_scripted_run_does_not_use_up_the_days_reminder(claude, candidate):
    claude.environment = {"CLAUDE_CODE_SESSION_ATTENDED": "0"}
    claude.send(claude.stop())

    claude.environment = {"CLAUDE_CODE_SESSION_ATTENDED": "1"}
    assert claude.send(claude.stop()).notice


def test_a_subagents_fix_is_captured_from_its_own_transcript(claude):
    transcript = story().subagent(failed("pytest", SYMPTOM), ran("uv run pytest", "3 passed")).write()
    claude.agent = "helper"

    assert claude.send(claude.payload("SubagentStop", agent_transcript_path=str(transcript))).nothing
    assert status_of("exp-1") == "candidate"


def test_a_command_that_did_not_finish_has_no_result(claude):
    moved_to_background = claude.after_shell("pytest | tail", SYMPTOM, 0)
    moved_to_background["tool_response"]["backgroundTaskId"] = "task"

    assert adapter.read(moved_to_background) is None
    assert adapter.read({**claude.after_shell("pytest", SYMPTOM, 130), "is_interrupt": True}) is None


def test_a_hang_that_is_moved_to_the_background_gets_the_lesson_on_that_command(claude, library):
    library.approve(learned(fixed("npm test", "Command timed out after 2m 0s", instead="npm test -- --run")).lesson)

    def told(command):
        hung = claude.after_shell(command, "Waiting for file changes...", 0)
        hung["tool_response"] |= {"backgroundTaskId": "task", "timedOutAfterMs": 120_000}
        return claude.send(hung).context

    assert not told("cargo build")
    assert "--run" in told("npm test")


def test_the_project_stays_the_sessions_when_the_agent_enters_a_submodule(claude, candidate, project):
    submodule = project / "vendor"
    shutil.copytree(project / ".git", submodule / ".git")
    claude.folder = str(submodule)
    command = claude.command("list")
    assert candidate not in claude.send(command).reply

    claude.environment["CLAUDE_PROJECT_DIR"] = project.as_posix()

    assert candidate in claude.send(command).reply
