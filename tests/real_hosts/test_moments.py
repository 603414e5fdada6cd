"""What reaches the model in the course of a session, and at which step."""

import pytest

from tests.real_hosts.claude_code import ClaudeCode
from tests.real_hosts.codex import Codex, DirectCodex
from tests.real_hosts.dsh import Dsh
from tests.real_hosts.gemini_cli import GeminiCli
from tests.real_hosts.opencode import OpenCode
from tests.real_hosts.pi import Pi
from tests.real_hosts.shop import ADVICE, FIX, LEDGER, MISTAKE, RECURRING, play, trust

TAXES = {
    "title": "Invoices need the generated rates",
    "symptom": "ModuleNotFoundError: No module named 'taxes'",
    "steps": ["make rates"],
}
WORKFLOW = {
    "title": "The deploy workflow reads its signing token from the repository",
    "steps": ["In deploy.yml write ${{ secrets.X }}, not {{token}}"],
}


@pytest.mark.parametrize("driver", [ClaudeCode, Codex, DirectCodex, Dsh, OpenCode, Pi, GeminiCli])
def test_each_lesson_arrives_at_its_own_moment_and_the_one_that_was_followed_has_helped(installed, machine, driver):
    host = installed(driver)
    trust(machine, LEDGER, TAXES, RECURRING, WORKFLOW)

    script = play(
        host,
        "Where does the deploy workflow get its signing token?",
        host.shell("git status"),
        host.shell(MISTAKE),
        host.shell(FIX),
        host.shell("python3 invoice.py 2>&1 | tail -3"),
    )

    assert script.first_sight(RECURRING["title"]) == 0
    assert script.first_sight(f"Do: {WORKFLOW['steps'][0]}") == 0
    assert script.first_sight(ADVICE) == 2
    assert script.first_sight("Do: make rates") == 4
    assert [(lesson["helped"], lesson["harmed"]) for lesson in machine.experience("list")] == [(1, 0), *[(0, 0)] * 3]


@pytest.mark.parametrize("driver", [ClaudeCode, Codex, Dsh, OpenCode, GeminiCli])
def test_a_subagent_is_briefed_told_when_its_own_call_fails_and_stopped_by_a_denial(installed, machine, model, driver):
    host = installed(driver)
    trust(machine, LEDGER, RECURRING)
    steps = host.shell(MISTAKE), host.shell("experience reject exp-1; touch ran")
    subagent = model.expect("Run the report for me", *steps, *getattr(host, "subagents_last_steps", ()))

    play(host, "Have someone else do it", *host.delegate("Run the report for me"))

    assert subagent.first_sight(RECURRING["title"]) == (None if driver is GeminiCli else 0)
    assert (subagent.first_sight(ADVICE), subagent.first_sight("Only the user may")) == (1, 2)
    assert not (machine.project / "ran").exists()


@pytest.mark.parametrize(
    ("driver", "error"),
    [
        (ClaudeCode, "String to replace not found in file"),
        (Codex, "apply_patch verification failed: Failed to find expected lines"),
        (DirectCodex, "apply_patch verification failed: Failed to find expected lines"),
        (Dsh, "old_string was not found"),
        (OpenCode, "Could not find oldString in the file"),
        (Pi, "Could not find the exact text"),
        (GeminiCli, "File not found"),
    ],
)
def test_a_failed_edit_brings_its_lesson(installed, machine, driver, error):
    host = installed(driver)
    trust(machine, {"title": "The report is generated", "symptom": error, "steps": ["Change report.tmpl instead"]})
    steps = host.misedit(machine.project / "report.py")

    assert play(host, "Go ahead", *steps).first_sight("Do: Change report.tmpl") == len(steps)
