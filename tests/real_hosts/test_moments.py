"""What reaches the model in the course of a session, and at which step."""

import pytest

from tests.real_hosts.claude_code import ClaudeCode
from tests.real_hosts.codex import Codex, DirectCodex
from tests.real_hosts.dsh import Dsh
from tests.real_hosts.shop import FIX, LEDGER, MISTAKE, RECURRING, play, trust

TAXES = {
    "title": "Invoices need the generated rates",
    "symptom": "ModuleNotFoundError: No module named 'taxes'",
    "steps": ["make rates"],
}
WORKFLOW = {
    "title": "The deploy workflow reads its signing token from the repository",
    "steps": ["In deploy.yml write ${{ secrets.X }}, not {{token}}"],
}


@pytest.mark.parametrize("driver", [ClaudeCode, Codex, DirectCodex, Dsh])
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

    assert script.first_sight("cargo fmt") == 0
    assert script.first_sight(WORKFLOW["steps"][0]) == 0
    assert script.first_sight(FIX) == 2
    assert script.first_sight("make rates") == 4
    assert [(lesson["helped"], lesson["harmed"]) for lesson in machine.experience("list")] == [(1, 0), *[(0, 0)] * 3]


def test_a_subagent_is_briefed_and_told_when_its_own_call_fails(host, machine, model):
    trust(machine, LEDGER, RECURRING)
    subagent = model.expect("Run the report for me", host.shell(MISTAKE))

    play(host, "Have someone else do it", *host.delegate("Run the report for me"))

    assert (subagent.first_sight("cargo fmt"), subagent.first_sight(FIX)) == (0, 1)
