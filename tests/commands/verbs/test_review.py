import click
import pytest
from freezegun import freeze_time

from experience import Text
from experience.review import proposals
from tests.acts import NO_YAML, given, learned, missing_module, repository
from tests.builders import edited, fixed


def listed(data, *options):
    return [card["lesson"]["id"] for card in data("review", *options)["waiting"]]


def test_the_best_five_come_first_each_with_its_text_and_its_reason(run):
    for module in ("lxml", "numpy", "redis", "httpx", "pandas", "yaml"):
        missing_module(module)
    missing_module(session="b")

    printed = run("review").out

    assert printed.startswith("6 lessons to review. The best 5:\n\nexp-6 candidate")
    assert (printed.count("This went wrong once"), printed.count("  | [exp-")) == (4, 5)


def test_what_review_shows_is_what_is_injected(data):
    missing_module()
    shown = data("review")["waiting"][0]["injected"]

    data("approve", "1")

    assert f"\n{shown}\n" in given(NO_YAML)


def test_rival_fixes_stand_together(library, data, run):
    missing_module()
    missing_module("lxml")
    proposals.propose(library, Text("Vendor the parser", ("cp -r ../yaml vendor/",), NO_YAML))

    assert abs(listed(data).index("exp-1") - listed(data).index("exp-3")) == 1
    assert "Rival fix for this symptom: exp-3" in run("review").out


def test_what_a_rule_refused_is_listed_apart_and_never_approved(run, data):
    learned(fixed("git commit -m x", "error: pre-commit hook failed", instead="git commit --no-verify -m x"))

    assert "it skips the repository's hooks" in run("review").out.partition("did not become lessons")[2]
    assert data("review", "--approve-all") == []


def test_an_empty_review_counts_other_projects_and_a_lesson_seen_in_several_is_offered_for_all(run, tmp_path):
    missing_module(folder=repository(tmp_path / "other"))
    assert "1 lesson to review in other projects" in run("review").out

    missing_module(session="b")
    assert "experience approve exp-2 --everywhere" in run("review").out


def test_another_projects_twin_comes_after_every_other_problem(data, tmp_path):
    for session in "abc":
        missing_module(session=session)
    other = repository(tmp_path / "other")
    for session in "de":
        missing_module(session=session, folder=other)
    missing_module("lxml")

    assert listed(data, "--all-projects") == ["exp-1", "exp-3", "exp-2"]


def test_a_stop_with_wildcards_is_explained(run, data):
    data("teach", "Quote the glob || grep --include='*.py'")
    data("stop", "1", r"* --include=\**")

    assert r"`--include=\**` in any command (`\*` is a star that is not quoted)" in run("show", "1").out


def test_a_lesson_whose_file_is_gone_is_raised_until_it_is_approved_again(data, project):
    (project / "pyproject.toml").touch()
    data(
        "approve",
        missing_module(
            by=edited("pyproject.toml", "dependencies = [", 'dependencies = [\n"pyyaml",'), instead=None
        ).lesson,
    )
    assert data("review")["raised"] == []

    (project / "pyproject.toml").unlink()
    assert [card["reason"] for card in data("review")["raised"]] == ["stale: pyproject.toml is gone"]

    data("approve", "1")
    assert data("review")["raised"] == []


@freeze_time("2026-06-01")
def test_single_keys_step_through_the_candidates(library, run, monkeypatch):
    for module in ("lxml", "numpy", "redis", "httpx", "pandas"):
        missing_module(module)
    keys = iter("a?rsweq")
    monkeypatch.setattr(click, "getchar", lambda: next(keys))
    monkeypatch.setattr(click, "edit", lambda page, **_: page.replace("pip install", "add --dev"))

    assert "3 lessons decided, of 5." in run("review", "-i", typing="").out

    assert [one.status for one in library.lessons()] == ["verified", "rejected", "candidate", "verified", "candidate"]
    assert (library.get(4).project, library.get(4).steps[0]) == (None, "uv add --dev httpx")


def test_an_agents_triggers_recall_nothing_until_they_are_approved(library, run, data):
    library.approve(missing_module().lesson)

    proposals.propose_triggers(library, 1, ("测试跑不起来",))
    assert (given("测试跑不起来"), "Also recalled by: 测试跑不起来" in run("review").out) == ("", True)

    data("approve", "1")
    assert "exp-1" in given("测试跑不起来")


def test_list_marks_the_dormant_and_show_tells_the_whole_story(library, run):
    with freeze_time("2026-01-01"):
        missing_module(session="monday")
        library.edit(1, Text("Use uv", ("uv run pytest",), NO_YAML, ("pip install yaml",)))

    with freeze_time("2026-06-01"):
        assert run("list").out == "exp-1  candidate  auto  Use uv [dormant]\n"
        shown = run("show", "1").out

    for part in ("1. uv run pytest", "- pip install yaml", "monday", "rank 0.02", "edited   person (Python)"):
        assert part in shown


@pytest.mark.parametrize("limit", [4, 200])
def test_decay_only_looks_until_it_is_applied_and_restore_undoes_it(library, data, limit):
    library.configure("libraryLimit", limit)
    for month, module in enumerate(("yaml", "lxml", "numpy", "redis"), start=1):
        with freeze_time(f"2026-0{month}-01"):
            missing_module(module)
    library.pin(1)
    before, expected = data("export"), ["exp-2"] if limit == 4 else []

    assert data("decay", "--age", "400")["suggested"] == expected
    assert data("export") == before

    assert data("decay", "--apply")["archived"] == expected
    for lesson_id in expected:
        assert "evicted at rank" in library.history(lesson_id)[-1].reason
        data("restore", lesson_id)
    assert len(data("list")) == 4


def test_held_lessons_are_counted_shown_on_request_and_left_out_of_approve_all(run, data):
    assert run("review", "--held").out == "No lesson is held here.\n"
    missing_module("lxml", by="uv add lxml")

    assert "1 lesson held for more proof: experience review --held" in run("review").out
    assert "Held: it is a one-time change" in run("review", "--held").out
    assert (listed(data), listed(data, "--held"), data("review", "--approve-all")) == ([], ["exp-1"], [])
    assert [lesson["status"] for lesson in data("approve", "1")] == ["verified"]


def test_approve_shows_the_record_of_a_stop_before_it_asks(run):
    learned(fixed("python x.py", "python: command not found", instead="python3 x.py"))

    assert "It would have stopped 1 call, of which 0 passed." in str(run("approve", "1", typing="n\n"))


def test_show_gives_a_long_run_of_repeats_in_one_line(run, data):
    for session in "abcdef":
        missing_module(session=session)

    assert run("show", "1").out.count(" repeated ") == 1
    assert "5 times, last in session f" in run("show", "1").out
    assert [entry["action"] for entry in data("show", "1")["history"]].count("repeated") == 5
