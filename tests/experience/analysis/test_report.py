import re

from freezegun import freeze_time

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

    first_screen = report().markdown.partition("## Overview")[0]

    assert re.findall(r"\d\. \*\*Command not found: `(\w+)`", first_screen) == [f"tool{n}" for n in (7, 6, 5, 4, 3)]
    assert "(critical: 21 calls wasted in 3 sessions of `app`)" in first_screen
    assert len(first_screen.splitlines()) <= 24


def test_a_finding_says_where_to_look_and_what_to_do():
    path = session(asked("Format"), *[failed("just fmt", "sh: just: not found", code=127)] * 2, start=1740830400)

    text = report().markdown

    assert f"{path.name}:5` `message.content[0].content`: `just: not found`" in text
    assert "**Sessions**: `a` (2025-03-01)" in text
    assert "**Recommendation** (CLAUDE.md/AGENTS.md update): Install `just`" in text


def test_mere_information_is_not_called_worth_fixing():
    session(delegated("Write the parser"))
    assert report().findings
    assert "Nothing needs fixing." in report().markdown


def test_a_small_fault_is_still_worth_fixing_and_every_failure_has_its_class():
    session(ran("cat a.py"), refused("rm a.py"))
    assert "1. **Shell `cat`" in report().markdown
    assert report().overview.error_classes == {"user refusal": 1}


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


def test_a_transcripts_text_stays_text():
    session(*[failed("make", "error: ` <img src=x> \x1b[2J\u202e {doing}\n# Heading")] * 3)

    text = report().markdown

    assert "<img" not in re.sub(r"`[^`\n]*`", "", text)
    assert "{doing}" in text
    assert not {"\x1b", "\u202e"} & set(text)
