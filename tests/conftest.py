import io
import json
import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from commands.cli import terminal
from experience import Library
from tests import wine

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

OUTSIDE = ("CLAUDE", "CODEX", "DSH_", "ANTHROPIC", "OPENAI", "DEEPSEEK", "XDG_", "GIT_", "FORCE_COLOR", "PYTHONPATH")
OUTSIDE += ("OPENCODE", "EXPERIENCE_OPENCODE", "PI_", "GEMINI")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Our home folder, which does not exist yet, inside a user's home that is the test's own."""
    for name in list(os.environ):
        if name.startswith(OUTSIDE):
            monkeypatch.delenv(name)
    user = tmp_path / "user"
    user.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(user))
    monkeypatch.setenv("EXPERIENCE_HOME", str(user / "experience"))
    return user / "experience"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """The current folder: the root of an empty repository."""
    root = tmp_path / "app"
    for folder in ("objects", "refs"):
        (root / ".git" / folder).mkdir(parents=True)
    (root / ".git" / "HEAD").write_text("ref: refs/heads/main\n")
    monkeypatch.chdir(root)
    return root


@pytest.fixture(autouse=wine.RUNNING)
def no_symbolic_links(monkeypatch):
    """Wine says that it has made one, and has not."""
    monkeypatch.setattr(os, "symlink", lambda *_, **__: pytest.skip("Wine lacks symbolic links"))


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs a verb as the `experience` command does. With no `typing` there is no terminal."""

    def run(*words, typing=None):
        monkeypatch.setattr("sys.stdin", io.StringIO() if typing is None else Keyboard(typing))
        return Ran(terminal.main([str(word) for word in words]), *capsys.readouterr())

    return run


@pytest.fixture
def data(run):
    """What a verb prints with `--json`, for a person who says yes."""

    def data(*words):
        ran = run(*words, "--json", typing="y\n")
        assert ran.code in (0, 1), ran.err
        return json.loads(ran.out)

    return data


class Keyboard(io.StringIO):
    def isatty(self):
        return True


class Ran(NamedTuple):
    code: int
    out: str
    err: str
