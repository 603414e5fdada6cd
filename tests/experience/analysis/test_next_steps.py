"""The command that a finding gives follows the state of its lesson, and works when it is pasted into a shell."""

import shutil
import subprocess
import time

import pytest
from attrs import evolve

from experience import History, Library, capture
from experience.actor import Actor
from experience.analysis.study import command_line
from tests.builders import HOSTS, asked, failed, fixed, ran, refused
from tests.experience.analysis.stories import faults, findings, session, used
from tests.support import WINDOWS, lacking_in_wine

LONG_AGO = 1.7e9
HOSTILE = """it's "$(touch pwned)" `touch pwned`; a \\ ! b ’ c"""


@pytest.fixture
def paste(run, monkeypatch):
    """Has a real shell read the line, and runs each `experience` of it in the folder where the shell would."""
    if WINDOWS:
        pytest.skip("Wine lacks PowerShell, for which the line is written there")

    def paste(line):
        shown = f"""experience() {{ printf '%s\\0' "$PWD" "$@"; echo; }}; {line}"""
        for command in subprocess.check_output(["sh", "-c", shown], text=True).splitlines():
            folder, *words = command.split("\0")[:-1]
            with monkeypatch.context() as there:
                there.chdir(folder)
                done = run(*words, typing="y\n")
            assert done.code == 0, done.err
        return done.out

    return paste


def without_python(id, start=LONG_AGO, **details):
    error = "zsh: command not found: python"
    return str(fixed("python a.py", error, instead="python3 a.py", session=id, start=start, **details).write())


def step():
    (finding,) = findings("repeated-errors")
    return finding.recommendation


@pytest.mark.parametrize("host", HOSTS)
def test_with_no_lesson_one_paste_teaches_the_remedy_and_its_stop(paste, run, host):
    without_python("a", host=host), without_python("b", host=host)

    paste(step().command)

    assert "python3" in run("check", "python b.py").out
    assert (faults(), step().text) == ([], "It has not come back since you approved exp-1.")


def test_a_taught_lesson_is_recognised_though_its_symptom_is_the_catalogues(paste):
    for id in "ab":
        session(used("Read", "File does not exist.", file_path="/elsewhere/a.py"), id=id, start=LONG_AGO)
    paste(step().command)
    assert faults() == []


def test_a_lesson_is_approved_then_written_down_then_reworded_as_long_as_the_problem_comes_back(paste, library):
    capture.learn(library, [without_python("a"), without_python("b")])
    assert step().command == "experience approve exp-1"

    paste(step().command)
    assert faults() == []

    without_python("c", time.time() + 60)
    assert [(one.calls_wasted, one.recommendation.command) for one in faults()] == [(1, "experience promote exp-1")]

    paste(step().command)
    assert step().command == "experience edit exp-1"


def test_a_stop_that_waits_beside_an_approved_lesson_is_proposed(paste, library):
    capture.learn(library, [without_python("a"), without_python("b")])
    waiting = library.get(1).stop
    approved = library.approve(1)
    with library.store.writing():
        library.store.change(approved, evolve(approved, stop=waiting), "capture", "proposed", "a stop")

    (finding,) = findings("missing-hooks")
    assert finding.recommendation.command == "experience stop exp-1"

    paste(finding.recommendation.command)
    assert library.get(1).stop.armed
    assert findings("missing-hooks") == []


def test_a_rejected_lesson_is_not_urged_again(library):
    capture.learn(library, [without_python("a"), without_python("b")])
    library.reject(1)
    assert faults() == []


def test_an_agent_is_not_told_what_a_waiting_lesson_advises(library):
    capture.learn(library, [without_python("a"), without_python("b")])
    with Library(actor=Actor("an agent", False)) as theirs, History(library=theirs) as history:
        assert "python3" not in history.analyze().markdown
    assert "python3" in step().text


def test_a_problem_with_no_remedy_goes_to_reflection_by_way_of_learning(paste):
    for id in "abc":
        session(failed("make", "error: the signing agent refused the key"), id=id)
    assert "1 of 1 open problems" in paste(step().command)
    assert step().command == "experience reflect problems"


def test_another_projects_lesson_is_taught_in_its_folder(paste, tmp_path, library):
    other = tmp_path / "it's $(theirs)"
    other.mkdir()
    without_python("a", folder=other), without_python("b", folder=other)

    paste(findings(all_projects=True)[0].recommendation.command)

    assert [lesson.project for lesson in library.lessons(all_projects=True)] == [str(other)]


def test_a_project_that_is_not_on_this_machine_is_named():
    without_python("a", folder="/gone/shop")
    assert findings(all_projects=True)[0].recommendation.text.endswith("Run it in a checkout of `shop`.")


def test_a_persons_words_reach_the_store_as_text(paste, library, project):
    rule = """Never use npm's "$(touch pwned)" script"""
    for id in "abc":
        session(asked("Build it"), ran("npm ci"), asked(rule), id=id)

    paste(faults()[0].recommendation.command)

    assert library.get(1).steps == (rule,)
    assert not (project / "pwned").exists()


def test_a_command_that_is_always_refused_is_stopped(paste, run):
    session(*[refused("git push")] * 3)
    paste(faults()[0].recommendation.command)
    assert "exp-1" in run("check", "git push origin x").out
    assert faults() == []


@lacking_in_wine("PowerShell and Bash")
@pytest.mark.parametrize("shell", ["sh", "pwsh"])
def test_each_shell_takes_a_hostile_word_as_it_is(shell, project):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    line = command_line([["printf", "%s", HOSTILE], ["printf", "!"]], powershell=shell == "pwsh")
    assert subprocess.check_output([shell, "-c", line], text=True).replace("\n", "") == f"{HOSTILE}!"
    assert not (project / "pwned").exists()


def test_a_saving_that_is_less_than_the_failures_says_why(library):
    capture.learn(library, [without_python("a"), without_python("b")])
    without_python("c", folder="/gone/shop")

    finding = findings("repeated-errors", all_projects=True)[0]

    assert (finding.occurrences, finding.calls_wasted) == (3, 2)
    assert finding.recommendation.text.endswith("That leaves 1 failure in other projects.")
