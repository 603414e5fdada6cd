import pytest

from experience import ExperienceError, History, Library, capture
from experience.analysis.tables import queries
from experience.analysis.tables.engine import Engine
from tests.builders import asked, fixed, ran
from tests.experience.analysis.stories import query, session


@pytest.fixture
def transcript():
    return session(asked("Go"), ran("make"))


@pytest.fixture
def confined(transcript):
    with History(confined=True) as history:
        yield history


@pytest.fixture
def private(tmp_path):
    (tmp_path / "private.jsonl").write_text('{"diary": "mine"}\n')
    return tmp_path / "private.jsonl"


def test_a_person_can_read_any_file(private):
    assert query(f"SELECT diary FROM read_ndjson_auto('{private}')") == [("mine",)]


def test_every_kind_of_value_becomes_json():
    sql = "SELECT TIMESTAMPTZ '2025-01-02 03:00+01' a, 1.5 a, 'nan'::DOUBLE a, {'k': [DATE '2025-01-02']}, 'x'::BLOB"
    assert query(sql) == [("2025-01-02T02:00:00Z", 1.5, None, {"k": ["2025-01-02"]}, "x")]


def test_an_agent_can_read_the_views_and_the_raw_transcripts(confined, transcript):
    assert confined.query("SELECT input FROM calls").rows == [{"input": "make"}]
    assert confined.query(f"SELECT count(*) n FROM read_ndjson_auto('{transcript}')").rows == [{"n": 3}]
    assert confined.query("DESCRIBE calls").rows


@pytest.mark.parametrize("reader", ["read_text('{}')", "read_ndjson_auto('{}')", "'{}'", "glob('{}')"])
def test_an_agent_cannot_read_other_files(confined, transcript, private, reader):
    for path in private, f"{transcript.parent}/../../../../{private.name}":
        with pytest.raises(ExperienceError, match="Permission"):
            confined.query(f"SELECT * FROM {reader.format(path)}")


def test_a_link_does_not_lead_out_of_the_transcript_folders(confined, transcript, private):
    link = transcript.with_name("link.jsonl")
    link.symlink_to(private)
    for pattern in link, link.with_name("l*.jsonl"):
        with pytest.raises(ExperienceError, match="Permission"):
            confined.query(f"SELECT * FROM read_ndjson_auto('{pattern}')")
    with pytest.raises(ExperienceError, match="outside the transcript folders"):
        History(link, confined=True)


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM calls",
        "SELECT 1; DROP TABLE calls",
        "COPY calls TO '{folder}/copy.csv'",
        "ATTACH '{folder}/new.db'",
        "LOAD spatial",
        "SET enable_external_access = true",
        "SELECT * FROM enable_logging(storage = 'file', storage_path = '{folder}/log')",
        "SELECT * FROM query('SELECT 1')",
    ],
)
def test_an_agent_cannot_change_anything(confined, transcript, sql):
    with pytest.raises(ExperienceError, match=r"read-only|not available"):
        confined.query(sql.format(folder=transcript.parent))
    assert list(transcript.parent.iterdir()) == [transcript]
    assert confined.query("SELECT count(*) n FROM calls").rows == [{"n": 1}]


def test_an_agents_answer_is_capped_and_redacted(confined):
    many = confined.query("SELECT * FROM range(1000000000)", most_rows=10**6)
    wide = confined.query("SELECT repeat('word ', 9999) FROM range(100)")
    secret = confined.query(f"SELECT ['ghp_' || '{'a1B2' * 9}'] v")

    assert (len(many.rows), many.truncated) == (queries.MOST_ROWS, True)
    assert wide.truncated
    assert len(str(wide.rows)) < 1.1 * queries.MOST_CHARACTERS
    assert secret.rows == [{"v": ["<secret>"]}]


def test_an_agent_gets_no_unapproved_steps():
    with Library() as library:
        capture.learn(library, [str(fixed("pytest", "No module named 'yaml'", by="uv add pyyaml").write())])
        steps = "SELECT len(steps) > 0 FROM lessons"
        assert (query(steps), query(steps, confined=True)) == ([(True,)], [(False,)])
        library.approve("exp-1")
        assert query(steps, confined=True) == [(True,)]


def test_an_endless_query_is_stopped_and_the_engine_goes_on():
    engine = Engine([])
    with pytest.raises(ExperienceError, match="stopped after"):
        queries.run_confined(engine, "SELECT max(hash(range)) FROM range(1000000000000000)", seconds=0.05)
    assert queries.run_confined(engine, "SELECT 1 n").rows == [{"n": 1}]
    engine.close()
