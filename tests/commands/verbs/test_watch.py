import json
import shutil
import signal
import subprocess
import time

from experience import Library, capture
from experience.capture.watching import PATIENCE_SECONDS, QUIET_SECONDS, Debouncer, Watcher
from tests.experience.capture.stories import fix, fixing
from tests.support import EXPERIENCE, posix_only


def test_a_file_is_read_once_it_is_quiet():
    debouncer = Debouncer()
    debouncer.note("a", 0)
    debouncer.note("a", 0.5)

    assert [debouncer.due(now) for now in (QUIET_SECONDS, QUIET_SECONDS + 0.5, 99)] == [[], ["a"], []]


def test_a_file_that_is_never_quiet_is_still_read():
    debouncer = Debouncer()
    debouncer.note("a", 0)
    debouncer.note("a", PATIENCE_SECONDS)

    assert debouncer.due(PATIENCE_SECONDS) == ["a"]


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


@posix_only("making a folder anew while the old one is held open")
def test_a_folder_that_is_deleted_and_comes_back_is_watched_again(tmp_path, monkeypatch):
    monkeypatch.setattr("experience.capture.watching.QUIET_SECONDS", 0)
    folder = tmp_path / "runs"
    folder.mkdir()

    with Watcher([str(folder)]) as watcher:
        shutil.rmtree(folder)
        folder.mkdir()
        (folder / "new.jsonl").touch()

        assert eventually(lambda: watcher.grown() == [str(folder / "new.jsonl")])


@posix_only("signals")
def test_it_follows_sessions_as_they_grow_and_counts_nothing_twice_beside_the_hooks():
    under_way = fixing()
    path = under_way.write()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with Library() as library, subprocess.Popen([EXPERIENCE, "watch", "--json"], **pipes) as watch:
        try:
            assert eventually(library.lessons)
            under_way.then(*fix("toml")).write()
            capture.after_turn(library, str(path))
            (path.parent / "junk.jsonl").write_text("junk")
            fixing(host="dsh", session="in a folder that did not exist").write()
            assert eventually(lambda: library.get(1).sessions == 2)
        finally:
            watch.send_signal(signal.SIGINT)
        output, messages = watch.communicate()

        assert [len(library.evidence(lesson.id)) for lesson in library.lessons()] == [2, 1]
    assert watch.returncode == 0
    assert [episode["outcome"] for episode in json.loads(output)["episodes"]] == ["created", "merged"]
    assert "exp-1 new: " in messages


@posix_only("signals")
def test_in_an_agents_shell_it_names_a_new_lesson_by_its_symptom(library, monkeypatch):
    fixing().write()
    monkeypatch.setenv("CLAUDECODE", "1")
    with subprocess.Popen([EXPERIENCE, "watch"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watch:
        try:
            assert eventually(library.lessons)
        finally:
            watch.send_signal(signal.SIGINT)
        _, messages = watch.communicate()

    assert f"exp-1 new: {library.get(1).symptom}\n" in messages


def test_with_capture_off_it_says_how_to_turn_it_on(library, run):
    library.configure("capture", False)

    said = run("watch")

    assert said.code == 2
    assert "config set capture true" in said.err
