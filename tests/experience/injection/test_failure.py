import pytest

from benchmarks.libraries import made_up, stock
from experience import capture
from experience.injection import moments
from tests.builders import HOSTS, fixed

ERROR = "ModuleNotFoundError: No module named 'yaml'"
OUTPUT = f'Traceback (most recent call last):\n  File "app.py", line 1, in <module>\n{ERROR}'


def given(context, command, output, failed=True):
    injection = moments.at_failure(context, command, output, failed)
    return list(injection.ids) if injection else []


@pytest.fixture
def lesson(known):
    return known("yaml comes from PyYAML", ERROR, ["uv add pyyaml"])


@pytest.mark.parametrize(
    ("command", "failed"),
    [("pytest", True), ("pytest 2>&1 | tail -5", False), ("pytest; echo done", False), ("pytest", None)],
)
def test_the_lesson_arrives_with_the_failure_even_where_the_exit_code_is_lost(lesson, context, command, failed):
    assert given(context(), command, OUTPUT, failed) == [lesson.id]


@pytest.mark.parametrize(
    ("command", "failed"),
    [
        ("pytest", False),
        ("cat build.log | tail", False),
        ("git log -3 | head", False),
        ("grep -h Error *.log", None),
        (f'echo "{ERROR}"; false', True),
    ],
)
def test_a_command_that_passes_or_only_displays_the_symptom_gets_nothing(lesson, context, command, failed):
    assert given(context(), command, ERROR, failed) == []


def test_a_program_that_displays_the_symptom_and_fails_for_its_own_reason_gets_nothing(lesson, context):
    assert given(context(), "cat build.log missing.log", f"{ERROR}\ncat: missing.log: No such file or directory") == []


def test_a_displaying_program_can_fail_itself(known, context):
    lesson = known("BSD cat has no -A", "cat: illegal option -- A")

    assert given(context(), "sed -n 3p a.txt | cat -A | head", "cat: illegal option -- A", False) == [lesson.id]


def test_a_failure_needs_the_symptom_and_not_just_the_topic(lesson, context):
    assert given(context(), "pytest", "ModuleNotFoundError: No module named 'toml'") == []
    assert given(context(), "pytest", "yaml from PyYAML failed to parse the file") == []


def test_colours_do_not_hide_a_symptom(lesson, context):
    assert given(context(), "pytest", "\x1b[31mModuleNotFoundError\x1b[0m: No module named \x1b[1m'yaml'\x1b[0m") == [
        lesson.id
    ]


def test_a_subagent_has_a_context_of_its_own(lesson, context):
    moments.at_prompt(context(), ERROR)

    told = [given(context(agent=agent), "pytest", OUTPUT) for agent in ("", "helper", "helper", "other")]

    assert told == [[], [lesson.id], [], [lesson.id]]


@pytest.mark.parametrize("where", [0, 0.5, 1])
def test_the_symptom_is_found_anywhere_in_5_mb_among_many_lessons(library, lesson, context, where):
    stock(library, made_up(300))
    lines = [f"collecting tests/unit/test_{number}.py ... done" for number in range(120_000)]
    lines.insert(int(where * len(lines)), ERROR)

    assert given(context(), "pytest", "\n".join(lines)) == [lesson.id]


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    ("command", "error", "fix", "next_time"),
    [
        ("pytest", OUTPUT, {"by": "uv add pyyaml"}, f"E   {ERROR}"),
        (
            "python gen.py",
            "zsh: command not found: python",
            {"instead": "python3 gen.py"},
            "bash: line 1: python: command not found",
        ),
        (
            "git push",
            "fatal: The current branch fix-a has no upstream branch.",
            {"instead": "git push --set-upstream origin fix-a"},
            "fatal: The current branch add-b has no upstream branch.",
        ),
    ],
    ids=["package", "program", "flag"],
)
def test_what_was_learned_is_reached_by_the_next_failure_and_by_a_pasted_one(
    library, context, host, command, error, fix, next_time
):
    capture.learn(library, [str(fixed(command, error, **fix, host=host, session=name).write()) for name in "xy"])
    (lesson,) = library.lessons()
    here = {"host": host, "platform": lesson.platform or "linux"}
    assert given(context("b", **here), command, next_time) == []

    library.approve(lesson.id)

    assert given(context("b", **here), command, next_time) == [lesson.id]
    assert moments.at_prompt(context("c", **here), f"what now?\n{next_time}").ids == (lesson.id,)
