import os
import sys

import pytest

from experience import projects
from experience.projects import checkouts, labels, worktree_folders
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
    assert checkouts.normalise_remote(url) == "example.com/team/app"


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
    need(sys.platform == "linux", "Linux only: names that are not UTF-8")
    monkeypatch.chdir(repository(tmp_path / "caf\udce9"))

    data("teach", "Boil the kettle first || make tea")

    assert [one["id"] for one in data("list")] == [one["id"] for one in data("recall", "boil the kettle")] == ["exp-1"]


@pytest.mark.parametrize(
    ("folder", "owner"),
    [
        ("/u/shop/.claude/worktrees/cart/web", "/u/shop"),
        ("/u/shop/.worktrees/ann/cart", "/u/shop"),
        ("/u/shop.worktrees/cart", "/u/shop"),
        ("/u/shop-worktrees/cart", "/u/shop"),
        ("/u/conductor/workspaces/shop/oslo/web", "/u/conductor/workspaces/shop"),
        ("/u/.cursor/worktrees/shop/a1b", "/u/.cursor/worktrees/shop"),
        ("/u/.claude-worktrees/shop/cart", "/u/.claude-worktrees/shop"),
        ("/u/code/wt/shop/cart", "/u/code/wt/shop"),
        ("/u/.codex/worktrees/4f2a/shop/web", "/u/.codex/worktrees/*/shop"),
        ("C:\\u\\.codex\\worktrees\\4f2a\\shop", "C:\\u\\.codex\\worktrees\\*\\shop"),
        ("/workspaces/shop/web", "/workspaces/shop/web"),
        ("/u/worktrees/cart", "/u/worktrees/cart"),
    ],
)
def test_a_path_tells_whose_worktree_it_was(folder, owner):
    assert worktree_folders.owner(folder) == owner


def test_a_label_is_only_as_long_as_it_must_be():
    keys = ["a.com/acme/shop", "b.com/acme/shop", "/code/Shop", "/shop", "a.com/acme/blog"]

    assert list(map(labels.told_apart(keys).get, keys)) == [*keys[:2], "code/Shop", "/shop", "blog"]


def test_dotfiles_at_home_hold_only_the_folders_that_they_track(home):
    user = home.parent
    for folder in (".config/code", "code"):
        (user / folder).mkdir(parents=True)
        (user / folder / "a.txt").touch()
    git(user, "init")
    git(user, "add", ".config")

    keys = [projects.locate(str(user / folder)).key for folder in ("", ".config/code", "code", "gone")]

    assert keys == [str(user), str(user), str(user / "code"), str(user / "gone")]


@pytest.mark.parametrize("git_folder", [".git", ".jj/repo/store/git"])
def test_a_jj_workspace_is_part_of_its_repository(tmp_path, git_folder):
    main, second = tmp_path / "shop", tmp_path / "second"
    for folder in (main / ".jj/repo/store", main / git_folder, main / "web", second / ".jj"):
        folder.mkdir(parents=True)
    (main / ".jj/repo/store/git_target").write_text(os.path.relpath(main / git_folder, main / ".jj/repo/store"))
    (main / git_folder / "config").write_text('[remote "origin"]\nurl = https://example.com/acme/shop\n')
    (second / ".jj/repo").write_text("../../shop/.jj/repo")

    found = {projects.locate(str(folder)).keys for folder in (main, main / "web", second)}

    assert found == {("example.com/acme/shop", str(main))}
