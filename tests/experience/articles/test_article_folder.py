import os
import re
from pathlib import Path

from freezegun import freeze_time

from tests.builders import fixed
from tests.experience.articles.scripted import bug_fix


def missing_yaml():
    return fixed("pytest", "ModuleNotFoundError: No module named 'yaml'", by="uv add pyyaml").write()


@freeze_time()
def test_an_article_never_replaces_another_and_the_index_lists_both(article, project):
    source = bug_fix().write()
    first = Path(article("draft", source)["path"])
    first.write_text("Rewritten by a person")
    index = project / "session-knowledge" / "INDEX.md"
    index.write_text("Our notes\n" + index.read_text("utf-8") + "More notes\n", "utf-8")

    second = Path(article("draft", source, "--lang", "zh")["path"])

    assert re.fullmatch(r"\d{4}-\d\d-\d\d-\d{4}-pytest-fails-with-keyerror-currency\.md", first.name)
    assert second.name == f"{first.stem}-2.md"
    assert first.read_text() == "Rewritten by a person"
    listed = index.read_text("utf-8")
    assert [listed.count(each) for each in (f"({first.name})", f"({second.name})", "Our notes", "More notes")] == [
        1
    ] * 4


def test_the_project_is_the_one_given_else_the_sessions_else_the_git_root_else_here(
    article, project, tmp_path, monkeypatch
):
    given, worked_in, plain, inside = folders = [tmp_path / "a", tmp_path / "b", tmp_path / "c", project / "web"]
    for folder in folders:
        folder.mkdir()
    source = bug_fix(folder=worked_in).write()

    def chosen(*options):
        return Path(article("draft", source, *options)["path"]).parents[1]

    monkeypatch.chdir(inside)
    assert chosen("--project", given) == given
    assert article("locate", source)["project"] == str(worked_in)
    worked_in.rmdir()
    assert chosen() == project
    monkeypatch.chdir(plain)
    assert chosen() == plain


def test_an_article_and_its_lesson_are_linked_whichever_came_first(article, project, run):
    source = missing_yaml()
    assert article("draft", source)["lessons"] == []
    run("learn", source)

    assert "exp-1" in Path(article("index")["path"]).read_text("utf-8")
    later = article("draft", source)
    assert later["lessons"] == ["exp-1"]
    assert "- exp-1: " in Path(later["path"]).read_text("utf-8")
    assert article("draft", bug_fix(session="b").write())["lessons"] == []


def test_the_agents_article_is_linked_whichever_line_of_the_error_it_quotes(prepare, run):
    run("learn", source := missing_yaml())
    prepared = prepare(source)

    assert prepared.finalize(prepared.read(problem="named 'yaml'", action="uv add", success="$ pytest\nok"))[
        "lessons"
    ] == ["exp-1"]


def test_nothing_is_written_to_our_home_so_it_may_be_read_only(article, prepare, home, run):
    source = missing_yaml()
    prepare(source)
    article("draft", source)
    assert not home.exists()
    run("learn", source)
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    home.chmod(0o500)

    try:
        assert article("draft", source)["lessons"] == ["exp-1"]
    finally:
        home.chmod(0o700)

    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == before


def test_a_broken_store_costs_only_the_links(article, home, run):
    run("learn", source := missing_yaml())
    for path in home.glob("*.*"):
        path.write_bytes(os.urandom(4096))

    assert article("draft", source)["lessons"] == []


def test_a_project_that_cannot_be_written_to_is_named(article, project):
    (project / "session-knowledge").write_text("a file in the way")

    assert "--project" in str(article("prepare", bug_fix().write(), code=2))
