"""The whole protocol, with each worker a process of its own."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.builders import asked, ran, story
from tests.experience.articles.scripted import EDIT, ERROR, EVIDENCE, FAILURE, PASS
from tests.support import REPOSITORY


@pytest.fixture
def start(tmp_path):
    started = []

    def four_workers(run, *mishaps, hang_after=10_000):
        for name in mishaps:
            (tmp_path / name).touch()
        command = [sys.executable, "-m", "tests.experience.articles.scripted", run.folder, tmp_path, str(hang_after)]
        environment = os.environ | {"PYTHONPATH": str(REPOSITORY)}
        started.extend(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(4))
        return started[-4:]

    yield four_workers
    for worker in started:
        worker.kill()
        worker.communicate()


def logs(first, count):
    return [ran(f"cat {number}.log", f"imported and checked row {number}\n" * 110) for number in range(first, count)]


def test_four_workers_get_through_a_killed_run_a_413_a_death_and_a_fabrication(prepare, start, article, tmp_path):
    secret = "ghp_" + "Zq8" * 12
    steps = [*logs(0, 8), FAILURE, *logs(8, 16), ran("env", f"GH={secret}"), EDIT, *logs(16, 24), PASS]
    source = story(asked("Please fix the invoices"), *steps).write()
    run = prepare(source)

    first = start(run, hang_after=2)
    held = [json.loads(worker.stdout.readline())["claim"] for worker in first]
    assert len(set(held) - {None}) == 4
    assert run("claim") == {"claim": None, "next": "wait"}
    for worker in first:
        worker.kill()

    resumed = prepare(source).prepared
    assert resumed["resumed"]
    assert (resumed["status"]["tasks"]["done"], resumed["status"]["tasks"]["claimed"]) == (8, 4)
    assert "Chunks are missing" in str(run.finalize(dict.fromkeys(EVIDENCE, "c1"), code=2))
    run("requeue")
    assert "not held" in str(run.mark({"claim": held[0]}, {"cards": []}, code=2))

    second = start(run, "death", "413", "fabrication")
    assert sorted(worker.wait(timeout=60) for worker in second) == [0, 0, 0, 9]
    assert not [name for name in ("death", "413", "fabrication") if (tmp_path / name).exists()]

    status = run("status")
    assert (status["next"], status["tasks"]["split"], status["tasks"]["failed"]) == ("write", 1, 0)
    with closing(sqlite3.connect(run.folder / "state.db")) as db:
        assert db.execute("SELECT count(*) FROM cards").fetchone()[0] > 40 > len(status["cards"])
    kept = b"".join(path.read_bytes() for path in run.folder.rglob("*") if path.is_file())
    assert secret.encode() not in kept
    assert b"flawlessly" not in kept

    cards = {card["role"]: name for name, card in status["cards"].items()}
    assert "not in the source" in str(run.finalize(cards, code=2, verification="> 999 passed, flawlessly"))
    written = Path(run.finalize(cards)["path"])
    assert ERROR in written.read_text(encoding="utf-8")
    assert article("scan", written) == {"findings": []}
    assert run("status")["next"] == "clean"
    run("clean")
    assert not run.folder.exists()
    assert written.exists()
