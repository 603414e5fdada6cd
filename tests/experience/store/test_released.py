"""A store of each released format, with its export of the time. These files never change; every release opens them."""

import json
import shutil
from pathlib import Path

import pytest

from experience.store import database
from tests.acts import git, given

RELEASED = Path(__file__).parent / "released"


def kept(now, then):
    """Whether all that was there still is. Later formats may add keys."""
    if isinstance(then, dict):
        return all(key in now and kept(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(kept, now, then))
    return now == then


@pytest.fixture(params=range(1, len(database.MIGRATIONS) + 1))
def exported_then(request, home, project):
    home.mkdir(mode=0o700)
    shutil.copyfile(RELEASED / f"format-{request.param}.db", home / "store.db")
    git(project, "remote", "add", "origin", "https://example.com/team/app.git")
    return json.loads((RELEASED / f"format-{request.param}.json").read_text(encoding="utf-8"))


def test_it_opens_whole(exported_then, data):
    assert kept(data("export")["lessons"], exported_then["lessons"])
    assert data("doctor")["ok"]
    assert data("stats")["injections"] == 1


@pytest.mark.usefixtures("exported_then")
def test_it_still_recalls_and_can_be_changed(data):
    assert "docker compose up -d db" in given("集成测试需要数据库吗")
    assert [one["title"] for one in data("check", "npm install left-pad")] == ["use pnpm here"]

    data("supersede", "5")

    assert given("集成测试需要数据库吗") == ""


def test_its_export_still_imports(exported_then, data, tmp_path, monkeypatch):
    (tmp_path / "export.json").write_text(json.dumps(exported_then))
    monkeypatch.setenv("EXPERIENCE_HOME", str(tmp_path / "empty"))

    data("import", tmp_path / "export.json", "--trust")

    assert kept(data("export")["lessons"], exported_then["lessons"])
