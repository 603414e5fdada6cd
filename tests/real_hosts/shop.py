"""The project that the scripted agent works in, and what there is to learn about it."""

import json
from contextlib import contextmanager

from tests.real_hosts.machine import wait_for
from tests.real_hosts.terminal import terminal

MISTAKE = "python3 report.py"
FIX = "PYTHONPATH=src python3 report.py"
ADVICE = f"Do: {FIX}"
"""As a whole lesson words it. The briefing, at a session's start, has a shorter form."""
SYMPTOM = "ModuleNotFoundError: No module named 'ledger'"
COMPLAINT = f"The report stops with {SYMPTOM}"
LEDGER = {"title": "The report needs src on the module path", "symptom": SYMPTOM, "steps": [FIX]}
RECURRING = {
    "title": "`just` is not installed: use `cargo fmt`",
    "symptom": "just: command not found",
    "steps": ["cargo fmt"],
    "sessions": 3,
}
LONG_COMMAND = "touch started; until [ -e finish ]; do sleep 0.1; done"


def lay_out(machine):
    machine.write("report.py", "import ledger\n\nprint('Total:', ledger.TOTAL)\n")
    machine.write("invoice.py", "import taxes\n\nprint('Rate:', taxes.RATE)\n")
    machine.write("src/ledger.py", "TOTAL = 42\n")


def play(host, prompt, *steps):
    """Runs one whole unattended session, and returns its script with the requests that the model got."""
    script = host.model.expect(prompt, *steps)
    printed = host.unattended(prompt)
    assert script.finished, printed
    return script


def stumble_and_fix(host):
    script = play(host, "Print the report", host.shell(MISTAKE), host.shell(FIX))
    assert (script.first_sight(SYMPTOM), script.first_sight("Total: 42")) == (1, 2)


@contextmanager
def in_mid_turn(host, window, *steps):
    """Starts a turn in the host's terminal UI, and holds it in a command after these steps. Gives its script."""
    script = host.model.expect("Take your time", *steps, host.shell(LONG_COMMAND))
    window.submit("Take your time")
    try:
        wait_for((host.machine.project / "started").exists, window.screen)
        yield script
    finally:
        host.machine.write("finish", "")


def trust(machine, *lessons):
    """A person imports verified lessons at a terminal."""
    verified = [{"status": "verified", **lesson} for lesson in lessons]
    path = machine.root / "lessons.json"
    machine.write(path, json.dumps({"format": "experience-store", "version": 1, "lessons": verified}))
    at_a_terminal(machine, "import", path, "--trust")


def at_a_terminal(machine, *arguments):
    """A person runs a verb, and says yes if it asks."""
    with terminal(machine, "sh", "-c", 'experience "$@"; echo "Exit: $?"', "sh", *arguments) as window:
        if "Exit: " not in window.wait_until(lambda screen: "[y/N]" in screen or "Exit: " in screen):
            window.type("y\n")
        window.wait_for("Exit: 0")


def statuses(machine):
    return [lesson["status"] for lesson in machine.experience("list")]
