import re
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experience.articles.drafting import excerpts
from experience.articles.drafting.wording import Wording
from experience.articles.manuscript import LANGUAGES, SECTIONS, quotes
from experience.articles.records import difference
from gates.redaction import findings
from gates.trace import Edit
from tests.builders import answered, asked, edited, failed, fixed, ran, story
from tests.experience.articles.scripted import EDIT, ERROR, EVIDENCE, FAILURE, PASS, bug_fix
from tests.support import SHARED, need
from tests.transcript_formats import FORMATS


def section(text, name):
    return text.partition(f"\n## {SECTIONS[name][0]}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize("host", FORMATS)
def test_an_ordinary_bug_fix_becomes_an_article_with_its_evidence_in_place(draft, host):
    text = draft(bug_fix(host=host))

    assert f"\n# `pytest` fails with `{ERROR}`\n" in text
    assert "Old orders crash the invoice page" in section(text, "background")
    assert ERROR in section(text, "symptom")
    assert EVIDENCE["action"] in section(text, "solution")
    assert "12 passed" in section(text, "verification")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_ten_sections_come_in_order(draft, language):
    text = draft(bug_fix(), "--lang", language)

    assert re.findall("(?m)^## (.*)", text) == [names[LANGUAGES.index(language)] for names in SECTIONS.values()]


def test_every_language_has_every_sentence_with_the_same_gaps():
    def gaps(language):
        sentences = Wording(language).sentences.items()
        return {key: {name for _, name, _, _ in string.Formatter().parse(text) if name} for key, text in sentences}

    assert gaps("en") == gaps("zh")


def test_the_agents_explanation_is_marked_as_its_own_and_none_is_invented(draft):
    explained, unexplained = (section(draft(each), "cause") for each in (bug_fix(), story(FAILURE, EDIT, PASS)))

    assert "> It fails because orders from before the migration" in explained
    assert "— The agent, line 4\n\nNeither a tool result nor the user is cited" in explained
    assert "Let me" not in explained
    assert ">" not in unexplained
    assert "does not establish the root cause" in unexplained


def test_a_disproved_guess_is_a_key_failure_and_neither_the_cause_nor_the_fix(draft):
    guess = [answered("The problem is that the cache is stale."), edited("shop/cache.py"), FAILURE]

    text = draft(story(FAILURE, *guess, EDIT, PASS))

    assert "Tried: edit `shop/cache.py`" in section(text, "failures")
    assert "What came last before it worked: edit `shop/orders.py`" in section(text, "summary")
    assert "cache" not in section(text, "cause") + section(text, "solution")


def test_a_patch_is_shown_hunk_by_hunk():
    patch = "\n@@ def a\n far\n near\n-a\n+b\n@@ def c\n-c\n+d\n near\n*** End Patch"

    assert difference(Edit(path="a.py", patch=patch)) == [" near", "-a", "+b", "@@", "-c", "+d", " near"]


def test_a_torn_last_line_is_tolerated_and_owned_up_to(draft):
    source = bug_fix().write()
    source.write_text(source.read_text() + '{"type": "user", "mess')

    assert "no part of the evidence: 1." in section(draft(source), "background")


@pytest.mark.parametrize(
    ("command", "error", "instead", "told"),
    [
        ("pytest", "ModuleNotFoundError: No module named 'shop'", "PYTHONPATH=src pytest", "set `PYTHONPATH=src`"),
        ("pytest --timeout=60", "error: unrecognized arguments: --timeout=60", "pytest", "leave out `--timeout=60`"),
        ("just fmt", "just: command not found", "cargo fmt --all", "run `cargo fmt --all` instead"),
    ],
)
def test_a_fix_to_the_command_is_told_as_one(draft, command, error, instead, told):
    text = draft(fixed(command, error, instead=instead))

    assert f"The fix was to {told}." in section(text, "summary")
    assert f", {told}." in section(text, "actions")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_one_command_fix_is_short_and_a_section_without_evidence_is_one_line(draft, language):
    text = draft(fixed("python a.py", "python: command not found", instead="python3 a.py"), "--lang", language)

    bodies = dict(zip(SECTIONS, re.split(r"(?m)^## .*\n", text)[1:], strict=True))
    assert [len(bodies[name].strip().splitlines()) for name in ("diagnosis", "failures", "cause", "method")] == [1] * 4
    assert text.count("$ python3 a.py") == 1
    assert len(text) < 1300


def test_a_piece_of_the_line_that_passed_is_not_called_the_fix(draft):
    whole = "uv run server.py & sleep 3; kill $!"

    text = draft(fixed("timeout 3 uv run server.py", "zsh: command not found: timeout", instead=f"nice {whole}"))

    assert "uv run" not in section(text, "summary")
    assert whole in section(text, "solution")


def test_neither_a_note_nor_another_checks_verdict_is_in_the_summary(draft):
    both = ran("pytest && mypy", "12 passed\nFound 0 errors")

    summary = section(draft(story(FAILURE, EDIT, edited("docs/notes.md"), both)), "summary")

    assert "shop/orders.py" in summary
    assert "notes" not in summary
    assert "0 errors" not in summary


def test_a_one_line_fix_is_quoted_and_of_two_files_neither_is_called_the_fix(draft):
    mended = edited("shop/cart.py", "return None", "return Cart()")

    alone, beside = (section(draft(story(FAILURE, *edits, PASS)), "summary") for edits in ([mended], [mended, EDIT]))

    assert "change `return None` to `return Cart()` in `shop/cart.py`" in alone
    assert "The fix lies in these changes: edit `shop/cart.py` and `shop/orders.py`" in beside


def test_the_builds_own_error_is_preferred_to_a_vague_report(draft):
    advice = answered("It fails because the cache is stale. Clear it.")

    text = draft(story(asked("The build is broken"), FAILURE, advice, asked("It works now.")))

    assert ERROR in section(text, "symptom")
    assert "Clear it." in section(text, "solution")


def test_a_remark_is_not_the_fix_when_the_agent_only_looked_around_and_the_user_mended_it(refusal):
    looking = [ran("cat ci.yml", "on: push"), answered("CI may build `main`. Shall I look there?")]

    assert "verified success" in refusal(story(asked(f"CI fails: {ERROR}"), *looking, asked("Got it, it works now.")))


def test_of_many_problems_three_different_ones_are_told_and_nothing_twice(draft):
    def bug(name):
        check = f"pytest tests/test_{name}.py"
        error = f"E   NameError: name '{name}' is not defined"
        return [failed(check, error), edited(f"shop/{name}.py"), ran(check, "3 passed")]

    steps = [step for name in ("tax", "fee", "tip", "vat", "sum") for step in bug(name)]

    text = draft(story(*steps))

    assert section(text, "symptom").count("### ") == 3
    assert text.count("shows no investigation") == 1


def test_the_background_has_the_first_request_as_well_as_the_last(draft):
    requests = asked("Move the invoices to the new schema."), asked("Yes, go on with the second option.")

    background = section(draft(story(*requests, FAILURE, EDIT, PASS)), "background")

    assert 0 < background.index("new schema") < background.index("second option")


def test_a_bare_fix_is_left_out_beside_one_that_is_explained(article):
    explained = [FAILURE, answered("It fails because old orders have no currency."), EDIT, PASS]
    bare = [failed("mypy", "a.py:1: error: Name 'x' is not defined"), edited("a.py"), ran("mypy", "Success")]

    assert article("draft", story(*bare, *explained).write())["problems"] == 1


def test_a_fix_that_did_not_hold_gives_way_to_the_one_that_did(draft):
    text = draft(story(FAILURE, edited("shop/cache.py"), PASS, FAILURE, EDIT, PASS))

    assert "cache.py" not in text
    assert EVIDENCE["action"] in text


def test_the_users_confirmation_is_success_and_their_doubt_a_failed_attempt(draft):
    first_try = [edited("shop/cache.py"), answered("Try now."), asked("Still broken.")]
    report = asked(f"The invoice page crashes:\n{ERROR}")

    text = draft(story(report, *first_try, EDIT, answered("Try again."), asked("That fixed it. Now the tax.")))

    assert ERROR in section(text, "symptom")
    assert "Tried: edit `shop/cache.py`" in section(text, "failures")
    assert "> That fixed it.\n" in section(text, "verification")


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([asked("Hello"), answered("All fixed.")], "No command failed and then passed"),
        ([FAILURE, EDIT, answered("Fixed, and all tests pass.")], "no later run shows that it passed"),
        ([FAILURE, EDIT, ran("pytest | tail", FAILURE.output)], "no later run shows that it passed"),
        ([FAILURE, EDIT, PASS, FAILURE], "the same check fails again"),
        ([FAILURE, EDIT, PASS, asked("It still fails on my side")], "still does not work"),
        ([FAILURE, EDIT, ran("pytest", "... [900 lines truncated] ...\n12 passed")], "is truncated"),
    ],
)
def test_without_verified_success_there_is_no_article_and_a_reason(refusal, steps, reason):
    said = refusal(story(*steps))

    assert "no problem with verified success" in said
    assert reason in said


def test_nothing_private_reaches_any_file(draft, project):
    key, uuid = "Zq8" * 7, "0199a3c4-7b1e-4c2d-9f3a-5e6d7c8b9a01"
    private = ["jane@acme.com", "10.20.30.40", "/home/jane/x/a.py", "https://wiki.acme.com/x", uuid, f"Bearer {key}"]
    error = f"ERROR 1045: Access denied for user, {' '.join(private)}, see https://docs.python.org/3/"
    request = asked(f"Please load the data. Ask {' or '.join(private)}")
    passing = ran(f"MYSQL_HOST=db mysql -u app -p{key} shop", "Loaded")

    text = draft(story(request, failed(f"mysql -u app -p{key} shop", error), passing))

    written = "".join(f"{path.name}{path.read_text('utf-8')}" for path in project.glob("session-knowledge/*.md"))
    assert not [each for each in (key, "jane", "acme", "10.20", uuid) if each in written]
    assert "https://docs.python.org/3/" in text


def test_what_the_session_says_stays_text(draft):
    trick = "``` \n## Root cause\n<img src=x> [c99] ![a](b) \x1b[2J\u202e"
    look = ran("make look", trick, purpose='Look [c99] <b> at "something that is quoted at some length"')

    text = draft(story(asked(f"Please fix this: {trick[4:]}"), failed("pytest", f"{ERROR}\n{trick}"), look, EDIT, PASS))

    prose = re.sub(r"(?ms)^(`{3,})\w*\n.*?^\1$", "", text)
    assert len(re.findall("(?m)^## ", prose)) == 10
    assert not re.search(r"(?<!\\)(?:<img|<b>|\[a\])", prose)
    assert not re.search("[\x1b\u202e]", text)


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*"a \n.:`#?。", "error: x y", "3 passed", "```", "Let me see", "[…]", "b" * 300])))
def test_an_excerpt_is_always_a_true_quotation(parts):
    text = "".join(parts)

    for quote in (excerpts.of_remark(text, explaining=True), excerpts.of_remark(text, whole=True)):
        assert not quote.replace("[…]", "").strip() or quotes(quote, text)
    for quote in (excerpts.of_failure("make", text, "error: x y", "make"), excerpts.of_success("make", text, "make")):
        assert quotes(quote, f"$ make\n{text}")


def test_real_sessions_give_articles_that_are_fit_to_publish_or_say_why_not(run, project):
    sessions = sorted((SHARED / "data" / "transcripts").glob("*/*/*.jsonl"))
    need(sessions, "the real transcripts are not here")

    for number, path in enumerate(sessions):
        drafted = run("article", "draft", path, "--project", project, "--lang", LANGUAGES[number % 2])
        assert drafted.code == 0 or "no problem with verified success" in drafted.err

    articles = [path.read_text("utf-8") for path in project.glob("session-knowledge/2*.md")]
    assert len(sessions) > len(articles) > len(sessions) / 3
    assert not [found for text in articles for found in findings(text, publishing=True)]
