import os

import pytest

from tests import example_history
from tests.acts import missing_module, typed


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


def test_review_and_search_list_all_projects(downloads, data, run):
    run("learn")

    assert len(data("review")["waiting"]) == 2
    assert [lesson["id"] for lesson in data("search", "yaml")] == ["exp-1"]
    assert "experience review --all-projects --approve-all" in run("review").out


@pytest.mark.parametrize("verb", ["review", "approve"])
def test_approving_all_reaches_other_projects_only_when_told_to(downloads, data, run, verb):
    run("learn")

    assert data(verb, "--approve-all") == []
    assert "add --all-projects" in run(verb, "--approve-all").out
    assert len(data(verb, "--approve-all", "--all-projects")) == 2


def test_the_command_that_a_chat_is_offered_approves_what_it_listed(downloads, run):
    run("learn")

    offered = typed("review").partition("Approve these:")[2].split("\n")[0]

    assert "Approved exp-1, exp-2" in typed(offered.strip().removeprefix("/experience "))


def test_a_plain_folder_with_lessons_is_a_project_but_the_users_home_is_none(downloads, data, run, monkeypatch):
    run("learn")
    missing_module("lxml", folder=downloads)
    missing_module("numpy", folder=os.environ["HOME"])
    assert len(data("review")["waiting"]) == 1

    monkeypatch.chdir(os.environ["HOME"])
    assert len(data("review")["waiting"]) == 4


def test_the_verbs_that_keep_to_this_folder_say_where_the_lessons_are(downloads, run):
    run("learn")
    run("approve", "2", typing="y\n")

    for verb in ("check", "recall"):
        assert "This is downloads. Other projects have 1 approved lesson" in run(verb, "python seed.py").out
    assert "experience stats --all-projects" in run("stats").out
