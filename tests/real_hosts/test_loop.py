"""Learn in one session, approve as a person, and have the next session know."""

import pytest

from experience.hosts import HOSTS
from tests.real_hosts.claude_code import ClaudeCode
from tests.real_hosts.codex import Codex, DirectCodex
from tests.real_hosts.dsh import Dsh
from tests.real_hosts.gemini_cli import GeminiCli
from tests.real_hosts.machine import wait_for
from tests.real_hosts.opencode import OpenCode
from tests.real_hosts.pi import Pi
from tests.real_hosts.shop import ADVICE, COMPLAINT, FIX, at_a_terminal, play, statuses, stumble_and_fix


@pytest.mark.parametrize("driver", [ClaudeCode, Codex, DirectCodex, Dsh, OpenCode, Pi, GeminiCli])
def test_a_fix_reaches_the_model_only_after_a_person_approves_it_in_chat(installed, machine, model, driver):
    host = installed(driver)

    stumble_and_fix(host)
    assert statuses(machine) == ["candidate"]
    assert play(host, COMPLAINT).first_sight(FIX) is None

    host.unattended(f"{host.chat_command} approve exp-1")
    assert statuses(machine) == ["candidate"]

    model.requests.clear()
    with host.chat() as chat:
        assert FIX in chat("review")
        assert FIX in chat("approve exp-1")
    assert statuses(machine) == ["verified"]
    assert not model.saw("exp-1")

    assert play(host, COMPLAINT).first_sight(ADVICE) == 0
    assert [layer["ok"] for layer in machine.experience("why")["layers"]] == [True] * 7


def test_an_approved_fix_stops_the_repeat_and_the_stop_is_no_new_failure(host, machine):
    play(host, "What has changed?", host.shell("git status --brief"), host.shell("git status --short"))
    at_a_terminal(machine, "approve", "exp-1")

    script = play(host, "And now?", host.shell("git status --brief; touch ran"), host.shell("git status --short"))

    assert script.first_sight("did not run") == 1
    assert not (machine.project / "ran").exists()
    assert [lesson["sessions"] for lesson in machine.experience("list")] == [1]


def test_a_lesson_learned_in_codex_and_confirmed_in_claude_code_helps_in_deepseek_harness(installed, machine):
    codex, claude_code, dsh = installed(Codex), installed(ClaudeCode), installed(Dsh)
    machine.serve_tools()

    stumble_and_fix(codex)
    stumble_and_fix(claude_code)
    machine.experience("learn")  # What the hooks have seen counts no second time.
    assert [lesson["sessions"] for lesson in machine.experience("list")] == [2]

    with claude_code.chat() as chat:
        chat("approve exp-1")

    assert play(dsh, COMPLAINT).first_sight(FIX) == 0


def test_sessions_from_before_we_were_installed_are_learned_from(machine, model):
    for driver in (ClaudeCode, Codex, Dsh, OpenCode, Pi, GeminiCli):
        stumble_and_fix(driver(machine, model))

    learned = machine.experience("learn")

    assert sorted(file["host"] for file in learned["files"]) == sorted(HOSTS)
    assert [lesson["sessions"] for lesson in machine.experience("list")] == [len(HOSTS)]


def test_a_correction_approved_in_one_session_precedes_the_action_in_the_next(host, machine):
    rule = "Use pnpm in this repository, never npm"
    with host.session() as say:
        say("Find the package manager", host.shell("npm --version"))
        say(f"{rule}.")
        wait_for(lambda: statuses(machine) == ["candidate"], lambda: statuses(machine))

    with host.chat() as chat:
        chat("approve exp-1")

    assert play(host, "Set the project up", host.shell("npm --version")).first_sight(rule) == 0
