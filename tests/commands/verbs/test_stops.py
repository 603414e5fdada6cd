"""A person's say over stops: `stop`, `allow`, `correct --once`, and what `check`, `why` and `stats` tell of them."""

import json

import pytest
from attrs import evolve

from experience import Library
from tests.acts import given, learned, stopped, typed
from tests.builders import fixed

NO_PYTHON = "bash: python: command not found"


@pytest.fixture
def candidate():
    return learned(fixed("python seed.py", NO_PYTHON, instead="python3 seed.py")).lesson


def test_the_card_shows_the_stop_and_its_record(candidate, run):
    card = run("review").out

    assert "Stops `python` by its bare name, once in a context" in card
    assert "It would have stopped 1 call, of which 0 passed." in card


def test_a_person_adds_changes_and_removes_a_stop(library, run):
    library.teach("Deploy through CI", ["git push"])

    assert run("stop", 1, "make deploy", typing="n\n").code == 2
    assert not stopped("make deploy")

    assert run("stop", 1, "make deploy", typing="y\n").out == "exp-1 stops `make deploy`, once in a context.\n"
    assert [bool(stopped("make deploy", session="a")) for _ in range(2)] == [True, False]

    run("stop", 1, "--always", typing="y\n")
    assert stopped("make deploy", session="a")

    run("stop", 1, "--none")
    assert not stopped("make deploy")

    run("undo", 1, typing="y\n")
    assert stopped("make deploy")


def test_in_chat_a_pattern_is_what_stands_in_quotes(library):
    library.teach("Deploy through CI", ["git push"])

    assert (
        typed("stop 1 'make deploy' 'edit:dist/*'") == "exp-1 stops `make deploy` or `edit:dist/*`, once in a context."
    )


@pytest.mark.parametrize(
    ("words", "cause"), [((), "Say what to stop"), (("*",), "too much"), (("a && b",), "one command")]
)
def test_a_pattern_that_will_not_do_is_refused_with_the_cause(library, run, words, cause):
    library.teach("Deploy through CI", ["git push"])

    refused = run("stop", 1, *words, typing="y\n")

    assert (refused.code, cause in refused.err, library.get(1).stop) == (2, True, None)


def test_a_stop_on_a_candidate_waits_for_its_approval(candidate, run):
    assert "from when you approve it" in run("stop", candidate, "python", typing="y\n").out
    assert not stopped("python x.py")


def test_allow_lifts_a_rule_for_one_session_and_its_subagents():
    typed("correct never push to main")
    assert "allow exp-1" in stopped("git push origin main", session="a")

    typed("allow exp-1", session="a")

    assert not stopped("git push origin main", session="a")
    assert not stopped("git push origin main", session="a", agent="helper")
    assert stopped("git push origin main", session="b")


def test_in_a_terminal_allow_means_the_session_of_the_latest_prompt(run):
    typed("correct never push to main")
    assert "No session is known" in run("allow", 1, typing="y\n").err

    given("ship it", session="a")

    assert run("allow", 1, typing="y\n").out == "exp-1 stops nothing for the rest of session a.\n"
    assert not stopped("git push origin main", session="a")


@pytest.mark.parametrize("words", ["allow 1", "stop 1 --none", "stop 1 ls", "config set stops false"])
def test_only_a_person_lifts_or_changes_a_stop(words):
    typed("correct never push to main")

    assert "Only a person" in typed(words, person=False, session="a")
    assert stopped("git push origin main", session="a")


def test_correct_shows_what_will_be_stopped_before_it_asks(run):
    assert "Stops `git push * main`" in run("correct", "never push to main", typing="n\n").err
    assert "can only be briefed" in run("correct", "answer in English", typing="n\n").err


def test_correct_once_lets_the_second_try_through():
    typed("correct --once never push to main")

    assert [bool(stopped("git push origin main", session="a")) for _ in range(2)] == [True, False]


def test_the_action_that_a_person_names_is_stopped_though_the_rule_does_not_name_it(run):
    run("correct", "run tests with just test", "--action", "cargo test -p core", typing="y\n")

    assert [bool(stopped(command)) for command in ("cargo test", "cargo build", "just test")] == [True, False, False]


@pytest.mark.parametrize(("verb", "stops"), [("approve", True), ("reject", False)])
def test_a_lesson_that_was_approved_without_its_stop_stops_nothing_until_its_owner_agrees(
    library, candidate, data, verb, stops
):
    lesson = library.approve(candidate)
    with library.store.writing():
        library.store.change(lesson, evolve(lesson, stop=evolve(lesson.stop, armed=False)), "upgrade", "rekeyed")
    assert not stopped("python x.py")
    assert "it can stop the command too" in data("review")["raised"][0]["reason"]

    data(verb, candidate)

    assert (bool(stopped("python x.py")), library.get(candidate).status) == (stops, "verified")
    assert data("review")["raised"] == []


@pytest.mark.parametrize("verb", ["check", "why"])
def test_check_and_why_explain_a_stop_and_its_absence(library, candidate, run, verb):
    assert "its status is candidate" in run(verb, "python x.py").out

    library.approve(candidate)
    assert "once in a context" in run(verb, "python x.py").out

    library.configure("stops", False)
    assert "the setting `stops` is off" in run(verb, "python x.py").out


def test_check_uses_up_no_stop_and_knows_one_that_was(library, candidate, run):
    library.approve(candidate)
    run("check", "python x.py", "--session", "a")

    assert stopped("python x.py", session="a")
    assert "the next try goes through" in run("check", "python x.py", "--session", "a").out


def test_stats_counts_stops_and_what_followed(library, candidate, data):
    library.approve(candidate)
    stopped("python x.py")

    stats = data("stats")

    assert (stats["stops"], stats["after_stops"]) == (1, {"unjudged": 1})


@pytest.mark.parametrize("trust", [True, False])
def test_a_stop_travels_with_its_lesson_and_is_armed_only_by_trust_or_approval(
    library, candidate, data, tmp_path, monkeypatch, trust
):
    library.approve(candidate)
    (tmp_path / "all.json").write_text(json.dumps(data("export")))
    monkeypatch.setenv("EXPERIENCE_HOME", str(tmp_path / "second"))

    data("import", tmp_path / "all.json", *["--trust"] * trust)
    assert bool(stopped("python x.py")) is trust

    with Library() as second:
        second.approve(1)
    assert stopped("python x.py")
