import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

OUTSIDE = ("CLAUDE", "CODEX", "DSH_", "ANTHROPIC", "OPENAI", "DEEPSEEK", "XDG_", "GIT_", "FORCE_COLOR", "PYTHONPATH")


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
