"""The launcher, and what `doctor` says of an installation."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from commands.hosts import marks
from commands.hosts.install import installation, launcher
from commands.hosts.install.plan import Setup
from experience.hosts import HOSTS
from experience.store import requirements
from tests.builders import fixed
from tests.commands.hosts import stand_ins
from tests.commands.hosts.stand_ins import SYMPTOM
from tests.support import WINDOWS, posix_only


@pytest.fixture
def setup(run):
    run("install", "claude-code")
    return Setup(host=HOSTS["claude-code"])


@pytest.fixture
def doctor(data):
    """The checks that hold a text, each as whether it passed."""
    return lambda text: [check["ok"] for check in data("doctor")["checks"] if text in check["what"] + check["mend"]]


def point(setup, name, path):
    """Make the launcher name another command, python or start."""
    script = setup.launcher.read_bytes().decode()
    line = next(line for line in script.splitlines() if f"{name}=" in line)
    setup.launcher.write_bytes(script.replace(line, f'{line.partition("=")[0]}="{path}"').encode())


def broken_program(folder):
    program = folder / ("broken.cmd" if WINDOWS else "broken")
    program.write_text("@echo no attrs>&2\n@exit /b 2\n" if WINDOWS else "#!/bin/sh\necho no attrs >&2; exit 2\n")
    program.chmod(0o755)
    return program


def send(setup, payload, **variables):
    return str(stand_ins.run([setup.launcher, "hook", "claude-code"], payload, env=os.environ | variables))


def test_a_hook_starts_without_the_command_and_still_finds_the_libraries(setup, claude, lesson, tmp_path):
    point(setup, "command", broken_program(tmp_path))

    assert lesson.title in send(setup, claude.command("list"))


def test_a_hook_is_deaf_to_the_projects_python_settings(setup, claude, lesson, project):
    (project / "json.py").write_text("raise SystemExit")

    assert lesson.id in send(setup, claude.prompt(SYMPTOM), PYTHONPATH=str(project), PYTHONHOME=str(project))


def test_a_hook_falls_back_on_the_command_when_the_packages_have_moved(setup, claude, lesson, tmp_path, doctor):
    point(setup, "start", tmp_path / "gone.py")

    assert lesson.id in send(setup, claude.prompt(SYMPTOM))
    assert doctor("installing again") == [True]


def test_a_broken_hook_is_quiet_and_doctor_finds_it(setup, claude, tmp_path, doctor):
    point(setup, "python", tmp_path / "gone.exe")

    done = subprocess.run([setup.launcher, "hook", "claude-code"], input=b"{}", capture_output=True, check=False)

    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert doctor("does not start its hook") == [False]


def test_doctor_says_why_the_command_does_not_start(setup, tmp_path, doctor):
    point(setup, "command", broken_program(tmp_path))

    assert doctor("does not start: no attrs") == [False]


@posix_only("a first line that names the interpreter")
def test_doctor_knows_a_command_whose_python_is_gone(setup, tmp_path, doctor):
    command = broken_program(tmp_path)
    command.write_text(f"#!{tmp_path}/python3\n")
    point(setup, "command", command)

    assert doctor(f"the Python of {command} is gone") == [False]


def test_a_fresh_installation_passes_and_doctors_trial_leaves_no_trace(run, data, home, doctor):
    hosts = json.loads(run("install", *HOSTS, "--json").out)

    assert data("doctor")["ok"]
    assert doctor("its hook runs") == [True] * len(hosts)
    assert doctor("installing again") == []
    assert marks.last_run(str(home), "codex") is None


def test_a_missing_file_is_damage_unless_it_is_newer_than_the_installation(setup, doctor, monkeypatch):
    skill, hooks = setup.ours / "plugin/skills/experience/SKILL.md", setup.ours / "plugin/hooks/hooks.json"
    skill.unlink()
    assert doctor("SKILL.md") == [False]

    monkeypatch.setattr(installation, "edition_of", lambda plan: "the next release")
    assert doctor("SKILL.md") == [True]

    hooks.unlink()
    assert doctor("hooks.json") == [False]


@pytest.mark.parametrize(
    ("features", "verdicts"),
    [("hooks = false", [False]), ("codex_hooks = false", [False]), ("codex_hooks = false\nhooks = true", [])],
)
def test_doctor_knows_both_names_of_codexs_switch(run, doctor, features, verdicts):
    run("install", "codex")
    with Path(HOSTS["codex"].folder, "config.toml").open("a") as config:
        config.write(f"\n[features]\n{features}\n")

    assert doctor(f"Remove `{features.splitlines()[0]}`") == verdicts


@pytest.mark.parametrize(
    ("settings", "said"),
    [({}, "after 30 days, and the oldest in 10 days"), ({"cleanupPeriodDays": 7}, "at its next start")],
)
def test_doctor_says_when_claude_code_will_delete_history(setup, doctor, settings, said):
    def choose(more):
        path = setup.folder / "settings.json"
        path.write_text(json.dumps(json.loads(path.read_bytes()) | more))

    choose(settings)
    assert doctor("deletes transcripts") == [], "there are none"

    os.utime(fixed("pytest", SYMPTOM, by="uv add pyyaml").write(), (time.time() - 20 * marks.DAY,) * 2)
    assert doctor(said) == [True]

    choose({"cleanupPeriodDays": 3650})
    assert doctor("deletes transcripts") == []


def test_the_launcher_knows_the_paths_that_it_was_written_with():
    command, home = Path("/Jane O'Doe/张三 (100%)/experience"), str(Path("/a & b/$store"))

    script = launcher.script(command, home)

    assert [launcher.setting(script, name) for name in ("command", "python", "home")] == [
        str(command),
        sys.executable,
        home,
    ]
    assert not launcher.is_outdated(script)


def test_doctor_names_a_sqlite_that_is_too_old(doctor, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))

    assert doctor("is older than 3.34") == [False]


@pytest.mark.parametrize("feature", ["FTS5", "JSON"])
def test_doctor_names_a_sqlite_that_lacks_a_feature_and_repairs_nothing(data, lesson, monkeypatch, feature):
    monkeypatch.setitem(requirements._FEATURES, feature, "CREATE VIRTUAL TABLE probe USING absent")

    report = data("doctor", "--repair")

    assert (report["ok"], report["repaired"]) == (False, None)
    assert report["checks"][0]["what"].endswith(f"was built without {feature}")
