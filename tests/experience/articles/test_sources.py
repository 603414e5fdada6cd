import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.builders import HOSTS, answered, asked, compacted, injected, ran, story
from tests.commands.hosts import stand_ins
from tests.experience.articles.scripted import ERROR, EVIDENCE, bug_fix
from tests.transcript_formats import FORMATS, store_in_opencode

TASK = "0199a3c4-7b1e-4c2d-9f3a-5e6d7c8b9a01"
CHAT = f"""\
## System
Never mention the launch plan.
## User
The invoice page crashes on old orders.
## Assistant
```console
$ pytest
E   {ERROR}
1 failed
```
```diff
+++ b/shop/orders.py
-order["currency"]
+order.get("currency", "EUR")
```
```console
$ pytest
12 passed
```
"""
LOG = "$ make\nsh: 1: yacc: not found\nexit code 2\n$ apt install bison\nexit code 0\n$ make\nBuilt\nexit code 0\n"


def note_in_codex_state(path):
    with closing(sqlite3.connect(Path.home() / ".codex" / "state_5.sqlite")) as db, db:
        db.execute("CREATE TABLE threads (id, rollout_path)")
        db.execute("INSERT INTO threads VALUES (?, ?)", (TASK, str(path)))


def archive(path):
    (folder := Path.home() / ".codex" / "archived_sessions").mkdir()
    return shutil.copy(path, folder)


@pytest.mark.parametrize("host", FORMATS)
def test_an_agent_can_write_up_a_session_of_any_host(prepare, host):
    path = bug_fix(host=host, session=TASK).write()
    run = prepare(path if host == "opencode" else Path(TASK))  # That is an export, which lies anywhere.

    assert ERROR in Path(run.finalize(run.read(**EVIDENCE))["path"]).read_text("utf-8")


def test_a_session_in_opencodes_database_is_named_by_its_id_or_its_address(article, draft, prepare):
    database = Path(store_in_opencode(bug_fix(host="opencode", session="ses_Ab1").records)).parent

    found = article("locate", "ses_Ab1")
    run = prepare(Path(found["path"]))

    assert (found["path"], found["host"], found["bytes"] > 0) == (str(database / "ses_Ab1"), "opencode", True)
    assert run.finalize(run.read(**EVIDENCE))["problems"] == 1
    assert ERROR in draft(Path("ses_Ab1"))
    assert "name it by its id" in str(article("locate", database, code=2))


def test_in_gemini_cli_this_session_is_the_one_whose_prompt_came_last(article, library, monkeypatch, project):
    library.teach("Use uv", ["uv run pytest"])
    path = bug_fix(host="gemini-cli", session=TASK).write()
    prompt = {"hook_event_name": "BeforeAgent", "session_id": TASK, "cwd": str(project), "transcript_path": str(path)}
    stand_ins.run([stand_ins.COMMAND, "hook", "gemini-cli"], prompt | {"prompt": "Write this session up"})
    assert "Name it by its id" in str(article("locate", code=2))

    monkeypatch.setenv("GEMINI_CLI", "1")

    assert article("locate")["path"] == str(path)


@pytest.mark.parametrize("host", HOSTS)
def test_a_session_is_found_by_its_id_and_not_confused_with_its_subagent(article, host):
    session = bug_fix(host=host, session=TASK)
    path = session.write()
    session.subagent(ran("ls")).write()

    assert article("locate", f"source={TASK.upper()}")["path"] == str(path)


def test_with_no_source_it_is_the_session_that_runs_the_command(article, monkeypatch):
    path = bug_fix(host="codex", session=TASK).write()
    assert "Name it by its id" in str(article("locate", code=2))

    monkeypatch.setenv("CODEX_THREAD_ID", TASK)

    assert article("locate")["path"] == str(path)


def test_codexs_database_is_asked_first(article):
    archived = archive(bug_fix(host="codex", session=TASK).write())
    note_in_codex_state(archived)

    assert article("locate", TASK)["path"] == archived


def test_a_database_row_or_a_name_that_the_file_belies_is_passed_over(article):
    path = bug_fix(host="codex", session=TASK).write()
    archived = archive(path)
    path.write_text(bug_fix(host="codex", session="another").text)
    note_in_codex_state(path)

    assert article("locate", TASK)["path"] == archived


def test_several_matches_stop_and_ask(article):
    path = bug_fix(host="codex", session=TASK).write()
    archived = archive(path)

    assert sorted(article("locate", TASK, code=2)["matches"]) == sorted([str(path), archived])


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.json", b" " * ((16 << 20) + 1), "limit of 16 MiB"),
        ("a.json", b'{"messages": [', "not valid JSON"),
        ("a.log", b"\x7fELF\x02\x01\x00\x00", "not a text file"),
        ("a.md", "User: 修复发票\n".encode("gbk"), "Save it as UTF-8"),
        ("a.jsonl", b"", "is empty"),
        ("a.jsonl", b'{"temperature": 3}', "holds no message"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(article, tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)

    assert reason in str(article("prepare", tmp_path / name, code=2))


@pytest.mark.parametrize(
    ("name", "text"),
    {"a.md": CHAT, "a.log": LOG, "a.jsonl": None, "a.json": None}.items(),
    ids=lambda value: str(value)[:7],
)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_source_gives_the_same_article_however_it_was_saved(draft, tmp_path, name, text, encoding, newline):
    text = text or (bug_fix().text if name == "a.jsonl" else json.dumps(bug_fix().records, indent=1))
    path = tmp_path / name
    path.write_text(text, "utf-8")
    clean = draft(path)

    path.write_text(text, encoding, newline="\n" if (name, newline) == ("a.jsonl", "\r") else newline)

    assert draft(path) == clean
    assert "launch plan" not in clean


def test_a_saved_chat_may_have_a_command_and_its_output_in_two_fences(prepare, tmp_path):
    (tmp_path / "a.md").write_text("## Assistant\n```bash\npytest\n```\n\nOutput:\n```\n3 passed\n```\nDone.\n")

    pieces = prepare(tmp_path / "a.md").pieces

    assert [(each["text"], each.get("result")) for each in pieces] == [("$ pytest\n3 passed", "ok"), ("Done.", None)]


def test_in_a_log_without_commands_the_success_is_a_record_of_its_own(prepare, tmp_path):
    (tmp_path / "a.log").write_text("10:00:02 ERROR refused\n10:01:10 INFO port changed\n10:01:31 INFO exit code 0\n")

    assert [piece["result"] for piece in prepare(tmp_path / "a.log").pieces] == ["unknown", "ok"]


def test_a_list_of_plain_messages_is_read_without_its_instructions_and_reasoning(prepare, tmp_path):
    call = {"id": "1", "function": {"name": "shell", "arguments": '{"command": "pytest"}'}}
    messages = [
        {"role": "developer", "content": "hidden"},
        {"role": "user", "content": "Run the tests"},
        {"role": "assistant", "content": [{"type": "thinking", "text": "hidden"}], "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "12 passed"},
    ]
    (tmp_path / "a.json").write_text(json.dumps({"messages": messages}))

    assert prepare(tmp_path / "a.json").text == "Run the tests\n$ pytest\n12 passed"


@pytest.mark.parametrize("host", HOSTS)
def test_only_what_was_visible_goes_to_a_worker_and_only_once(prepare, host):
    request = asked("Please work out why the invoices of old orders have no currency at all.")
    snapshot = [] if host == "dsh" else [asked("<environment_context>cwd and shell</environment_context>")]
    steps = [*snapshot, request, injected("a lesson"), answered("Looking."), compacted(), request]

    assert prepare(story(*steps, host=host)).text == f"{request.text}\nLooking."


def test_reasoning_summaries_and_talk_between_agents_are_left_out(prepare):
    def said(role, *blocks, **flags):
        return {"type": role, "sessionId": "a", "message": {"role": role, "content": list(blocks)}, **flags}

    path = story(asked("Visible")).write()
    hidden = [
        said("assistant", {"type": "thinking", "thinking": "hidden"}),
        said("user", {"type": "text", "text": "hidden"}, isCompactSummary=True),
        said("assistant", {"type": "text", "text": "hidden"}, isSidechain=True),
        said("assistant", {"type": "tool_use", "id": "1", "name": "Task", "input": {"prompt": "hidden"}}),
        said("user", {"type": "tool_result", "tool_use_id": "1", "content": "hidden"}),
    ]
    path.write_text(path.read_text() + "".join(json.dumps(record) + "\n" for record in hidden))

    assert prepare(path).text == "Visible"


def test_the_hosts_note_in_a_tools_result_is_left_out(prepare):
    note = "<system-reminder>\nhidden\n</system-reminder>"

    assert prepare(story(ran("cat a", f"Visible\n{note}\n"))).text.split() == ["$", "cat", "a", "Visible"]


def test_a_huge_event_is_split_and_no_secret_slips_through_a_cut(prepare):
    key = "ghp_" + "Zq8" * 12
    run = prepare(story(ran("cat big.log", f"{'word ' * 3}{key} " * 21_000 + "the end")), "--context-tokens", 200_000)

    whole = "".join(piece["text"] for piece in run.pieces)

    assert run.prepared["status"]["chunks"] > 10
    assert whole == "$ cat big.log\n" + "word word word <secret> " * 21_000 + "the end"
