"""The commands that we write for a host, in the shells that hosts give them to."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from commands.hosts.install import launcher
from commands.hosts.install.plan import Setup, quote_on_windows
from experience.hosts import HOSTS
from tests.commands.hosts.stand_ins import SYMPTOM
from tests.support import EXPERIENCE, WINDOWS, need

USERS = ["jane", "Jane O'Doe 张三 (R&D)"]
EXPANDED = "a$HOME `x` “b”"
"""A name that is safe only in single quotes, which cmd does not have."""
ARGUMENTS = {"pwsh": ["-NoProfile", "-NonInteractive", "-Command"], "bash": ["-c"]}
SHELLS = ["cmd"] if WINDOWS else ["bash", "pwsh"]
"""PowerShell for Windows does not run under Wine."""
CASES = [(shell, user) for shell in SHELLS for user in (*USERS, EXPANDED) if (shell, user) != ("cmd", EXPANDED)]


def in_shell(shell, command, stdin=""):
    if shell != "cmd":
        need(shutil.which(shell), f"{shell} is not installed")
        command = [shell, *ARGUMENTS[shell], command]
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    options = {"shell": shell == "cmd", "env": os.environ | quiet, "capture_output": True, "timeout": 120}
    done = subprocess.run(command, input=stdin.encode(), check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


@pytest.mark.parametrize(("shell", "user"), CASES, ids=ascii)
def test_the_hook_and_the_skills_command_run_as_they_are_written_for_windows(
    shell, user, run, codex, tmp_path, monkeypatch
):
    """Elsewhere the launcher is a shell script, but PowerShell and Bash read the command as they do on Windows."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / user))
    monkeypatch.setenv("EXPERIENCE_HOME", str(tmp_path / user / "store"))
    monkeypatch.setattr(Setup, "quoted_launcher", property(lambda setup: quote_on_windows(setup.launcher.as_posix())))
    run("teach", "先构建前端 || uv run pytest", "--symptom", SYMPTOM, typing="y\n")
    run("install", "codex")
    monkeypatch.delenv("EXPERIENCE_HOME")  # The launcher has to know it.
    folder = Path(HOSTS["codex"].folder)
    (group,) = json.loads((folder / "hooks.json").read_bytes())["hooks"]["UserPromptSubmit"]
    skill = (folder / "skills/session-to-knowledge/SKILL.md").read_text("utf-8")
    draft = next(line for line in skill.splitlines() if line.endswith("article draft SOURCE --lang en"))

    event = json.dumps(codex.prompt(f"测试失败 {SYMPTOM}"), ensure_ascii=False)
    reply = json.loads(in_shell(shell, group["hooks"][0]["command"], event))

    assert "先构建前端" in reply["hookSpecificOutput"]["additionalContext"]
    assert "--lang" in in_shell(shell, f"{draft} --help")


def test_a_path_is_quoted_after_its_root():
    assert quote_on_windows("C:/Users/Jane Doe/x.cmd") == 'C:/"Users/Jane Doe/x.cmd"'
    assert quote_on_windows("C:/Users/a$b/x.cmd") == """C:/"Users/a"'$'"b/x.cmd\""""


def test_the_launcher_changes_cmds_code_page_only_for_a_path_outside_the_users_folder(monkeypatch):
    monkeypatch.setattr(launcher, "os", SimpleNamespace(name="nt", sep="\\"))
    monkeypatch.setattr(Path, "home", lambda: r"C:\Users\张三")
    inside, outside = (launcher.script(Path(EXPERIENCE), home) for home in (r"C:\Users\张三\100%", r"D:\数据"))

    assert (inside.isascii(), "chcp" in inside, "chcp" in outside) == (True, False, True)
    assert launcher.setting(inside, "home") == r"C:\Users\张三\100%"
