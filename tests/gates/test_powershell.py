import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gates.shell import invocations, parse
from gates.shell.roles import Role
from gates.shell.runs import runs_in, runs_of
from gates.trace import Call, Tool
from tests.support import REPOSITORY

PIECES = [*"'\"`\\$(){}[]<>|&;#=@,\r\n ", "$(", "@'\n", '@"\n', "\n'@", "<#", "if ", "$a = ", "$env:A=", "iex ", "a"]


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("$x = Get-Content a; $x[1..3]", ["Get-Content a"]),
        ("$p='a.tsx'; $n = 3; $n++; 1..5; -not $n; [int]$m = git log", ["git log"]),
        ("(gc $p -Raw) -replace 'a;b', 'c' | Set-Content $p", ["gc $p -Raw", "Set-Content $p"]),
        ("if (Test-Path a) { npm ci } elseif ($b) { x } else { y } z", ["Test-Path a", "npm ci", "x", "y", "z"]),
        ("foreach ($f in dir src) { wc $f }", ["dir src", "wc $f"]),
        ("for ($i=0; $i -lt $c.Length; $i++) { '{0}' -f $c[$i] }", []),
        ("try { make } catch [IO.IOException] { throw 'no' } finally { popd }", ["make", "popd"]),
        ("switch ($a) { one { make } default { just } }", ["make", "just"]),
        ("function f([Parameter(Mandatory=$true)]$a) { return git status }", ["git status"]),
        ("$h = @{ Name = 'a'; When = Get-Date\n Size = 3 }", ["Get-Date"]),
        ("@{ a = $b | sort }; ls | %{ $_ }", ["sort", "ls", "% { $_ }"]),
        ("ls | foreach { rm $_ }", ["ls", "foreach { rm $_ }", "rm $_"]),
        (r'& "C:\My Tools\uv.exe" sync; & { make }', [r"C:\My Tools\uv.exe sync", "make"]),
        (r"7z x a.zip; .\run.ps1 -Fast", ["7z x a.zip", r".\run.ps1 -Fast"]),
        ('echo "a`"; b`t""c""" \'it\'\'s\' d` e `\n f', ['echo a"; b\t"c" it\'s d e f']),
        ('echo "at $(git rev-parse "HEAD")"', ['echo at $(git rev-parse "HEAD")', "git rev-parse HEAD"]),
        ("git commit -m @'\nit's; rm x\n'@; git push", ["git commit -m it's; rm x", "git push"]),
        ('Set-Content a @"\r\nsay "hi"; rm x\r\n"@', ['Set-Content a say "hi"; rm x']),
        ("make <# rm a #> all # rm b\nls a#b", ["make all", "ls a#b"]),
        ("git stash show stash@{0} 2>&1 >$null", ["git stash show stash@{0}"]),
        ("python - <<'PY'\nimport os\nPY\nCI=1 make", ["python -", "make"]),
        ("bash -lc 'A=1 make `pwd`'", ["bash -lc A=1 make `pwd`", "make `pwd`", "pwd"]),
        ('cmd /c "cd web & npm ci"', ["cmd /c cd web & npm ci", "cd web", "npm ci"]),
        ("iex 'npm ci'", ["iex npm ci", "npm ci"]),
    ],
)
def test_powershell_is_split_into_its_commands(line, commands):
    assert [" ".join(command.argv) for command in parse(line, powershell=True) if command.words] == commands


@pytest.mark.parametrize(
    ("line", "is_powershell"),
    [
        ("git log | Select-Object -First 5", True),
        ("cd web; $env:CI=1; npm test", True),
        ("$p='a'; cat $p", True),
        ("@'\nprint(1)\n'@ | python -", True),
        ("git commit -m 'a; Get-Content b'", False),
        ("cat <<A\nGet-Content b\nA", False),
        ('powershell -Command "ls | Select-Object -First 5"', False),
    ],
)
def test_evident_powershell_needs_no_telling(line, is_powershell):
    assert parse(line)[0].powershell is is_powershell


def test_the_host_s_knowledge_is_passed_on():
    call = Call("1", Tool.SHELL, command=r'rg "a\" src; npm test')

    assert [run.family for run in runs_of(call)] == ["rg"]
    assert [run.family for run in runs_of(call._replace(powershell=True))] == ["rg", "npm test"]


def test_variables_and_moves_reach_later_commands():
    *_, run = runs_in(r"$env:A = 'x y'; $b = 'z'; $env:PATH = 'bin;' + $env:PATH; Push-Location -Path web\app; make")

    assert (run.variables, run.moves) == ({"A": "x y", "PATH": "'bin;' + $env:PATH"}, ("web/app",))


def test_a_pipe_joins_commands_across_a_block_but_not_across_an_expression():
    listing, each, _, sort, select = runs_in("ls | % { wc $_ } | Sort-Object; $lines | Select-String a")

    assert (each.feeder, sort.feeder, select.feeder) == (listing, each, None)


def test_a_string_in_a_pipe_is_a_heredoc():
    assert parse("@'\nprint(1)\n'@ | python -")[0].heredoc == "print(1)"


def test_a_nested_shell_gives_way_to_its_script():
    (run,) = runs_in("pwsh.exe -NoProfile -Command Get-Content -TotalCount 5 -Path a.txt")

    assert (run.shell, run.family, run.operands) == ("pwsh.exe -NoProfile -Command", "Get-Content", {"a.txt"})
    assert invocations("powershell -ExecutionPolicy Bypass -File ci/build.ps1")[0].family == "powershell build.ps1"


@pytest.mark.parametrize(
    ("line", "role"),
    [
        ("Get-NetTCPConnection", Role.LOOK),
        ("sls todo a.py", Role.LOOK),
        ("Format-Table", Role.LOOK),
        ("Test-Path a", Role.ASK),
        ("write-host hi", Role.PLUMBING),
        ("Start-Sleep 2", Role.PLUMBING),
        ("Out-File a", Role.EDIT),
        ("Remove-Item -Recurse dist", Role.PREPARE),
        ("Set-ExecutionPolicy Bypass", Role.PREPARE),
        ("Invoke-RestMethod $url -Method Post", Role.WORK),
        ("docker-compose build", Role.WORK),
    ],
)
def test_a_cmdlet_has_the_role_of_its_verb(line, role):
    assert runs_in(line, powershell=True)[0].role is role


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_any_text_is_read_and_spans_stay_inside_it(line):
    runs_in(line, powershell=True)
    for command in parse(line, powershell=True):
        assert 0 <= command.start <= command.end <= len(line)
        assert command.parent or line[command.start : command.end] == command.text


@given(st.lists(st.text(), max_size=6))
def test_quoted_words_come_back_unchanged(words):
    line = " ".join(["echo", *("'" + word.replace("'", "''") + "'" for word in words)])

    assert [command.argv for command in parse(line, powershell=True)] == [("echo", *words)]


@pytest.mark.parametrize("opener", ["(", "a {", '"$(', 'a "$(', "@{a=", "iex ", "iex (", "pwsh -c ", "if (", "a > ("])
def test_deep_nesting_is_bounded(opener):
    assert len(parse(opener * 3000 + "x", powershell=True)) <= 50


def test_it_is_loaded_only_for_powershell():
    code = "import sys, gates.shell as s; s.parse('ls | wc'); print('gates.shell.powershell' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=REPOSITORY, text=True) == "False\n"
