from datetime import datetime

import pytest
from filelock import FileLock

from experience.corrections import file_format
from experience.corrections.errors import CorrectionError
from experience.corrections.file_format import Line
from experience.corrections.markdown_file import CorrectionsFile, FileText
from experience.lessons.lesson import Correction


def line(answer):
    return Line(datetime.fromisoformat("2026-03-18 15:30:00"), Correction("错了", "old", answer))


def answers(path):
    return [found.correction.corrected_response for found in file_format.read(FileText.read(path).text)]


@pytest.fixture
def journal(tmp_path):
    return CorrectionsFile(tmp_path / "corrections.md", tmp_path / "archive", max_lines=3)


def test_a_full_file_is_archived_and_no_archive_is_overwritten(journal):
    journal.archive.mkdir()
    (journal.archive / "corrections_2026-03-18.md").write_text("# Somebody else's\n")

    for answer in "abcdefg":
        journal.append(line(answer))

    assert {path.name: answers(path) for path in journal.files()} == {
        "corrections_2026-03-18.md": [],
        "corrections_2026-03-18-2.md": ["a", "b", "c"],
        "corrections_2026-03-18-3.md": ["d", "e", "f"],
        "corrections.md": ["g"],
    }
    assert (journal.archive / "corrections_2026-03-18.md").read_text() == "# Somebody else's\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk"])
def test_a_file_keeps_its_encoding_and_line_endings(journal, encoding):
    before = f"# 纠正\r\n{file_format.write(line('a'))}"
    journal.file.write_bytes(before.encode(encoding))

    journal.append(line("b"))

    assert answers(journal.file) == ["a", "b"]
    assert journal.file.read_bytes().decode(encoding) == f"{before}\r\n{file_format.write(line('b'))}\r\n"


def test_a_damaged_file_is_backed_up_and_keeps_every_readable_line(journal):
    damaged = b"\xff\xfe\x00junk\n" + f"{file_format.write(line('a'))}\na note\n".encode() + b"\x00" * 40
    journal.file.write_bytes(damaged)

    journal.append(line("b"))

    (backup,) = journal.file.parent.glob("*.bak")
    assert backup.read_bytes() == damaged
    assert journal.file.read_text("utf-8").splitlines() == [
        file_format.write(line("a")),
        "a note",
        file_format.write(line("b")),
    ]


@pytest.mark.parametrize("cut", [23, 24, 26, 27, 29, 30])
def test_a_line_torn_within_a_character_does_not_pass_for_another_encoding(journal, cut):
    whole = f"{file_format.write(line('a'))}\n".encode()
    journal.file.write_bytes(whole + whole[:cut])

    journal.append(line("b"))

    assert answers(journal.file) == ["a", "b"]
    assert FileText.read(journal.file).encoding == "utf_8"


def test_a_writer_waits_for_the_lock_and_then_says_why_it_gave_up(journal):
    with FileLock(f"{journal.file}.lock"), pytest.raises(CorrectionError, match=r"E001.*locked by another process"):
        journal.append(line("a"), patience=0.01)

    assert not journal.file.exists()
