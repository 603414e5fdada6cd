"""Every entry of the catalogue, held to its own samples and to the rules in docs/known-problems.md."""

import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gates.fix.command_diff import DifferenceKind
from gates.output.causes import NAMED
from gates.problems import catalogue
from gates.problems.catalogue import KnownProblem, known_problems
from gates.problems.problem import problem_of
from gates.remedy import EDITS
from gates.rules import judge_proposal
from gates.stops.pattern import first_match, parse
from gates.trace import Call, Result, Tool
from tests.support import REPOSITORY

ENTRIES = {entry.name: entry for entry in known_problems()}
each_entry = pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)


def problem_in(entry, typed, output):
    """The problem of a sample, which is a command or else the path given to another tool."""
    result = Result.REFUSED if entry.refused else Result.FAILED
    call = Call("1", Tool.READ, "Read", paths=(typed,), folder="/work/shop", result=result, output=output)
    if "shell" in entry.tools:
        powershell = entry.name.startswith("powershell-")
        call = call._replace(tool=Tool.SHELL, name="Bash", command=typed, paths=(), powershell=powershell)
    return problem_of(call, next(iter(entry.hosts), "claude-code"))


def problems_of(entry):
    return [problem_in(entry, *sample) for sample in entry.matches]


def is_stopped(problem, command, stops):
    patterns = [parse(problem.worded(stop)) for stop in stops]
    return first_match(patterns, command, problem.failure.call.powershell) is not None


def open_repeats(pattern):
    """Without any, the work at each place in a text has a limit, and so a search is linear."""
    return re.findall(r"[*+]|\{\d*,\}", re.sub(r"\\.|\[(?:\\.|[^\]\\])+\]", "x", pattern))


@each_entry
def test_its_samples_are_recognised(entry):
    assert entry.matches
    assert [problem and problem.kind for problem in problems_of(entry)] == [entry.name] * len(entry.matches)


@each_entry
def test_its_near_misses_are_not(entry):
    problems = [problem_in(entry, *sample) for sample in entry.differs]

    assert problems
    assert entry.name not in [problem.kind for problem in problems if problem]


@each_entry
def test_its_keys_hold_what_the_engine_knows(entry):
    kinds = {*(kind.name.lower() for kind in DifferenceKind), *EDITS, "run"}

    assert entry.source
    assert entry.cues
    assert all(cue == cue.lower() for cue in entry.cues)
    assert entry.cause in ("", *NAMED)
    assert set(entry.tools) <= {"shell", "other"}
    assert {*entry.remedies, *(entry.proof or ())} <= kinds
    assert entry.advice or (entry.remedies and not entry.steps)


@each_entry
def test_no_placeholder_is_left_empty(entry):
    templates = " ".join([entry.blames, entry.symptom, entry.problem, entry.advice, *entry.steps, *entry.stops])
    placeholders = re.findall(r"\{\w+\}", templates.replace("{{", "").replace("}}", ""))

    for problem in problems_of(entry):
        assert problem.worded(templates)
        assert [each for each in placeholders if not problem.worded(each)] == []


@pytest.mark.parametrize("name", [name for name, entry in ENTRIES.items() if entry.advice])
def test_its_advice_is_safe_and_concrete(name):
    entry = ENTRIES[name]
    for problem in problems_of(entry):
        title = problem.worded(f"{entry.problem}: {entry.advice}")
        steps = [problem.worded(step) for step in entry.steps or [entry.advice]]

        assert [verdict.reason for verdict in judge_proposal(title, steps) if not verdict.ok] == []
        assert all(verdict.ok for verdict in judge_proposal(title, [title]))
        assert len(title) <= 140


@pytest.mark.parametrize(("name", "stop"), [(name, stop) for name, entry in ENTRIES.items() for stop in entry.stops])
def test_a_stop_catches_one_of_the_samples(name, stop):
    assert any(is_stopped(problem, problem.failure.call.command, [stop]) for problem in problems_of(ENTRIES[name]))


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("zsh-glob", "grep -r a --include='*.py' ."),
        ("zsh-glob", "grep -r a --color=never *.py"),
        ("zsh-glob", "gh api 'pulls?state=open'"),
        ("zsh-equals", "echo '==='"),
        ("bsd-cat-show-all", "grep -A3 a b | cat -vet"),
        ("bsd-xargs", "ls | xargs ls -ad"),
        ("git-bash-cd-d", "cd /d"),
        ("powershell-execution-policy", "npm.cmd test"),
        ("powershell-line-range", "Get-Content a -TotalCount 9 | Select-Object -Last 2"),
        ("powershell-unix-flags", "ls -Force"),
        ("missing-program", "uv run python a.py"),
    ],
)
def test_a_stop_spares_the_right_command(name, command):
    assert not is_stopped(problems_of(ENTRIES[name])[0], command, ENTRIES[name].stops)


@each_entry
def test_its_patterns_are_linear(entry):
    assert [open_repeats(pattern) for pattern in (entry.error, entry.command, entry.unless)] == [[], [], []]


def test_an_open_repeat_is_told_from_a_literal():
    assert open_repeats(r"(a+)*b{2,}") == ["+", "*", "{2,}"]
    assert open_repeats(r"\*[*+\]]{1,9}\\\+") == []


@each_entry
@settings(max_examples=4)
@given(data=st.data())
def test_a_sample_that_stutters_is_still_worded(entry, data):
    """A piece of a near match, said again and again, is what makes a pattern backtrack."""

    def stuttering(text):
        start = data.draw(st.integers(0, len(text)))
        piece = text[start : start + data.draw(st.integers(1, 40))] + data.draw(st.text("{}\"'`\\ \n", max_size=1))
        return text[:start] + (piece * 4000)[:4000] + data.draw(st.sampled_from(["", text[start:]]))

    typed, output = data.draw(st.sampled_from(entry.matches))

    for problem in (problem_in(entry, typed, stuttering(output)), problem_in(entry, stuttering(typed), output)):
        if problem and problem.known:
            assert problem.worded(problem.known.problem)
            assert len(problem.name) <= 210


def test_the_page_describes_every_key():
    page = (REPOSITORY / "docs" / "known-problems.md").read_text(encoding="utf-8")

    assert [key for key in KnownProblem._fields[1:] if f"`{key}`" not in page] == []


def test_the_entries_that_are_read_one_by_one_are_all_that_the_files_hold():
    files = sorted((Path(catalogue.__file__).parent / "known").iterdir())
    whole = [
        KnownProblem(name, **keys) for file in files for name, keys in tomllib.loads(file.read_text("utf-8")).items()
    ]

    assert known_problems() == whole
