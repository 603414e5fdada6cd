import json

import pytest

from experience import Library
from tests.acts import missing_module
from tests.builders import HOSTS, asked, fixed, ran, story
from tests.experience.capture.stories import fixing


def test_with_no_history_it_says_so_and_what_to_do(run):
    said = run("learn").out

    assert "There is no agent history on this machine yet." in said
    assert "experience install" in said
    assert json.loads(run("learn", "--json").out)["files"] == []


def test_a_history_that_cannot_be_read_is_not_called_absent(run):
    fixing().write().write_text("junk\n")

    said = run("learn")

    assert "Skipped" in said.err
    assert said.out.startswith("No transcript could be read.")


def test_it_ends_with_the_five_most_repeated_mistakes_and_what_to_type(run):
    for number, name in enumerate(["a1", "b1", "c1", "d1", "e1", "f1", "f1"]):
        fixing(name, "uv pip install", session=f"s{number}", host="codex" if number else "claude-code").write()

    lines = run("learn").out.splitlines()

    assert lines[:2] == [
        "Read 21 tool calls in 7 transcripts (6 Codex, 1 Claude Code).",
        "Found 6 new lessons and 1 repeat of a known mistake.",
    ]
    assert [line[:2] for line in lines if line[1:2] == "."] == ["1.", "2.", "3.", "4.", "5."]
    assert "f1" in lines[4]
    assert lines[5] == "   2 times in 2 sessions, cost 4 calls; in app (exp-6)"
    assert [line.partition(":")[2].strip() for line in lines[-3:]] == [
        "experience approve exp-6 exp-1 exp-2 exp-3 exp-4",
        "experience review --all-projects",
        "experience install claude-code codex",
    ]


def test_it_says_where_the_held_lessons_are_and_recommends_none_of_them(run):
    said = run("learn", fixing().write()).out

    assert "See the 1 held:     experience review --held --all-projects" in said
    assert "experience approve" not in said


def test_it_does_not_ask_for_what_has_been_done(run):
    fixing().write()
    run("learn")
    run("install", "claude-code")
    with Library() as library:
        library.approve(1)

    said = run("learn").out

    assert said.startswith("Nothing new in 1 transcript (Claude Code).")
    assert said.endswith("(exp-1, approved)\n")


def test_json_names_each_file_and_episode(run):
    told = fixing()
    path = told.write()
    path.write_text("{torn\n" + told.text)
    ids = list(dict.fromkeys(word for word in told.text.split('"') if word.startswith("toolu_")))

    data = json.loads(run("learn", path, "--json").out)

    file = {"path": str(path), "host": "claude-code", "session": "a", "tool_calls": 3, "bad_lines": 1}
    episode = {"fail_call_id": ids[0], "pass_call_id": ids[2], "outcome": "created", "lesson": "exp-1"}
    assert data["files"][0].items() >= file.items()
    assert data["episodes"][0].items() >= (episode | {"path": str(path), "failed_gates": []}).items()


def test_a_dry_run_writes_nothing_and_foretells_the_real_one(run, home):
    mirror = home.parent / "self-improving" / "corrections.md"
    mirror.parent.mkdir()
    mirror.touch()
    fixing().then(ran("npm install"), asked("Never use npm here, always use pnpm")).write()

    foretold = json.loads(run("learn", "--dry-run", "--json").out)

    assert "Would keep 1 new lesson and 1 correction of yours." in run("learn", "--dry-run").out
    assert not home.exists()
    assert mirror.read_text() == ""
    assert json.loads(run("learn", "--json").out) == foretold


def test_a_file_that_is_no_transcript_is_named_and_the_rest_go_on(run, tmp_path):
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")

    said = run("learn", tmp_path / "photo.png", tmp_path / "typo", fixing().write())

    assert "photo.png: not a transcript" in said.err
    assert "typo: no such file" in said.err
    assert "Found 1 new lesson." in said.out
    assert said.code == 0


def test_it_is_an_error_when_none_of_the_files_named_can_be_read(run):
    said = run("learn", "typo.jsonl")

    assert said.code == 2
    assert "no transcript could be read" in said.err


def test_a_session_with_nothing_to_teach_is_said_to_have_none(run):
    assert "Found no new lesson." in run("learn", story(ran("ls")).write()).out


@pytest.mark.parametrize("host", HOSTS)
def test_lines_of_an_unknown_type_are_counted_once_and_apart_from_bad_ones(run, data, host):
    path = fixing(host=host).write()

    def add(lines):
        with path.open("a") as file:
            file.write(lines)

    add('{"type": "hologram"}\n{"shape": "none"}\n{"torn\n')
    assert "Skipped 3 lines (2 of an unknown type, 1 not a JSON record)." in run("learn").out

    add('{"type": "hologram"}\n')
    (file,) = data("learn")["files"]
    assert (file["unknown_lines"], file["bad_lines"]) == (1, 0)


def test_a_stop_of_a_command_that_used_to_pass_is_offered_but_not_recommended(run):
    before = story(ran("python x.py", "ok"), session="before", start=1.7e9)
    since = fixed("python x.py", "python: command not found", instead="python3 x.py", session="since")

    missing_module()

    assert "Stop bad commands" not in run("learn", before.write(), since.write()).out
    assert "It would have stopped 2 calls, of which 1 passed." in run("review").out


def test_the_same_command_is_not_advised_twice(run):
    said = run("learn", fixed("python x.py", "python: command not found", instead="python3 x.py").write()).out

    assert said.count("experience approve exp-1") == 1
