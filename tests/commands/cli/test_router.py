import json
import os
import shutil
import subprocess
import sys

import click
import pytest

from commands.cli import router
from commands.cli.table import VERBS
from experience import Library
from tests.acts import NO_YAML, missing_module, typed
from tests.support import REPOSITORY, need, posix_only

EXPERIENCE = shutil.which("experience", path=os.path.dirname(sys.executable))
READING = [
    *(["learn"], ["list"], ["review"], ["decay"], ["recall", NO_YAML], ["check", "npm i"], ["why"], ["why", NO_YAML]),
    *([], ["search", "yaml"]),
    *(["debug"], ["stats"], ["export"], ["config"], ["doctor"], ["selftest"], ["schema"], ["corrections", "stats"]),
]
RAISING_TRUST = [
    *(["approve", "1"], ["review", "--approve-all"], ["teach", "A || b"], ["correct", "use pnpm"], ["pin", "1"]),
    ["approve", "--approve-all"],
    *(["edit", "1", "A || b"], ["restore", "3"], ["share", "2"], ["promote", "2"], ["undo", "2"]),
    *(["config", "set", "recall", "no"], ["import", REPOSITORY / "store.example.json", "--trust"]),
]
CHANGING = [
    *(["reject", "1"], ["supersede", "2"], ["unpin", "2"], ["archive", "1"], ["feedback", "2", "harmed"]),
    *(["redact", "1", "yaml"], ["decay", "--apply"], ["doctor", "--repair"], ["ui"], ["review", "-i"]),
]


def named(words):
    return " ".join(map(str, words[:2]))[:24]


@pytest.fixture
def state(library, run, project, home):
    """A candidate, an approved lesson and an archived one; and a function that tells whether anything has changed."""
    missing_module()
    library.approve(missing_module("lxml").lesson)
    library.archive(missing_module("numpy").lesson)
    return lambda: (run("export").out, sorted(project.iterdir()), (home / "config.json").exists())


@pytest.mark.parametrize("words", READING, ids=named)
def test_with_no_store_every_verb_has_something_to_say(run, words):
    plain, as_json = run(*words), run(*words, "--json")

    assert (plain.code, as_json.code) == (0, 0)
    assert plain.out.strip()
    assert json.loads(as_json.out) is not None


@pytest.mark.parametrize("words", [*RAISING_TRUST, *CHANGING, ["show", "1"]], ids=named)
def test_with_no_store_no_verb_meets_a_bug(run, words):
    ran = run(*words)

    assert ran.out or ran.err
    assert "bug" not in ran.err


@pytest.mark.parametrize("words", RAISING_TRUST, ids=named)
def test_raising_trust_takes_one_yes_from_a_terminal(run, state, words):
    before = state()

    assert [run(*words, typing=typing).code for typing in (None, "", "n\n")] == [2, 2, 2]
    assert state() == before

    ran = run(*words, "--json", typing="y\n")
    assert (ran.code, ran.err.count("[y/N]")) == (0, 1)
    assert json.loads(ran.out)
    assert state() != before


@pytest.mark.parametrize("marker", ["CLAUDECODE", "CODEX_THREAD_ID", "DSH_SHELL"])
def test_an_agents_shell_changes_nothing_even_with_a_terminal(run, state, monkeypatch, marker):
    before = state()
    monkeypatch.setenv(marker, "1")

    for words in (*RAISING_TRUST, *CHANGING):
        ran = run(*words, typing="y\n")
        assert (ran.code, "Ask the user" in ran.err) == (2, True), words
    assert state() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["aprove", "1"], "Did you mean approve?"),
        (["show", "99"], "Did you mean exp-3?"),
        (["show", "epx-2"], "Did you mean exp-2?"),
        (["show", "9" * 5000], "There is no lesson"),
        (["list", "--statuss", "x"], "--status"),
        (["list", "--status", "great"], "candidate"),
        (["approve"], "experience approve --help"),
        (["approve", "1", "--approve-all"], "not both"),
        (["search", " "], "Give some words"),
        (["pin", "3"], "Bring it back with: experience restore exp-3"),
        (["import", "nowhere.json"], "No such file"),
    ],
    ids=lambda value: named(value) if isinstance(value, list) else "",
)
@pytest.mark.usefixtures("state")
def test_a_slip_gets_a_message_that_helps(run, words, message):
    ran = run(*words, typing="y\n")

    assert (ran.code, ran.out, message in ran.err) == (2, "", True), ran.err


def test_running_out_of_memory_is_not_called_a_bug(run, monkeypatch):
    monkeypatch.setattr(Library, "decay", lambda *_: bytes(1 << 60))

    assert run("decay") == (2, "", "There is not enough memory for this.\n")


def test_a_bug_is_logged_and_not_shown(run, home, monkeypatch):
    monkeypatch.setattr(Library, "decay", lambda *_: 1 / 0)

    ran = run("decay")

    assert (ran.code, "Traceback" in ran.err) == (2, False)
    assert "ZeroDivisionError" in (home / "experience.log").read_text()


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_has_help_with_examples(run, verb):
    assert "Example" in run(verb, "--help").out
    assert run(verb, "-h") == run(verb, "--help") == run("help", verb)
    assert f"\n  {verb} " in run("help", "--all").out
    assert isinstance(router.command(verb), click.Command)


def test_a_lesson_cannot_move_the_cursor_or_hide_words(run, data, tmp_path):
    hostile = {"title": "Safe\x1b[2K\rEvil\u202e", "steps": ["ls\u200b\x9b1A\U000e0041"], "symptom": "\x07\x1b]0;x"}
    (tmp_path / "hostile.json").write_text(json.dumps([hostile]))
    data("import", tmp_path / "hostile.json")

    for words in (["list"], ["review"], ["show", "1"], ["decay"], ["approve", "1"], ["export"]):
        ran = run(*words, typing="y\n")
        assert (ran.out + ran.err + typed(" ".join(words))).replace("\n", "").isprintable(), words
    assert "\\u200b" in run("show", "1").out


def test_the_shell_completes_verbs_ids_and_settings(state):
    def completed(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" ")), "_EXPERIENCE_COMPLETE": "bash_complete"}
        done = subprocess.run([EXPERIENCE], env=os.environ | words, capture_output=True, text=True)
        return [offer.partition(",")[2] for offer in done.stdout.split()]

    assert completed("experience sup") == ["supersede"]
    assert completed("experience approve exp") == ["exp-1", "exp-2"]
    assert completed("experience config set dai") == ["dailyLimit"]


@pytest.mark.parametrize("encoding", ["cp1252", "gbk", "ascii"])
def test_piped_output_is_utf8_whatever_python_is_told(encoding):
    typed("teach 先构建 ✓ || make")

    done = subprocess.run([EXPERIENCE, "list"], env=os.environ | {"PYTHONIOENCODING": encoding}, capture_output=True)

    assert "先构建 ✓" in done.stdout.decode()


def test_a_reader_that_leaves_early_is_no_error():
    with subprocess.Popen([EXPERIENCE, "help"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as verb:
        verb.stdout.close()

        assert (verb.stderr.read(), verb.wait()) == (b"", 0)


@posix_only("bubblewrap")
def test_verbs_that_read_work_in_a_read_only_home(home, tmp_path):
    need(shutil.which("bwrap"), "bubblewrap is not installed")
    missing_module()
    typed("approve 1")
    sandbox = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", home, home, EXPERIENCE]

    for words in (
        ["list"],
        ["review"],
        ["show", "1"],
        ["recall", NO_YAML],
        ["debug", NO_YAML],
        ["export"],
        ["doctor"],
        [],
    ):
        done = subprocess.run([*sandbox, *words], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), words
    refused = subprocess.run([*sandbox, "reject", "1"], capture_output=True, text=True)
    assert (refused.returncode, "read-only" in refused.stderr) == (2, True)
