"""tool-misuse, repeated-errors and missing-hooks."""

import pytest

from experience import capture
from experience.store import failures
from tests.builders import HOSTS, answered, asked, failed, fixed, ran, refused
from tests.experience.analysis.stories import faults, findings, session, titles, used


@pytest.mark.parametrize(("host", "tool"), [("claude-code", "Grep"), ("dsh", "grep"), ("codex", None)])
def test_a_shell_search_is_misuse_where_the_host_has_a_tool(host, tool):
    session(asked("Find it"), ran("grep -rn total src"), ran("git log | grep total"), host=host)

    found = [(finding.title, finding.occurrences) for finding in findings("tool-misuse")]

    assert found == ([(f"Shell `grep` where the {tool} tool would do", 1)] if tool else [])
    assert faults() == []


def test_a_build_that_may_lack_search_tools_is_not_blamed_until_it_uses_one():
    build = {"version": "2.1.200", "folder": "/home/ada/shop"}  # Those for Windows all have them.
    session(ran("grep -rn total src"), **build)
    assert "only if" in titles("tool-misuse", all_projects=True)[0]

    session(used("Grep", pattern="total"), id="b", **build)
    assert titles("tool-misuse", all_projects=True) == ["Shell `grep` where the Grep tool would do"]


@pytest.mark.parametrize(
    ("step", "title"),
    [
        (failed("just fmt", "zsh: command not found: just", code=127), "`just` is not on the PATH"),
        (failed("sed -n 1p a | cat -A", "cat: illegal option -- A"), "BSD's `cat` has no `-A`"),
        (failed("make", "error: the disk is full"), '`make` fails with "the disk is full"'),
        (used("Skill", "Unknown skill: deploy", skill="deploy"), "There is no skill `deploy`"),
    ],
)
def test_a_problem_is_the_one_that_capture_knows(step, title, library):
    paths = [str(session(asked("Go on"), step, id=id)) for id in "abc"]

    (finding,) = findings("repeated-errors")
    capture.learn(library, paths)

    assert (finding.title, finding.calls_wasted, finding.frequency) == (title, 3, 3)
    assert {(one.problem, one.statement) for one in failures.every(library.store)} == {(finding.problem, title)}


@pytest.mark.parametrize(
    "step",
    [
        used("Edit", "File has not been read yet.", file_path="a.py"),
        used("Edit", "String to replace not found in file.", file_path="a.py"),
        used("Bash", "This command requires approval", command="make"),
        refused("rm -rf build"),
        ran("pytest | tail", "E   KeyError: 'x'\n1 failed in 0.2s"),
        failed("just lint", "ERROR task failed"),
        failed("sed -n 1p gone.py", "sed: gone.py: No such file or directory"),
    ],
)
def test_what_the_host_catches_a_refusal_a_bug_and_a_guess_are_no_waste(step):
    for id in "abc":
        session(asked("Go on"), step, id=id)

    (finding,) = findings("repeated-errors")

    assert (finding.occurrences, finding.calls_wasted, finding.is_fault, finding.severity) == (3, 0, False, "info")


def test_an_empty_search_and_a_single_failure_are_no_finding():
    session(*[failed("grep -r nothing src", "")] * 4, failed("make", "error: the disk is full"))
    assert findings("repeated-errors") == []


def test_a_vague_error_does_not_join_different_commands():
    session(failed("just lint", "ERROR task failed")), session(failed("make docs", "ERROR task failed"), id="b")
    assert findings("repeated-errors") == []


def test_a_folder_or_a_number_does_not_split_a_problem():
    for id, number in ("a", 2), ("b", 31):
        session(failed("make", f"error: {number} locks are held in /srv/{id}/build"), id=id)
    assert [finding.frequency for finding in findings("repeated-errors")] == [2]


def test_a_bypass_is_never_recommended():
    for id in "ab":
        fixed(
            "pip install x",
            "ERROR: certificate verify failed",
            instead="PIP_NO_VERIFY=1 pip install --trusted-host a x",
            session=id,
        ).write()
    assert "trusted-host" not in str(findings("repeated-errors")[0].recommendation)


def test_a_command_that_is_wrong_as_written_gets_a_stop_with_its_record():
    for id in "ab":
        fixed("python a.py", "zsh: command not found: python", instead="python3 a.py", session=id).write()

    (finding,) = findings("missing-hooks")

    assert "--stop bare:python" in finding.recommendation.command.replace("'", "")
    assert "would have stopped 2 calls, of which 0 passed" in finding.recommendation.text


def test_a_command_that_passes_by_now_gets_no_stop():
    fixed("python a.py", "zsh: command not found: python", instead="python3 a.py", start=1e9).write()
    session(ran("python b.py"), id="b")
    assert findings("missing-hooks") == []


@pytest.mark.parametrize("host", HOSTS)
def test_a_third_correction_asks_for_a_stop(host):
    def corrected(id, words):
        session(asked("Add lodash"), ran("npm install lodash"), asked(words), id=id, host=host)

    corrected("a", "No, use pnpm, not npm.")
    corrected("b", "Don't use npm, use pnpm")
    assert findings("missing-hooks") == []

    corrected("c", "use pnpm instead of npm")
    (finding,) = findings("missing-hooks")
    assert (finding.frequency, finding.recommendation.type) == (3, "hook")
    assert "It stops `npm`" in finding.recommendation.text
    assert finding.recommendation.command == "experience correct 'use pnpm instead of npm'"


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
    assert f"It stops `{command[:3]}" in finding.recommendation.text


def test_different_and_opposite_corrections_do_not_add_up():
    said = "No, use pnpm, not npm", "No, use npm, not pnpm", "No, use npm, not pnpm", "Never add comments"
    for id, words in zip("abcd", said, strict=True):
        session(asked("Ship it"), ran("make"), asked(words), id=id)
    assert findings("missing-hooks") == []


@pytest.mark.parametrize("words", ["Always run the tests before committing", "You forgot to run the linter"])
def test_a_command_that_nobody_spoke_against_is_not_denied(words):
    session(asked("Build it"), *[ran("make"), asked(words)] * 3)
    (finding,) = findings("missing-hooks")
    assert "stops" not in finding.recommendation.text


def test_an_objection_that_states_no_rule_counts_too_but_a_bare_no_does_not():
    for id in "abc":
        steps = answered("Done."), asked("No, the changelog entry is missing"), answered("Added."), asked("No, wrong")
        session(asked("Release it"), *steps, id=id)
    assert titles("missing-hooks") == ["You said it 3 times: `No, the changelog entry is missing`"]
    assert faults() == []


def test_three_refusals_of_one_command_are_one_finding_however_it_is_chained():
    session(*map(refused, ["git push", "git commit -m x && git push", "git push -u origin x && gh pr create", "rm a"]))
    (finding,) = findings("missing-hooks")
    assert (finding.title, finding.calls_wasted) == ("You keep refusing to run `git push`", 0)


@pytest.mark.parametrize(
    ("no", "yes"),
    [
        (refused("git push"), ran("git push")),
        (used("Edit", "The user doesn't want to proceed", file_path="a.py"), used("Edit", file_path="a.py")),
    ],
)
def test_what_is_allowed_as_often_as_it_is_refused_gets_no_stop(no, yes):
    session(no, no, no)
    assert len(faults()) == 1

    session(yes, yes, yes, id="b")
    assert faults() == []


def test_refusals_that_come_with_their_reason_are_not_reported_twice():
    session(asked("Ship it"), *[refused("git push", "Never push to main.")] * 3)
    assert titles("missing-hooks") == ["You said it 3 times: `Never push to main.`"]
    assert findings("missing-hooks")[0].calls_wasted == 0


def test_a_failure_in_a_chain_is_put_down_to_the_command_that_failed():
    for id in "ab":
        session(failed("just fmt && git status", "sh: just: not found", code=127), id=id)
    assert findings("repeated-errors")[0].detail.startswith("The calls: `just")


def test_a_stops_record_leaves_out_a_call_that_never_ran():
    for id in "ab":
        fixed("python a.py", "zsh: command not found: python", instead="python3 a.py", session=id, start=1e9).write()
    session(refused("python b.py"), id="c")
    assert "would have stopped 2 calls" in findings("missing-hooks")[0].recommendation.text
