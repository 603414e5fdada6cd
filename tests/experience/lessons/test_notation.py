import pytest
from hypothesis import given
from hypothesis import strategies as st

from experience import ExperienceError, Text, textfile
from experience.lessons import markdown, notation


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


lines = st.text("ab #-*1.`>张\t\\_@<", min_size=1, max_size=8).map(str.strip).filter(bool)
parts = st.lists(lines, min_size=1, max_size=3).map("\n".join)
items = st.lists(parts, max_size=3).map(tuple)


@given(st.builds(Text, lines, items, parts | st.just(""), items, items), st.booleans())
def test_a_page_reads_back_as_it_was_written(text, blanks):
    assert notation.from_page(notation.to_page(text, blanks)) == text


@given(st.builds(Text, lines, items, parts | st.just(""), items, items))
def test_so_does_one_that_is_quoted_for_markdown(text):
    assert markdown.unquoted(notation.from_page(notation.to_page(markdown.quoted(text)))) == text


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("touch __init__.py", "`touch __init__.py`"),
        ("echo `date`", "`` echo `date` ``"),
        ("a\n```", "````\na\n```\n````"),
    ],
)
def test_code_is_closed_by_nothing_that_it_holds(text, code):
    assert markdown.code(text) == code


def test_prose_keeps_its_own_code_and_nothing_else_is_live():
    assert markdown.prose("Send @a.json, `*.py` or <b> to __main__ by my_tool") == (
        r"Send \@a.json, `*.py` or \<b> to \_\_main\_\_ by my_tool"
    )


@pytest.mark.parametrize(
    ("listed", "steps"),
    [
        ("- do not\n  run it\n- test", ("do not run it", "test")),
        ("1. do not\nrun it\n2. test", ("do not run it", "test")),
        ("* do not\n\trun it", ("do not run it",)),
        ("- run\n  ```\n  a\n  - b\n  ```\n- test", ("run\n```\na\n- b\n```", "test")),
        ("1. cd web\n   make", ("cd web\nmake",)),
        ("make\nmake test", ("make", "make test")),
        ("- run\n```\nmake\n```", ("run", "make")),
    ],
)
def test_a_wrapped_list_item_is_one_step(listed, steps):
    assert notation.from_page(f"# T\n## Steps\n{listed}").steps == steps


def test_a_page_may_have_fences_and_the_spaces_that_editors_leave():
    page = "#\u00a0T\n## Symptom\n```text\nboom\n```\n## Steps\n1.\tmake\n## Did\u00a0not  work\n-\u00a0wait"

    assert notation.from_page(page) == Text("T", ("make",), "boom", ("wait",))


@pytest.mark.parametrize("unseen", ["\x1b[2J", "\r", "\x9b", "\u202e", "\u200b", "\U000e0041", "\u3164", "\x00"])
def test_what_draws_nothing_is_spelled_out(unseen):
    shown = textfile.visible(f"模块 a{unseen}b")

    assert shown.startswith("模块 a\\")
    assert shown.isprintable()
