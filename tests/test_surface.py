"""A program written against a release keeps working. Lines are added to `surface.txt`, and never changed or removed."""

import pytest

import experience
from tests import surface
from tests.acts import NO_YAML, missing_module
from tests.builders import fixed
from tests.support import REPOSITORY

MANUAL = (REPOSITORY / "docs" / "api.md").read_text(encoding="utf-8")
LESSON = """id uid status origin title symptom steps pitfalls triggers project platform host pinned archived
sessions helped harmed created refreshed held stop"""

SHAPES = [
    (["list"], [0], LESSON),
    (["show", "1"], [], f"{LESSON} evidence history decay"),
    (["show", "1"], ["evidence", 0], "session call time host project calls steps verdicts"),
    (["show", "1"], ["history", 0], "time actor action reason before"),
    (["export"], [], "format version lessons"),
    (["review"], [], "waiting raised vetoed helping elsewhere refused held open_problems duplicates"),
    (["review"], ["waiting", 0], "lesson injected digest reason evidence projects rivals note suggestions"),
    (["learn"], ["files", 0], "path host session tool_calls bad_lines"),
    (["learn"], ["episodes", 0], "path fail_call_id pass_call_id outcome lesson failed_gates"),
    (["recall", NO_YAML], [0], "id title score words reason"),
    (["decay"], [], "lessons suggested capacity size limit archived"),
    (["decay"], ["lessons", 0], "id title freshness utility rank dormant"),
    (["why"], [], "layers cause turn stops"),
    (["why"], ["layers", 0], "step name ok reason"),
    (["debug"], [], "layers decay capture"),
    (["stats"], [], "lessons injections characters helped harmed unused calls_with_lesson calls_without_lesson"),
    (["stats"], [], "stops after_stops"),
    (["status"], [], "project approved stopping waiting held raised waiting_elsewhere most_seen given stopped next"),
    (["stop", "1", "pytest"], ["stop"], "patterns once armed by_person"),
    (["learn"], [], "files episodes corrections skipped most_repeated"),
    (["replay"], [], "sessions prompts calls failures repeats reached for_nothing recipes arrivals open_problems"),
    (["reflect"], [], "reading notice problems candidates session lessons"),
    (["projects"], [0], "name key here lessons folders names may_be"),
    (["doctor"], [], "ok checks repaired"),
    (["selftest"], [], "passed failed checks"),
    (["import", REPOSITORY / "store.example.json"], [], "added merged unchanged"),
    (["share", "1"], [0], "id path"),
    (["promote", "1"], [], "lesson file deny"),
]


def test_the_surface_is_the_one_that_is_pinned():
    pinned = (REPOSITORY / "tests" / "surface.txt").read_text(encoding="utf-8").splitlines()

    assert [*surface.python(), *surface.verbs(), *surface.tools()] == pinned


def test_the_manual_names_it():
    tools = [line.split()[1].partition("(")[0] for line in surface.tools()]

    assert [name for name in (*experience.__all__, *surface.LIBRARY, *tools) if f"`{name}" not in MANUAL] == []


@pytest.mark.parametrize(("words", "path", "keys"), SHAPES, ids=[shape[0][0] for shape in SHAPES])
def test_json_has_the_keys_that_the_manual_names(library, data, words, path, keys):
    library.approve(missing_module().lesson)
    missing_module("lxml")
    fixed("python x.py", "python: command not found", instead="python3 x.py").write()

    value = data(*words)
    for step in path:
        value = value[step]

    assert [key for key in keys.split() if key not in value or f"`{key}`" not in MANUAL] == []
