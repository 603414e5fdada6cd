import json

import pytest

from experience import Library, Text
from tests.acts import given, learned, missing_module, repository, typed
from tests.builders import fixed

SECRET = "plumwine"


def files_holding(home, text):
    return [path.name for path in home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_redact_takes_a_secret_out_of_every_byte_and_keeps_the_rest(run, data, home):
    story = fixed("deploy staging", "error: missing required option --door", instead=f"deploy staging --door {SECRET}")
    assert learned(story).outcome == "created"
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
    ("text", "message"), [("nowhere", "not in exp-1"), ("a", "at least 4"), (SECRET, "It is in exp-2")]
)
def test_a_slip_erases_nothing(library, run, text, message):
    missing_module()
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
