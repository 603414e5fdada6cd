import os
from pathlib import Path

from experience.lessons import lifecycle


def test_it_passes_in_an_agents_shell_and_leaves_the_home_alone(run, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")

    ran = run("selftest")

    assert (ran.code, ran.out.splitlines()[-1]) == (0, "7 passed, 0 failed")
    assert list(Path(os.environ["HOME"]).iterdir()) == []


def test_it_fails_when_the_loop_is_broken(run, monkeypatch):
    monkeypatch.setattr(lifecycle, "retired", lambda lesson, status: lesson)

    ran = run("selftest")

    assert (ran.code, "FAIL supersede" in ran.out) == (1, True)
