"""A project keeps its lessons, whatever happens to its remote and its folders."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from commands.hook import handlers
from commands.hosts.events import HookEvent, HookKind
from experience import Library
from experience.hosts import HOSTS
from experience.store import database, migrations, project_list, project_names
from tests.acts import NO_YAML, git, given, missing_module

SHOP, STOREFRONT, TEMPLATE = (f"git@example.com:acme/{name}.git" for name in ("shop", "storefront", "template"))


@pytest.fixture
def made(tmp_path):
    def made(name, remote=None):
        root = tmp_path / name
        root.mkdir(parents=True)
        git(root, "init")
        git(root, "commit", "--allow-empty", "-m", f"Start {name} {len(list(tmp_path.iterdir()))}")
        if remote:
            git(root, "remote", "add", "origin", remote)
        return root

    return made


def approved_in(folder, module="yaml"):
    lesson = missing_module(module, folder=folder).lesson
    with Library() as library:
        return library.approve(lesson)


def recalled(folder, module="yaml"):
    return f"'{module}'" in given(NO_YAML.replace("yaml", module), folder=folder)


def worktree(root, path):
    git(root, "worktree", "add", "--detach", path)
    return path


def test_a_renamed_remote_keeps_its_lessons_also_in_a_new_clone_and_learns_none_twice(made, monkeypatch):
    shop = made("shop", SHOP)
    lesson = approved_in(shop)
    git(shop, "remote", "set-url", "origin", STOREFRONT)
    clone = made("clone", STOREFRONT)
    monkeypatch.setattr(subprocess, "Popen", None)

    assert recalled(shop)
    assert recalled(clone)
    assert missing_module(folder=clone, session="later").lesson == lesson.id


def test_a_lesson_that_was_taught_before_any_hook_ran_survives_too(made):
    shop = made("shop", SHOP)
    with Library(folder=shop) as library:
        library.teach("Boil the kettle first", ["make tea"])

    git(shop, "remote", "remove", "origin")

    assert given("boil the kettle", folder=shop)


def test_a_locked_store_that_cannot_be_told_of_the_change_still_recalls(made, library):
    shop = made("shop", SHOP)
    approved_in(shop)
    git(shop, "remote", "set-url", "origin", STOREFRONT)

    with library.store.writing():
        assert recalled(shop)


@pytest.mark.parametrize("remote", [None, SHOP])
def test_a_moved_folder_takes_its_lessons_along_and_leaves_none_to_the_next_there(made, tmp_path, remote):
    approved_in(made("shop", remote))
    moved = (tmp_path / "shop").rename(tmp_path / "storefront")
    if remote:
        git(moved, "remote", "set-url", "origin", STOREFRONT)
    newcomer = made("shop")

    assert [recalled(newcomer), recalled(moved), recalled(newcomer)] == [False, True, False]
    approved_in(newcomer, "lxml")
    assert [recalled(newcomer, "lxml"), recalled(moved, "lxml")] == [True, False]
    with Library(folder=moved) as library:
        assert library.project.name == "storefront"


def test_a_folder_that_moves_there_and_back_keeps_all_that_it_learned(made, tmp_path):
    approved_in(made("shop"))
    moved = (tmp_path / "shop").rename(tmp_path / "storefront")
    approved_in(moved, "lxml")

    back = moved.rename(tmp_path / "shop")

    assert [recalled(back), recalled(back, "lxml")] == [True, True]


@pytest.mark.parametrize("how", ["cloned", "copied"])
def test_two_repositories_from_one_template_stay_apart(made, tmp_path, how):
    template, folders = made("template", TEMPLATE), (tmp_path / "shop", tmp_path / "storefront")
    approved_in(made("other"), "toml")
    for folder in folders:
        git(tmp_path, "clone", template, folder) if how == "cloned" else shutil.copytree(template, folder)
        recalled(folder)
    for folder, remote in zip(folders, (SHOP, STOREFRONT), strict=True):
        git(folder, "remote", "set-url", "origin", remote)

    approved_in(folders[0])

    assert [recalled(folder) for folder in (*folders, template)] == [True, False, False]


def test_a_removed_worktree_that_a_hook_saw_belongs_to_its_repository(made, tmp_path, home):
    shop = made("shop")
    cart = worktree(shop, tmp_path / "cart")
    handlers.answer(HookEvent(HookKind.START, session="s", folder=str(cart)), HOSTS["claude-code"], str(home))
    git(shop, "worktree", "remove", cart)

    assert approved_in(cart / "web").project == str(shop)


def test_a_worktrees_folder_that_another_repository_uses_next_joins_nothing(made, tmp_path):
    shop, blog = made("shop"), made("blog")
    for root, module in ((shop, "yaml"), (blog, "lxml")):
        approved_in(worktree(root, tmp_path / "scratch"), module)
        git(root, "worktree", "remove", tmp_path / "scratch")

    assert [recalled(root, name) for root in (shop, blog) for name in ("yaml", "lxml")] == [True, False, False, True]


@pytest.mark.parametrize("hub", ["conductor/workspaces/shop/{}", ".codex/worktrees/{}/shop", "shop.worktrees/{}"])
def test_removed_worktrees_in_a_folder_kept_for_them_are_one_project_and_join_it_when_it_is_seen(made, tmp_path, hub):
    first, second = (tmp_path / hub.format(city) for city in ("oslo", "lima"))

    assert approved_in(first).id == missing_module(folder=second, session="second").lesson
    assert [recalled(made("shop")), recalled(made("blog"))] == [True, False]


def test_with_two_namesakes_only_a_worktree_there_tells_whose_the_folder_is(made, tmp_path):
    ours, theirs, hub = made("a/shop"), made("b/shop"), tmp_path / "conductor/workspaces/shop"
    approved_in(ours, "lxml"), approved_in(theirs, "toml"), approved_in(hub / "oslo")

    assert [recalled(ours), recalled(theirs)] == [False, False]
    assert [recalled(worktree(ours, hub / "lima")), recalled(ours), recalled(theirs)] == [True, True, False]


def test_a_folder_that_holds_only_one_repositorys_worktrees_is_kept_for_them(made, tmp_path):
    shop = made("shop")
    worktree(shop, tmp_path / "trees/a"), worktree(shop, tmp_path / "trees/b"), worktree(shop, tmp_path / "beside")
    approved_in(shop, "toml")

    approved_in(tmp_path / "trees/gone"), approved_in(tmp_path / "gone", "lxml")

    assert [recalled(shop), recalled(shop, "lxml")] == [True, False]


def test_a_released_store_is_carried_over(made, tmp_path, home):
    shop, new = made("shop", SHOP), tmp_path / "new.db"
    approved_in(shop), approved_in(tmp_path / "anywhere", "lxml")
    shutil.move(home / database.FILE, new)
    gone = str(tmp_path / "conductor/workspaces/shop/oslo")
    with closing(sqlite3.connect(home / database.FILE, isolation_level=None)) as db:
        migrations.migrate(db, 1)
        db.execute("ATTACH ? AS new", (str(new),))
        for table in ("lessons", "episodes"):
            columns = ", ".join(name for _, name, *_ in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
        db.execute("UPDATE main.lessons SET project = ? WHERE number = 2", (gone,))
    git(shop, "remote", "set-url", "origin", STOREFRONT)

    assert [recalled(shop), recalled(shop, "lxml"), recalled(made("blog"))] == [True, True, False]


def test_namesakes_are_told_apart_wherever_they_are_shown(made, run):
    approved_in(made("a/shop", SHOP)), approved_in(made("b/shop", SHOP.replace("acme", "mine")), "lxml")

    for words in (["list", "--all-projects"], ["projects"]):
        assert [label in run(*words).out for label in ("acme/shop ", "mine/shop ")] == [True, True]
    assert "(mine/shop, " in run("show", "2").out
    assert "acme/shop, mine/shop" in run("projects", "merge", "shop").err.replace("mine/shop, acme", "acme/shop, mine")


def test_where_it_cannot_be_sure_it_offers_a_merge_which_can_be_taken_back(made, tmp_path, run, data, monkeypatch):
    shop, copy = made("shop"), tmp_path / "storefront"
    approved_in(shop)
    shutil.copytree(shop, copy, copy_function=shutil.copyfile)
    for file in shop.rglob("*"):
        file.chmod(0o700)  # Windows removes no file that is read-only, as git's objects are.
    shutil.rmtree(shop)
    monkeypatch.chdir(copy)

    assert not recalled(copy)
    assert "projects merge shop" in run("doctor").out
    assert "same first commit" in run("projects").out
    assert run("projects", "merge", "shop").code == 2

    data("projects", "merge", "shop")
    assert recalled(copy)
    assert [(one["name"], one["lessons"], one["may_be"]) for one in data("projects") if one["lessons"]] == [
        ("storefront", 1, [])
    ]

    data("projects", "split", shop)
    assert not recalled(copy)
    assert "merge shop" not in run("doctor").out


def test_a_plain_folder_is_given_a_new_home_by_its_path(tmp_path, data):
    (tmp_path / "notes").mkdir()
    approved_in(tmp_path / "notes")
    moved = (tmp_path / "notes").rename(tmp_path / "papers")

    data("projects", "merge", "notes", moved)

    assert recalled(moved)
    assert [one["folders"] for one in data("projects") if one["lessons"]] == [[str(moved)]]


def test_a_clone_that_still_has_the_old_address_is_pointed_out(made, data):
    shop, stale = made("shop", SHOP), made("stale", SHOP)
    approved_in(stale)
    recalled(shop)
    git(shop, "remote", "set-url", "origin", STOREFRONT)
    approved_in(shop, "lxml")

    doubts = {one["name"]: one["may_be"] for one in data("projects")}

    assert doubts["storefront"] == [{"key": "example.com/acme/shop", "reason": "it used to be example.com/acme/shop"}]


def test_an_agent_may_list_projects_and_not_merge_them(made, run, monkeypatch):
    approved_in(made("shop"))
    monkeypatch.setenv("CLAUDECODE", "1")

    assert [run("projects", *words, typing="y\n").code for words in ([], ["merge", "shop"])] == [0, 2]


@pytest.mark.parametrize("folder", ["", "/", "relative", "C:\\", "/a\0b", "/caf\udce9/wt/x/y", "/a" * 3000], ids=len)
def test_whatever_a_transcript_gives_as_its_folder_is_a_project_of_its_own(library, made, folder):
    shop = project_names.identify(library.store.db, str(made("shop")))

    found = project_names.identify(library.store.db, folder)

    assert set(found.keys).isdisjoint(shop.keys)
    assert bool(found.key) == bool(folder)
    assert [one.name for one in project_list.listed(library.store)] == ["shop", "app"]


def test_an_export_restores_the_lessons_of_a_former_name(made, data, tmp_path, monkeypatch):
    shop = made("shop", SHOP)
    approved_in(shop)
    git(shop, "remote", "set-url", "origin", STOREFRONT)
    recalled(shop)
    (tmp_path / "export.json").write_text(json.dumps(exported := data("export")))
    monkeypatch.setenv("EXPERIENCE_HOME", str(tmp_path / "new"))

    data("import", tmp_path / "export.json", "--trust")

    assert data("export") == exported
    assert recalled(shop)
