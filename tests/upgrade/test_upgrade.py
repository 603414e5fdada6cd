"""What a user made with the released commit, used with today's code and no further step."""

import json
import shutil
import time

import pytest

from tests.builders import fixed
from tests.support import need
from tests.upgrade.machine import Machine, restore, unpack_release

MISTAKES = {
    "verified": ("pytest", "ModuleNotFoundError: No module named 'yaml'", {"instead": "uv run pytest"}),
    "rejected": ("npm test", "Error: Cannot find module 'left-pad'", {"by": "npm install left-pad"}),
    "superseded": (
        "make proto",
        "make: protoc-gen-zig: No such file or directory",
        {"by": "brew install protoc-gen-zig"},
    ),
    "candidate": ("cargo build", "error: linker `clang` not found", {"instead": "CC=gcc cargo build"}),
}
IDS = dict(zip(MISTAKES, ("exp-1", "exp-2", "exp-3", "exp-4"), strict=True))
SESSIONS = {"verified": 3, "rejected": 2, "superseded": 2, "candidate": 2}
AS_RELEASED = {IDS[status]: (status, SESSIONS[status]) for status in MISTAKES}
HOSTS = ("claude-code", "codex")
KEPT = ("status", "title", "symptom", "steps", "pitfalls", "platform", "pinned", "archived", "sessions")


def mistake(machine, status, session, **details):
    command, error, fix = MISTAKES[status]
    return fixed(command, error, session=f"{status}-{session}", folder=machine.project, **fix, **details)


def symptom(status):
    return MISTAKES[status][1]


def standing(machine):
    return {id: (lesson["status"], lesson["sessions"]) for id, lesson in machine.lessons().items()}


def essence(lessons):
    return [{key: lesson[key] for key in KEPT} for lesson in lessons]


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("upgrade")
    machine = Machine(scratch / "machine")
    machine.install_release(unpack_release(scratch / "release"))
    machine.run("install", *HOSTS, "dsh")
    for order, status in enumerate(MISTAKES):
        starts = [time.time() - 86_400 + 1000 * order + 100 * session for session in range(SESSIONS[status])]
        stories = [mistake(machine, status, n, start=start, host=HOSTS[n % 2]) for n, start in enumerate(starts)]
        machine.run("learn", *(story.write(machine.user) for story in stories))
    machine.run("approve", IDS["verified"], IDS["superseded"])
    machine.run("reject", IDS["rejected"])
    machine.run("supersede", IDS["superseded"], "The generator is gone")
    machine.run("share", IDS["verified"])
    (machine.root / "export.json").write_text(json.dumps(machine.run("export")))
    assert standing(machine) == AS_RELEASED
    return shutil.copytree(machine.root, scratch / "snapshot", symlinks=True)


@pytest.fixture
def released(snapshot):
    machine = Machine(snapshot.with_name("machine"))
    restore(machine.root, snapshot)
    return machine


@pytest.fixture
def upgraded(released):
    released.upgrade()
    return released


def exported(machine):
    return json.loads((machine.root / "export.json").read_text())["lessons"]


def test_the_store_opens_whole(upgraded):
    before, after = exported(upgraded), list(upgraded.lessons().values())

    assert essence(after) == essence(before)
    for old, new in zip(before, after, strict=True):
        assert [one["session"] for one in new["evidence"]] == [one["session"] for one in old["evidence"]]
        assert [one["action"] for one in new["history"][: len(old["history"])]] == [
            one["action"] for one in old["history"]
        ]


@pytest.mark.parametrize("host", HOSTS)
def test_the_old_hooks_recall_what_was_approved_and_nothing_else(upgraded, host):
    recalled = [status for status in MISTAKES if IDS[status] in upgraded.given(symptom(status), host)]

    assert recalled == ["verified"]


@pytest.mark.parametrize("status", ["rejected", "superseded"])
def test_a_veto_holds_when_a_new_session_makes_the_same_mistake(upgraded, status):
    upgraded.stop(mistake(upgraded, status, "live"))
    upgraded.run("learn", mistake(upgraded, status, "read", host="codex").write(upgraded.user))

    assert {id: status for id, (status, _) in standing(upgraded).items()} == {id: status for status, id in IDS.items()}


@pytest.mark.parametrize("status", ["verified", "candidate"])
def test_a_new_session_with_the_same_mistake_adds_one_to_the_count(upgraded, status):
    upgraded.stop(mistake(upgraded, status, "live"))
    upgraded.run("review")  # Finishes whatever the hook had no time for.

    assert standing(upgraded) == AS_RELEASED | {IDS[status]: (status, SESSIONS[status] + 1)}


@pytest.mark.parametrize("way", ["as it is", "again", "a copy"])
def test_reading_an_old_transcript_once_more_counts_nothing_twice(upgraded, way):
    copies = upgraded.root / "copies"
    for history in (".claude/projects", ".codex/sessions"):
        shutil.copytree(upgraded.user / history, copies / history.lstrip("."))

    read = upgraded.run("learn", *{"as it is": [], "again": ["--again"], "a copy": [copies]}[way])

    assert way == "as it is" or sum(file["tool_calls"] > 0 for file in read["files"]) == sum(SESSIONS.values())
    assert standing(upgraded) == AS_RELEASED
    assert [len(one["evidence"]) for one in upgraded.lessons().values()] == [
        len(one["evidence"]) for one in exported(upgraded)
    ]


def test_an_old_export_brings_its_vetoes_and_counts_to_a_new_store(upgraded):
    shutil.rmtree(upgraded.home)

    upgraded.run("import", upgraded.root / "export.json", "--trust")
    assert essence(upgraded.lessons().values()) == essence(exported(upgraded))

    upgraded.run("learn")
    assert standing(upgraded) == AS_RELEASED
    assert IDS["verified"] in upgraded.given(symptom("verified"))


def test_an_old_shared_file_reaches_a_teammate_as_a_candidate(upgraded):
    shutil.rmtree(upgraded.home)

    upgraded.run("review")

    (lesson,) = upgraded.lessons().values()
    assert (lesson["status"], lesson["steps"]) == ("candidate", exported(upgraded)[0]["steps"])


def test_an_old_shared_file_is_still_its_authors_lesson(upgraded):
    (file,) = upgraded.project.glob(".experience/lessons/*.md")
    before = file.read_bytes()

    upgraded.run("review")

    assert (standing(upgraded), file.read_bytes()) == (AS_RELEASED, before)


def test_an_old_store_is_read_in_a_read_only_home(upgraded):
    need(shutil.which("bwrap"), "bubblewrap is not installed")
    upgraded.wrapper = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", upgraded.home, upgraded.home]

    assert standing(upgraded) == AS_RELEASED
    assert [found["id"] for found in upgraded.run("recall", symptom("verified"))] == [IDS["verified"]]
    assert IDS["verified"] in upgraded.given(symptom("verified"))


def test_doctor_passes_the_old_installation_and_says_that_install_would_add_something(upgraded):
    def hints():
        checks = upgraded.run("doctor")["checks"]
        return [check["mend"] for check in checks if "installing again" in check["what"]]

    assert hints() == [f"experience install {host}" for host in (*HOSTS, "dsh")]

    upgraded.run("install")
    assert hints() == []
    assert IDS["verified"] in upgraded.given(symptom("verified"))


def test_uninstall_removes_the_old_installation(upgraded):
    upgraded.run("uninstall")

    left = [path for path in upgraded.user.glob(".*/**/*") if path.is_file() and path.suffix != ".jsonl"]
    assert left == []


def test_hooks_alone_rebuild_the_index_of_thousands_of_lessons(released):
    def error(number):
        return f"ModuleNotFoundError: No module named 'plugin{number}x'"

    many = [
        {"status": "verified", "title": f"Add plugin{n}x", "symptom": error(n), "steps": [f"uv add plugin{n}x"]}
        for n in range(2000)
    ]
    (released.root / "many.json").write_text(json.dumps({"format": "experience-store", "version": 1, "lessons": many}))
    released.run("config", "set", "libraryLimit", 5000)
    released.run("import", released.root / "many.json", "--trust")
    released.upgrade()

    assert any("uv add plugin1999x" in released.given(error(1999)) for _ in range(200))
    assert "uv add plugin1000x" in released.given(error(1000))
    assert IDS["verified"] in released.given(symptom("verified"))
    assert len(released.lessons()) == len(many) + len(MISTAKES)
