import json

from tests.real_hosts.codex import Codex
from tests.real_hosts.shop import COMPLAINT, FIX, play, statuses, stumble_and_fix


def test_hooks_run_once_a_person_has_trusted_them_and_stay_trusted_over_a_new_install(machine, model):
    codex = Codex(machine, model)
    machine.run("experience", "install", "codex")
    stumble_and_fix(codex)
    assert statuses(machine) == []
    assert "untrusted" in machine.run("experience", "doctor", status=1)

    codex.trust_hooks()
    machine.run("experience", "install", "codex")

    stumble_and_fix(codex)
    assert statuses(machine) == ["candidate"]
    assert "hooks are trusted" in machine.run("experience", "doctor")


def test_reading_and_articles_work_inside_the_sandbox_where_our_home_is_read_only(installed, machine):
    codex = installed(Codex)
    stumble_and_fix(codex)
    [rollout] = (machine.home / ".codex/sessions").rglob("rollout-*.jsonl")
    task = json.loads(rollout.read_text().partition("\n")[0])["payload"]["id"]
    verbs = ("list", "show exp-1", f'recall "{COMPLAINT}"', "why", "stats", "decay", "config", f"article draft {task}")
    launcher = '"$HOME/.codex/experience/bin/experience"'
    steps = [f'{launcher} {verb} >>printed 2>&1; echo "exit $?" >>printed' for verb in verbs]

    script = play(codex, "Write it up", codex.shell('touch "$HOME/probe"'), *map(codex.shell, steps))

    printed = (machine.project / "printed").read_text()
    assert script.first_sight("session-to-knowledge") == 0
    assert script.first_sight("Read-only file system") == 1
    assert printed.splitlines().count("exit 0") == len(verbs), printed
    [article] = (machine.project / "session-knowledge").glob("2*.md")
    assert FIX in article.read_text()
