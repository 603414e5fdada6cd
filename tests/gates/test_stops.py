import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gates.stops.pattern import BadPattern, cues, first_match, matches_edit, parse
from tests.support import REPOSITORY

CASES = [
    ("npm", "cd web && CI=1 sudo -u me /usr/bin/npm ci | tail", "pnpm i; echo npm; which npm; cat npm-debug.log"),
    ("npm", "bash -lc 'if true; then npm ci; fi'", "git commit -m 'drop npm; npm ci' && cat <<A\nnpm ci\nA"),
    ("npm", 'echo "$(npm bin)"', "ssh box npm ci; ssh box 'npm ci'; docker exec app npm ci"),
    ("npm", "timeout 5 xargs npm view", "kubectl exec pod -- sh -c 'cd a; bash -c \"npm ci\"'"),
    ("npm", "$out = & 'C:\\node\\NPM.cmd' ci", "Invoke-Command -ComputerName box { npm ci }"),
    ("npm install", "npm --prefix web install -D a", "npm test install; npm run install"),
    ("npm build", "npm build", "npm run build"),
    ("docker exec", "docker exec app ls", "docker ps"),
    ("npx", "npx prettier .", "prettier ."),
    ("sudo -i", "sudo -i make", "sudo sed -i s/a/b/ f"),
    ("python", "python -m pytest", "python3 -m pytest"),
    ("pip install", "python3 -m pip install a", "uv pip install a"),
    ("git push * main", "git -C web push -u origin 'main'", "git push origin main-menu; git pull origin main"),
    ("git push * *:main", "git push origin HEAD:main", "git push origin main:topic"),
    ("git push --force", "git push origin a --force", "git push --force-with-lease"),
    ("git add -A", "git add -vA .", "git add a.py; git add -- -A; git add -a"),
    ("git commit -n", "git commit -nm wip", "git commit -m -n; git commit -m'no'; git commit --no-edit"),
    ("rm -rf", "rm -f a -r", "rm -r a; rm -f a"),
    ("sed -i", "sed -Ei.bak s/a/b/ f", "sed -n 1p f"),
    ("find -ls", "find . -ls", "find . -links 1 -size 0"),
    ("grep --include=*", "grep -rn a --include=*.ts .", "grep --include='*.ts' a; grep '--include=*.ts' a"),
    ("grep --include=\\**", "grep --include *.ts a", "grep --include=a.ts a; grep --include=\\*.ts a"),
    ("pytest --tb=long", "pytest --tb long", "pytest --tb=short"),
    ("* --no-verify", "git push --no-verify", "git commit -m --no-verify"),
    ("* > nul", "ping a 2>NUL", "ping a > /dev/null; echo nul"),
    ("pytest unless uv run", "uv run ruff check; pytest", "uv run --frozen pytest"),
    ("python unless .venv/bin/python", "/usr/bin/python a.py", "./.venv/bin/python a.py"),
    ("Remove-Item -Recurse", "$a = 1; remove-item a -recurse", "Remove-Item -Force a"),
]


@pytest.mark.parametrize(("text", "stopped", "allowed"), CASES)
def test_a_pattern_matches_what_it_names_and_nothing_else(text, stopped, allowed):
    assert first_match([parse(text)], stopped)
    assert first_match([parse(text)], allowed) is None


def test_the_first_command_that_matches_is_named_with_its_pattern():
    patterns = [parse("git push"), parse("edit:npm"), parse("npm")]

    assert first_match(patterns, "ls && npm  ci 2>&1 | tail; git push") == (parse(" npm "), "npm  ci 2>&1")


def test_the_host_s_dialect_decides_what_is_quoted():
    line = r'ls "web\"; npm ci'

    assert [bool(first_match([parse("npm")], line, powershell)) for powershell in (False, True)] == [False, True]


@pytest.mark.parametrize(
    ("text", "stopped", "allowed"),
    [
        ("edit:dist/*", "web\\dist\\js\\a.js", "redist/a.js"),
        ("edit:dist", "dist/a.js", "dist.py"),
        ("edit:*.lock", "./uv.lock", "uv.lock.md"),
        ("edit:/build/", "build/a", "src/build/a"),
        ("edit:app/[id]/*", "app/[id]/page.tsx", "app/i/page.tsx"),
    ],
)
def test_an_edit_is_matched_by_its_path(text, stopped, allowed):
    assert matches_edit(parse(text), stopped)
    assert not matches_edit(parse(text), allowed)
    assert not matches_edit(parse("dist"), stopped)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (" ", "needs a command"),
        ("npm unless", "each side"),
        ("npm ci && make", "Take out &"),
        ("--force", r"write: \* --force"),
        ("* -f", "too much"),
        ("edit:*", "too much"),
        ("ls >nul", "comes last"),
        ("npm\x1b[2J", "printable"),
    ],
)
def test_a_bad_pattern_is_explained(text, complaint):
    with pytest.raises(BadPattern, match=complaint):
        parse(text)


def test_the_cue_is_the_longest_literal_word():
    texts = ("npm", "git push * main", "grep --include=*", "edit:Dist/*")

    assert [cues(parse(text)) for text in texts] == [("npm",), ("push",), ("--include",), ("dist",)]


WORDS = st.lists(st.sampled_from(["npm", "*", "-a", "--b=*", "run", "unless", ">", "sudo", "\\", "[", "--", "é", ";"]))


@given(WORDS.map(" ".join), WORDS.map(" ".join), st.booleans())
def test_any_text_is_a_pattern_or_is_refused_and_a_match_holds_a_cue(text, line, powershell):
    try:
        pattern = parse(text)
    except BadPattern:
        return
    assert parse(pattern.text) == pattern
    assert not first_match([pattern], line, powershell) or any(cue in line.lower() for cue in cues(pattern))


def test_it_imports_nothing_heavy():
    code = "import sys, gates.stops.pattern; print({'attrs', 'typing', 'dataclasses'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=REPOSITORY, text=True) == "set()\n"


def test_a_bare_pattern_spares_a_program_that_is_found_another_way():
    stop = [parse("bare:python")]

    assert first_match(stop, "cd api && timeout 5 python a.py")
    for spared in ("uv run python a.py", ".venv/bin/python a.py", "source .venv/bin/activate && python a.py"):
        assert first_match(stop, spared) is None


def test_a_powershell_pattern_spares_other_shells():
    stop = [parse("powershell:sed")]

    assert first_match(stop, "sed -n 1p a.txt", powershell=True)
    assert first_match(stop, "sed -n 1p a.txt") is None
    assert first_match(stop, "bash -c 'sed -n 1p a.txt'", powershell=True) is None
