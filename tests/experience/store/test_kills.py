import json
import shutil
import subprocess
import sys
from contextlib import closing

from experience import Library
from experience.store import backups, database
from tests.experience.store import sample, writer
from tests.support import REPOSITORY, posix_only


@posix_only("fork")
def test_writers_killed_at_200_points_lose_nothing_that_they_acknowledged(tmp_path):
    command = [sys.executable, "-m", writer.__name__, tmp_path]
    printed = subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE).stdout
    deaths = list(map(json.loads, printed.splitlines()))

    assert [death["killed"] for death in deaths] == [True] * 200
    assert sum(bool(death["acknowledged"]) for death in deaths) > 50
    formats = {death["home"]: format_of(tmp_path / death["home"]) for death in deaths}
    assert {formats[name] for name in formats if name.startswith("migrating")} == set(range(1, database.FORMAT + 1))
    for death in deaths:
        check(tmp_path / death["home"], dict(death["acknowledged"]))


def test_sixteen_writers_race_to_migrate_a_released_store_and_lose_nothing(home):
    home.mkdir()
    shutil.copyfile(sample.path_of(1), home / database.FILE)
    script = (
        "import sys, experience\ninput()\nwith experience.Library() as library: library.teach(sys.argv[1], ['make'])"
    )
    titles = [f"Lesson {number}" for number in range(16)]

    writers = [subprocess.Popen([sys.executable, "-c", script, title], stdin=subprocess.PIPE) for title in titles]
    for one in writers:
        with one.stdin:
            one.stdin.write(b"\n")

    assert [one.wait() for one in writers] == [0] * 16
    check(home, {"exp-1": "verified", "exp-2": "superseded", "exp-3": "candidate"})
    with Library() as library:
        assert {lesson.title for lesson in library.lessons()[4:]} == set(titles)
    with closing(database.open_file(database.backups_in(str(home))[0], "immutable=1")) as newest:
        assert newest.execute("SELECT count(*) FROM lessons").fetchone() == (20,)


def format_of(home):
    with closing(database.open_file(database.path_in(str(home)), "mode=rw")) as db:
        assert backups.damage_in(db) == ""
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        assert ("checkouts" in tables) == ("totals" in tables) == (database.version_of(db) > 1)
        assert db.execute("SELECT count(*) FROM lessons").fetchone()[0] >= writer.LESSONS
        return database.version_of(db)


def check(home, acknowledged):
    with Library(home) as library:
        lessons = library.store.where()
        statuses = {lesson.id: lesson.status for lesson in lessons}
        indexed = [f"exp-{row['lesson']}" for row in library.store.select("SELECT lesson FROM recallable ORDER BY 1")]

        assert acknowledged.items() <= statuses.items(), home
        assert indexed == [lesson.id for lesson in lessons if lesson.status == "verified"]
        assert all(library.history(lesson.id) for lesson in lessons)
        assert all(len(library.evidence(lesson.id)) == lesson.sessions for lesson in lessons)
        assert sum(lesson.origin == "imported" for lesson in lessons) % 3 == 0
    assert not any(map(backups.damage, database.backups_in(str(home))))
