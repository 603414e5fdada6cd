import os
import sqlite3
import stat
from contextlib import closing

import pytest

from experience import Library, StoreError
from experience.store import backups, database, migrations
from tests.acts import NO_YAML, given, missing_module, typed
from tests.support import posix_only


def sql(home, statement):
    with closing(sqlite3.connect(home / "store.db", isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def scribble(path, at):
    with open(path, "r+b") as file:
        file.seek(at)
        file.write(b"\xde\xad" * 3000)


DAMAGES = {
    "its header": lambda path: scribble(path, 0),
    "its pages": lambda path: scribble(path, 4096),
    "cut in half": lambda path: os.truncate(path, path.stat().st_size // 2),
    "emptied": lambda path: os.truncate(path, 0),
    "a table dropped": lambda path: sql(path.parent, "DROP TABLE evidence"),
}


@pytest.fixture
def approved():
    missing_module()
    typed("approve 1")


@posix_only("permission bits")
@pytest.mark.usefixtures("approved")
def test_the_store_is_versioned_in_wal_mode_and_private(home):
    typed("config set maxCalls 9")

    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in (home, *home.rglob("*"))}

    assert modes == {(True, 0o700), (False, 0o600)}
    assert (sql(home, "PRAGMA journal_mode"), sql(home, "PRAGMA user_version")) == ([("wal",)], [(database.FORMAT,)])


@posix_only("permission bits")
@pytest.mark.parametrize(("holds", "mode"), [("config.json", 0o700), ("holiday.jpg", 0o755)])
def test_a_home_made_beforehand_is_made_private_unless_it_has_other_uses(home, holds, mode):
    home.mkdir()
    home.chmod(0o755)
    (home / holds).touch()

    missing_module()

    assert stat.S_IMODE(home.stat().st_mode) == mode


@pytest.mark.usefixtures("approved")
def test_looking_in_chat_rotates_no_backup_out(home):
    before = database.backups_in(str(home))

    typed("review")

    assert database.backups_in(str(home)) == before


@pytest.mark.usefixtures("approved")
@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_is_left_alone_until_repair_restores_the_newest_good_state(run, data, home, damage):
    DAMAGES[damage](home / "store.db")
    damaged = (home / "store.db").read_bytes()

    assert run("show", "1").code == 2
    doctor = run("doctor")
    assert (doctor.code, "doctor --repair" in doctor.out) == (1, True)
    assert (home / "store.db").read_bytes() == damaged

    repaired = data("doctor", "--repair")
    assert repaired["ok"]
    assert (home / repaired["repaired"]["set_aside"]).read_bytes() == damaged
    assert "uv run pytest" in given(NO_YAML)


@pytest.mark.usefixtures("approved")
def test_a_store_that_is_gone_is_restored_from_its_backups(run, data, home):
    (home / "store.db").unlink()

    assert run("doctor").code == 1
    assert data("doctor", "--repair")["ok"]
    assert data("show", "1")["status"] == "verified"


def test_a_home_that_is_a_file_is_named(run, home):
    home.touch()

    assert run("list") == (2, "", f"{home} is not a folder. Set EXPERIENCE_HOME to one.\n")


@pytest.mark.usefixtures("approved")
def test_a_damaged_backup_is_passed_over(data, home):
    typed("pin 1")
    newest, older, *_ = database.backups_in(str(home))
    for path in (newest, home / "store.db"):
        scribble(path, 0)

    assert data("doctor", "--repair")["repaired"]["restored"] == older
    assert data("show", "1")["status"] == "verified"


@pytest.mark.usefixtures("approved")
def test_a_few_backups_rotate_and_a_sound_store_is_not_repaired(data, home):
    for verb in ("pin", "unpin") * 3:
        typed(f"{verb} 1")

    assert len(list((home / "backups").iterdir())) == backups.KEPT
    assert data("doctor", "--repair")["repaired"] is None


@pytest.mark.usefixtures("approved")
def test_a_store_from_a_newer_release_is_refused_untouched(run, home):
    sql(home, "PRAGMA user_version = 99")
    before = (home / "store.db").read_bytes()

    for words in (["list"], ["reject", "1"], ["doctor", "--repair"]):
        ran = run(*words)
        assert (ran.code, "newer version" in ran.err) == (2, True)
    assert (run("doctor").code, (home / "store.db").read_bytes()) == (1, before)


@pytest.mark.usefixtures("approved")
def test_a_migration_runs_whole_or_not_at_all(home, tmp_path, monkeypatch):
    now, following = database.FORMAT, tmp_path / f"format{database.FORMAT + 1}"
    following.mkdir()
    monkeypatch.setattr(migrations, "FOLDER", tmp_path)
    monkeypatch.setattr(database, "FORMAT", now + 1)
    (following / "1.sql").write_text("CREATE TABLE extra (a);\n")

    (following / "2.py").write_text("def migrate(db): db.execute('NONSENSE')")
    with pytest.raises(StoreError):
        database.connect(str(home))
    assert sql(home, "PRAGMA user_version") == [(now,)]

    (following / "2.py").write_text("def migrate(db): db.execute('INSERT INTO extra VALUES (?)', [6 * 7])")
    assert given(NO_YAML)
    assert sql(home, "PRAGMA user_version") == [(now + 1,)]
    assert sql(home, "SELECT a FROM extra") == [(42,)]


@pytest.mark.usefixtures("approved")
def test_a_locked_store_says_so_and_can_still_be_read(library, home):
    with library.store.writing(), Library(patience=0) as other:
        with pytest.raises(StoreError, match="locked by another process"):
            other.pin(1)
        assert other.get(1).status == "verified"
