import os
from datetime import timedelta

from freezegun import freeze_time

from commands.hosts import marks
from experience import clock
from tests import example_history
from tests.acts import NO_YAML, given, missing_module, repository, stopped, typed


def next_command(data):
    step = data()["next"]
    return step and step["command"]


def test_following_the_next_step_leads_from_nothing_to_nothing_left_to_do(run, data, project, home):
    example_history.write(os.environ["HOME"], project)
    assert next_command(data) == "experience learn"
    assert not (home / "store.db").exists()

    assert "Stop bad commands:  experience approve exp-2\n" in run("learn").out
    assert next_command(data) == "experience review"

    assert "No agent is connected yet" in run("approve", "--approve-all", typing="y\n").out
    assert next_command(data) == "experience install"

    run("install", "codex")
    assert "Start a new Codex session" in run().out

    marks.note_run(str(home), "codex")
    assert next_command(data) is None
    assert "Codex: connected, last active just now" in run().out
    assert "Claude Code: not connected" in run().out


def test_with_no_history_the_next_step_is_to_connect(data):
    assert next_command(data) == "experience install"


def test_a_history_that_taught_nothing_is_not_to_be_learned_again(run, data, project):
    example_history.write(os.environ["HOME"], project)
    run("config", "set", "maxCalls", "1", typing="y\n")
    run("config", "set", "maxRecordChars", "1", typing="y\n")

    run("learn")

    assert (data("list"), next_command(data)) == ([], "experience install")


def test_it_counts_what_was_given_and_stopped_in_the_last_week(library, data, run):
    library.approve(missing_module().lesson)
    typed("correct never push to main")
    with freeze_time(clock.now() - timedelta(days=8)):
        assert given(NO_YAML)
    with freeze_time(clock.now() - timedelta(hours=2)):
        assert given(NO_YAML)
    assert stopped("git push origin main")
    assert stopped("git push -u origin main")

    status = data()

    assert (status["approved"], status["given"]["times"], status["stopped"]["times"]) == (2, 1, 2)
    assert "through `uv run` (1×, 2 hours ago)" in run().out
    assert "exp-2 never push to main (2×, just now)" in run().out


def test_it_counts_as_review_does_and_points_to_other_projects(data, tmp_path):
    missing_module(folder=repository(tmp_path / "other"))
    assert next_command(data) == "experience review --all-projects"

    missing_module("lxml")

    status, review = data(), data("review")
    assert (status["waiting"], status["waiting_elsewhere"]) == (len(review["waiting"]), review["elsewhere"]) == (1, 1)


def test_a_switch_that_is_off_is_the_next_step(library):
    library.approve(missing_module().lesson)
    library.configure("recall", False)

    assert "/experience config set recall true" in typed("")


def test_broken_settings_come_before_all_else(data, home):
    missing_module()
    (home / "config.json").write_text('{"recall": fals')

    assert next_command(data) == "experience doctor"


def test_an_agent_is_shown_no_text_that_is_not_approved_now(library, run, monkeypatch):
    library.approve(missing_module().lesson)
    assert given(NO_YAML)
    library.supersede(1, "")
    missing_module("lxml")
    assert all(word in run().out for word in ("yaml", "lxml"))

    monkeypatch.setenv("CLAUDECODE", "1")

    for shown in (run().out, run("--json").out, typed("", person=False)):
        assert "exp-1" in shown
        assert not any(word in shown for word in ("yaml", "lxml", "uv "))


def test_chat_says_when_the_next_step_needs_a_terminal(project):
    example_history.write(os.environ["HOME"], project)

    assert "experience learn (in a terminal)" in typed("", host="codex")
