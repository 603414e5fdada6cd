import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from commands.cli import chat
from tests.acts import NO_YAML, given, missing_module, typed

MODULES = ("yaml", "lxml", "numpy", "redis", "httpx", "pandas", "scipy")


def test_approve_echoes_the_text_that_it_approved():
    missing_module()

    reply = typed("approve 1")

    assert reply.startswith("Approved exp-1.")
    assert all(f"  | {line}" in reply for line in given(NO_YAML).split("\n")[2:-1])


def test_approve_all_takes_what_this_chat_last_listed_and_counts_the_rest(library):
    for module in MODULES:
        missing_module(module)
    assert "Read it first" in typed("review --approve-all")
    typed("review")
    assert "Read it first" in typed("review --approve-all", session="another")

    reply = typed("review --approve-all")

    assert (len(library.lessons("verified")), "2 more to review" in reply) == (5, True)


def test_a_listed_lesson_can_be_edited_and_then_approved(library):
    missing_module()
    typed("review")

    typed("edit 1 Don't use bare pytest || uv run pytest -k 'a; b'；echo \"ok\"")
    typed("approve exp-1")

    lesson = library.get(1)
    assert (lesson.status, lesson.title) == ("verified", "Don't use bare pytest")
    assert lesson.steps == ("uv run pytest -k 'a; b'", 'echo "ok"')


def test_teaching_needs_no_quotes_and_is_verified_and_pinned(library):
    typed("teach --everywhere 先构建 || make --jobs 4；make test --json")

    lesson = library.get(1)
    assert (lesson.status, lesson.pinned, lesson.project) == ("verified", True, None)
    assert lesson.steps == ("make --jobs 4", "make test --json")


@pytest.mark.parametrize("words", ["review -i", "ui", "learn", "watch", "mcp", "import x.json"])
def test_what_needs_a_terminal_answers_with_the_terminal_command(words):
    assert typed(words) == f"Run this in a terminal: experience {words}"


@pytest.mark.parametrize(("host", "prefix"), [("claude-code", "/experience"), ("codex", "$memory"), ("dsh", "/memory")])
def test_hints_are_in_the_hosts_own_words(host, prefix):
    missing_module()

    assert f"{prefix} approve exp-1" in typed("review", host=host)


def test_a_chat_that_nobody_attends_may_read_and_no_more(library):
    missing_module()

    assert "exp-1" in typed("list", person=False)
    assert "Only a person" in typed("approve 1", person=False)
    assert library.get(1).status == "candidate"


@for_any(st.sampled_from(["teach", "edit", "why", "show", "supersede", ""]), st.text("ab 1'\"\\-|;\n=", max_size=30))
def test_any_typing_splits_into_words(verb, rest):
    words = chat.split(f"{verb} {rest}")

    assert words[:1] == [verb] or not verb


def test_approving_a_listed_lesson_does_not_take_back_a_later_rejection_unasked(library):
    missing_module()
    typed("review")
    library.reject(1)

    assert "exp-1 is now rejected" in typed("approve 1")
    assert library.get(1).vetoed
    assert "Approved exp-1" in typed("approve 1")


def test_a_rejection_in_the_same_chat_is_taken_back_at_once():
    missing_module()
    typed("review")
    typed("reject 1")

    assert "Approved exp-1" in typed("approve 1")


def test_approve_takes_all_that_were_listed_as_review_does(library):
    for module in MODULES:
        missing_module(module)
    assert "Read it first" in typed("approve --approve-all")
    typed("review")

    reply = typed("approve --approve-all")

    assert (len(library.lessons("verified")), "2 more to review" in reply) == (5, True)
