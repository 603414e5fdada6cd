import re

import pytest

from commands.cli.table import EVERYDAY, VERBS, for_people
from experience.hosts import HOSTS
from tests.acts import learned, missing_module, typed
from tests.builders import fixed


@pytest.mark.parametrize("word", ["help", "--help", "-h"])
def test_help_describes_ten_verbs_and_only_names_the_rest(run, word):
    printed = run(word).out

    assert re.findall(r"(?m)^  ([a-z]+)  +[A-Z]", printed) == list(EVERYDAY)
    assert len(EVERYDAY) == 10
    assert set(VERBS) <= set(re.findall(r"\w+", printed))


def test_help_in_chat_is_in_the_hosts_words():
    reply = typed("help", host="codex")

    assert "$memory help --all" in reply
    assert "Learn from past sessions. (In a terminal.)" in reply


def test_asking_for_help_never_runs_the_verb(run, library):
    missing_module()

    assert "Usage" in run("help", "supersede", "1", "--", "why not").out
    assert library.get(1).status == "candidate"


@pytest.mark.parametrize("words", ["teach -h", "--json teach -h", "config set -h", "review --approve-all -h"])
def test_an_agent_may_ask_for_help_on_a_persons_verb(run, monkeypatch, words):
    monkeypatch.setenv("CLAUDECODE", "1")

    assert not for_people(words.split())
    assert run(*words.split()).out.startswith("Usage")
    assert typed(words).startswith("Usage")


@pytest.mark.parametrize("command", ["df -h", "ls -lh"])
def test_further_on_in_a_verbs_text_it_is_text(run, command):
    typed(f"correct never run `{command}`")

    assert for_people(["teach", *command.split()])
    assert "stops it" in run("check", *command.split()).out


def test_only_debug_names_a_gate_and_only_promote_promotes(run):
    missing_module()
    learned(fixed("git commit -m x", "error: pre-commit hook failed", instead="git commit --no-verify -m x"))

    for words in ([], ["review"], ["show", "1"], ["why", "No module named 'yaml'"], ["stats"]):
        assert not re.search(r"\bG\d\b|(?i:promot)", run(*words).out), words
    assert "G5 safety FAIL" in run("debug").out


@pytest.mark.parametrize("name", ["autoVerify", "auto-verify", "autoPromote", "auto_promote"])
def test_auto_verifying_is_switched_on_by_either_name(run, data, name):
    missing_module()

    assert data("config", "set", name, "true")["autoPromote"] is True
    assert re.search(r"(?m)^autoVerify +true", run("config").out)
    assert "Not auto-verified: 1 of 2 sessions" in run("review").out


def test_a_fresh_install_is_not_a_failed_doctor(run):
    before = run("doctor")
    run("install", *HOSTS)
    after = run("doctor")

    for ran in (before, after):
        assert (ran.code, "FAIL" in ran.out, "Nothing is broken" in ran.out) == (0, False, True)
    assert "NOTE Codex: hooks are untrusted" in after.out
