"""analyze, sql, schema and mine."""

import pytest

from tests.builders import asked, edited, failed, ran, story


@pytest.fixture
def told(run):
    """All that a verb that succeeds prints."""

    def told(*words):
        ran = run(*words)
        assert ran.code == 0, ran.err
        return ran.out + ran.err

    return told


@pytest.fixture
def sessions():
    steps = asked("Format it"), failed("just fmt", "zsh: command not found: just", code=127), ran("cargo fmt")
    return [story(*steps, ran("git add -A"), session=id).write() for id in "ab"]


def test_analyze_sums_up_and_writes_its_report_at_the_projects_root(told, sessions, project, home, monkeypatch):
    (project / "web").mkdir()
    monkeypatch.chdir(project / "web")

    said = told("analyze")

    (report,) = (project / ".planning" / "kaizen").iterdir()
    assert said.startswith("2 sessions (2 claude-code) in 1 project")
    assert "1. `just` is not on the PATH" in said
    assert str(report) in said
    assert not home.exists()


def test_analyze_as_json_with_chosen_signals(data, sessions, project):
    (project / "mine.md").write_text("mine")

    found = data("analyze", *sessions, "--signals", "Repeated-Errors, delegation", "--out", "mine.md")

    assert set(found) == {"overview", "signals", "findings", "report"}
    assert (found["signals"], found["report"]) == (["repeated-errors", "delegation"], "mine-2.md")
    assert set(found["findings"][0]) == {
        *("signal", "severity", "title", "detail", "calls_wasted", "occurrences", "frequency", "sessions"),
        *("projects", "evidence", "recommendation", "lesson", "is_fault", "tokens", "seconds", "trend", "problem"),
    }
    assert (project / "mine.md").read_text() == "mine"


def test_findings_are_still_shown_when_the_report_cannot_be_saved(told, sessions, project):
    (project / ".planning").touch()
    said = told("analyze")
    assert "The report was not saved" in said
    assert "is not on the PATH" in said


@pytest.mark.parametrize("words", [["analyze"], ["sql", "FROM calls"], ["mine", "model"], ["mine", "clusters"]])
def test_with_no_history_each_verb_says_where_it_looked(told, words, project):
    assert "--all-projects" in told(*words)
    assert not (project / ".planning").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["analyze", "--signals", "tool-misus"], "Did you mean tool-misuse?"),
        (["analyze", "nowhere"], "no such file"),
        (["sql", "SELEC 1"], 'Parser Error: syntax error at or near "SELEC"'),
        (["sql", "SELECT nmae FROM calls"], "Binder Error"),
        (["sql", " "], "The query is empty"),
        (["sql", "SELECT '\udcff'"], "not valid"),
        (["mine", "conformance", "--model", "none.json"], "Cannot read none.json"),
        (["mine", "patterns", "--min-length", "9"], "above the greatest"),
    ],
)
def test_bad_input_is_explained(run, sessions, words, message):
    refused = run(*words)
    assert (refused.code, refused.out) == (2, "")
    assert message in refused.err


@pytest.mark.parametrize("words", [["analyze"], ["sql", "FROM calls"], ["mine", "sequences"]])
def test_nothing_is_skipped_in_silence(told, sessions, words):
    sessions[0].write_text(sessions[0].read_text() + '{"torn')
    sessions[1].write_text("")
    said = told(*words)
    assert "b.jsonl: the file is empty" in said
    assert "1 torn or invalid line" in said


def test_sql_prints_a_table_or_row_objects(told, data, sessions):
    query = "-- by result\nSELECT result, count(*) AS n FROM calls GROUP BY 1 ORDER BY 1"
    assert data("sql", query, sessions[0]) == [{"result": "failed", "n": 1}, {"result": "ok", "n": 2}]
    assert told("sql", query).splitlines() == ["result  n", "failed  2", "ok      4", "2 rows"]


def test_schema_names_the_views_and_each_hosts_fields(told, data):
    found = data("schema")
    assert {"sessions", "turns", "calls", "events", "lessons"} <= set(found["views"])
    assert set(found["hosts"]) == {"claude-code", "codex", "dsh", "gemini-cli", "opencode", "pi"}
    assert "message.content[].input" in told("schema")


def test_a_saved_model_shows_which_session_strays(told, data, sessions, project):
    assert "flowchart TD" in told("mine", "model", "--level", "command", "--mermaid", "--out", "usual.json")
    (project / "usual.json").write_bytes((project / "usual.json").read_text().encode("utf-16"))
    story(ran("just fmt"), edited("a.rs"), session="c").write()

    results = data("mine", "conformance", "--model", "usual.json")

    assert [(result["session"], result["conforms"]) for result in results] == [("c", False), ("a", True), ("b", True)]
    assert "2 of 3 sequences conform." in told("mine", "conformance", "--model", "usual.json")


def test_the_other_methods_answer_to_both_their_names(told, data, sessions):
    assert "Bash ×3" in told("mine", "sequences")
    assert data("mine", "extract_tool_sequences")[0]["activities"] == ["Bash"] * 3
    assert "just fmt → cargo fmt → git add" in told("mine", "find-frequent-patterns", "--level", "command")
    assert "Mostly Bash (100%)" in told("mine", "clusters")
