import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from experience import ExperienceError, History, Library, capture, extract_tool_sequences, workers
from experience.analysis.tables import loading, reading
from experience.analysis.tables.schema import describe
from experience.transcripts import transcripts_in
from tests.builders import HOSTS, answered, asked, failed, ran, story
from tests.experience.analysis.stories import findings, query, session
from tests.support import SHARED, need

MISSING = failed("just fmt", "zsh: command not found: just", code=127)
TRANSCRIPTS = SHARED / "data" / "transcripts"


def overview(*paths, **scope):
    with History(paths, **scope) as history:
        return history.analyze().overview


@pytest.mark.parametrize("host", HOSTS)
def test_every_host_fills_the_same_views(host):
    session(asked("Format it"), MISSING, ran("cargo fmt"), answered("Done."), host=host)

    assert query("SELECT host, session, calls FROM sessions") == [(host, "a", 2)]
    assert query("SELECT request, calls, failures, outcome FROM turns") == [("Format it", 2, 1, "succeeded")]
    assert query("SELECT commands, result, error_class FROM calls ORDER BY step") == [
        (["just fmt"], "failed", "missing-program"),
        (["cargo fmt"], "ok", ""),
    ]


def test_the_schema_describes_exactly_the_columns_that_are_there():
    for name, view in describe().views.items():
        assert [row[:2] for row in query(f"DESCRIBE {name}")] == [(column.name, column.type) for column in view.columns]


def test_the_scope_is_this_project_unless_another_is_asked_for(tmp_path, project):
    other = tmp_path / "elsewhere" / "app"
    other.mkdir(parents=True)
    session(ran("make"), id="here", folder=project / "web")
    there = session(ran("make"), id="there", folder=other)
    ids = "SELECT session FROM sessions ORDER BY 1"

    assert query(ids) == [("here",)]
    assert query(ids, project=other) == query(ids, there) == [("there",)]
    assert query(ids, all_projects=True) == [("here",), ("there",)]


@pytest.mark.parametrize("since", ["2025-03-02", "2025/03/02", "20250302", "2025-03-02t00:00z"])
def test_since_leaves_out_what_came_before(since):
    for id, day in ("old", 1), ("new", 2):
        session(ran("make"), id=id, start=datetime(2025, 3, day, tzinfo=UTC).timestamp())
    assert query("SELECT session FROM calls", since=since) == [("new",)]


def test_subagents_orphans_and_saved_outputs_are_found():
    main = story(asked("Go"), ran("make"))
    folder = main.write().parent
    main.subagent(ran("make test")).write()
    (folder / "agent-lost.jsonl").write_text(story(session="gone").subagent(ran("make lint"), name="lost").text)
    (folder / "a" / "tool-results").mkdir()
    (folder / "a" / "tool-results" / "long.jsonl").write_text("{}\n")

    for read in overview(), overview(folder):
        assert (read.sessions, read.files, read.subagent_files, read.saved_outputs, read.calls) == (2, 3, 2, 1, 3)


@pytest.mark.parametrize("host", HOSTS)
def test_a_fork_and_a_subagent_add_no_session_and_no_repeat(host):
    original = story(asked("Format it"), MISSING, host=host)
    original.write(), original.fork("b").then(ran("ls")).write(), original.subagent(MISSING).write()

    (finding,) = findings("repeated-errors")

    assert (finding.occurrences, finding.frequency) == (2, 1)


def test_two_sessions_that_only_number_their_calls_alike_are_no_copies():
    for id, start in ("a", 1e9), ("b", 2e9):
        path = session(MISSING, id=id, start=start)
        path.write_text(re.sub(r'"toolu_[^"]*"', '"toolu_000000000000000000001"', path.read_text()))
    assert query("SELECT id, inherited FROM calls") == [("toolu_000000000000000000001", False)] * 2


def test_workers_fill_the_same_views(monkeypatch):
    for host in HOSTS:
        original = story(asked("Format it"), MISSING, host=host, session=host)
        original.write(), original.fork(f"{host}-fork").then(MISSING).write()
    alone = query("FROM calls"), findings()
    monkeypatch.setattr(workers, "processors", lambda: 2)
    monkeypatch.setattr(workers, "BYTES_EACH", 1)
    monkeypatch.setattr(loading, "JOB_BYTES", 1)
    monkeypatch.setattr(reading, "Filler", None)  # So that only a worker can read.

    assert (query("FROM calls"), findings()) == alone


def test_torn_lines_unknown_records_and_empty_files_are_counted_and_skipped():
    path = session(asked("Go"), ran("make"))
    path.write_text(path.read_text() + '{"type": "novelty"}\n[1]\n\n{"type": "assist')
    path.with_name("empty.jsonl").touch()

    read = overview()

    assert (read.calls, read.bad_lines, read.record_types["novelty"]) == (1, 2, 1)
    assert [file.reason for file in read.skipped_files] == ["the file is empty"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_transcript_saved_on_windows_gives_the_same_findings(encoding):
    path = session(asked("格式化"), MISSING, ran("cargo fmt"), MISSING)
    clean = findings()
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert findings() == clean != []


def test_text_that_no_database_likes_is_kept_as_text():
    session(ran("echo '\0'); DROP TABLE calls; --"), failed("x", "y", code=2**70))
    path = session(asked("HALF"), id="b")
    path.write_text(path.read_text().replace("HALF", "half \\ud83d"))
    assert query("SELECT count(*) FROM calls") == [(2,)]
    assert query("SELECT request FROM turns WHERE session = 'b'") == [("half ?",)]


def test_sequences_come_at_either_level():
    session(ran("git add . && git commit -m x"), ran("make"))
    assert extract_tool_sequences()[0].activities == ("Bash", "Bash")
    assert extract_tool_sequences(level="command")[0].activities == ("git add", "git commit", "make")


@pytest.mark.parametrize(
    ("scope", "message"),
    [
        ({"paths": "nowhere"}, "no such file"),
        ({"since": "03/04/25"}, "not a date"),
        ({"project": ".", "all_projects": True}, "not both"),
    ],
)
def test_a_bad_scope_is_explained(scope, message):
    with pytest.raises(ExperienceError, match=message):
        History(**scope)


def test_on_real_transcripts_calls_agree_with_learn_and_all_evidence_is_where_it_says():
    need(TRANSCRIPTS.is_dir(), "the real transcripts are not here")
    with History(TRANSCRIPTS) as history, Library() as library:
        counted = "SELECT file, count(id) n, max(bad_lines) bad FROM files LEFT JOIN calls USING (file)"
        rows = history.query(f"{counted} WHERE problem = '' GROUP BY 1").rows
        learned = capture.learn(library, transcripts_in([TRANSCRIPTS])).files
        evidence = [each for finding in history.analyze().findings for each in finding.evidence]

    ours = {row["file"]: (row["n"], row["bad"]) for row in rows}
    assert ours == {file.path: (file.tool_calls, file.bad_lines) for file in learned}
    for name, counts in json.loads((TRANSCRIPTS / "counts.json").read_text()).items():
        calls, bad = ours[str(TRANSCRIPTS / name)]
        assert bad == counts["bad_lines"]
        assert calls == counts["tool_calls"] or name.startswith("codex")  # Its polls are joined to their command.
    lines = {file: Path(file).read_bytes().split(b"\n") for file in {each.file for each in evidence}}
    for each in evidence:
        value = json.loads(lines[each.file][each.line - 1])
        for key in re.findall(r"\w+", each.field):
            value = value[int(key) if key.isdigit() else key]
        assert value, each
