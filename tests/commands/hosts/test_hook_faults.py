"""Whatever is wrong, the prompt goes through, the turn ends, and the person is told once."""

import contextlib
import json
import os
import sqlite3
import subprocess

import pytest

from experience.library import Library
from tests.builders import fixed
from tests.commands.hosts.stand_ins import COMMAND, SYMPTOM, run
from tests.support import posix_only


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))


@pytest.fixture
def a_fix_to_capture(claude):
    claude.transcript = fixed("just fmt", "bash: just: command not found", instead="cargo fmt").write()


@contextlib.contextmanager
def corrupt(store, claude):
    store.write_bytes(b"not a database, " * 400)
    yield


@contextlib.contextmanager
def locked(store, claude):
    with contextlib.closing(sqlite3.connect(store, isolation_level=None)) as other:
        other.execute("PRAGMA locking_mode = EXCLUSIVE")
        other.execute("BEGIN EXCLUSIVE")
        yield


@contextlib.contextmanager
def read_only(store, claude):
    """Permissions do not bind root, but SQLite will not write to a file whose header names a later write version."""
    with store.open("r+b") as file:
        file.seek(18)
        file.write(b"\3")
    yield


@contextlib.contextmanager
def full_disk(store, claude):
    claude.wrapper = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh"]
    yield


@pytest.mark.parametrize("fault", [corrupt, locked, read_only, pytest.param(full_disk, marks=posix_only("ulimit"))])
def test_a_broken_store_blocks_nothing_and_is_mentioned_once(claude, lesson, a_fix_to_capture, home, fault):
    with fault(home / "store.db", claude):
        heard = [claude.send(event) for event in (claude.prompt("Hello"), claude.stop(), claude.prompt("Hello"))]
        guarded = claude.send(claude.before_shell("experience approve 1"))

    assert [one.reply for one in heard] == ["", "", ""]
    assert sum("experience doctor" in one.notice for one in heard) == 1
    assert guarded.denial


def test_a_broken_store_never_keeps_a_turn_going(host, lesson, home):
    host.transcript = fixed("pytest", SYMPTOM, instead="uv run pytest", host=host.name).write()
    with corrupt(home / "store.db", host):
        heard = [host.send(host.stop()) for _ in range(3)]

    assert [bool(one.notice) for one in heard] == [True, False, False]
    assert not any(one.reply or one.context for one in heard)
    assert "damaged" in (home / "experience.log").read_text()


def test_a_chat_command_on_a_broken_store_is_still_kept_from_the_model(host, lesson, home):
    with corrupt(home / "store.db", host):
        assert "doctor --repair" in host.send(host.command("list")).reply


def test_a_home_that_cannot_be_written_is_mentioned_once_too(claude, a_fix_to_capture, home):
    home.write_text("a file is in the way")

    assert [bool(claude.send(claude.stop()).notice) for _ in range(2)] == [True, False]


def test_broken_settings_are_named_once_and_recall_carries_on(claude, lesson, home):
    (home / "config.json").write_text('{\n"recall": tru}')

    assert claude.send(claude.prompt(SYMPTOM)).context
    assert "line 2" in claude.send(claude.stop()).notice
    assert claude.send(claude.stop()).nothing


@pytest.mark.parametrize(
    "stdin",
    [b"", b'{"hook_event_name": "UserPro', b"[]", b"\xff\x00\xfe", b"[" * 100_000],
    ids=["empty", "cut off", "a list", "binary", "deeply nested"],
)
def test_an_event_that_cannot_be_read_is_mentioned_once(claude, stdin):
    assert set(run(claude.hook, stdin)) == {"systemMessage"}
    assert run(claude.hook, stdin) == {}


def test_an_unknown_flag_is_ignored_and_an_unknown_host_gets_no_reply(claude, lesson):
    assert "hookSpecificOutput" in run([*claude.hook, "--from-the-future"], claude.prompt(SYMPTOM))
    assert run([COMMAND, "hook", "emacs"], claude.prompt(SYMPTOM)) == {}
    assert run([COMMAND, "hook"], b"") == {}


def test_a_secret_in_an_error_stays_out_of_the_log(claude, home):
    secret = "ghp_" + "a1B2" * 9
    run([*claude.hook, f"--token={secret}"], claude.start())

    log = (home / "experience.log").read_text()
    assert "ignored the arguments" in log
    assert secret not in log


@contextlib.contextmanager
def started(command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as hook:
        try:
            yield hook
        finally:
            hook.kill()


@pytest.mark.parametrize("padding", ["", "}" * 5_000_000], ids=["small", "5 MB of braces"])
def test_the_answer_does_not_wait_for_stdin_to_close(claude, lesson, padding):
    event = json.dumps(claude.after_shell("pytest", f"{padding}\n{SYMPTOM}", 1)).encode()
    with started(claude.hook) as hook:
        while event:
            event = event[hook.stdin.write(event) :]

        assert hook.wait(timeout=120) == 0
        assert lesson.id in hook.stdout.read().decode()


@pytest.mark.parametrize("filler", ["ok\n", '"', "\\", "好", "😀\n"])
@pytest.mark.parametrize("share_before", [0, 0.5, 1], ids=["start", "middle", "end"])
def test_a_symptom_is_found_anywhere_in_a_huge_failure(claude, lesson, filler, share_before):
    before, after = (filler * round(300_000 * share) for share in (share_before, 1 - share_before))
    event = claude.after_shell("pytest", f"{before}\n{SYMPTOM}\n{after}\n1 failed", 1)

    done = subprocess.run(claude.hook, input=json.dumps(event), capture_output=True, text=True, check=True)

    assert lesson.id in done.stdout


def test_the_middle_of_a_huge_command_is_still_guarded(claude, lesson):
    padding = "echo " + "x" * 200_000
    event = claude.before_shell(f"{padding}; experience approve exp-1; {padding}")

    done = subprocess.run(claude.hook, input=json.dumps(event), capture_output=True, text=True, check=True)

    assert "deny" in done.stdout


def test_a_host_that_sends_nothing_is_not_waited_for():
    with started([COMMAND, "hook", "claude-code"]) as hook:
        assert hook.wait(timeout=120) == 0


def test_a_host_that_dies_in_mid_hook_leaves_no_process_and_no_lock(claude, lesson, home):
    with started(claude.hook) as hook:
        hook.stdout.close()
        hook.stdin.write(json.dumps(claude.prompt(SYMPTOM)).encode())
        hook.stdin.close()

        assert hook.wait(timeout=120) == 0
    with contextlib.closing(sqlite3.connect(home / "store.db", timeout=0)) as db:
        db.execute("BEGIN EXCLUSIVE")


@pytest.mark.parametrize(
    ("encoding", "variable"), [("utf-8-sig", "cp1252"), ("utf-8", "gbk"), ("utf-16", "ascii:strict")]
)
def test_no_encoding_garbles_the_text(claude, encoding, variable):
    title = "修复用户身份验证后重跑pytest通过"
    with Library() as library:
        library.teach(title, ["先设置 AUTH_MODE=test 🙂"])
    event = json.dumps(claude.prompt(title), ensure_ascii=False, indent=1).replace("\n", "\r\n") + "\r\n"

    reply = run(claude.hook, event.encode(encoding), env={**os.environ, "PYTHONIOENCODING": variable, "LC_ALL": "C"})

    assert "先设置 AUTH_MODE=test 🙂" in reply["hookSpecificOutput"]["additionalContext"]


def test_half_a_surrogate_pair_in_a_prompt_is_harmless(claude, lesson):
    assert lesson.id in claude.send(claude.prompt(f"\ud83d {SYMPTOM} \0")).context
