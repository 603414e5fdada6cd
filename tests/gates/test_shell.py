import shlex
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gates.shell import invocations, parse
from tests.support import REPOSITORY

PIECES = [*"'\"`\\$(){}<>|&;#=\n ", "$(", "<<", "EOF", "sh -c ", "eval ", "env ", "case a in ", "[[ ", "a", "$env:A = "]
NOISE = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("cd web && npm test 2>&1 | tail -5", ["cd web", "npm test", "tail -5"]),
        ("echo 'a; grep b' \"c | d\" # ls", ["echo a; grep b c | d"]),
        ("git add app/(shop)/page.tsx && (cd a/)", ["git add app/(shop)/page.tsx", "cd a/"]),
        ("make \\\n  test", ["make test"]),
        ("for f in $(ls); do wc $f; done", ["ls", "wc $f"]),
        ("if ! test -f a; then touch a; else rm a; fi", ["test -f a", "touch a", "rm a"]),
        ("case $x in a|b) one;; *) two;; esac; three", ["one", "two", "three"]),
        ("f() { one; }; function g { two; }", ["one", "two"]),
        ('echo "$(date) `id`" <(pwd)', ["echo $(date) `id` <(pwd)", "date", "id", "pwd"]),
        ("bash -lc 'cd a && make'", ["bash -lc cd a && make", "cd a", "make"]),
        ('sh -c "$(id)"', ["sh -c $(id)", "$(id)", "id"]),
        ("bash <<'EOF'\nmake\nEOF", ["bash", "make"]),
        ("cat <<'EOF' > a\nrm $(b)\nEOF\nls", ["cat", "ls"]),
        ("cat <<EOF\n$(date)\nEOF", ["cat", "date"]),
        ("echo $((1 << 2))\nls", ["echo $((1 << 2))", "ls"]),
        ("((cd a && make) && ls); ((n = (1 + 2) * 3)); ((n++))", ["cd a", "make", "ls"]),
        ("[[ a < b && -f c ]] && ls", ["[[ a < b && -f c ]]", "ls"]),
        ("echo 'never closed; ls", ["echo never closed; ls"]),
        (r".venv\Scripts\python.exe C:\app\a.py", [r".venv\Scripts\python.exe C:\app\a.py"]),
        (r'Set-Location "C:\my app\"; npm test', ["Set-Location C:\\my app\\", "npm test"]),
        ('pwsh -Command "npm test"', ["pwsh -Command npm test", "npm test"]),
    ],
)
def test_a_line_is_split_into_its_commands(line, commands):
    assert [" ".join(command.argv) for command in parse(line)] == commands


def test_operators_are_seen_through_groups():
    commands = parse("(a && b) | c ||\n d; while e; do f; done > log | g &")
    assert [command.after for command in commands] == ["&&", "|", "||", ";", ";", "|", "&"]
    assert [command.before for command in commands] == ["", "&&", "|", "||", ";", ";", "|"]
    assert commands[5].redirects[0].writes


def test_a_commit_message_is_not_a_command():
    commit, cat, push = parse("git commit -m \"$(cat <<'EOF'\nDon't (ever) grep\nEOF\n)\" && git push")
    assert (cat.parent, cat.nesting, cat.heredoc) == (commit, "substitution", "Don't (ever) grep\n")
    assert push.text == "git push"


def test_words_keep_their_quoting():
    assert [(word.text, word.raw) for word in parse("ls 'a[b]'")[0].words] == [("ls", "ls"), ("a[b]", "'a[b]'")]


@pytest.mark.parametrize(
    ("line", "wrappers", "family", "operands"),
    [
        ("A=1 sudo -u me env B=2 timeout 5 pytest -k x t.py", ("sudo", "env", "timeout"), "pytest", ("t.py",)),
        ("uv --directory a run --with b python3.12 -u -m pytest", ("uv run", "python -m"), "pytest", ()),
        ("pnpm --filter web exec vitest run", ("pnpm exec",), "vitest", ("run",)),
        ("docker compose -f a.yml exec -T db psql", ("docker compose exec",), "psql", ()),
        ("npm run test:unit -- a", (), "npm test:unit", ("a",)),
        ("git -C web commit -m 'a b' src", (), "git commit", ("src",)),
        ("gh pr view 12", (), "gh pr view", ("12",)),
        ("cargo +nightly fmt", (), "cargo fmt", ()),
        ("python3 tools/gen.py out", (), "python gen.py", ("out",)),
        ("command -v rg", (), "command", ("rg",)),
        ("env", (), "env", ()),
        (r'& "C:\Program Files\Git\git.exe" status', (), "git status", ()),
    ],
)
def test_wrappers_are_peeled(line, wrappers, family, operands):
    (found,) = invocations(line)
    assert (found.wrappers, found.family, found.operands) == (wrappers, family, operands)


@pytest.mark.parametrize("line", ["CI=1 make", "env CI='1' make", "$env:CI = '1'; make", "$env:CI=1; make"])
def test_variables_are_found(line):
    assert invocations(line)[0].variables == {"CI": "1"}


@given(st.lists(st.text(), max_size=6))
def test_quoted_words_come_back_unchanged(words):
    line = shlex.join(["echo", *words])
    assert [command.argv for command in parse(line)] == [("echo", *words)]
    assert parse(shlex.join(["sh", "-c", line]))[1].argv == ("echo", *words)


@given(NOISE | st.text())
def test_any_text_is_read_and_spans_stay_inside_it(line):
    for command in parse(line):
        assert 0 <= command.start <= command.end <= len(line)
        assert command.parent or line[command.start : command.end] == command.text


@pytest.mark.parametrize("opener", ["$(", '"$(', "(", "eval ", "<(", 'sh -c "$(', "cat <<A\n$(", "bash <<A\n", "env "])
def test_deep_nesting_is_bounded(opener):
    assert len(parse(opener * 3000 + "x")) <= 50


def test_it_imports_nothing_heavy():
    code = "import sys, gates.shell; print({'attrs', 'typing', 'dataclasses'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=REPOSITORY, text=True) == "set()\n"
