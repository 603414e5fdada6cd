"""An agent reads no advice that a person has not approved, and a person reads all that they approve."""

import pytest

from experience import Text
from experience.review import proposals
from tests.acts import NO_YAML, missing_module, typed


def share(project, name, page):
    folder = project / ".experience" / "lessons"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.md").write_text(f"---\nid: {name}\n---\n{page}")


@pytest.mark.parametrize(
    "words", ["list", "review", "debug", "decay", "show 1", "show 2", "show 3", "show 4", "show 5"]
)
def test_an_agents_shell_is_given_no_unapproved_advice(library, run, project, monkeypatch, words):
    missing_module()
    library.reject(missing_module("lxml").lesson)
    library.supersede(library.teach("Always use yarn", ["yarn install"]).id)
    library.teach("Lint with yarn", ["yarn lint"])
    library.edit(4, Text("Lint", ("make lint",)))
    proposals.propose_triggers(library, "exp-4", ("yarn",))
    share(project, "yarn", "# Always use yarn\n## Steps\n1. yarn")
    advice = ("uv run", "uv pip", "yarn")
    run("list")
    assert any(one in run(*words.split()).out for one in advice)
    monkeypatch.setenv("CLAUDECODE", "1")

    ran = run(*words.split())

    assert (ran.code, "exp-" in ran.out) == (0, True)
    assert [one for one in advice if one in ran.out] == []


def test_it_is_told_what_a_candidate_is_about_and_reads_an_approved_lesson(library, run, monkeypatch):
    missing_module()
    library.teach("Lint", ["make lint"])
    monkeypatch.setenv("CLAUDECODE", "1")

    assert all(NO_YAML in run(*words).out for words in (["list"], ["review"], ["show", 1]))
    assert "1. make lint" in run("show", 2).out


@pytest.mark.parametrize(
    "page",
    [
        "# Release\n## Steps\n" + "".join(f"{n}. {n} {'check it ' * 30}\n" for n in range(1, 9)) + "9. THE END",
        f"# {'long ' * 50} THE END\n## Steps\n1. make",
        f"# Release\n## Symptom\n{'long ' * 70} THE END\n## Steps\n1. make",
    ],
    ids=["steps", "title", "symptom"],
)
def test_a_person_is_shown_all_of_a_long_lesson(run, project, page):
    share(project, "release", page)

    assert "THE END" in run("review").out
    assert "THE END" in run("approve", 1, typing="n\n").err
    assert "THE END" in typed("approve 1")


def test_show_says_what_each_edit_changed(library, run):
    library.teach("Lint", ["make lint", "make test"])
    library.edit(1, Text("Lint", ("just lint", "make test")))

    history = run("show", 1).out.partition("edited")[2]

    assert [line.strip() for line in history.splitlines()[1:]] == ["- step: make lint", "+ step: just lint"]
