"""An agent reads no advice that a person has not approved, and a person reads all that they approve."""

import pytest

from experience import Text
from experience.review import proposals
from tests.acts import NO_YAML, missing_module, typed
from tests.builders import fixed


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


@pytest.mark.parametrize("words", ["learn", "learn --dry-run", "replay"])
def test_an_agent_that_studies_the_history_is_told_the_problems_and_not_their_fixes(run, monkeypatch, words):
    for day in range(1, 5):
        fixed(
            "pytest", NO_YAML, instead="uv run pytest", session=f"day-{day}", start=1_767_225_600 + day * 86_400
        ).write()
    assert "uv run" in run(*words.split()).out
    monkeypatch.setenv("CLAUDECODE", "1")

    said = run(*words.split()).out

    assert (NO_YAML in said, "uv run" in said) == (True, False)


@pytest.mark.parametrize("words", ["corrections", "corrections recent", "corrections search install"])
def test_an_agent_reads_only_the_approved_text_of_corrections(library, run, monkeypatch, words):
    for tool in ("yarn", "bun", "deno"):
        run("corrections", "log", "--input", f"no, {tool}", "--response", "npm i", "--corrected", f"{tool} install")
    library.reject(2)
    library.edit(3, Text("Install with pnpm", ("pnpm install",)))
    library.approve(3)
    assert "yarn" in run(*words.split()).out
    monkeypatch.setenv("CLAUDECODE", "1")

    said = run(*words.split()).out

    assert all(part in said for part in ("exp-1", "exp-3", "pnpm install"))
    assert [tool for tool in ("yarn", "bun", "deno") if tool in said] == []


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
