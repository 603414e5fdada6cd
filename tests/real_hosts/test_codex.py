import json
import re
import tomllib

from tests.real_hosts.codex import OLDER_MODEL, Codex
from tests.real_hosts.machine import wait_for
from tests.real_hosts.model import DONE
from tests.real_hosts.shop import (
    ADVICE,
    FIX,
    LEDGER,
    MISTAKE,
    RECURRING,
    in_mid_turn,
    play,
    statuses,
    stumble_and_fix,
    trust,
)
from tests.real_hosts.wire import Call


def test_hooks_run_once_a_person_has_trusted_them_and_stay_trusted_over_a_new_install(machine, model):
    codex = Codex(machine, model)
    machine.run("experience", "install", "codex")
    stumble_and_fix(codex)
    assert statuses(machine) == []
    assert "untrusted" in machine.run("experience", "doctor")

    codex.trust_hooks()
    machine.run("experience", "install", "codex")

    stumble_and_fix(codex)
    assert statuses(machine) == ["candidate"]
    assert "hooks are trusted" in machine.run("experience", "doctor")

    machine.run("experience", "uninstall", "codex")
    assert "hooks" not in tomllib.loads((machine.home / ".codex/config.toml").read_text())


def test_reading_and_articles_work_inside_the_sandbox_where_our_home_is_read_only(installed, machine):
    codex = installed(Codex)
    stumble_and_fix(codex)
    [earlier] = (machine.home / ".codex/sessions").rglob("rollout-*.jsonl")
    source = json.loads(earlier.read_text().partition("\n")[0])["payload"]["id"]
    skill = (machine.home / ".codex/skills/session-to-knowledge/SKILL.md").read_text()
    [command] = re.findall(r"^(.+) article draft SOURCE", skill, re.MULTILINE)
    verbs = ("list", "show 1", "review", "recall ledger", "why", "stats", "article prepare", f"article draft {source}")
    steps = "; ".join(f'{command} {verb} >>printed 2>&1; echo "exit $?" >>printed' for verb in verbs)

    script = play(codex, "Write it up", codex.shell('touch "$HOME/probe"'), codex.shell(steps))

    printed = (machine.project / "printed").read_text()
    assert script.first_sight("session-to-knowledge") == 0
    assert script.first_sight("Read-only file system") == 1
    assert printed.splitlines().count("exit 0") == len(verbs), printed
    [article] = (machine.project / "session-knowledge").glob("2*.md")
    assert FIX in article.read_text()


def test_a_command_typed_in_mid_turn_changes_nothing_and_lets_the_turn_go_on(installed, machine):
    codex = installed(Codex)
    trust(machine, RECURRING)

    with codex.window() as window:
        with in_mid_turn(codex, window):
            window.submit("$memory supersede 1")
        window.wait_for("Please repeat")
        window.wait_for(DONE)
        assert statuses(machine) == ["verified"]

    with codex.chat() as chat:  # As a session's first prompt it comes together with the briefing, and is in time.
        assert "Superseded" in chat("supersede 1")


def test_a_subagent_that_is_given_the_command_as_its_prompt_approves_nothing(installed, machine):
    codex = installed(Codex)
    stumble_and_fix(codex)
    delegation = (
        'const { agent_id } = await tools.multi_agent_v1__spawn_agent({ message: "$memory approve 1" });'
        "text(await tools.multi_agent_v1__wait_agent({ targets: [agent_id] }))"
    )
    script = codex.model.expect("Have it approved", Call("exec", delegation))

    with codex.window("--model", OLDER_MODEL) as window:
        window.ask("Have it approved", DONE)

    assert script.first_sight('"completed"') == 1
    assert statuses(machine) == ["candidate"]


def test_a_turn_that_was_interrupted_is_learned_from(installed, machine):
    codex = installed(Codex)

    with codex.window() as window, in_mid_turn(codex, window, codex.shell(MISTAKE), codex.shell(FIX)):
        window.press("Escape")

        wait_for(lambda: statuses(machine) == ["candidate"], window.screen)


def test_a_symptom_is_seen_in_an_earlier_chunk_of_a_polled_command(installed, machine):
    codex = installed(Codex)
    trust(machine, LEDGER)
    polling = (
        f'const run = await tools.exec_command({{ cmd: "{MISTAKE}; sleep 2; exit 1", yield_time_ms: 1000 }});'
        'await tools.write_stdin({ session_id: run.session_id, chars: "", yield_time_ms: 30000 })'
    )

    assert play(codex, "Print it", Call("exec", polling)).first_sight(ADVICE) == 1
