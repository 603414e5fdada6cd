"""What an agent's manuscript must get past. `test_draft` shows that a draft meets the same gate."""

import json
from pathlib import Path

import pytest

from experience.articles import remarks
from experience.articles.manuscript import SECTIONS
from tests.builders import answered, asked, edited, failed, ran, refused, started, story
from tests.experience.articles.scripted import EDIT, ERROR, EVIDENCE, FAILURE, PASS, bug_fix, cards_in

LINT = [
    failed("ruff check", "a.py:1:8: F401 `os` imported but unused"),
    edited("a.py", "import os", ""),
    ran("ruff check", "All checks passed!"),
]
CUT = failed("pytest", f"{FAILURE.output}\n... [9000 characters truncated] ...\n1 failed")


def test_the_key_evidence_is_shown_even_if_the_writer_only_talks_about_it(prepare):
    run = prepare(bug_fix())
    cards = run.read(**EVIDENCE)

    text = Path(run.finalize(cards, diagnosis=f"The test crashed [{cards['problem']}].")["path"]).read_text("utf-8")

    assert all(quote in text for quote in EVIDENCE.values())
    assert "The test crashed (line 2)." in text
    assert f"```diff\nshop/orders.py\n{EVIDENCE['action']}\n```" in text
    assert "12 passed\n```\n\n*(line 7)*" in text
    assert "the cause is not established" in text


def test_a_cause_that_rests_on_the_agents_word_is_marked_as_not_established(prepare):
    run = prepare(bug_fix())
    cards = run.read(**EVIDENCE, cause="orders from before the migration")

    text = Path(run.finalize(cards, cause=f"[{cards['cause']}]\nSo it seems.")["path"]).read_text("utf-8")

    assert "> — The agent, line 4\n\nSo it seems.\n\nNeither a tool result nor the user is cited" in text


@pytest.mark.parametrize(
    ("step", "quote", "reason"),
    [
        (answered("Fixed: 12 passed"), "12 passed", "the agent's own word is not evidence"),
        (ran("echo 12 passed", "12 passed"), "12 passed", "only prints the agent's own words"),
        (ran("pytest | tail", "1 failed, 12 passed"), "12 passed", "the result of the call is failed"),
        (ran("go test -run X", "ok shop [no tests to run]"), "ok shop", "ran no test"),
        (started("pytest -x"), "pytest -x", "the result of the call is unknown"),
        (edited("shop/tax.py", "0", "19"), "+19", "an edit shows what was done"),
        (asked("Do you think it works now?"), "it works now", "does not confirm"),
    ],
)
def test_what_is_no_success_is_refused_by_mark_as_by_finalize_and_each_says_what_to_do(prepare, step, quote, reason):
    run = prepare(story(FAILURE, EDIT, step))
    claim = run("claim")

    marked = str(run.mark(claim, cards_in(claim["file"], [("success", quote)]), code=2))
    run("requeue")
    cards = run.read(problem=ERROR, action=EVIDENCE["action"], context=quote)
    finalized = str(run.finalize(cards | {"success": cards["context"]}, code=2))

    assert reason in marked
    assert "give it another role" in marked
    assert reason in finalized
    assert "--last-message" in finalized


def test_a_confirmation_that_goes_on_to_another_matter_is_one(prepare):
    run = prepare(story(FAILURE, EDIT, asked("the invoice test worked now, but now I did this one: a big export")))

    written = run.finalize(run.read(**EVIDENCE | {"success": "the invoice test worked now"}))

    assert "> the invoice test worked now\n" in Path(written["path"]).read_text("utf-8")


@pytest.mark.parametrize("mention", ["First {}.\nIt was short.\n\nThen:\n{}", "1. First {}.\n2. Then {}."])
def test_an_action_that_is_cited_in_a_sentence_is_shown_there_and_not_under_another_fix(prepare, mention):
    run = prepare(bug_fix(*LINT))
    cards = run.read(**EVIDENCE, attempt="F401", cause="-import os", context="All checks passed")
    second = {"problem": cards["attempt"], "action": cards["cause"], "success": cards["context"]}

    written = run.finalize(
        cards,
        change=lambda text: text.replace("}]}", f"}}, {json.dumps(second)}]}}"),
        solution=mention.format(f"[{cards['action']}]", f"[{second['action']}]"),
    )

    text = Path(written["path"]).read_text("utf-8")
    assert text.index("First") < text.index(EVIDENCE["action"]) < text.index("Then") < text.index("-import os")
    assert "### Problem 2\n\n```text\nAll checks passed" in text


@pytest.mark.parametrize(
    ("steps", "quotes", "reason"),
    [
        ([answered(FAILURE.output), EDIT, PASS], {}, "only the agent says that it existed"),
        ([FAILURE, answered("I patched it"), PASS], {"action": "patched"}, "only the agent says what was done"),
        ([FAILURE, refused("make patch"), PASS], {"action": "make patch"}, "did not take effect"),
        ([PASS, FAILURE, EDIT], {}, "did not happen in that order"),
        ([FAILURE, EDIT, PASS, FAILURE], {}, "the same check fails again"),
        ([FAILURE, EDIT, PASS, asked("It still crashes for me")], {}, "still does not work"),
        ([FAILURE, EDIT, PASS, ran("cat page.log", "500 on /invoice")], {"conflict": "500"}, "conflicting evidence"),
        ([CUT, EDIT, PASS], {}, "is truncated"),
    ],
)
def test_evidence_that_falls_short_means_no_article(prepare, project, steps, quotes, reason):
    run = prepare(story(*steps))

    assert reason in " ".join(run.finalize(run.read(**EVIDENCE | quotes), code=2)["refused"])
    assert not list(project.glob("session-knowledge/*.md"))


@pytest.mark.parametrize(
    "quotation",
    [
        "```\n13 passed\n```",
        "> 13 passed",
        'It said "all thirteen tests passed at once".',
        "~~~\n13 passed",
        "It gave `13 passed`.",
    ],
)
def test_a_quotation_that_the_writer_made_up_is_refused(prepare, quotation):
    run = prepare(bug_fix())

    assert "not in the source" in str(run.finalize(run.read(**EVIDENCE), code=2, verification=quotation))


@pytest.mark.parametrize(
    ("sections", "reason"),
    [({"method": ""}, "Transferable method (可迁移的方法) is missing"), ({"cause": "See [c99]."}, "no card c99")],
)
def test_a_missing_section_or_card_is_named(prepare, sections, reason):
    run = prepare(bug_fix())

    assert reason in " ".join(run.finalize(run.read(**EVIDENCE), code=2, **sections)["refused"])


def test_a_manuscript_without_its_front_matter_is_told_the_form(prepare):
    run = prepare(bug_fix())

    assert "must start with YAML" in str(run.finalize(run.read(**EVIDENCE), code=2, change=lambda text: text[9:]))


def test_a_chunk_that_went_missing_or_was_changed_is_noticed(prepare):
    run = prepare(bug_fix())
    cards = run.read(**EVIDENCE)
    [chunk] = run.folder.glob("chunks/*")

    chunk.write_text(chunk.read_text("utf-8").replace("12 passed", "13 passed"), "utf-8")
    assert "Chunk 1 is missing or has been changed" in str(run.finalize(cards, code=2))
    chunk.unlink()
    assert "Chunk 1 is missing or has been changed" in str(run.finalize(cards, code=2))


def test_a_privacy_finding_exits_3_without_repeating_what_was_found(prepare, article, tmp_path):
    run = prepare(bug_fix())
    (tmp_path / "note.md").write_text("Fine.\nAsk jane@example.com")

    said = str(run.finalize(run.read(**EVIDENCE), code=3, background="Ask jane@example.com"))

    assert "e-mail address at line 7, column 5" in said
    assert "jane" not in said
    assert article("scan", tmp_path / "note.md", code=3) == {
        "findings": [{"kind": "e-mail address", "line": 2, "column": 5}]
    }


def test_in_a_log_without_commands_an_error_that_comes_back_is_conflicting_evidence(prepare, tmp_path):
    error = "Error: connection refused\nexit code 1\n"
    (tmp_path / "a.log").write_text(f"{error}\nchanged the port\nAll checks passed\n\n{error}")
    run = prepare(tmp_path / "a.log")

    cards = run.read(problem="connection refused", action="changed the port", success="All checks passed")

    assert "the same error is back at line 7" in str(run.finalize(cards, code=2))


def test_the_writer_is_told_which_quotation_and_may_cite_several_cards_at_once(prepare):
    run = prepare(bug_fix())
    cards = run.read(**EVIDENCE)
    assert "'git bisect start'" in str(run.finalize(cards, code=2, method="```sh\ngit bisect start\n```"))

    written = run.finalize(cards, diagnosis=f"See [{cards['problem']}, {cards['success']}].")

    assert "See (line 2)(line 7)." in Path(written["path"]).read_text("utf-8")


def test_chinese_headings_make_a_chinese_article(prepare):
    def translated(text):
        for english, chinese in SECTIONS.values():
            text = text.replace(english, chinese)
        return text

    run = prepare(bug_fix())

    text = Path(run.finalize(run.read(**EVIDENCE), change=translated)["path"]).read_text("utf-8")

    assert "## 验证证据" in text
    assert "每处引文都已与记录核对" in text


@pytest.mark.parametrize(
    ("said", "confirms"),
    [
        ("That fixed it, thanks!", True),
        ("OK, this worked: FOO=1 app", True),
        ("Works now. Next, the tax.", True),
        ("可以了，谢谢", True),
        ("Get the tests passing again", False),
        ("Make sure it works", False),
        ("I am working on the invoice page", False),
        ("It works for new orders, but old ones still crash", False),
        ("修好了吗", False),
    ],
)
def test_only_a_statement_that_it_works_is_a_confirmation(said, confirms):
    assert bool(remarks.confirmation(said)) is confirms
