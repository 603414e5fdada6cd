import json

import pytest

from experience import Library, Text
from experience.store.erasure import STRUCTURAL
from tests.acts import given, learned, missing_module, repository, typed
from tests.builders import failed, fixed, story

SECRET = "plumwine"


def files_holding(home, text):
    return [path.name for path in home.rglob("*") if path.is_file() and text.encode() in path.read_bytes().lower()]


def test_redact_takes_a_secret_out_of_every_byte_and_keeps_the_rest(run, data, home):
    mended = fixed("deploy staging", "error: missing required option --door", instead=f"deploy staging --door {SECRET}")
    assert learned(mended).outcome == "created"
    typed("approve 1")
    typed(f"edit 1 Deploying needs a door || deploy --door {SECRET} --quiet")
    typed(f"teach The door is {SECRET} || knock twice")
    assert SECRET in given(f"is the door {SECRET}? knock twice")
    assert files_holding(home, SECRET)

    assert data("redact", "1", SECRET) == {"erased": ["exp-1", "exp-2"]}

    assert files_holding(home, SECRET) == []
    assert data("show", "1")["steps"] == ["deploy --door <secret> --quiet"]
    assert "<secret>" in given("error: missing required option --door")
    assert run("doctor").code == 0


def test_it_works_while_another_process_has_the_store_open(data, home):
    with Library() as other:
        other.teach("Deploy", [f"deploy --door {SECRET}"])

        data("redact", "1", SECRET)

        assert files_holding(home, SECRET) == []


def test_a_veto_survives_the_redaction_of_its_symptom(library, data):
    library.reject(missing_module(SECRET).lesson)

    data("redact", "1", SECRET)

    assert missing_module(SECRET, session="b").failed_gates == ["G8"]


@pytest.mark.parametrize(
    ("text", "message"), [("nowhere", "not in any lesson"), ("a", "at least 4"), ("candidate", "only part of")]
)
def test_a_slip_erases_nothing_and_says_so_even_after_an_earlier_redaction(library, run, text, message):
    missing_module("knock")
    assert run("redact", "1", "knock").code == 0
    library.edit(missing_module("lxml").lesson, Text("Deploy", (SECRET,)))
    before = run("export").out

    ran = run("redact", "1", text)

    assert (ran.code, message in ran.err, run("export").out) == (2, True, before)


def test_a_secret_that_is_also_a_folders_name_leaves_the_lessons_in_their_project(data, tmp_path, monkeypatch):
    monkeypatch.chdir(repository(tmp_path / SECRET))
    typed(f"teach Deploying needs a door || deploy --door {SECRET}")

    data("redact", "1", SECRET)

    assert [one["steps"] for one in data("list")] == [["deploy --door <secret>"]]


@pytest.mark.parametrize("context", [{"kind": "48151623"}, {"48151623": True}, {"doors": [48151623]}])
def test_no_part_of_a_corrections_context_keeps_it(data, home, tmp_path, context):
    said = {"user_input": "No", "agent_response": "a", "corrected_response": "b", "context": context}
    (tmp_path / "file").write_text(json.dumps([{"title": "Use b", "steps": ["b"], "correction": said}]))
    data("import", tmp_path / "file")

    data("redact", "1", "48151623")

    assert files_holding(home, "48151623") == []


def test_it_goes_in_any_letter_case_from_every_table_that_the_store_has_or_will_have(library, data, home):
    missing_module()
    typed("approve 1")
    typed("share 1")
    db = library.store.db
    db.execute("CREATE TABLE later (name TEXT PRIMARY KEY, detail TEXT, raw BLOB) WITHOUT ROWID")
    db.execute("INSERT INTO later VALUES ('a PlumWine', '{\"PLUMWINE\": [\"plumwine\"]}', CAST('plumwine' AS BLOB))")
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'search%'").fetchall()
    for (table,) in tables:
        for (column,) in db.execute("SELECT name FROM pragma_table_info(?) WHERE type = 'TEXT'", (table,)).fetchall():
            if not (STRUCTURAL & {column, f"{table}.{column}"} or column == "filed"):
                db.execute(f"UPDATE {table} SET {column} = {column} || ' Plumwine' WHERE NOT json_valid({column})")
    (home / "experience.log").write_text("PLUMWINE was refused")

    data("redact", "1", SECRET)

    assert files_holding(home, SECRET) == []
    assert db.execute("SELECT detail FROM later").fetchall() == [('{"<secret>": ["<secret>"]}',)]


def test_it_reaches_a_failure_that_taught_nothing_when_there_is_no_lesson_to_name(run, home):
    learned(story(failed("deploy", f"error: could not resolve {SECRET}")))
    assert files_holding(home, SECRET)

    assert run("redact", SECRET).out.startswith("Erased it from the store's files.")

    assert files_holding(home, SECRET) == []


def test_it_reaches_the_log_alone_and_the_corrections_file(data, home):
    data("corrections", "log", "--input", "no, use PlumWine", "--response", "a", "--corrected", "b")
    (home / "experience.log").write_text("knock was refused")

    data("redact", SECRET), data("redact", "KNOCK")

    assert files_holding(home, SECRET) + files_holding(home, "knock") == []


def test_sharing_again_takes_it_out_of_the_shared_files_name_too(run, data, home, project):
    folder = project / ".experience" / "lessons"
    typed("teach The door opens with Plum!Wine || knock")
    typed("share 1")

    assert "experience share exp-1" in run("redact", "1", "Plum!Wine").out
    (folder / "other.md").write_text("---\nid: other\n---\n# Lint\n## Steps\n1. make lint")
    assert len(data("list")) == 2
    assert files_holding(home, "plum-wine") == []
    data("share", "1")

    assert [path.name[:-10] for path in folder.glob("the-*")] == ["the-door-opens-with-secret"]
    assert files_holding(folder, "plum") == []
