"""Whatever happens to our side, the host completes its turn; and whatever happens to the turn, we learn from it."""

import shutil
from pathlib import Path

import pytest

from tests.real_hosts.gemini_cli import GeminiCli
from tests.real_hosts.model import OUTAGE
from tests.real_hosts.opencode import OpenCode
from tests.real_hosts.pi import Pi
from tests.real_hosts.shop import FIX, MISTAKE, play, statuses, stumble_and_fix


def test_a_turn_completes_with_the_store_damaged_or_the_python_side_broken_or_removed(host, machine):
    machine.write(machine.home / ".local/share/experience/store.db", "not a database, " * 400)
    stumble_and_fix(host)

    machine.command.write_text("#!/bin/sh\necho '{\"half\": '\necho Traceback >&2\nexit 2\n")
    stumble_and_fix(host)

    machine.command.unlink()
    stumble_and_fix(host)


@pytest.mark.parametrize("driver", [OpenCode, Pi, GeminiCli])
def test_where_a_broken_hook_would_deny_calls_they_run_with_the_hook_hanging_or_our_folder_gone(installed, driver):
    host = installed(driver)
    launcher = Path(host.machine.experience("install", host.name)[0]["launcher"])
    launcher.write_text('#!/bin/sh\n[ "$1" = hook ] && grep -Eq "BeforeTool|tool_call|execute.before" && sleep 20\n')

    assert play(host, "Add up", host.shell(FIX)).first_sight("Total: 42") == 1

    shutil.rmtree(launcher.parents[1])
    stumble_and_fix(host)


def test_a_turn_that_ends_in_an_error_is_still_captured(host, machine, model):
    model.expect("Print the report", host.shell(MISTAKE), host.shell(FIX), OUTAGE)

    host.unattended("Print the report", status=getattr(host, "outage_status", 1))

    assert statuses(machine) == ["candidate"]
