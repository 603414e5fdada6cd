"""The project that the scripted agent works in, and what there is to learn about it."""

import json

from tests.real_hosts.terminal import terminal

MISTAKE = "python3 report.py"
FIX = "PYTHONPATH=src python3 report.py"
SYMPTOM = "ModuleNotFoundError: No module named 'ledger'"
COMPLAINT = f"The report stops with {SYMPTOM}"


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


def trust(machine, *lessons):
    """A person imports verified lessons at a terminal."""
    verified = [{"status": "verified", **lesson} for lesson in lessons]
    path = machine.root / "lessons.json"
    machine.write(path, json.dumps({"format": "experience-store", "version": 1, "lessons": verified}))
    with terminal(machine, "sh", "-c", 'experience import "$0" --trust; echo "Exit: $?"', path) as window:
        window.wait_for("[y/N]")
        window.type("y\n")
        window.wait_for("Exit: 0")


def statuses(machine):
    return [lesson["status"] for lesson in machine.experience("list")]
