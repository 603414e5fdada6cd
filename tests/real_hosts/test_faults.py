"""Whatever happens to our side, the host completes its turn."""

from tests.real_hosts.shop import stumble_and_fix


def test_a_turn_completes_with_the_python_side_broken_or_removed(host, machine):
    machine.command.write_text("#!/bin/sh\necho '{\"half\": '\necho Traceback >&2\nexit 2\n")
    stumble_and_fix(host)

    machine.command.unlink()
    stumble_and_fix(host)
