"""Invented episodes from many ecosystems. Each batch was written before the rules had seen it."""

import pytest

from tests.gates.story_format import lesson, lessons, stories


def told(pattern):
    return pytest.mark.parametrize("story", list(stories(pattern)), ids=lambda story: story.name)


def is_judged_rightly(story):
    advice = ["\n".join([each.title, *each.steps]) for each in lessons(story.text)]
    return len(advice) == bool(story.expected) and all(words in advice[0] for words in story.expected)


@told("lessons-*.txt")
def test_a_reusable_fix_becomes_one_short_lesson(story):
    learned = lesson(story.text)

    assert [words for words in story.expected if words not in "\n".join([learned.title, *learned.steps])] == []
    assert len(learned.title) <= 180
    assert len(learned.steps) <= 4
    assert "/home/ada" not in str(learned[:5])


@told("ordinary-*.txt")
def test_an_ordinary_failure_teaches_nothing(story):
    assert [each.title for each in lessons(story.text)] == []


@told("limits.txt")
@pytest.mark.xfail(strict=True, reason="a known limit of the rules")
def test_what_the_rules_still_get_wrong(story):
    assert is_judged_rightly(story)
