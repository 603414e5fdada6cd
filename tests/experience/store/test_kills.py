import json
import os
import subprocess
import sys
from contextlib import closing

from experience import Library
from experience.store import backups, database
from tests.experience.store import writer
from tests.support import REPOSITORY, need


def test_writers_killed_at_200_points_lose_nothing_that_they_acknowledged(tmp_path):
    need(hasattr(os, "fork"), "the writers are forked")
    command = [sys.executable, "-m", writer.__name__, tmp_path]
    printed = subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE).stdout
    deaths = list(map(json.loads, printed.splitlines()))

    assert [death["killed"] for death in deaths] == [True] * 200
    assert sum(bool(death["acknowledged"]) for death in deaths) > 50
    for death in deaths:
        home = tmp_path / death["home"]
        if not was_migrated(home):
            check(home, dict(death["acknowledged"]))


def was_migrated(home):
    with closing(database.open_file(database.path_in(str(home)), "mode=rw")) as db:
        assert backups.damage_in(db) == ""
        columns = [name for _, name, *_ in db.execute("PRAGMA table_info(lessons)")]
        assert ("extra" in columns) == (database.version_of(db) > database.FORMAT)
        assert db.execute("SELECT count(*) FROM lessons").fetchone()[0] >= writer.LESSONS
        return "extra" in columns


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
