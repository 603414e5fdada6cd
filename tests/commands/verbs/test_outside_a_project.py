import os

import pytest

from tests import example_history


@pytest.fixture
def downloads(tmp_path, project, monkeypatch):
    """The current folder, in which no agent has worked. The sessions were in `project`."""
    example_history.write(os.environ["HOME"], project)
    (tmp_path / "downloads").mkdir()
    monkeypatch.chdir(tmp_path / "downloads")
    return tmp_path / "downloads"


def sessions(data):
    return data("analyze")["overview"]["sessions"]


def test_analyze_reads_all_projects(downloads, data, run):
    assert sessions(data) == 2
    assert "all projects" in run("analyze").err


def test_analyze_keeps_to_a_repository_that_has_no_sessions(downloads, data):
    (downloads / ".git").mkdir()

    assert sessions(data) == 0


def test_analyze_keeps_to_a_plain_folder_that_has_sessions(downloads, run, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "another"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "another"))
    example_history.write(os.environ["HOME"], downloads)

    assert "all projects" not in run("analyze").err
