"""The launcher passes over a shell call only if Python would have said nothing about it."""

import json
import os
import shutil
import subprocess
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from commands.hook import guard, sieve
from commands.hosts.claude_code import adapter
from commands.hosts.install.plan import Setup
from experience.hosts import HOSTS
from experience.injection import failures
from gates.stops.pattern import first_match, parse
from tests.commands.hosts import stand_ins
from tests.commands.hosts.stand_ins import SYMPTOM
from tests.commands.hosts.test_launcher import point
from tests.support import posix_only

pytestmark = posix_only("the launcher's sieve")

STOPS = ("cat -A", "bare:python", "* --*=*\\**", "gh api *?*=*", "echo ==*", "git push * main", "* > nul", "部署 now")
WORDS = (
    *("cat", "CAT", "-A", "-vA", "'-A'", "python", "python3", "grep", "--include=*.ts", "gh", "api", "a?b=c", "echo"),
    *("===", "git", "push", "main", "ping", "2>NUL", "部署", "now", "ls", "a.py", "experience", "approve", "rm", "-rf"),
    *(
        "find",
        "-delete",
        "~",
        "..",
        "/",
        "*/store.db",
        "~/*/*",
        "cd",
        "sudo",
        "&&",
        "|",
        ";",
        "\n",
        "\t",
        '"',
        "\\",
        "}",
    ),
)
OUTPUTS = (
    "",
    "3 passed",
    "Error: no",
    "FAILED",
    "找不到文件",
    'a "quoted" \\ path',
    "\n",
    "isn't here",
    "Permission DENIED",
    "\x1b[31mno\x1b[0m such file",
)


@pytest.fixture
def setup(run, lesson, home):
    run("install", "claude-code")
    assert run("stop", lesson.id, *STOPS, typing="y\n").code == 0
    age_the_store(home)
    sieve.refresh(str(home), "claude-code")
    return Setup(host=HOSTS["claude-code"])


@pytest.fixture
def wakes_python(setup, tmp_path):
    """Whether the launcher starts Python for an event."""
    stand_in = tmp_path / "python"
    stand_in.write_text("#!/bin/sh\necho woken\n")
    stand_in.chmod(0o755)
    point(setup, "python", stand_in)

    def wakes(payload, **style):
        event = json.dumps(payload, **style).encode()
        return bool(subprocess.run([setup.launcher, "hook", "claude-code"], input=event, stdout=-1, check=True).stdout)

    return wakes


def age_the_store(home):
    for file in home.glob("store.db*"):
        os.utime(file, (time.time() - 5, time.time() - 5))


def send(setup, payload):
    return str(stand_ins.run([setup.launcher, "hook", "claude-code"], payload))


def test_everyday_calls_start_no_python(claude, wakes_python):
    assert not wakes_python(claude.before_shell("uv run pytest -q && cat a.py | head"))
    assert not wakes_python(claude.before_shell("PYTHONPATH=. pytest && gh api user; ls --color *.py"))
    assert not wakes_python(claude.before_shell("ls"), separators=(",", ":"))
    assert not wakes_python(claude.after_shell("pytest | tail", "3 passed", 0))
    assert not wakes_python(claude.after_shell("cat log", "Error: boom", 0))
    assert not wakes_python(claude.payload("PostToolBatch", tool_calls=[{"tool_response": "ok"}]))


def test_every_other_event_starts_it(claude, wakes_python):
    hang = claude.tool("PostToolUse", "Bash", {"command": "make"}, tool_response={"timedOutAfterMs": 1})
    others = (claude.start(), claude.prompt('"hook_event_name": "PostToolBatch"'), claude.stop(), hang)
    calls = (claude.before_edit("a.py", "b"), claude.after_shell("make", "", 2), claude.after_failed_edit("a", "b"))

    assert all(map(wakes_python, (*others, *calls)))
    assert wakes_python(claude.before_shell("ls"), indent=1)
    assert wakes_python(claude.before_shell("python a.py"), separators=(",\n", ":"))
    assert wakes_python(claude.before_shell("ls " + "}" * 70_000))


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(WORDS), max_size=6), st.lists(st.sampled_from(OUTPUTS), max_size=2), st.booleans())
def test_whatever_python_might_answer_gets_through(claude, wakes_python, home, words, lines, is_compact):
    command, output = " ".join(words), "\n".join(lines)
    style = {"separators": (",", ":"), "ensure_ascii": False} if is_compact else {}
    before = claude.before_shell(command)

    if first_match(map(parse, STOPS), command) or guard.objection(adapter.read(before), HOSTS[claude.name], str(home)):
        assert wakes_python(before, **style)
    if failures.sounds_wrong(output) and any(mark in command.strip() for mark in "|;\n"):
        assert wakes_python(claude.after_shell(command, output, 0), **style)


@pytest.mark.parametrize(
    "command",
    [
        "python",
        r"grep --include=a\ * b",
        "cat -vA a",
        "cat\t'-A' a",
        "grep --include=*.ts a",
        "gh api a?b=c",
        "echo ===",
        "ping a 2>NUL",
        "部署 now",
    ],
)
def test_each_kind_of_stop_gets_through(claude, wakes_python, command):
    assert first_match(map(parse, STOPS), command)
    assert wakes_python(claude.before_shell(command))


def test_a_shell_inside_our_home_is_always_guarded(claude, wakes_python, home):
    assert wakes_python(claude.before_shell("ls") | {"cwd": str(home / "backups")})


def test_a_new_stop_holds_at_once(setup, claude, run, lesson):
    assert send(setup, claude.before_shell("npm ci")) == "{}"

    run("stop", lesson.id, "npm", "--always", typing="y\n")

    assert "did not run" in send(setup, claude.before_shell("npm ci"))
    assert "did not run" in send(setup, claude.before_shell("npm ci"))


def test_a_colour_code_within_the_words_of_an_error_does_not_hide_it(claude, wakes_python):
    assert wakes_python(claude.after_shell("make | tail", "jq: \x1b[1mnot\x1b[0m found", 0))


def test_a_stop_in_a_store_that_seems_older_than_the_patterns_holds_from_the_next_prompt(
    setup, claude, run, lesson, home
):
    run("stop", lesson.id, "npm", "--always", typing="y\n")
    age_the_store(home)  # As after a restore by hand, or when the clock was set back.

    send(setup, claude.prompt("install it"))
    age_the_store(home)

    assert "did not run" in send(setup, claude.before_shell("npm ci"))


@pytest.mark.parametrize("fault", ["no grep", "empty patterns"])
def test_a_sieve_that_cannot_work_lets_everything_through(claude, wakes_python, home, tmp_path, monkeypatch, fault):
    if fault == "no grep":
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/dd").symlink_to(shutil.which("dd"))
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    else:
        (home / "hooks/claude-code.cues").write_text("")

    assert wakes_python(claude.before_shell("ls"))


@pytest.mark.parametrize(
    ("branch", "command", "is_stopped"),
    [
        ("develop", "git push", True),
        ("develop", "git commit -m x && git push -u origin HEAD 2>&1 | tail", True),
        ("topic", "git switch develop && git merge topic && git push", True),
        ("topic", "git push", False),
        ("develop", "git checkout -b topic develop && git push -u origin HEAD", False),
        ("develop", "git push origin topic", False),
        ("develop", "git push --tags", False),
        ("develop", "cd ../elsewhere && git push", False),
        ("develop", "git -C ../elsewhere push", False),
        ("develop", "ssh box 'git push'", False),
    ],
)
def test_a_push_that_names_no_branch_meets_a_rule_on_the_current_one(
    setup, claude, run, home, project, branch, command, is_stopped
):
    run("correct", "never push to develop", typing="y\n")
    (project / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")
    run("stop", "exp-1", "npm", typing="y\n")
    age_the_store(home)
    sieve.refresh(str(home), "claude-code")

    assert ("did not run" in send(setup, claude.before_shell(command))) == is_stopped
    assert ("exp-2 stops it" in run("check", command).out) == is_stopped


def test_python_gets_the_whole_of_an_event_that_the_launcher_began_to_read(setup, claude, lesson):
    assert lesson.id in send(setup, claude.prompt("界" * 40_000 + f"\n{SYMPTOM}"))


def test_a_host_that_keeps_stdin_open_is_answered(setup, claude, lesson):
    with subprocess.Popen([setup.launcher, "hook", "claude-code"], stdin=-1, stdout=-1, bufsize=0) as hook:
        hook.stdin.write(json.dumps(claude.prompt(SYMPTOM)).encode())

        assert hook.wait(30) == 0
        assert lesson.id.encode() in hook.stdout.read()
