import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from commands.cli import router
from commands.cli.request import Channel, Request
from commands.hook.main import DEADLINE, PATIENT_DEADLINE
from commands.hosts.codex import installer as codex_installer
from commands.hosts.install import health, launcher
from commands.hosts.install.hook_definitions import PATIENT, QUICK
from commands.hosts.install.plan import Setup
from experience.actor import Actor
from experience.errors import ExperienceError
from experience.hosts import HOSTS
from tests.commands.hosts.stand_ins import SYMPTOM, run
from tests.support import EXPERIENCE, WINDOWS, posix_only

THEIR_HOOKS = '{\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say 好"}]}], "PreToolUse": []}\n}'
THEIRS = {
    ".claude/settings.json": THEIR_HOOKS[:-2] + ',\n\t"enabledPlugins": {}, "new": [1.50, null]}',
    ".codex/hooks.json": THEIR_HOOKS,
    ".codex/config.toml": "# Mine\nmodel = 'x'  # fast\n\n[mcp_servers.notes]\ncommand = 'notes'\n\n[tui]\nx = 1",
    ".dsh/cordis.patch.yml": "# Mine\n- {id: titles, disabled: true}\n",
}


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """A user whose name needs quoting, with no host on the PATH."""
    folder = tmp_path / "Jane O'Doe" / ("张三 (x)" if WINDOWS else "张三 $(x)")
    folder.mkdir(parents=True)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setattr(shutil, "which", lambda program: None)
    return folder


def experience(*words):
    return router.run(words, Request(Channel.TERMINAL, Actor("test", is_person=True)))


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def problems(home):
    return [check for check in health.checks(str(home)) if not check.ok]


def installed_command(user, host_name, event):
    hooks = (
        user / {"claude-code": ".claude/experience/plugin/hooks/hooks.json", "codex": ".codex/hooks.json"}[host_name]
    )
    return json.loads(hooks.read_text("utf-8"))["hooks"][event][-1]["hooks"][0]["command"]


@pytest.mark.parametrize(
    "spell",
    [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda text: text.encode("utf-16")],
    ids=["plain", "BOM and CRLF", "UTF-16"],
)
def test_installing_twice_and_uninstalling_leaves_every_byte(user, spell):
    for name, text in THEIRS.items():
        save(user / name, spell(text))
    before = files_in(user)

    experience("install", "--as-memory")
    once = files_in(user)
    experience("install")
    assert files_in(user) == once
    assert all(once[path] != content for path, content in before.items())

    experience("uninstall")
    assert files_in(user) == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["unmarked", "marked"])
def test_a_settings_file_keeps_its_byte_order_and_mark(user, encoding, mark):
    save(user / ".claude/settings.json", (mark + '{"name": "张三"}').encode(encoding))

    experience("install", "claude-code")

    assert (user / ".claude/settings.json").read_bytes().decode(encoding).startswith(mark + '{\n  "name": "张三",')


def test_on_a_fresh_account_only_the_store_remains(user, lesson, home):
    experience("install", *HOSTS)
    assert len(list(user.rglob("session-to-knowledge/SKILL.md"))) == len(HOSTS)

    experience("uninstall")

    assert not list(user.iterdir())
    assert (home / "store.db").exists()


def test_the_users_own_empty_folders_stay(user):
    (user / ".codex" / "skills").mkdir(parents=True)
    before = set(user.rglob("*"))

    for verb in ("install", "install", "uninstall"):
        experience(verb)

    assert set(user.rglob("*")) == before


@posix_only("permission bits")
def test_a_linked_settings_file_stays_linked_and_private(user):
    real = user / "dotfiles" / "claude.json"
    save(real, '{"env": {"TOKEN": "x"}}')
    real.chmod(0o600)
    (user / ".claude").mkdir()
    (user / ".claude" / "settings.json").symlink_to(real)

    experience("install", "claude-code")
    assert "enabledPlugins" in real.read_text("utf-8")
    assert {path.stat().st_mode & 0o777 for path, content in files_in(user).items() if b"TOKEN" in content} == {0o600}

    experience("uninstall", "claude-code")
    assert (user / ".claude" / "settings.json").is_symlink()
    assert real.read_text("utf-8") == '{"env": {"TOKEN": "x"}}'


def test_what_the_user_changed_meanwhile_survives(user):
    for name, text in THEIRS.items():
        save(user / name, text)
    experience("install")
    hooks, config = user / ".codex/hooks.json", user / ".codex/config.toml"
    later = {"hooks": [{"type": "command", "command": "later"}]}
    document = json.loads(hooks.read_text("utf-8"))
    document["hooks"]["Stop"].append(later)
    save(hooks, json.dumps(document))
    save(config, config.read_text("utf-8") + "\n# Added later\n[later]\nx = 2\n")

    experience("install")
    assert json.loads(hooks.read_text("utf-8")) == document, "Codex's trust is bound to each hook's position"
    experience("uninstall")

    assert json.loads(hooks.read_text("utf-8"))["hooks"]["Stop"] == [*json.loads(THEIR_HOOKS)["hooks"]["Stop"], later]
    assert tomllib.loads(config.read_text("utf-8")) == {
        **tomllib.loads(THEIRS[".codex/config.toml"]),
        "later": {"x": 2},
    }
    assert "# fast" in config.read_text("utf-8")
    assert "# Added later" in config.read_text("utf-8")


@pytest.mark.parametrize(
    "config",
    ["mcp_servers = { notes = { command = 'n' } }", "mcp_servers.notes.command = 'n'\nmodel = 'x'\n[tui]\nx = 1"],
)
def test_our_server_joins_the_others_however_they_are_written(user, config):
    save(user / ".codex/config.toml", config)

    experience("install", "codex")

    after = tomllib.loads((user / ".codex/config.toml").read_text("utf-8"))
    assert after["mcp_servers"].pop("experience")["args"] == ["mcp"]
    assert after == tomllib.loads(config)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".claude/settings.json", '{"model": "x",}'),
        (".claude/settings.json", "[]"),
        (".claude/settings.json", '{"enabledPlugins": []}'),
        (".claude/settings.json", b'{"name": "Ren\xe9"}'),
        (".claude/skills/memory/SKILL.md", "My own skill"),
        (".claude/experience/notes.md", "My own notes"),
        (".codex/hooks.json", '{"hooks": {"Stop": {}}}'),
        (".codex/config.toml", "model = "),
        (".codex/skills/session-to-knowledge/SKILL.md", "My own skill"),
        (".dsh/cordis.patch.yml", "- {id: ["),
    ],
)
def test_what_is_invalid_or_not_ours_is_refused_untouched(user, name, content):
    save(user / name, content)
    before = files_in(user)

    with pytest.raises(ExperienceError, match=name.split("/")[1]):
        experience("install", "--as-memory")

    assert files_in(user) == before


def test_one_broken_host_does_not_hold_up_another(user):
    save(user / ".claude/settings.json", "{")
    (user / ".codex").mkdir()

    reply = experience("install")

    assert ([host["host"] for host in reply.data], reply.exit_code) == (["codex"], 2)


def test_a_missing_or_mistyped_host_is_explained():
    with pytest.raises(ExperienceError, match="No host was found"):
        experience("install")
    with pytest.raises(ExperienceError, match="Did you mean codex"):
        experience("install", "codx")


@pytest.fixture
def movable_command(user, monkeypatch):
    command = user / "tools" / Path(EXPERIENCE).name
    command.parent.mkdir()
    shutil.copy(EXPERIENCE, command)
    monkeypatch.setattr(launcher, "own_command", lambda: command)
    return command


@pytest.mark.parametrize("host", ["claude-code", "codex"], indirect=True)
def test_the_installed_hook_knows_the_home_and_is_quiet_once_the_command_is_gone(
    user, host, lesson, home, movable_command
):
    experience("install", host.name)
    hook = installed_command(user, host.name, "UserPromptSubmit")
    bare = {name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC", "USERPROFILE")} if WINDOWS else {}
    assert lesson.id in str(run(hook, host.prompt(SYMPTOM), shell=True, env=bare))

    movable_command.unlink()

    done = subprocess.run(hook, shell=True, input=b"{}", capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert any("is gone" in problem.what for problem in problems(home))


def test_an_upgrade_changes_nothing_that_codex_trusted(user, movable_command, monkeypatch):
    experience("install", "codex")
    before = files_in(user / ".codex")
    monkeypatch.setattr(launcher, "own_command", lambda: Path(EXPERIENCE))
    monkeypatch.setenv("EXPERIENCE_HOME", str(user / "elsewhere"))

    experience("install", "codex")

    changed = [path.name for path, content in files_in(user / ".codex").items() if before[path] != content]
    assert changed == [Setup(host=HOSTS["codex"]).launcher.name]


def test_the_model_cannot_invoke_claude_codes_command(user):
    experience("install", "claude-code", "--as-memory")

    for skill in ("experience/plugin/skills/experience", "skills/memory"):
        assert "\ndisable-model-invocation: true\n" in (user / ".claude" / skill / "SKILL.md").read_text("utf-8")


def test_a_hook_ends_itself_before_its_host_would():
    assert DEADLINE < QUICK <= 5
    assert PATIENT_DEADLINE < PATIENT <= 10


def test_doctor_follows_an_installation_through_its_life(host, user, home):
    Path(HOSTS[host.name].folder).mkdir(parents=True)
    assert "not connected" in health.checks(str(home))[0].what

    experience("install")
    assert "have not run yet" in health.checks(str(home))[-1].what
    host.send(host.start())
    assert "last ran at 20" in health.checks(str(home))[-1].what

    next(user.rglob("session-to-knowledge/SKILL.md")).unlink()
    assert problems(home)[0].mend == f"experience install {host.name}"
    shutil.rmtree(Setup(host=HOSTS[host.name]).ours)
    assert "is gone" in problems(home)[0].what

    experience("uninstall")
    assert problems(home) == []


def test_codex_is_never_given_trust_and_doctor_reports_its_state(user, home):
    notes = experience("install", "codex").data[0]["notes"]
    config, hooks = user / ".codex/config.toml", user / ".codex/hooks.json"
    assert "ask once" in notes[0]
    assert "trusted_hash" not in config.read_text("utf-8")
    assert "untrusted" in str(health.checks(str(home)))
    assert problems(home) == [], "a fresh installation has not failed"

    key = json.dumps(f"{hooks}:stop:0:0")
    save(config, config.read_text("utf-8") + f'\n[hooks.state.{key}]\ntrusted_hash = "sha256:0"\n')
    assert "modified, so Codex skips them: Stop" in problems(home)[0].what


def test_our_hash_of_a_definition_is_the_one_codex_gave_it():
    group = {"matcher": "Bash|apply_patch", "hooks": [{"type": "command", "command": "/张三/x hook", "timeout": 5}]}

    digest = codex_installer.digest("pre_tool_use", group, 0)

    assert digest == "sha256:d79b3db17d8f28ece8240cc10d5a67c2a3a91cbe3e720b21c4db84b781dbe935"
