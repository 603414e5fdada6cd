"""A lesson blames the right thing, and comes back for its problem with any operands and for no other."""

import pytest

from experience.injection import moments
from experience.lessons import wording
from tests.builders import asked, failed, fixed, ran, story

HUNG = "Command timed out after 2m 0s"
SUNSET = "GraphQL: Projects (classic) is being deprecated. (repository.{}.projectCards)"


@pytest.fixture
def told(library, project):
    """What an agent is given at a failure, in a new session."""

    def told(command, error, folder=project):
        injection = moments.at_failure(
            moments.Context(library.home, str(folder), "claude-code", ""), command, error, True
        )
        return injection.text if injection else ""

    return told


@pytest.mark.parametrize(
    ("first", "fix", "next_time"),
    [
        (
            ("grep -rn total src --include=*.ts", "(eval):1: no matches found: --include=*.ts"),
            "grep -rn total src --include='*.ts'",
            ("grep -rn user . --include=*.py", "(eval):1: no matches found: --include=*.py"),
        ),
        (
            ("sed -i 's/a/b/' README.md", 'sed: 1: "README.md": invalid command code R'),
            "sed -i '' 's/a/b/' README.md",
            ("sed -i 's/gcc/clang/' Makefile", 'sed: 1: "Makefile": invalid command code M'),
        ),
        (
            ("cd D:\\code\\api && npm test", "/usr/bin/bash: line 1: cd: D:codeapi: No such file or directory"),
            "cd /d/code/api && npm test",
            ("cd D:\\code\\web && ls", "/usr/bin/bash: line 1: cd: D:codeweb: No such file or directory"),
        ),
        (
            ("gh issue view 31", SUNSET.format("issue")),
            "gh issue view 31 --json title,body",
            ("gh pr view 44", SUNSET.format("pullRequest")),
        ),
        (
            ("git rebase --continue", HUNG),
            "GIT_EDITOR=true git rebase --continue",
            ("git rebase --continue", "Command timed out after 5m 0s"),
        ),
    ],
    ids=["zsh glob", "BSD sed", "backslashes", "gh view", "hang"],
)
def test_a_lesson_comes_for_its_problem_with_other_operands(library, learn, told, first, fix, next_time):
    library.approve(learn(fixed(*first, instead=fix)).episodes[0].lesson)

    assert "[exp-1]" in told(*next_time)
    assert not told("cargo build --release", HUNG)


@pytest.mark.parametrize(
    ("command", "error", "fix", "shown"),
    [
        (
            "cd /d D:\\code && dotnet build",
            "/usr/bin/bash: line 1: cd: too many arguments",
            "cd /d/code && dotnet build",
            "cd /d",
        ),
        ("cd /code/shop", "/usr/bin/bash: line 1: cd: /code/shop: No such file or directory", "cd /c/code/shop", "/c/"),
        ("taskkill /F /PID 4412", "ERROR: Invalid argument/option - 'F:/'.", "taskkill //F //PID 4412", "//"),
        (
            "python - <<'EOF'\nprint(1)\nEOF",
            "ParserError: \nLine |\n   1 |  python\n     | Missing file specification after redirection operator.",
            "@'\nprint(1)\n'@ | python -",
            "@'",
        ),
    ],
    ids=["cmd's cd /d", "no drive", "a switch as a path", "a here-document"],
)
def test_a_shells_own_way_is_learned(library, learn, command, error, fix, shown):
    learn(*(fixed(command, error, instead=fix, session=name) for name in "ab"))

    (lesson,) = library.lessons()
    assert shown in " ".join((lesson.title, *lesson.steps))
    assert lesson.is_offered


def test_a_variable_that_the_outer_powershell_expanded_is_no_missing_program(library, learn):
    inner = "Get-ChildItem src | ForEach-Object { $_.Name }"
    error = ".Name : The term '.Name' is not recognized as the name of a cmdlet, function, or script file."

    learn(fixed(f'powershell -Command "{inner}"', error, instead=inner))

    assert "$" in library.get(1).title
    assert ".Name" not in library.get(1).title


@pytest.mark.parametrize(
    ("command", "error", "flag"),
    [
        ("git checkout main", "error: you need to resolve your current index first", "-f"),
        ("pip3 install pyyaml", "error: externally-managed-environment", "--break-system-packages"),
    ],
)
def test_overriding_a_safeguard_is_no_lesson_however_often(library, learn, command, error, flag):
    learn(*(fixed(command, error, instead=f"{command} {flag}", session=name) for name in "ab"))

    assert [step for lesson in library.lessons() for step in lesson.steps if flag in step.split()] == []


def test_a_lesson_on_one_folder_says_which(library, learn, project):
    (project / "api").mkdir()
    failure = failed("cd api && python3 check.py", "error: configuration not found")

    learn(story(asked("Check it"), failure, ran(f"cd {project}/api && APP_ENV=test python3 check.py", "ok")))

    assert "api" in wording.headline(library.get(1))
