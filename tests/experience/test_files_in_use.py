"""Windows neither replaces nor moves a file that is open."""

import os
from contextlib import suppress

import pytest

from experience import CorrectionError, CorrectionLogger, StoreError, textfile
from experience.store import repair
from tests.support import WINDOWS

pytestmark = pytest.mark.skipif(not WINDOWS, reason="Windows only: files that are held")


def test_a_file_is_replaced_once_its_reader_is_done(project, monkeypatch):
    (project / "AGENTS.md").write_text("old")

    with open("AGENTS.md") as reader:
        monkeypatch.setattr("time.sleep", lambda _: reader.close())
        textfile.replace("AGENTS.md", "new")

    assert (project / "AGENTS.md").read_text() == "new"


def test_a_file_that_stays_open_is_left_as_it_was(project):
    (project / "AGENTS.md").write_text("old")

    with open("AGENTS.md"), pytest.raises(PermissionError):
        textfile.replace("AGENTS.md", "new")

    assert {path.name: path.read_text() for path in project.glob("AGENTS*")} == {"AGENTS.md": "old"}


def test_a_store_that_is_open_is_not_repaired_and_the_person_is_told_why(library, home):
    library.teach("Build first", ["make"])
    before = sorted(os.listdir(home))

    with pytest.raises(StoreError, match="Close your agents"):
        repair.repair(str(home))

    assert sorted(os.listdir(home)) == before


def test_a_full_corrections_file_that_is_open_is_not_archived_twice(library, home):
    file = home.parent / "self-improving" / "corrections.md"
    file.parent.mkdir()
    library.configure("correctionsMaxLines", 1)
    logger = CorrectionLogger()
    logger.log_correction("wrong port", "80", "8080")

    with file.open(), suppress(CorrectionError):
        logger.log_correction("wrong host", "a", "b")
    logger.log_correction("wrong user", "root", "app")

    assert sum(path.read_bytes().count(b"wrong port") for path in file.parent.rglob("*.md")) == 1
