"""A root session counts once, and a lesson belongs to its project and its platform."""

import shutil
import sys

import pytest

from experience import capture
from experience.review.mistakes import most_repeated
from tests.builders import HOSTS, asked, ran, story
from tests.experience.capture.stories import fix, fixing, knowledge, missing

every_host = pytest.mark.parametrize("host", HOSTS)


def sessions(library):
    return [lesson.sessions for lesson in library.lessons(all_projects=True)]


@every_host
def test_a_fix_becomes_a_candidate_with_every_gates_verdict(library, learn, host):
    (episode,) = learn(fixing(host=host)).episodes

    lesson = library.get(episode.lesson)
    assert (episode.outcome, lesson.status, lesson.platform) == ("created", "candidate", sys.platform)
    assert lesson.symptom == "ModuleNotFoundError: No module named 'yaml'"
    assert "uv add yaml" in lesson.steps[0]
    assert [verdict.gate for verdict in library.evidence(lesson.id)[0].verdicts] == [f"G{n}" for n in range(1, 9)]


def test_three_hosts_confirm_one_lesson(library, learn):
    learned = learn(*(fixing(host=host, session=host) for host in HOSTS))

    assert [episode.outcome for episode in learned.episodes] == ["created", "merged", "merged"]
    assert sessions(library) == [3]


@every_host
def test_learning_again_adds_nothing_even_from_a_copy(library, learn, tmp_path, host):
    told = fixing(host=host)
    learn(told)
    before = knowledge(library)

    assert learn(told).episodes == learn(told, again=True).episodes == []
    assert capture.learn(library, [str(shutil.copy(told.write(), tmp_path))]).episodes == []
    assert knowledge(library) == before


@every_host
@pytest.mark.parametrize("order", [1, -1], ids=["parent first", "parent last"])
@pytest.mark.parametrize("kin", ["fork", "fork of a fork", "subagent", "resume"])
def test_a_sessions_kin_that_repeats_the_mistake_is_no_second_session(library, learn, host, order, kin):
    root = fixing(host=host)
    family = {
        "fork": [root.fork("b").then(*fix())],
        "fork of a fork": [root.fork("b"), root.fork("b").fork("c").then(*fix())],
        "subagent": [root.subagent(*fix())],
        "resume": [root.then(*fix())],
    }[kin]

    for told in [root, *family][::order]:
        learn(told)

    assert sessions(library) == [1]


def test_a_copy_that_kept_only_later_calls_is_known_by_them(library, learn, tmp_path):
    root = story(asked("hello"), *fix())
    lines = root.fork("b").then(*fix()).text.splitlines(keepends=True)
    (tmp_path / "resumed.jsonl").write_text("".join(lines[1:]))
    learn(root)

    capture.learn(library, [str(tmp_path / "resumed.jsonl")])

    assert sessions(library) == [1]


def test_a_model_that_merely_counts_its_calls_still_has_distinct_sessions(library):
    for number in (1, 2):
        told = fixing(session=f"s{number}", start=1_750_000_000 + 60 * number)
        path, ids = told.write(), [word for word in told.text.split('"') if word.startswith("toolu_")]
        text = told.text
        for index, id in enumerate(dict.fromkeys(ids)):
            text = text.replace(id, f"call_{index}")
        path.write_text(text)
        capture.learn(library, [str(path)])

    assert sessions(library) == [2]


def test_a_rejected_fix_is_not_learned_again(library, learn):
    library.reject(learn(fixing()).episodes[0].lesson)

    (again,) = learn(fixing(session="b")).episodes

    assert (again.outcome, again.failed_gates, sessions(library)) == ("refused", ["G8"], [1])


def test_a_subfolder_is_the_same_project_and_a_namesake_is_not(library, learn, project, tmp_path):
    (project / "web").mkdir()
    (tmp_path / "b" / "app" / ".git").mkdir(parents=True)

    learn(fixing(), fixing(session="b", folder=project / "web"), fixing(session="c", folder=tmp_path / "b" / "app"))

    assert sessions(library) == [2, 1]
    assert len(library.lessons()) == 1


def test_a_folder_that_is_gone_belongs_to_its_remote_or_the_repository_above(library, learn, project):
    (project / ".git" / "config").write_text('[remote "origin"]\n\turl = git@example.org:ada/app.git\n')
    elsewhere = {"darwin": "/Users/ada/gone", "win32": r"C:\Users\ada\gone"}.get(sys.platform, "/home/ada/gone")

    learn(fixing(), fixing(session="b", host="codex", folder=elsewhere, remote="https://example.org/ada/app"))
    learn(fixing("toml", session="c", folder=project / "deleted-worktree"))

    assert sessions(library) == [2, 1]
    assert {lesson.project for lesson in library.lessons(all_projects=True)} == {"example.org/ada/app"}


def test_platforms_keep_their_own_lessons(library, learn):
    same = {"host": "codex", "remote": "https://example.org/ada/app"}

    learn(fixing(folder="/Users/ada/gone", **same), fixing(folder="/home/ada/gone", session="b", **same))

    assert [lesson.platform for lesson in library.lessons(all_projects=True)] == ["darwin", "linux"]


def test_the_most_repeated_mistakes_are_counted_across_projects(library, learn):
    by = "uv pip install"
    slow = story(missing(), ran("ls"), ran(f"{by} yaml"), ran("pytest", "3 passed"), folder="/home/ada/shop")
    learn(fixing("toml", by, session="t"), fixing(by=by, session="b").then(*fix(by=by)), slow)
    learn(fixing("held", session="h"))

    first, second = most_repeated(library)

    assert (first.times, first.sessions, first.calls, first.projects) == (3, 2, 7, ("app", "shop"))
    assert (second.times, second.lessons) == (1, ("exp-1",))
