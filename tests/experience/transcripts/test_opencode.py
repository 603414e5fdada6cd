import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from watchdog.events import FileModifiedEvent

from experience import History, capture
from experience.capture import watching
from experience.errors import ExperienceError
from experience.hosts import DENIAL_PREFIX
from experience.transcripts import NotATranscript, history, open_trace, subagent_files, transcripts_in
from gates.trace import Happening, Result
from tests.builders import answered, asked, failed, fixed, ran, started, story
from tests.transcript_formats import store_in_opencode

SYMPTOM = "ModuleNotFoundError: No module named 'yaml'"
OURS = "<experience-lessons>\n[exp-1] x\n</experience-lessons>"


def session(*steps, **details):
    return story(*steps, host="opencode", **details)


def export(told, **info):
    header, *messages = told.records
    return json.dumps({"info": header["info"] | info, "messages": messages}, indent=2)


@pytest.fixture
def tool(read):
    def entries(name, arguments, **state):
        part = {"type": "tool", "tool": name, "callID": "call_1", "state": {"input": arguments, **state}}
        return read(*session().records, {"info": {"role": "assistant"}, "parts": [part]})

    return entries


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_is_found_in_a_folder_whatever_it_is_called(saved, encoding):
    path = saved(export(session(asked("go"), ran("make", "好"))).encode(encoding), "exports/mine.json")
    saved(b'{"info": {"title": "An API"}}', "exports/openapi.json")

    assert transcripts_in([path.parent]) == [str(path)]
    assert [call.output for call in list(open_trace(path))[1:]] == ["好"]


def test_an_export_that_is_cut_off_says_so(saved):
    with pytest.raises(NotATranscript, match="cut off"):
        open_trace(saved(export(session(ran("make")))[:-20].encode(), "mine.json"))


def test_a_prompt_of_opencode_run_is_automated_and_loses_its_quotes(saved):
    rules = [{"permission": "question", "pattern": "*", "action": "deny"}]

    (prompt,) = open_trace(saved(export(session(asked('"fix \\"it\\""')), permission=rules).encode()))

    assert (prompt.text, prompt.automated) == ('fix "it"', True)


@pytest.mark.parametrize(
    ("name", "error", "result"),
    [
        ("edit", "Could not find oldString in the file.", Result.FAILED),
        ("edit", f"{DENIAL_PREFIX}no", Result.REFUSED),
        ("read", "The user has specified a rule which prevents you from using this tool", Result.REFUSED),
        ("bash", "Another plugin says no", Result.REFUSED),
        ("bash", "The bash tool was called with invalid arguments", Result.FAILED),
        ("edit", "Tool execution aborted", Result.UNKNOWN),
    ],
)
def test_an_error_is_a_failure_only_if_the_tool_was_allowed_to_try(tool, name, error, result):
    (call,) = tool(name, {}, status="error", error=error)

    assert (call.result, call.output) == (result, error)


def test_what_we_appended_to_a_result_is_an_injection_and_no_output(tool):
    call, *ours = tool("bash", {}, status="completed", output=f"no rule\n\n{OURS}\n\n{OURS}", metadata={"exit": 2})

    assert call.output == "no rule"
    assert [(event.kind, event.detail) for event in ours] == [(Happening.INJECTION, OURS)] * 2


def test_each_session_of_the_database_is_a_transcript_and_a_subagent_belongs_to_its_root():
    told = session(asked("go"), ran("make"), session="root")
    root, child = store_in_opencode(told.records), store_in_opencode(told.subagent(ran("ls")).records)
    header, *rest = told.subagent(ran("pwd"), name="deep").records
    deep = store_in_opencode([{"info": header["info"] | {"parentID": "ses_helper"}}, *rest])
    folder = os.path.dirname(os.path.dirname(root))

    assert sorted(history()) == sorted([root, child, deep])
    assert open_trace(deep).session[1:3] == ("ses_root", "ses_deep")
    assert subagent_files(root, open_trace(root).session) == [child]
    assert os.listdir(folder) == ["opencode.db"], "reading leaves nothing behind"


def test_what_a_running_host_has_not_yet_merged_into_the_database_is_read():
    path = store_in_opencode(session(ran("one")).records)
    with closing(sqlite3.connect(os.path.dirname(path))) as host:
        host.execute("SELECT * FROM session").fetchall()
        store_in_opencode(session(ran("one"), ran("two")).records)

        assert history() == [path]
        assert [call.command for call in open_trace(path)] == ["one", "two"]


def test_a_database_of_another_kind_is_named_with_the_cause(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE notes (text)")

    (path,) = transcripts_in([tmp_path / "other.db"])

    with pytest.raises(NotATranscript, match="it is a database"):
        open_trace(path)


def test_reading_goes_on_after_a_row_has_changed_or_was_taken_back(library):
    told = session(asked("go"), ran("ls"), failed("pytest", SYMPTOM))
    unfinished = told.then(started("uv add pyyaml")).records
    del unfinished[-1]["info"]["time"]["completed"]
    path = store_in_opencode(unfinished)
    assert not any(episode.lesson for episode in capture.learn(library, [path]).episodes)

    records = told.then(ran("uv add pyyaml"), ran("pytest", "ok"), answered("Done.")).records
    store_in_opencode([*records[:2], *records[3:]])

    assert [episode.lesson for episode in capture.learn(library, [path]).episodes] == ["exp-1"]
    assert capture.learn(library, [path]).files[0].tool_calls == 0


def test_a_stored_session_is_analysed_and_can_become_an_article(data, monkeypatch):
    store_in_opencode(fixed("pytest", SYMPTOM, by="uv add pyyaml", host="opencode").records)
    monkeypatch.setenv("EXPERIENCE_OPENCODE_SESSION", "ses_a")

    assert "opencode" in json.dumps(data("sql", "SELECT host FROM sessions"))
    with open(data("article", "draft")["path"], encoding="utf-8") as article:
        assert "uv add pyyaml" in article.read()
    assert [data("article", "prepare")["resumed"] for _ in range(2)] == [False, True]


def test_an_agents_query_sees_the_sessions_but_cannot_read_the_credentials_beside_them():
    database = Path(store_in_opencode(session(ran("make")).records)).parent
    database.with_name("auth.json").write_text('{"key": "secret"}')

    with History(confined=True) as agents:
        assert "opencode" in str(agents.query("SELECT host FROM sessions"))
        for file in (database, database.with_name("auth.json")):
            with pytest.raises(ExperienceError):
                agents.query(f"SELECT * FROM read_blob('{file}')")


def test_a_change_to_the_database_wakes_the_watcher_for_its_sessions(monkeypatch):
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0)
    path = store_in_opencode(session(ran("make")).records)
    watcher = watching.Watcher([])

    watcher.on_any_event(FileModifiedEvent(f"{os.path.dirname(path)}-wal"))

    assert watcher.grown() == [path]
