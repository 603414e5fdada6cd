import pytest
from attrs import evolve

from experience.injection import moments
from tests.acts import NO_YAML, learned, missing_module, stopped, typed
from tests.builders import fixed


def test_the_first_keeps_its_text_and_answers_for_both_problems(library, data, project):
    kept = library.approve(missing_module().lesson)
    missing_module("lxml")

    merged = data("merge", 1, 2)

    assert (merged["title"], merged["sessions"], library.get(2).archived) == (kept.title, 2, True)
    context = moments.Context(library.home, str(project), "claude-code", "b")
    assert moments.at_failure(context, "pytest", NO_YAML.replace("yaml", "lxml"), True).ids == ("exp-1",)
    assert data("review")["duplicates"] == data("review")["raised"] == []
    assert missing_module("lxml", session="later").lesson == "exp-1"


def test_review_offers_to_merge_lessons_on_one_problem_into_the_approved_one(library, run, data):
    missing_module()
    twin = library.approve(missing_module("lxml").lesson)
    with library.store.writing():
        library.store.change(twin, evolve(twin, fingerprint=library.get(1).fingerprint), "upgrade", "rekeyed")

    assert "exp-2 and exp-1 are about one problem: experience merge exp-2 exp-1" in run("review").out

    data("merge", 2, 1)
    assert data("review")["duplicates"] == []


def test_the_others_stop_is_not_lost_but_waits_for_approval(library, data):
    library.teach("Use the project's Python", ["uv run python"])
    library.approve(learned(fixed("python a.py", "bash: python: command not found", instead="python3 a.py")).lesson)

    data("merge", 1, 2)
    assert not stopped("python b.py")

    data("approve", 1)
    assert "Use the project's Python" in stopped("python b.py")


@pytest.mark.parametrize(
    ("ids", "cause"),
    [("1", "Name the lesson to keep"), ("2 1", "Approve exp-2 first"), ("1 2 3", "A correction and a fix")],
)
def test_a_merge_that_cannot_be_changes_nothing(library, ids, cause):
    library.approve(missing_module().lesson)
    missing_module("lxml")
    typed("correct use pnpm")
    before = library.lessons()

    assert cause in typed(f"merge {ids}")
    assert library.lessons() == before
