import pytest

from experience.lessons.lesson import Correction, Status
from experience.store.search import search


@pytest.mark.parametrize("text", ["用户身份", "身份", "pytest"])
def test_chinese_and_the_english_within_it_are_found_by_search_and_by_recall(library, known, text):
    known("Another lesson")
    lesson = known("修复用户身份验证后重跑pytest通过")

    assert search(library.store.db, text) == [lesson.number]
    assert library.recall(text) == [lesson]


@pytest.mark.parametrize(
    "text", ["don't", "a/b", "status: done", "retry OR", "C++", "-x AND *", 'say "hi', "NEAR(x\0y)"]
)
def test_query_syntax_is_only_text(library, known, text):
    known("Unrelated")
    lesson = known(f"Mind {text} here".replace("\0", " "))

    assert search(library.store.db, text) == [lesson.number]
    assert library.recall(text) in ([], [lesson])


@pytest.mark.parametrize("text", ['"', "\0", "*", "", "\ud800"])
def test_a_query_without_words_finds_nothing(library, known, text):
    known("Anything")

    assert search(library.store.db, text) == library.recall(text) == []


def test_search_covers_every_status_and_puts_the_best_first(library, known):
    passing = known("Clear the cache", steps=["Then retry the webhook"])
    central = known("Retry the webhook", status=Status.CANDIDATE)

    assert search(library.store.db, "webhook retry") == [central.number, passing.number]
    assert search(library.store.db, "webhook retry", limit=1) == [central.number]


def test_search_can_keep_to_corrections_and_reads_the_whole_exchange(library, known):
    known("The port is busy")
    correction = known("It is 8080", correction=Correction("wrong", "the port is 3000", "It is 8080"))

    assert search(library.store.db, "port", corrections_only=True) == [correction.number]
