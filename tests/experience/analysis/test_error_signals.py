"""tool-misuse, repeated-errors and missing-hooks."""

import pytest

from experience import Library, capture
from tests.builders import HOSTS, answered, asked, failed, fixed, ran, refused
from tests.experience.analysis.stories import delegated, findings, session, titles, used


@pytest.mark.parametrize(("host", "tool"), [("claude-code", "Grep"), ("dsh", "grep"), ("codex", None)])
def test_a_shell_search_is_misuse_where_the_host_has_a_tool(host, tool):
    session(asked("Find it"), ran("grep -rn total src"), ran("git log | grep total"), host=host)

    found = [(finding.title, finding.occurrences) for finding in findings("tool-misuse")]

    assert found == ([(f"Shell `grep` where the {tool} tool would do", 1)] if tool else [])


def test_a_build_that_may_lack_search_tools_is_not_blamed_until_it_uses_one():
    session(ran("grep -rn total src"), version="2.1.200")
    assert "only if" in titles("tool-misuse")[0]

    session(used("Grep", pattern="total"), id="b", version="2.1.200")
    assert titles("tool-misuse") == ["Shell `grep` where the Grep tool would do"]


@pytest.mark.parametrize(
    ("step", "title"),
    [
        (used("Edit", "File has not been read yet.", file_path="a.py"), "Edit before read"),
        (used("Edit", "String to replace not found in file.", file_path="a.py"), "Stale edit target"),
        (refused("rm -rf build"), "User refusal"),
        (failed("git commit -m x", "ruff....Failed\n- hook id: ruff"), "Pre-commit failure"),
        (failed("pre-commit run -a", "trim trailing whitespace.......Failed"), "Pre-commit failure"),
        (failed("just fmt", "zsh: command not found: just", code=127), "Command not found: `just`"),
        (failed("just", "rc.sh: /bin/ps: Operation not permitted\nsh: just: not found", code=127), "Command not found"),
        (failed("make", "error: the disk is full"), "`make` keeps failing: `error: the disk is full`"),
        (failed("sed -n 1p a | cat -A", "cat: illegal option -- A"), "`cat` keeps failing"),
        (ran("pytest | tail", "E   KeyError: 'x'\n1 failed in 0.2s"), "`pytest` keeps failing: `KeyError: 'x'`"),
    ],
)
def test_failures_are_classed(step, title):
    for id in "ab":
        session(asked("Go on"), step, id=id)

    (finding,) = findings("repeated-errors")

    assert finding.title.startswith(title)
    assert (finding.calls_wasted, finding.frequency) == (2, 2)


def test_an_empty_search_and_a_single_failure_are_no_finding():
    session(*[failed("grep -r nothing src", "")] * 4, failed("make", "error: the disk is full"))
    assert findings("repeated-errors") == []


def test_different_missing_programs_are_one_habit():
    session(*(failed(name, f"bash: {name}: command not found", code=127) for name in ("jq", "rg", "just")))
    (finding,) = findings("repeated-errors")
    assert (finding.title.partition(":")[0], finding.occurrences) == ("Command not found", 3)


def test_an_error_of_several_programs_is_not_blamed_on_one():
    session(*(failed(name, "error: the signing agent refused the key") for name in ("git tag a", "go test", "make")))
    assert findings("repeated-errors")[0].recommendation.text.startswith("Several commands")


def test_a_vague_error_does_not_join_different_commands():
    session(failed("just lint", "ERROR task failed")), session(failed("make docs", "ERROR task failed"), id="b")
    assert findings("repeated-errors") == []


def test_a_folder_or_a_number_does_not_split_a_problem():
    for id, number in ("a", 2), ("b", 31):
        session(failed("make", f"error: {number} locks are held in /srv/{id}/build"), id=id)
    assert [finding.frequency for finding in findings("repeated-errors")] == [2]


@pytest.mark.parametrize("host", HOSTS)
def test_an_error_comes_with_what_fixed_it_and_then_with_its_lesson(host):
    error = "ModuleNotFoundError: No module named 'yaml'"
    paths = [str(fixed("pytest", error, by="uv add pyyaml", session=id, host=host).write()) for id in "ab"]

    (before,) = findings("repeated-errors")
    with Library() as library:
        capture.learn(library, paths)
    (after,) = findings("repeated-errors")

    assert "uv add pyyaml" in before.recommendation.text
    assert (before.lesson, after.lesson) == (None, "exp-1")
    assert "experience approve exp-1" in after.recommendation.text


def test_a_bypass_is_never_recommended():
    for id in "ab":
        fixed(
            "pip install x",
            "ERROR: certificate verify failed",
            instead="PIP_NO_VERIFY=1 pip install --trusted-host a x",
            session=id,
        ).write()
    assert "trusted-host" not in findings("repeated-errors")[0].recommendation.text


@pytest.mark.parametrize("host", HOSTS)
def test_a_third_correction_asks_for_a_hook(host):
    def corrected(id, words):
        session(asked("Add lodash"), ran("npm install lodash"), asked(words), id=id, host=host)

    corrected("a", "No, use pnpm, not npm.")
    corrected("b", "Don't use npm, use pnpm")
    assert findings("missing-hooks") == []

    corrected("c", "use pnpm instead of npm")
    (finding,) = findings("missing-hooks")
    assert (finding.frequency, finding.recommendation.type) == (3, "hook")
    assert "PreToolUse" in finding.recommendation.text
    assert "denies calls such as `npm install lodash`" in finding.recommendation.text


@pytest.mark.parametrize(
    ("command", "wordings"),
    [
        ("npm ci", ["No, use pnpm not npm", "I told you: pnpm, never npm", "Stop using npm. We use pnpm here."]),
        (
            "git push origin main",
            ["Don't push to main", "Never push directly to main!", "No, do not push to main, open a PR"],
        ),
    ],
)
def test_one_correction_in_other_words_is_one_finding(command, wordings):
    for id, words in zip("abc", wordings, strict=True):
        session(asked("Ship it"), ran(command), used("Read", file_path="a.py"), asked(words), id=id)
    (finding,) = findings("missing-hooks")
    assert f"matcher `Bash`) that denies calls such as `{command}`" in finding.recommendation.text


def test_different_and_opposite_corrections_do_not_add_up():
    said = "No, use pnpm, not npm", "No, use npm, not pnpm", "No, use npm, not pnpm", "Never add comments"
    for id, words in zip("abcd", said, strict=True):
        session(asked("Ship it"), ran("make"), asked(words), id=id)
    assert findings("missing-hooks") == []


@pytest.mark.parametrize("words", ["Always run the tests before committing", "You forgot to run the linter"])
def test_a_command_that_nobody_spoke_against_is_not_denied(words):
    session(asked("Build it"), *[ran("make"), asked(words)] * 3)
    (finding,) = findings("missing-hooks")
    assert "adds the context" in finding.recommendation.text


def test_an_objection_that_states_no_rule_counts_too_but_a_bare_no_does_not():
    for id in "abc":
        steps = answered("Done."), asked("No, the changelog entry is missing"), answered("Added."), asked("No, wrong")
        session(asked("Release it"), *steps, id=id)
    assert titles("missing-hooks") == ["You said it 3 times: `No, the changelog entry is missing`"]


def test_a_correction_of_subagents_asks_for_a_subagent_start_hook():
    for id in "abc":
        session(asked("Tidy up"), delegated("Tidy"), asked("Never edit the generated files."), id=id)
    assert "SubagentStart" in findings("missing-hooks")[0].recommendation.text


def test_three_refusals_of_one_command_are_one_finding_however_it_is_chained():
    session(*map(refused, ["git push", "git commit -m x && git push", "git push -u origin x && gh pr create", "rm a"]))
    assert titles("missing-hooks") == ["You keep refusing `git push`"]


def test_refusals_that_come_with_their_reason_are_not_reported_twice():
    session(asked("Ship it"), *[refused("git push", "Never push to main.")] * 3)
    assert titles("missing-hooks") == ["You said it 3 times: `Never push to main.`"]
