import pytest
from hypothesis import given
from hypothesis import strategies as st

from experience import ExperienceError, Text, textfile
from experience.lessons import notation


@pytest.mark.parametrize(
    ("line", "steps"),
    [
        ("T || a; b", ("a", "b")),
        ("T ｜｜ 先构建；再测试；", ("先构建", "再测试")),
        ("T || make || true; don't stop; it's fine", ("make || true", "don't stop", "it's fine")),
        ("T || `cd a; make`; psql -c 'select 1; select 2'", ("`cd a; make`", "psql -c 'select 1; select 2'")),
        (r"T || find . -exec rm {} \; ; ls", (r"find . -exec rm {} \;", "ls")),
    ],
)
def test_steps_are_split_where_a_person_means_them_to_be(line, steps):
    assert notation.from_line(line) == Text("T", steps)


def test_a_line_without_steps_is_told_the_form():
    with pytest.raises(ExperienceError, match=r"TITLE \|\| STEP"):
        notation.from_line("just a title")


lines = st.text("ab #-*1.`>张\t", min_size=1, max_size=8).map(str.strip).filter(bool)
parts = st.lists(lines, min_size=1, max_size=3).map("\n".join)
items = st.lists(parts, max_size=3).map(tuple)


@given(st.builds(Text, lines, items, parts | st.just(""), items, items), st.booleans())
def test_a_page_reads_back_as_it_was_written(text, blanks):
    assert notation.from_page(notation.to_page(text, blanks)) == text


def test_a_page_may_have_fences_and_the_spaces_that_editors_leave():
    page = "#\u00a0T\n## Symptom\n```text\nboom\n```\n## Steps\n1.\tmake\n## Did\u00a0not  work\n-\u00a0wait"

    assert notation.from_page(page) == Text("T", ("make",), "boom", ("wait",))


@pytest.mark.parametrize("unseen", ["\x1b[2J", "\r", "\x9b", "\u202e", "\u200b", "\U000e0041", "\u3164", "\x00"])
def test_what_draws_nothing_is_spelled_out(unseen):
    shown = textfile.visible(f"模块 a{unseen}b")

    assert shown.startswith("模块 a\\")
    assert shown.isprintable()
