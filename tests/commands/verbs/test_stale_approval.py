"""A yes in a terminal applies to the lesson as it was shown."""

import click
import pytest

from tests.acts import missing_module
from tests.conftest import Keyboard


@pytest.mark.parametrize("words", ["approve 1", "review --approve-all", "review -i"])
def test_a_lesson_that_was_superseded_while_the_question_waited_stays_so(library, run, monkeypatch, words):
    missing_module()
    monkeypatch.setattr(Keyboard, "readline", lambda _: library.supersede(1) and "y\n")
    monkeypatch.setattr(click, "getchar", lambda: library.supersede(1) and "a")

    ran = run(*words.split(), typing="")

    assert (ran.code, library.get(1).status) == (2, "superseded")
    assert "exp-1 has changed since it was shown, and is now superseded." in ran.err
