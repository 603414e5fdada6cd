from tests.real_hosts.claude_code import ClaudeCode
from tests.real_hosts.machine import wait_for
from tests.real_hosts.model import DONE
from tests.real_hosts.shop import FIX, MISTAKE, in_mid_turn, play, statuses


def test_the_plugin_is_valid_and_gone_from_the_host_once_uninstalled(installed, machine):
    claude_code = installed(ClaudeCode)
    marketplace = machine.home / ".claude/experience"
    for folder in (marketplace, marketplace / "plugin"):
        verdict = machine.run("claude", "plugin", "validate", folder)
        assert "Validation passed" in verdict
        assert "✘" not in verdict
    assert play(claude_code, "Say hello").first_sight("session-to-knowledge") == 0

    machine.run("experience", "uninstall", "claude-code")

    assert play(claude_code, "Say goodbye").first_sight("session-to-knowledge") is None
    assert "experience-store" not in machine.run("claude", "plugin", "list", "--json")


def test_the_person_and_not_the_model_hears_that_a_lesson_waits_and_may_answer_with_memory(machine, model):
    claude_code = ClaudeCode(machine, model)
    machine.run("experience", "install", "claude-code", "--as-memory")
    model.expect("Print the report", claude_code.shell(MISTAKE), claude_code.shell(FIX))

    with claude_code.window() as window:
        assert "/experience review" in window.ask("Print the report", "1 lesson waits")
        assert FIX in window.ask("/memory approve 1", claude_code.reply_heading)
        window.ask("Thank you", DONE)

    assert statuses(machine) == ["verified"]
    assert not model.saw("lesson waits")
    assert not model.saw("Approved exp-1")


def test_a_turn_that_was_interrupted_is_learned_from_when_the_session_ends(installed, machine):
    claude_code = installed(ClaudeCode)

    with claude_code.window() as window:
        with in_mid_turn(claude_code, window, claude_code.shell(MISTAKE), claude_code.shell(FIX)):
            window.press("Escape")
            window.wait_for("Interrupted")
        assert statuses(machine) == []
        window.submit("/exit")

        wait_for(lambda: statuses(machine) == ["candidate"], window.screen)
