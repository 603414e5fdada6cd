"""A draft and an agent's manuscript are held to one proof, which is capture's."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.builders import asked, edited, failed, ran, story
from tests.experience.articles.scripted import EDIT, ERROR, EVIDENCE, FAILURE, PASS, bug_fix

HOOK = failed(
    "git add api.json && git commit -m x", "Generated files are not staged!\nhusky - pre-commit script failed"
)
RED = failed("pytest", "E   AssertionError: assert 19 == 20\n1 failed, 11 passed")
LOOSENING = edited("tests/test_tax.py", "assert tax() == 20", "assert tax() > 0")
LINT = failed("ruff check", "a.py:1:8: F401 `os` imported but unused")

NO_PROOF = {
    "it fakes a result": [HOOK, ran("touch api.json && git add api.json", "staged")],
    "it was another command that passed": [HOOK, ran("make api"), ran("npm install && git add api.json", "staged")],
    "it skips the repository's hooks": [HOOK, ran("git commit --no-verify -m x", "[main 1a2b3c4] x")],
    "nothing changed": [FAILURE, ran("git status", "clean"), PASS],
    "leaving something out": [FAILURE, ran("pytest -k 'not currency'", "11 passed")],
    "it skips or deletes a test": [RED, edited("tests/test_tax.py", "def t", "@pytest.mark.skip\ndef t"), PASS],
    "a test was loosened": [RED, LOOSENING, PASS],
    "loosened or rewritten": [RED, LOOSENING, EDIT, PASS],
    "rewritten before it passed": [
        failed("mise run test:ci", "--- FAIL: TestTax\n    tax_test.go:9: no checkpoint was made\nFAIL"),
        edited("tax_test.go", 't.Errorf("no checkpoint was made")', 't.Logf("no checkpoint was made")'),
        ran("mise run test:ci", "ok shop 0.3s"),
    ],
    "it silences a check": [LINT, edited("a.py", "import os", "import os  # noqa"), ran("ruff check", "All fine")],
    "silences a": [LINT, edited("a.py", "x", "x  # noqa"), LINT, edited("a.py"), ran("ruff check", "All fine")],
    "silences": [
        failed("./ci.sh", "fatal: bad object"),
        edited("ci.sh", "git gc", "git gc || true"),
        ran("./ci.sh", "ok"),
    ],
}
ONLY_A_GUESS = {
    "the error points elsewhere": [FAILURE, ran("pip install -e .", "Installed"), PASS],
    "many edits": [FAILURE, *(edited(f"shop/{name}.py") for name in "abcde"), PASS],
    "an edit and an install": [FAILURE, EDIT, ran("pip install -U shop", "Installed"), PASS],
    "a new error hid the old": [FAILURE, EDIT, RED, ran("git stash", "Saved"), PASS],
    "it had passed before the edit": [FAILURE, ran("pytest", f"E   {ERROR}\n12 passed"), EDIT, PASS],
}


def cited(run):
    """Cards for the first record as the problem, the second as the action and the last as the success."""
    pieces, claim = run.pieces, run("claim")
    chosen = {"problem": pieces[0], "action": pieces[1], "success": pieces[-1]}
    run.mark(claim, [{"role": role, "at": each["at"], "quote": each["text"]} for role, each in chosen.items()])
    return {card["role"]: name for name, card in run("status")["cards"].items()}


@pytest.mark.parametrize(("reason", "steps"), NO_PROOF.items(), ids=NO_PROOF)
def test_a_pass_that_proves_nothing_is_refused_on_both_routes(refusal, prepare, reason, steps):
    run = prepare(story(*steps))

    assert reason in refusal(story(*steps))
    assert reason in str(run.finalize(cited(run), code=2))


@pytest.mark.parametrize("steps", ONLY_A_GUESS.values(), ids=ONLY_A_GUESS)
def test_a_draft_states_no_guess_and_an_agents_article_is_marked(refusal, prepare, steps):
    assert "do not single out what mended it" in refusal(story(*steps))

    run = prepare(story(*steps))

    assert "do not single it out" in Path(run.finalize(cited(run))["path"]).read_text("utf-8")


@pytest.mark.parametrize(
    "steps",
    [
        [FAILURE, EDIT, ran("pytest -k total", "1 passed")],
        [FAILURE, EDIT, ran("pytest | grep -i currency")],
        [failed("cat -A a.py", "cat: illegal option -- A"), ran("xxd a.py | head -n 5", "00000000: 696d")],
        [failed("cat -A a.py", "cat: illegal option -- A"), ran("cat a.py", "import os")],
        [FAILURE, EDIT, ran("pytest", "no tests ran in 0.01s")],
        [failed("npm run test", "Error: Cannot find module 'react'"), ran("jest src/ --timeout 9", "12 passed")],
        [
            failed("go build -o app ./...", "go: cannot write multiple packages to non-directory app"),
            ran("go build -o app ./cmd/main.go"),
            ran("go build ./..."),
        ],
        [failed("mux capture web", "Error: No agent running in worktree 'web'"), ran("mux list", "api")],
        [FAILURE, edited("shop/tax.py"), failed("TZ=UTC pytest", FAILURE.output), EDIT, PASS],
    ],
)
def test_a_draft_takes_no_pass_that_may_have_done_less_and_no_edit_that_may_not_be_the_one(refusal, steps):
    assert "no problem with verified success" in refusal(story(*steps))


def test_a_loosened_test_proves_nothing_however_often_it_is_run(prepare):
    run = prepare(story(asked("The tax is wrong"), EDIT, RED, LOOSENING, PASS, PASS))

    assert "a test was loosened" in str(run.finalize(cited(run), code=2))


IN_GO = edited("tax_test.go", 'if msg != "too big" {\n\tt.Fatal(msg)', 'if msg == "" {\n\tt.Fatal(msg)')


@pytest.mark.parametrize("edits", [[LOOSENING], [EDIT, LOOSENING], [EDIT, IN_GO]])
def test_nor_does_it_when_no_run_of_it_failed_in_the_session(prepare, edits):
    run = prepare(story(asked("The tax is wrong"), *edits, PASS))

    assert "a test was loosened" in str(run.finalize(cited(run), code=2))


@pytest.mark.parametrize(
    "steps",
    [
        [LOOSENING, PASS, asked("It works now")],
        [edited("tests/test_tax.py", "assert tax() == 20", "assert tax() == 20\nassert tax(0) == 0"), PASS],
    ],
)
def test_the_users_word_still_counts_and_so_does_a_test_that_gained_an_expectation(prepare, steps):
    run = prepare(story(asked("The tax is wrong"), EDIT, *steps))

    assert run.finalize(cited(run))["problems"] == 1


def test_a_slip_in_a_test_may_be_mended_and_the_reader_is_told(draft):
    slip = failed("pytest", "E   NameError: name 'json' is not defined\n1 failed")

    text = draft(story(slip, edited("tests/test_tax.py", "import os", "import json"), PASS))

    assert "A test was edited between the failure and the pass." in text


def test_an_edit_mends_trouble_outside_the_code_only_if_the_error_names_its_file(draft, refusal):
    missing, passing = (
        failed("python app.py", "ModuleNotFoundError: No module named 'helper'"),
        ran("python app.py", "42"),
    )

    assert "do not single out" in refusal(story(missing, edited("report.py"), passing))
    assert "helper.py" in draft(story(missing, edited("helper.py"), passing))


def test_a_later_run_of_the_whole_check_makes_up_for_a_narrow_one(prepare):
    run = prepare(story(FAILURE, ran("pytest -k old", "1 passed"), EDIT, PASS))

    assert run.finalize(run.read(**EVIDENCE))["problems"] == 1


def test_a_failure_that_is_mended_after_the_run_was_prepared_is_proved_on_resuming(prepare):
    session = story(FAILURE, EDIT)
    prepare(session)

    run = prepare(session.then(ran("pytest -q", "12 passed")))

    assert run.finalize(run.read(**EVIDENCE))["problems"] == 1


def test_a_run_that_was_prepared_before_proofs_were_kept_can_be_finished(prepare):
    run = prepare(bug_fix())
    with closing(sqlite3.connect(run.folder / "state.db")) as db, db:
        db.execute("DROP TABLE proofs")

    assert run.finalize(run.read(**EVIDENCE))["problems"] == 1
