"""Several processors learn what one does."""

import sys

import pytest

from experience import Library, capture, workers
from experience.capture import learning
from tests.builders import HOSTS, asked
from tests.experience.capture.stories import fixing, knowledge


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "processors", lambda: 2)
    (tmp_path / "junk.jsonl").write_text("junk")
    stories = [fixing(name, host=host, session=host + name) for host in HOSTS for name in ("yaml", "toml")]
    stories += [stories[0].fork("fork").then(asked("Never use npm here, always use pnpm"))]
    return [str(tmp_path / "junk.jsonl"), *(str(one.write()) for one in stories)]


def result(home, files):
    with Library(home) as library:
        learned = capture.learn(library, files)
        return learned.files, learned.episodes, [one.path for one in learned.skipped], knowledge(library)


def test_workers_give_the_same_lessons_under_the_same_ids(files, tmp_path, project, monkeypatch):
    alone = result(tmp_path / "alone", files)
    for name in ("experience.py", "pickle.py"):
        (project / name).write_text("raise SystemExit('a module of the project was imported')")
    scan, left_to_the_parent = learning.scan, []
    monkeypatch.setattr(learning, "scan", lambda *given, **more: left_to_the_parent.append(given[2]) or scan(*given))
    monkeypatch.setattr(workers, "BYTES_EACH", 1)

    assert result(tmp_path / "together", files) == alone
    assert left_to_the_parent == files[:1]


@pytest.mark.parametrize("python", ["/no/such/python", "false"], ids=["cannot start", "dies"])
def test_the_share_of_a_worker_that_fails_is_still_read(files, tmp_path, monkeypatch, python):
    alone = result(tmp_path / "alone", files)
    monkeypatch.setattr(workers, "BYTES_EACH", 1)
    monkeypatch.setattr(sys, "executable", python)

    assert result(tmp_path / "together", files) == alone
