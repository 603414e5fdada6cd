"""Whatever happens to our side, the host completes its turn; and whatever happens to the turn, we learn from it."""

from tests.real_hosts.model import OUTAGE
from tests.real_hosts.shop import FIX, MISTAKE, statuses, stumble_and_fix


def test_a_turn_completes_with_the_store_damaged_or_the_python_side_broken_or_removed(host, machine):
    machine.write(machine.home / ".local/share/experience/store.db", "not a database, " * 400)
    stumble_and_fix(host)

    machine.command.write_text("#!/bin/sh\necho '{\"half\": '\necho Traceback >&2\nexit 2\n")
    stumble_and_fix(host)

    machine.command.unlink()
    stumble_and_fix(host)


def test_a_turn_that_ends_in_an_error_is_still_captured(host, machine, model):
    model.expect("Print the report", host.shell(MISTAKE), host.shell(FIX), OUTAGE)

    host.unattended("Print the report", status=1)

    assert statuses(machine) == ["candidate"]
