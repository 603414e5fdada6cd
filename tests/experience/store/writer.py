"""Writes to stores, in processes that are killed in mid-work: `python -m tests.experience.store.writer FOLDER`.

Each is forked from this one and kills itself at a seeded point: so many steps of SQLite's engine into its work, which
can be in the middle of a statement. It acknowledges each change on a pipe, as a verb would by returning.
"""

import _sqlite3
import json
import os
import random
import shutil
import signal
import sqlite3
import sys
from pathlib import Path

from experience import Library, capture
from experience.exchange import document, merging
from experience.store import backups, database
from tests.builders import fixed
from tests.experience.store import sample

POINTS_EACH = 50
LESSONS = 3


def capturing(folder, acknowledge):
    for path in sorted(folder.glob("later/**/*.jsonl")):
        with Library() as library:
            (finding,) = capture.after_turn(library, str(path))
        acknowledge(finding.lesson, "candidate")


def approving(folder, acknowledge):
    for number in range(1, LESSONS + 1):
        with Library() as library:
            lesson = library.approve(number)
        acknowledge(lesson.id, "verified")


def importing(folder, acknowledge):
    for path in sorted(folder.glob("*.json")):
        with Library() as library:
            added = merging.take_in(library, document.read(str(path)), path.name, trust=True).added
        for lesson_id in added:
            acknowledge(lesson_id, "verified")


def migrating(folder, acknowledge):
    """Starts from a store of the first release."""
    with Library() as library:
        lesson = library.approve(3)
    acknowledge(lesson.id, "verified")


def prepare(folder):
    def sessions(names, under):
        stories = [fixed("pytest", f"No module named '{name}'", by=f"uv add {name}", session=name) for name in names]
        return [str(story.write(folder / under)) for story in stories]

    with Library(folder / "start") as library:
        library.configure("captureBudgetMs", 60_000)
        capture.learn(library, sessions(["lxml", "numpy", "redis"], "earlier"))
    sessions(["httpx", "pandas"], "later")
    for batch in "ab":
        lessons = [
            {"title": f"Build {batch}{n}", "steps": [f"make {batch}{n}"], "status": "verified"} for n in range(3)
        ]
        (folder / f"{batch}.json").write_text(json.dumps(lessons))
    (folder / "released").mkdir()
    shutil.copyfile(sample.path_of(1), folder / "released" / database.FILE)


def run(work, folder, name, fatal_step):
    """Returns what was acknowledged, how many steps were taken if the process lived, and whether it was killed."""
    start = "released" if work is migrating else "start"
    os.environ["EXPERIENCE_HOME"] = str(shutil.copytree(folder / start, folder / name))
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        steps = _dying_at(fatal_step)
        work(folder, lambda *change: os.write(writer, json.dumps(change).encode() + b"\n"))
        os.write(writer, str(steps[0]).encode())
        os._exit(0)
    os.close(writer)
    with open(reader) as pipe:
        *acknowledged, steps = pipe.read().split("\n")
    return list(map(json.loads, acknowledged)), steps, os.WIFSIGNALED(os.waitpid(child, 0)[1])


def _dying_at(fatal_step):
    steps, connect = [0], sqlite3.connect
    backups.damage = lambda path, deadline: ""  # Checking a backup takes many steps too, and writes nothing either.

    def step():
        steps[0] += 1
        if steps[0] == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    def connect_and_count(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("SELECT 1 FROM sqlite_master")  # Reading the schema takes most of the steps, and writes nothing.
        db.set_progress_handler(step, 1)
        return db

    sqlite3.connect = _sqlite3.connect = connect_and_count
    return steps


def main(folder):
    prepare(folder)
    seeded = random.Random(1)
    for work in (capturing, approving, importing, migrating):
        steps = int(run(work, folder, work.__name__, 0)[1])
        for point in seeded.sample(range(1, steps), POINTS_EACH):
            name = f"{work.__name__}-{point}"
            acknowledged, _, killed = run(work, folder, name, point)
            print(json.dumps({"home": name, "acknowledged": acknowledged, "killed": killed}), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
