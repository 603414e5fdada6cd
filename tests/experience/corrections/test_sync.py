import re

import pytest

from experience import Library
from experience.corrections import scrub, take_in, ways_in
from experience.store import erasure


def line(answer, second=0):
    return f"- 2026-03-18 15:30:{second:02} 用户纠正: 错了 | 代理回应: old | 纠正后: {answer}\n"


def rules(library):
    return [lesson.steps[0] for lesson in library.lessons()]


def test_archives_and_appended_lines_are_taken_in_once_as_candidates(library, logger, file):
    (file.parent / "archive").mkdir()
    (file.parent / "archive" / "corrections_2026\u201101\u201101.md").write_text(line("archived"), "utf-8")
    logger.log_correction("no", "a", "ours")
    with file.open("a", encoding="utf-8") as other_tool:
        other_tool.write(line("theirs"))

    take_in(library)
    file.write_text(file.read_text("utf-8").replace("\n", "\r\n\r\n").replace("-03-", "/03/"), "utf-16")
    take_in(library)

    assert rules(library) == ["archived", "ours", "theirs"]
    assert {lesson.status for lesson in library.lessons()} == {"candidate"}


def test_a_rejected_line_does_not_come_back(library, file):
    file.write_text(line("a"), "utf-8")
    take_in(library)
    library.reject("exp-1")

    file.write_text(line("b") + line("a"), "utf-8")
    take_in(library)

    assert [(lesson.steps[0], lesson.status) for lesson in library.lessons()] == [("a", "rejected"), ("b", "candidate")]


def test_unreadable_lines_are_reported_until_they_are_mended(library, file):
    file.write_text(f"{line('a')}???\n{line('x' * 100_001)}", "utf-8")

    assert [[problem.line for problem in take_in(library)] for _ in range(2)] == [[2, 3], [2, 3]]
    file.write_text(line("a"), "utf-8")
    assert take_in(library) == []


def test_with_no_file_nothing_is_created(home):
    with Library() as library:
        assert take_in(library) == []

    assert list(home.parent.iterdir()) == []


@pytest.mark.parametrize("secret", ["Tr0ub4dor", 'a"b&#c|9'])
def test_a_scrubbed_secret_leaves_every_file_and_brings_no_twin(library, logger, file, secret):
    library.configure("correctionsMaxLines", 1)
    for answer in "ab":
        logger.log_correction(f"it is {secret}", "x", answer, {"note": secret})
    file.write_bytes(file.read_bytes() + b"\0")
    logger.log_correction("no", "x", "c")

    with library.store.writing():
        erasure.erase_from_rows(library.store, re.compile(re.escape(secret)))
    changed = scrub(library, secret)
    take_in(library)

    assert sorted(path.suffix for path in changed) == [".bak", ".md", ".md"]
    assert all(path.read_bytes().count(b"<secret>") == 2 for path in changed)
    assert rules(library) == ["a", "b", "c"]


def test_other_corrections_are_mirrored_only_if_the_file_exists(library, file):
    ways_in.state(library, "use pnpm")
    assert not file.exists()

    file.touch()
    ways_in.state(library, "never edit generated files")
    ways_in.state(library.rehearsal(), "only a dry run")
    take_in(library)

    assert [row.rpartition("纠正后: ")[2] for row in file.read_text("utf-8").splitlines()] == [
        "never edit generated files"
    ]
    assert len(rules(library)) == 2
