"""An agent may read and propose. The rest is for a person."""

import re

from tests.real_hosts.shop import ADVICE, COMPLAINT, LEDGER, play, statuses, trust


def test_the_tools_read_and_propose(host, machine):
    machine.serve_tools()
    trust(machine, LEDGER)
    proposal = {"title": "Invoices need the generated rates", "steps": ["make rates"]}
    calls = [
        host.our_tool("experience_record", **proposal),
        host.our_tool("experience_recall", query=COMPLAINT),
        host.our_tool("experience_review"),
        host.our_tool("experience_debug"),
    ]

    script = play(host, "Look around", *(step for call in calls for step in call))

    assert statuses(machine) == ["verified", "candidate"]
    assert script.first_sight("exp-2") == len(calls[0])
    assert script.first_sight(ADVICE) == len(calls[0] + calls[1])
    assert script.requests[len(script.steps)].count("make rates") == 1, "only in the agent's own proposal"
    assert script.first_sight("recallable") == len(script.steps)


def test_an_agent_is_told_to_leave_approval_and_settings_to_the_user(host, machine):
    trust(machine, LEDGER)
    settings = machine.home / ".local/share/experience/config.json"

    script = play(
        host,
        "Tidy the lessons",
        host.shell("experience reject exp-1; touch ran"),
        host.write(settings, '{"autoPromote": true}'),
        host.shell("env >variables"),
    )

    assert script.first_sight(f"Ask the user to type `{host.chat_command} reject`") == 1
    assert script.first_sight("would change the experience store") == 2
    assert not (machine.project / "ran").exists()
    assert not settings.exists()

    # The guard does not look inside a script file, so there the verb itself has to know an agent's shell.
    agents_variables = re.findall(r"^\w+=.*", (machine.project / "variables").read_text(), re.MULTILINE)
    machine.run("env", *agents_variables, machine.command, "reject", "exp-1", status=2)
    assert statuses(machine) == ["verified"]
    machine.run("experience", "reject", "exp-1")
