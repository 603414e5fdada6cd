import sys

import pytest

from experience import projects
from tests.acts import git, repository
from tests.support import need


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:Team/App.git",
        "https://user:token@example.com/team/app",
        "ssh://git@example.com:22/team/app.git/",
    ],
)
def test_every_spelling_of_a_remote_is_one_project(url):
    assert projects.normalise_remote(url) == "example.com/team/app"


def test_subfolders_and_worktrees_are_one_project_and_namesakes_are_two(tmp_path):
    ours, theirs = tmp_path / "a" / "app", tmp_path / "b" / "app"
    for root in (ours, theirs):
        (root / "web").mkdir(parents=True)
        git(root, "init")
    git(ours, "commit", "--allow-empty", "-m", "Start")
    git(ours, "worktree", "add", tmp_path / "feature")

    key = projects.locate(str(ours)).key

    held = [projects.locate(str(folder)).holds(key) for folder in (tmp_path / "feature", ours / "web", theirs)]
    assert held == [True, True, False]


def test_a_lesson_stays_with_a_project_that_gains_a_remote(project):
    before = projects.locate(str(project)).key

    git(project, "remote", "add", "origin", "git@example.com:team/app.git")

    assert projects.locate(str(project)).holds(before)


def test_a_folder_that_is_gone_is_known_by_its_remote_or_the_repository_above(project):
    assert projects.locate("/gone/app", "https://example.com/team/app.git").key == "example.com/team/app"
    assert projects.locate(str(project / "worktrees" / "gone")).key == str(project)
    assert projects.locate("C:\\work\\app").name == "app"
    assert projects.locate("/gone/app/.worktrees/2").name == "app"


def test_a_folder_whose_name_is_not_utf8_keeps_its_lessons(data, tmp_path, monkeypatch):
    need(sys.platform == "linux", "other systems allow no such name")
    monkeypatch.chdir(repository(tmp_path / "caf\udce9"))

    data("teach", "Boil the kettle first || make tea")

    assert [one["id"] for one in data("list")] == [one["id"] for one in data("recall", "boil the kettle")] == ["exp-1"]
