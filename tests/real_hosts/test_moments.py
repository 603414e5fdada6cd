"""What reaches the model in the course of a session, and at which step."""

import pytest

from tests.real_hosts.claude_code import ClaudeCode
from tests.real_hosts.dsh import Dsh
from tests.real_hosts.shop import FIX, MISTAKE, SYMPTOM, play, statuses, trust

LEDGER = {"title": "The report needs src on the module path", "symptom": SYMPTOM, "steps": [FIX]}
TAXES = {
    "title": "Invoices need the generated rates",
    "symptom": "ModuleNotFoundError: No module named 'taxes'",
    "steps": ["make rates"],
}
RECURRING = {
    "title": "`just` is not installed: use `cargo fmt`",
    "symptom": "just: command not found",
    "steps": ["cargo fmt"],
    "sessions": 3,
}
WORKFLOW = {
    "title": "The deploy workflow reads its signing token from the repository",
    "steps": ["In deploy.yml write ${{ secrets.X }}, not {{token}}"],
}


def test_each_lesson_arrives_at_its_own_moment(host, machine):
    trust(machine, LEDGER, TAXES, RECURRING, WORKFLOW)

    script = play(
        host,
        "Where does the deploy workflow get its signing token?",
        host.shell("git status"),
        host.shell(MISTAKE),
        host.shell("python3 invoice.py 2>&1 | tail -3"),
    )

    assert script.first_sight("cargo fmt") == 0
    assert script.first_sight(WORKFLOW["steps"][0]) == 0
    assert script.first_sight(FIX) == 2
    assert script.first_sight("make rates") == 3


def test_an_agent_can_propose_a_lesson_but_is_told_to_leave_approval_to_the_user(host, machine):
    proposal = host.our_tool("experience_record", **LEDGER)

    script = play(host, "Remember the fix", *proposal, host.shell("experience approve exp-1; touch ran"))

    assert script.first_sight(f"{host.chat_command} approve") in (len(proposal), len(proposal) + 1)
    assert not (machine.project / "ran").exists()
    assert statuses(machine) == ["candidate"]


@pytest.mark.parametrize("driver", [ClaudeCode, Dsh])
def test_a_subagent_is_told_when_its_own_call_fails(installed, machine, model, driver):
    host = installed(driver)
    trust(machine, LEDGER)
    subagent = model.expect("Run the report for me", host.shell(MISTAKE))

    play(host, "Have someone else do it", *host.delegate("Run the report for me"))

    assert subagent.first_sight(FIX) == 1
