import pytest

from tests.real_hosts.opencode import OpenCode
from tests.real_hosts.shop import FIX, MISTAKE, play, statuses, stumble_and_fix


@pytest.fixture
def opencode(installed):
    return installed(OpenCode)


def test_a_subagents_fix_counts_for_its_root_session_in_the_database_and_in_an_export(opencode, machine, model):
    subagent = model.expect("You try it too", opencode.shell(MISTAKE), opencode.shell(FIX))

    play(
        opencode, "Print the report", opencode.shell(MISTAKE), opencode.shell(FIX), *opencode.delegate("You try it too")
    )

    assert subagent.finished
    root, child = machine.experience("learn", "--again")["files"]
    assert (root["session"], root["tool_calls"], child["tool_calls"]) == (child["session"], 3, 2)
    machine.write("session.json", machine.run("opencode", "export", root["session"]))
    assert [file["tool_calls"] for file in machine.experience("learn", "session.json")["files"]] == [3]
    assert [lesson["sessions"] for lesson in machine.experience("list")] == [1]


def test_a_script_that_runs_our_command_approves_nothing(opencode, machine):
    stumble_and_fix(opencode)

    machine.run("opencode", "run", "--command", "experience", "approve", "exp-1", status=1)

    assert statuses(machine) == ["candidate"]
