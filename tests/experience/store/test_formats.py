"""Every release opens the store of every earlier one."""

import shutil
from contextlib import closing

import pytest

from experience.store import database
from tests.acts import NO_YAML, given, missing_module
from tests.experience.store import sample


@pytest.fixture(autouse=True, params=range(1, database.FORMAT + 1), ids="format {}".format)
def old_store(request, home):
    home.mkdir(mode=0o700)
    shutil.copyfile(sample.path_of(request.param), home / database.FILE)


def test_its_lessons_are_read_and_recalled(data):
    assert data("doctor")["ok"]
    assert [one["status"] for one in data("list")] == ["verified", "superseded", "candidate", "verified"]
    assert "it was dropped" in [change["reason"] for change in data("show", "2")["history"]]
    assert "uv add yaml" in given(NO_YAML)
    assert "make gen" in given("构建前要生成代码吗")


def test_its_vetoes_hold_and_its_lessons_gather_evidence():
    assert missing_module("lxml", session="later").failed_gates == ["G8"]
    assert missing_module("numpy", session="still-later").outcome == "merged"


def test_it_ends_up_with_the_tables_of_a_new_store(library):
    """A change to a released format's scripts fails here: it needs a migration of its own."""
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    with closing(database.in_memory()) as new:
        assert library.store.db.execute(schema).fetchall() == new.execute(schema).fetchall()
