import pytest
from hypothesis import given
from hypothesis import strategies as st

from experience.analysis.classify.habits import STANDS_IN_FOR, habits_of


@pytest.mark.parametrize(
    ("line", "program"),
    [
        ("grep -rn TODO src", "grep"),
        ("cd web && grep -r TODO | head -20", "grep"),
        ("find . -name '*.py' -type f", "find"),
        ("cat README.md", "cat"),
        ("cat app.log | grep WARN", "cat"),
        ("head -n 20 a.py", "head"),
        ("tail -5 a.log 2>/dev/null", "tail"),
        ("ls", "ls"),
        ("sed -n '1,40p' a.py", "sed"),
        ("sed -i 's/a/b/' a.py", "sed -i"),
        ("awk 'NR<9' a.csv", "awk"),
        ("grep -r TODO src | wc -l", "grep"),
        ("grep TODO < a.py", "grep"),
        ("find . -name '*.ts' | sort", "find"),
        ("find . -name '*.ts' | xargs grep -l total", "find"),
        ("bash -lc 'cat a.py'", "cat"),
    ],
)
def test_the_shell_does_a_tools_job(line, program):
    assert list(habits_of(line).bypasses) == [program]


@pytest.mark.parametrize(
    "line",
    [
        "git log | grep fix",
        "pytest 2>&1 | tail -20",
        "cat > a.py <<'EOF'\ngrep x y\nEOF",
        "git commit -m \"$(cat <<'EOF'\nls and cat\nEOF\n)\"",
        "echo 'grep x a.py; ls'",
        "git grep TODO",
        "cat a.sql | psql",
        "cat a b > c",
        "tail -f server.log",
        "sed -n 3p a.py | cat -A",
        "find . -name '*.pyc' -delete",
        "find . -mtime -1",
        "if grep -q x a.py; then make; fi",
        "ssh box cat /etc/hosts",
        "docker exec db ls /data",
        "kill $(cat server.pid)",
        "ls | wc -l",
        "cat a.log | sort | uniq -c",
        "find . -name '*.pyc' | xargs rm",
    ],
)
def test_the_shell_is_needed(line):
    assert not habits_of(line).bypasses


def test_each_misuse_in_a_line_counts():
    assert habits_of("ls src && make && cat a.py").bypasses == {"ls": "ls src", "cat": "cat a.py"}


def test_a_line_comes_down_to_its_work():
    assert habits_of("cd x && git add -A && uv run pytest -q | tail -3; echo done").commands == ("git add", "pytest")


@given(st.lists(st.sampled_from([*STANDS_IN_FOR, *"|;&<>()'\"`\n", "$(", "<<A", "-e", "a.py", "sh -c"])))
def test_any_line_is_understood_or_let_be(words):
    assert habits_of(" ".join(words)).bypasses.keys() <= STANDS_IN_FOR.keys()
