import sys

import pytest
from attrs import evolve

from tests.acts import NO_YAML, given, missing_module, typed

OTHER = "darwin" if sys.platform != "darwin" else "linux"


@pytest.fixture(autouse=True)
def foreign(library):
    lesson = library.get(missing_module().lesson)
    library.store.change(lesson, evolve(lesson, platform=OTHER), "test", "moved")


def test_approving_a_lesson_for_another_platform_says_how_to_widen_it():
    assert "edit exp-1 --platform any" in typed("approve 1")
    assert not given(NO_YAML)

    typed("edit exp-1 --platform any")
    assert given(NO_YAML)

    typed("undo 1")
    assert not given(NO_YAML)


def test_it_is_widened_as_it_is_approved_and_only_if_the_person_agrees(run, library):
    assert run("approve", "1", "--platform", "any", typing="n\n").code == 2
    assert library.get(1).platform == OTHER

    ran = run("approve", "1", "--platform", "any", typing="y\n")

    assert OTHER not in ran.err + ran.out
    assert given(NO_YAML)


def test_sharing_it_again_for_any_platform_keeps_one_lesson_and_one_file(data, project):
    data("approve", "1"), data("share", "1")

    (shared,) = data("share", "1", "--platform", "any")

    assert "platform" not in (project / shared["path"]).read_text()
    assert len(list((project / shared["path"]).parent.iterdir())) == 1
    assert (data("review")["raised"], [one["platform"] for one in data("list")]) == ([], [None])


def test_a_platform_that_does_not_exist_is_refused(run):
    assert "'any'" in run("approve", "1", "--platform", "all", typing="y\n").err
