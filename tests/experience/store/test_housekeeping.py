"""Backups, repair and pruning."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from experience import Library, StoreError, capture
from experience.store import backups, database, health, housekeeping, pruning
from tests.acts import NO_YAML, given, missing_module, typed
from tests.builders import failed, fixed, story
from tests.support import posix_only


@pytest.fixture(autouse=True)
def approved():
    missing_module()
    typed("approve 1")


def test_a_missing_store_is_damage_and_no_change_rotates_its_backups_away(run, home):
    (home / database.FILE).unlink()
    before = database.backups_in(str(home))

    with pytest.raises(StoreError, match="doctor --repair"):
        given(NO_YAML)
    assert [run("teach", f"New {n} || make", typing="y\n").code for n in range(4)] == [2] * 4
    assert (database.backups_in(str(home)), (home / database.FILE).exists()) == (before, False)

    assert "cannot tell what" in run("doctor", "--repair").out
    assert given(NO_YAML)


def test_with_no_sound_backup_repair_says_so_and_the_store_works_again(run, data, home):
    for path in (*database.backups_in(str(home)), home / database.FILE):
        os.truncate(path, 0)

    assert "every lesson is lost" in run("doctor", "--repair").out
    assert data("list") == []


def test_repair_names_the_changes_that_the_backup_lacks(run, home):
    missing_module("lxml")
    typed("reject 2")
    for newer in database.backups_in(str(home))[:2]:
        os.remove(newer)
    with closing(sqlite3.connect(home / database.FILE)) as db:
        db.execute("DROP TABLE evidence")

    said = run("doctor", "--repair").out

    assert [part in said for part in ("make your own decisions again", "exp-2 learned", "exp-2 rejected")] == [True] * 3


def test_a_failed_backup_is_reported_until_one_succeeds(run, home):
    shutil.rmtree(home / "backups")
    (home / "backups").touch()

    assert "could not be backed up" in typed("pin 1")
    assert (run("doctor").code, "could not be backed up" in run("doctor").out) == (1, True)

    (home / "backups").unlink()
    assert run("doctor", "--repair").code == 0
    assert database.backups_in(str(home))


def test_a_backup_that_runs_out_of_time_stops_leaves_no_draft_and_is_not_tried_at_each_stop(library, home):
    shutil.rmtree(home / "backups")

    assert "longer than a hook may" in housekeeping.tidy(library.store, decided=False, seconds=0)
    assert housekeeping.tidy(library.store, decided=False, seconds=60) == ""
    assert os.listdir(home / "backups") == []


def test_the_next_backup_clears_what_a_killed_one_left(home):
    for name in ("draft.tmp", "draft.tmp-journal", "0a1b2c3d.tmp"):
        (home / "backups" / name).write_text("half")

    typed("pin 1")

    assert {str(path) for path in (home / "backups").iterdir()} == set(database.backups_in(str(home)))


def test_a_backup_dated_in_the_future_does_not_stop_the_daily_ones(home):
    assert not backups.due(str(home))

    os.utime(database.backups_in(str(home))[0], (4e9, 4e9))

    assert backups.due(str(home))


@posix_only("mount points")
@pytest.mark.parametrize(
    ("mount", "warns"),
    [
        ("server:/export on {} type nfs4 (rw,relatime)", True),
        ("//me@server/share on {} (smbfs, nodev, nosuid)", True),
        ("server:/export on {}-other type nfs4 (rw)", False),
        ("server:/export on / type nfs (rw)\n/dev/sda2 on {} type ext4 (rw)", False),
    ],
)
def test_doctor_warns_of_a_network_file_system(run, home, monkeypatch, mount, warns):
    monkeypatch.setattr(health, "_mounts", lambda: f"/dev/sda1 on / type ext4 (rw)\n{mount.format(home.parent)}\n")

    assert ("network file system" in run("doctor").out) == warns


def test_a_windows_share_is_a_network_file_system():
    assert health._file_system(r"\\server\share\experience") == "smb"


@pytest.fixture
def prune(monkeypatch):
    """Prunes all but the latest row of each kind, and returns how many rows each table has left."""

    def prune():
        with monkeypatch.context() as patch, Library() as library:
            patch.setattr(pruning, "BOUNDED", [one._replace(rows=1) for one in pruning.BOUNDED])
            patch.setattr(pruning, "SLACK", 2)
            pruning.prune(library.store)
            return {one.table: len(library.store.select(f"SELECT 1 FROM {one.table}")) for one in pruning.BOUNDED}

    return prune


def test_pruning_changes_no_figure_and_no_lesson(data, prune, library):
    missing_module(session="given")
    for session in ("given", "a", "b", "c", "d", "e"):
        given(NO_YAML, session=session)
    library.store.db.execute("UPDATE injections SET outcome = 'helped', calls_to_green = id WHERE id IN (2, 3, 6)")
    before = data("stats"), data("show", "1")["evidence"], data("show", "1")["history"]

    assert prune()["injections"] == 1
    assert (data("stats"), data("show", "1")["evidence"], data("show", "1")["history"]) == before
    assert (before[0]["injections"], before[0]["calls_with_lesson"]["median"]) == (6, 3)


def test_a_transcript_that_is_read_again_after_pruning_counts_once(library, prune, tmp_path):
    stories = [fixed("pytest", NO_YAML, instead="uv run pytest", session=f"s{n}") for n in range(3)]
    stories += [story(failed("make", f"make: *** Error {n}"), session=f"unmended{n}") for n in range(5)]
    paths = [str(one.write()) for one in stories]
    capture.learn(library, paths)
    before = library.get(1), library.evidence(1)

    assert prune()["episodes"] == 4 + 1
    copies = [shutil.copy(path, tmp_path) for path in paths]
    again = capture.learn(library, copies, again=True)

    assert {one.outcome for one in again.episodes} == {"refused"}
    assert (library.get(1), library.evidence(1)) == before


def test_a_lesson_that_waits_for_the_daily_limit_is_never_pruned(library, prune):
    library.configure("dailyLimit", 0)
    library.configure("captureBudgetMs", 60_000)
    for module in ("lxml", "toml", "numpy"):
        told = fixed("pytest", NO_YAML.replace("yaml", module), by=f"uv add {module}", session=module)
        capture.after_turn(library, str(told.write()))

    prune()

    assert [one.outcome for one in capture.learn(library, []).episodes] == ["created"] * 3
