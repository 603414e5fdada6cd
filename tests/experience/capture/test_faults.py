"""Faults that similar tools have had, from the transcript to the bytes on disk."""

import json
import re
import subprocess
import sys
import time

import pytest

from experience import Library, Text
from experience.lessons import wording
from tests.builders import HOSTS, answered, asked, edited, failed, injected, ran, refused, story
from tests.experience.capture.stories import fix, fixing, missing
from tests.support import EXPERIENCE, UNHURRIED

CORE = "Zq7Xw3Kp9Lm2" + "Vb8Nc4Rt6Yd1" + "Hs5Jf0Ga7Ue3"
SECRETS = [
    *(f"sk-{CORE}", f"ghp_{CORE}", f"AKIA{CORE[:16].upper()}", f"Authorization: Bearer {CORE}"),
    *(f"password={CORE}", f"PGPASSWORD={CORE}", f"postgres://ada:{CORE}@db.example.org/app"),
    "-----BEGIN RSA " + f"PRIVATE KEY-----\n{CORE}\n-----END RSA " + "PRIVATE KEY-----",
]


def leaking(secret, host, session):
    """The secret is in a prompt, a refusal, commands, outputs, an edit, and across each length at which we cut."""
    steps = [
        asked(f"Never use npm here, always use pnpm with {secret}"),
        refused(f"deploy '{secret}'", f"no, {secret}"),
    ]
    for number, padding in enumerate("x " * (length // 2) for length in (0, 50, 100, 160, 770, 1970)):
        tool = f"tool{number}"
        steps += [
            failed(f"{tool} sync '{padding}{secret}'", f"error: {padding}{secret} is not allowed: unknown option"),
            failed(f"{tool} sync --old '{secret}'", f"error: {padding}{secret} is not allowed: unknown option"),
            edited(".env", "", secret),
            ran(f"{tool} sync --new '{padding}{secret}'", secret, purpose=secret),
        ]
    unresolved = failed(f"psql '{secret}'", f"fatal: {secret} was refused")
    return story(*steps, *fix(), unresolved, answered(secret), host=host, session=session)


@pytest.mark.parametrize("host", HOSTS)
def test_a_secret_is_in_no_byte_that_we_write(library, configure, stop, learn, home, host):
    mirror = home.parent / "self-improving" / "corrections.md"
    mirror.parent.mkdir()
    mirror.touch()
    configure(dailyLimit=2, captureBudgetMs=60_000)

    outcomes = {one for number, secret in enumerate(SECRETS) for one in stop(leaking(secret, host, f"s{number}"))}
    written = [path.read_bytes() for path in home.rglob("*") if path.is_file()]  # With the WAL, as the store is open.
    for words in (["learn", "--again", "--json"], ["export"]):
        written.append(subprocess.run([EXPERIENCE, *words], capture_output=True, check=True).stdout)
    written += [path.read_bytes() for path in [mirror, *home.rglob("*")] if path.is_file()]

    assert {"created", "refused"} <= outcomes
    assert b"pnpm" in mirror.read_bytes()
    pieces = [CORE[start : start + 6].lower().encode() for start in range(0, len(CORE), 6)]
    assert [piece for piece in pieces for content in written if piece in content.lower()] == []


def test_sixteen_hooks_race_to_create_the_store_and_an_approval_among_them_holds(home, project):
    home.mkdir()
    (home / "config.json").write_text('{"dailyLimit": 100}')
    command, hooks = [sys.executable, *UNHURRIED, "hook", "claude-code"], []
    for number in range(16):
        path = story(*fix(), *fix(f"own{number}"), session=f"s{number}").write()
        event = {
            "hook_event_name": "Stop",
            "session_id": f"s{number}",
            "cwd": str(project),
            "transcript_path": str(path),
        }
        hooks.append((subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE), json.dumps(event)))
    for hook, event in hooks:
        with hook.stdin:
            hook.stdin.write(event.encode())

    while not (home / "store.db").exists() and any(hook.poll() is None for hook, _ in hooks):
        time.sleep(0.005)
    with Library() as library:
        while not library.lessons() and any(hook.poll() is None for hook, _ in hooks):
            time.sleep(0.005)
        approved = library.approve(1)
        assert [hook.wait() for hook, _ in hooks] == [0] * 16
        # On a starved machine hooks give up, and the next stop does their work. Only the log names them all.
        log = home / "experience.log"
        gave_up = log.exists() and re.search("not done after|No whole event|locked", log.read_text())
        for hook, event in hooks:
            hook.stdout.close()
            if gave_up:
                subprocess.run(command, input=event.encode(), check=True)

        shared, *own = library.lessons()
        assert (shared.status, shared.sessions, shared.text) == ("verified", 16, approved.text)
        owners = {lesson.symptom.split("'")[1]: [one.session for one in library.evidence(lesson.id)] for lesson in own}
        assert owners == {f"own{number}": [f"s{number}"] for number in range(16)}


@pytest.mark.parametrize("host", HOSTS)
def test_our_own_output_teaches_nothing_and_the_failure_after_it_counts_once(library, learn, host):
    lesson = library.approve(learn(fixing()).episodes[0].lesson)
    block = injected(wording.render(lesson))
    told = story(asked("Test it"), block, *fix()[1:], host=host, session="b").then(
        failed("experience approve 7", "There is no lesson 7"), ran("experience approve 1", block.text)
    )

    for _ in range(2):
        learn(told, told.fork("c"), again=True)

    assert [one.text for one in library.lessons()] == [lesson.text]
    assert sorted((one.session, bool(one.remedy)) for one in library.evidence(1)) == [("a", True), ("b", False)]


@pytest.mark.parametrize("host", HOSTS)
def test_a_windows_transcript_gives_a_windows_lesson_that_names_no_user(library, learn, host):
    python = '"C:\\Users\\Jane Doe\\AppData\\Local\\Programs\\Python\\python.exe"'
    error = "C:\\Users\\Jane Doe\\p\\tests\\conftest.py: ModuleNotFoundError: No module named 'yaml'\r\n"
    steps = failed(f"{python} -m pytest", error), ran(f"{python} -m pip install pyyaml"), ran(f"{python} -m pytest")

    learn(story(*steps, host=host, folder="C:\\Users\\Jane Doe\\p"))

    (lesson,) = library.lessons(all_projects=True)
    assert lesson.platform == "win32"
    assert "pyyaml" in wording.render(lesson)
    assert not {"Jane", "Doe"} & set(repr((lesson.text, lesson.fingerprint)).replace("\\", " ").split())


def test_a_lesson_is_recalled_in_its_worktree_and_subfolder_but_not_in_a_namesake(library, learn, project, tmp_path):
    worktree, namesake, link = tmp_path / "feature", tmp_path / "b" / "app", project / ".git" / "worktrees" / "feature"
    for folder in (worktree, namesake / ".git", link, project / "web"):
        folder.mkdir(parents=True)
    (worktree / ".git").write_text(f"gitdir: {link}\n")
    (link / "commondir").write_text("../..\n")
    library.approve(learn(fixing()).episodes[0].lesson)

    def hits(folder):
        with Library(folder=folder) as there:
            return len(there.recall(missing().output))

    assert [hits(worktree), hits(project / "web"), hits(namesake)] == [1, 1, 0]


def test_a_red_test_and_then_git_status_is_no_lesson_however_often(library, learn):
    routine = failed("pytest", "FAILED test_a.py::test_x - assert 1 == 2"), ran("git status", "clean")

    learn(*(story(*routine, session=name) for name in "abc"))

    assert library.lessons() == []


def test_a_disproved_guess_is_kept_as_a_pitfall(library, learn):
    guess = ran("uv add yaml"), missing(), ran("uv remove yaml")

    learn(story(missing(), *guess, ran("uv add pyyaml"), ran("pytest", "3 passed")))

    (lesson,) = library.lessons()
    assert "uv add pyyaml" in lesson.steps[0]
    assert "uv add yaml" in lesson.pitfalls[0]
    assert not any(" yaml" in step for step in lesson.steps)


def test_new_evidence_leaves_an_edited_lesson_as_it_is(library, learn):
    learn(fixing())
    text = library.edit(1, Text("Sync first", ("uv sync",))).text

    learn(fixing(session="b"))

    assert (library.get(1).text, library.get(1).sessions) == (text, 2)
