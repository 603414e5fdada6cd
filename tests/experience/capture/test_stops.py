"""Capture at the end of each turn, and the settings that bear on it."""

from datetime import timedelta

import pytest
import zstandard
from freezegun import freeze_time
from hypothesis import given, settings
from hypothesis import strategies as st

from experience import Library, capture
from experience.capture.reading import CONTEXT_BYTES, USUAL_TURN_CALLS
from experience.sharing import publishing
from experience.store import cursors
from experience.store.episodes import refused
from tests.builders import HOSTS, answered, asked, edited, failed, ran, story
from tests.experience.capture.stories import chores, fix, fixing, knowledge, missing

every_host = pytest.mark.parametrize("host", HOSTS)
LONG = (
    *fix(),
    *(asked("Format it"), failed("just fmt", "bash: just: command not found"), answered("It is missing.")),
    *(asked("Never use npm here, always use pnpm"), ran("cargo fmt"), *chores(9)),
    *(missing("toml"), failed("pip install toml", "error: externally-managed-environment"), missing("toml")),
    *(*chores(9), ran("uv add toml"), ran("pytest", "3 passed")),
    *(failed("pytest", "AssertionError: 1 != 2"), edited("app.py"), ran("pytest", "3 passed"), missing("gone")),
)


@every_host
@settings(max_examples=12)
@given(cuts=st.lists(st.floats(0, 1), max_size=12))
def test_stopping_anywhere_and_often_teaches_what_one_learn_does(tmp_path_factory, host, cuts):
    folder = tmp_path_factory.mktemp("stops")
    path, content = folder / "session.jsonl", story(*LONG, host=host).text.encode()

    with Library(folder / "live") as live, Library(folder / "later") as later:
        for cut in [*sorted(cuts), 1]:
            path.write_bytes(content[: round(cut * len(content))])
            capture.after_turn(live, str(path))
        capture.learn(later, [str(path)])

        assert knowledge(live) == knowledge(later)
        assert len(knowledge(live)) >= 4


@every_host
def test_a_failure_waits_for_its_fix_in_a_later_turn(library, stop, host):
    first = story(asked("Run the tests"), missing(), answered("Shall I install it?"), host=host)
    second = first.then(asked("Yes"), ran("uv add yaml"), ran("pytest", "3 passed"))

    assert stop(first) == ["refused"]
    assert capture.latest(library).episodes[0].failed_gates[0] in ("G2", "G4")
    assert stop(second) == ["created"]
    assert stop(second) == []
    latest = capture.latest(library)
    assert ([one.outcome for one in latest.episodes], latest.stops) == (["created"], 3)


@every_host
def test_a_stop_also_captures_the_turns_subagents(stop, host):
    root = story(asked("Delegate it"), host=host)
    root.subagent(*fix()).write()

    assert stop(root) == ["created"]


def test_a_compressed_session_is_followed_frame_by_frame(library, tmp_path):
    path, outcomes = tmp_path / "session.v4.jsonl.zstd", []

    for line in story(*fix(), *fix("toml"), host="dsh").text.encode().splitlines(keepends=True):
        frame = zstandard.compress(line)
        for half in (frame[:20], frame[20:]):
            with path.open("ab") as file:
                file.write(half)
            outcomes += [one.outcome for one in capture.after_turn(library, str(path))]

    assert outcomes == ["refused", "created"] * 2


@pytest.mark.parametrize("steps", [fix("toml"), (*fix("toml"), *chores(40))], ids=["shorter", "longer"])
def test_a_file_that_was_rewritten_is_read_from_its_start(library, stop, steps):
    path = story(*chores(10), *fix()).write()
    capture.after_turn(library, str(path))

    path.write_text(story(*steps, session="b").text)

    assert [one.outcome for one in capture.after_turn(library, str(path))] == ["created"]


def test_a_file_that_was_cut_back_and_grows_again_counts_nothing_twice(library, stop):
    told = fixing()
    stop(told.then(*chores(10)))

    assert stop(told) == []
    assert stop(told.then(*chores(20), *fix("toml"))) == ["created"]


@pytest.mark.parametrize("content", [None, b"", b'{"type": "us'])
def test_a_transcript_that_is_not_there_yet_is_no_error(library, tmp_path, content):
    if content is not None:
        (tmp_path / "new.jsonl").write_bytes(content)

    assert capture.after_turn(library, str(tmp_path / "new.jsonl")) == []


def test_with_capture_off_only_learn_learns(library, configure, stop, learn):
    configure(capture=False)
    told = fixing()

    assert stop(told) == capture.follow(library, str(told.write())) == capture.catch_up(library) == []
    assert learn(told).episodes[0].outcome == "created"


def test_a_stop_takes_in_what_the_team_has_shared(library, stop, tmp_path):
    with Library(tmp_path / "colleague") as theirs:
        lesson = theirs.teach("Sync before testing", ["uv sync"])
        publishing.write(theirs, publishing.prepare(theirs, theirs.get(lesson.id)))

    stop(story(asked("hello")))

    assert [(one.title, one.status) for one in library.lessons()] == [(lesson.title, "candidate")]


def test_a_stop_does_not_read_a_huge_output_again_for_the_sake_of_context(library, stop):
    told = story(ran("npm install"), ran("cat build.log", "compiled\n" * CONTEXT_BYTES), ran("npm ci"))
    stop(told)

    cursor = cursors.load(library.store, str(told.write()))
    stop(told.then(asked("Never use npm here, always use pnpm")))

    assert cursor.read - cursor.resume == CONTEXT_BYTES
    assert library.lessons()[0].correction.agent_response == "npm ci"


def backlog():
    return story(*chores(USUAL_TURN_CALLS), *fix(), *chores(USUAL_TURN_CALLS), *fix("toml"))


def test_given_time_a_stop_reads_everything(configure, stop):
    configure(captureBudgetMs=60_000)

    assert stop(backlog()) == ["created", "created"]


@pytest.mark.parametrize("later", ["stop", "another session's stop", "review", "learn"])
def test_out_of_time_a_stop_takes_the_latest_turn_and_leaves_the_rest_for_later(library, configure, stop, later):
    configure(captureBudgetMs=0)
    told = backlog()

    assert stop(told) == ["created"]
    assert "toml" in library.lessons()[0].symptom

    if later == "stop":
        stop(told)
    elif later == "another session's stop":
        configure(captureBudgetMs=60_000)
        stop(story(asked("hello"), session="b"))
    else:
        capture.catch_up(library) if later == "review" else capture.learn(library, [])
    assert [lesson.sessions for lesson in library.lessons()] == [1, 1]


def test_left_over_work_whose_file_is_gone_is_dropped(library, configure, stop):
    configure(captureBudgetMs=0)
    stop(backlog())

    backlog().write().unlink()

    assert capture.catch_up(library) == []
    assert library.store.select("SELECT * FROM cursors") == []


def test_past_the_daily_limit_a_new_lesson_waits_for_tomorrow_and_evidence_does_not(library, configure, stop):
    configure(dailyLimit=1)
    with freeze_time("2026-03-01 12:00") as clock:
        waiting = fixing("toml", session="b")

        assert [stop(fixing()), stop(waiting), stop(fixing(session="c"))] == [["created"], ["deferred"], ["merged"]]

        waiting.write().unlink()
        clock.tick(timedelta(days=1))
        (released,) = capture.catch_up(library)

    assert (released.outcome, released.failed_gates) == ("created", [])
    assert "uv add toml" in library.get(released.lesson).steps[0]


def test_the_daily_limit_does_not_hold_learn_back(configure, stop, learn):
    configure(dailyLimit=0)

    assert stop(fixing()) == ["deferred"]
    assert [one.outcome for one in learn(fixing("toml", session="b")).episodes] == ["created", "created"]


@pytest.mark.parametrize(("key", "tight"), [("maxCalls", 4), ("maxRecordChars", 30)])
def test_an_episode_over_a_limit_is_refused_until_that_is_raised(library, configure, learn, key, tight):
    told = story(missing(), *chores(3), ran("uv add yaml"), ran("pytest", "3 passed"))
    configure(**{key: tight})

    assert learn(told).episodes[0].failed_gates == ["G6"]
    assert [one.failed_gates for one in refused(library.store, library.project)] == [["G6"]]

    configure(**{key: 1000})
    assert learn(told, again=True).episodes[0].outcome == "created"
    assert refused(library.store, library.project) == []
