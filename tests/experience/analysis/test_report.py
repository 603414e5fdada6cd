import re

import pytest
from freezegun import freeze_time
from markdown_it import MarkdownIt

from commands.cli.rendering import as_json
from experience import History
from tests.builders import answered, asked, compacted, failed, ran, refused
from tests.experience.analysis.stories import delegated, session


def report():
    with History() as history:
        return history.analyze()


def test_the_first_screen_holds_the_five_costliest_problems():
    for id in "abc":
        session(
            *(failed(f"tool{n}", f"sh: tool{n}: not found", code=127) for n in range(1, 8) for _ in range(n)), id=id
        )

    first_screen, _, rest = report().markdown.partition("## Also worth fixing")

    assert re.findall(r"\d\. \*\*`(\w+)` is not on", first_screen) == [f"tool{n}" for n in (7, 6, 5, 4, 3)]
    assert re.search(r"critical: would save 21 calls, \d+ s; 21 times in 3 sessions of `app`", first_screen)
    assert first_screen.count("`` experience teach") == 5
    assert len(first_screen.splitlines()) <= 24
    assert re.findall(r"^\| `(\w+)` is not on", rest, re.MULTILINE) == ["tool2", "tool1"]


def test_a_finding_says_where_to_look():
    steps = asked("Format"), failed("just fmt", "sh: just: not found", code=127)
    path, _ = (session(*steps, id=id, start=1740830400) for id in "ab")

    text = report().markdown

    assert f"{path.name}:3` `message.content[0].content`: `just: not found`" in text
    assert "Sessions: `b` (2025-03-01), `a` (2025-03-01)" in text


def test_mere_information_is_not_called_worth_fixing():
    session(delegated("Write the parser"))
    assert report().findings
    assert "Nothing needs fixing." in report().markdown


def test_every_failure_and_refusal_is_counted_by_its_kind():
    session(failed("just", "sh: just: not found", code=127), refused("rm a.py"))
    assert report().overview.error_classes == {"missing-program": 1, "user refusal": 1}


def test_a_report_goes_into_a_folder_that_is_named(project):
    assert report().save(path="reports/").startswith("reports/analysis-")


def test_a_report_never_replaces_a_file(project):
    found = report()
    with freeze_time("2026-03-18"):
        first, second = found.save(project), found.save(project)
    assert first == str(project / ".planning" / "kaizen" / "analysis-2026-03-18.md")
    assert second.endswith("analysis-2026-03-18-2.md")


def test_no_secret_reaches_the_report_even_across_a_cut():
    token, password = "ghp_" + "a1B2" * 9, "hunter" + "2x9Q"
    for id, padding in zip("abcd", (0, 70, 280, 1980), strict=True):
        words = f"{'x ' * (padding // 2)}{token} PGPASSWORD={password}"
        steps = [
            asked(f"Deploy {words}"),
            failed(f"deploy {words}", f"error: bad {words}"),
            refused(f"go {words}", words),
        ]
        steps += [ran(token), ran("make"), ran("git push"), *[ran(f"cat {token}.txt {words}")] * 3, compacted()]
        session(*steps, delegated(words), answered("Done."), asked(f"No, never use {words}"), id=id)

    found = report()

    assert {finding.signal for finding in found.findings} >= set(found.signals) - {"shortest-path"}
    for text in found.markdown, as_json(found):
        assert token[:10] not in text
        assert password[:7] not in text


@pytest.mark.parametrize("hostile", ["` <img src=x>", "`a`<img src=x>", "\\`<img src=x>`", "see [a](http://b) | c"])
def test_a_transcripts_text_stays_text(hostile):
    for id in "abc":
        session(failed("make", f"error: {hostile} \x1b[2J\u202e {{doing}}\n# Heading"), id=id)

    text = report().markdown

    assert not re.search("<img|<a ", MarkdownIt().enable("table").render(text))
    assert "{doing}" in text
    assert not {"\x1b", "\u202e"} & set(text)
