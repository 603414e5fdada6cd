"""Invented episodes from many ecosystems. They pin what the rules do, and are no evidence that a rule is needed."""

import pytest

from tests.gates.story_format import lesson, lessons, stories


def told(pattern):
    return pytest.mark.parametrize("story", list(stories(pattern)), ids=lambda story: story.name)


def offered(story):
    return [each for each in lessons(story.text) if not each.remedy.doubt]


def is_judged_rightly(story):
    learned = lessons(story.text) if story.expected else offered(story)
    advice = ["\n".join([each.title, *each.steps]) for each in learned]
    return len(advice) == bool(story.expected) and all(words in advice[0] for words in story.expected)


@told("lessons-*.txt")
def test_a_reusable_fix_becomes_one_short_lesson(story):
    learned = lesson(story.text)

    assert [words for words in story.expected if words not in "\n".join([learned.title, *learned.steps])] == []
    assert len(learned.title) <= 180
    assert len(learned.steps) <= 4
    assert "/home/ada" not in str(learned[:5])


@told("ordinary-*.txt")
def test_an_ordinary_failure_offers_nothing(story):
    assert [each.title for each in offered(story)] == []


@told("limits.txt")
@pytest.mark.xfail(strict=True, reason="a known limit of the rules")
def test_what_the_rules_still_get_wrong(story):
    assert is_judged_rightly(story)
