from pathlib import Path

import pytest

from tests.builders import asked, failed, fixed, ran, story

MONDAY, DAY = 1_772_409_600, 86_400
NO_PYTHON = "bash: python: command not found"


def mended(day, **details):
    return fixed(
        "python seed.py", NO_PYTHON, instead="python3 seed.py", session=f"day{day}", start=MONDAY + day * DAY, **details
    )


def moments(played):
    return [(Path(one["path"]).stem, one["moment"]) for one in played["arrivals"]]


def test_a_lesson_reaches_only_the_sessions_after_the_one_that_taught_it(data):
    later, earlier = mended(1).write(), mended(0).write()

    played = data("replay", later, earlier)

    assert moments(played) == [("day1", "briefing"), ("day1", "stop"), ("day1", "failure")]
    assert (played["sessions"], played["prompts"], played["calls"]) == (2, 2, 4)
    assert (played["repeats"], played["reached"], played["for_nothing"]) == (1, {"stop": 1}, {})
    (lesson,) = played["lessons"]
    assert (lesson["id"], lesson["kind"]) == ("exp-1", "fix")
    assert [one["path"] for one in lesson["evidence"]] == [str(earlier), str(later)]
    briefing, stop, _ = played["arrivals"]
    assert (briefing["call_id"], stop["call_id"]) == (None, lesson["evidence"][1]["call_id"])
    assert (briefing["time"], stop["time"]) == ("2026-03-03T00:00:00.000Z", "2026-03-03T00:00:01.000Z")


def test_sessions_that_overlap_learn_from_each_other_only_at_a_turns_end(data):
    mended(0).write()
    steps = asked("Build"), failed("python a.py", NO_PYTHON), *[ran("ls")] * 5, failed("python b.py", NO_PYTHON)
    story(*steps, session="beside", start=MONDAY + 1).write()

    played = data("replay")

    assert {(one["moment"], one["time"][-7:-5]) for one in played["arrivals"]} == {("stop", "08"), ("failure", "08")}


def test_a_held_lesson_is_not_approved(data):
    fixed("pytest", "ModuleNotFoundError: No module named 'yaml'", by="uv add pyyaml", start=MONDAY).write()

    assert data("replay")["lessons"] == []


def test_projects_keep_apart_unless_they_are_said_to_be_one(data):
    mended(0, folder="/home/ada/shop").write()
    mended(1, folder="/home/ada/blog").write()

    assert (data("replay")["reached"], data("replay", "--one-project")["reached"]) == ({}, {"stop": 1})


def test_a_person_is_told_what_arrived_and_what_came_for_nothing(run):
    mended(0).write()
    mended(1).write()
    story(asked("Build"), ran("python build.py"), session="installed", start=MONDAY + 2 * DAY).write()

    said = " ".join(run("replay").out.split())

    for part in ("Replayed 3 sessions", "1 stopped before the command ran", "1 stops of a command that passed"):
        assert part in said


@pytest.mark.parametrize("has_store", [False, True])
def test_it_neither_reads_nor_changes_the_real_store(run, data, home, tmp_path, has_store):
    mirror = home.parent / "self-improving" / "corrections.md"
    mirror.parent.mkdir()
    mirror.touch()
    if has_store:
        data("teach", "There is no python || uv run python", "--symptom", NO_PYTHON)
    mended(0).then(asked("Never use npm here, always use pnpm")).write()
    (tmp_path / "app" / ".git" / "config").write_text('[remote "origin"]\n\turl = git@example.org:ada/new.git\n')

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    played = data("replay")

    assert (sorted(one["kind"] for one in played["lessons"]), played["arrivals"]) == (["correction", "fix"], [])
    assert files() == before


def test_with_nothing_to_play_it_says_so(run):
    assert "There is no history to replay" in run("replay").out
    assert run("replay", "typo.jsonl").code == 2
