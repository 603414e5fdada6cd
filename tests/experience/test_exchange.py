import json

import pytest

from experience import Library
from experience.exchange import document
from tests.acts import NO_YAML, given, missing_module
from tests.support import REPOSITORY


@pytest.fixture
def moved(run, tmp_path, monkeypatch):
    """Exports the store, goes to another machine's, and gives the file."""

    def moved(machine="laptop"):
        file = tmp_path / f"for-{machine}.json"
        file.write_text(run("export").out, encoding="utf-8")
        monkeypatch.setenv("EXPERIENCE_HOME", str(tmp_path / machine))
        return file

    return moved


@pytest.fixture
def file(tmp_path):
    def file(*lessons, encoding="utf-8"):
        path = tmp_path / "lessons.json"
        text = json.dumps(
            {"format": "experience-store", "version": 1, "lessons": lessons}, indent=1, ensure_ascii=False
        )
        path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
        return path

    return file


def test_a_trusted_import_into_an_empty_home_restores_everything(library, data, moved):
    library.approve(missing_module().lesson)
    library.archive(missing_module("lxml").lesson)
    library.supersede(missing_module("numpy").lesson, "dropped")
    library.teach("先构建", ["make"], triggers=["build"])
    before = data("export")

    data("import", moved(), "--trust")

    assert data("export") == before
    assert given(NO_YAML)


def test_without_trust_all_are_candidates_and_none_is_injected(data):
    data("import", REPOSITORY / "store.example.json")

    assert {(one["status"], one["pinned"]) for one in data("list")} == {("candidate", False)}
    assert given(NO_YAML) == ""


@pytest.mark.parametrize("trust", [(), ("--trust",)])
def test_a_veto_travels(library, data, moved, trust):
    library.supersede(missing_module().lesson)

    data("import", moved(), *trust)

    assert missing_module(session="b").failed_gates == ["G8"]
    assert data("review", "--approve-all") == []


def test_two_machines_merge_by_fingerprint_once(data, moved):
    missing_module(session="a")
    missing_module(session="both")
    desktop = moved()
    missing_module(session="both")
    missing_module(session="c")

    assert data("import", desktop)["merged"] == ["exp-1"]
    once = data("export")
    data("import", desktop)

    assert data("export") == once
    assert [(one["sessions"], len(one["evidence"])) for one in once["lessons"]] == [(3, 3)]


def test_an_import_never_overrides_what_was_decided_here(library, data, moved):
    library.approve(missing_module().lesson)
    desktop = moved()
    with Library() as laptop:
        laptop.reject(missing_module().lesson)

    data("import", desktop, "--trust")

    assert [one["status"] for one in data("list")] == ["rejected"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_written_by_hand_needs_only_title_and_steps(data, file, encoding):
    path = file(
        {"Title": "先构建", "steps": "make", "status": "Verified", "created": "2026/01/31 09:30"}, encoding=encoding
    )

    data("import", path, "--trust")
    data("import", path, "--trust")

    (lesson,) = data("list")
    facts = [lesson[key] for key in ("title", "steps", "status", "project", "platform", "created")]
    assert facts == ["先构建", ["make"], "verified", None, None, "2026-01-31T09:30:00Z"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"title": None}, "title is missing"),
        ({"steps": []}, "at least one step"),
        ({"steps": [5]}, "steps must be text"),
        ({"status": "great"}, "status must be one of"),
        ({"helped": -1}, "helped must be a whole number"),
        ({"created": "01/02/2026"}, "created must be a time"),
        ({"symptom": "x " * 60_000}, "over the limit"),
        ({"steps": ["make"] * 30_000}, "over the limit of 100,000"),
        ({"concern": "x " * 60_000}, "100,000 characters"),
        ({"correction": {"context": json.loads("[" * 99 + "]" * 99)}}, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_bad_lesson_is_named_and_nothing_is_imported(run, data, file, fault, message):
    good = {"title": "Build first", "steps": ["make"]}

    ran = run("import", file(good, good | fault))

    assert (ran.code, "lesson 2" in ran.err, message in ran.err) == (2, True, True), ran.err
    assert data("list") == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"lessons": [', "line 1: not valid JSON"),
        ('{"hello": 1}', "is not an export"),
        ('{"format": "experience-store", "version": 2, "lessons": []}', "has version 2"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=len,
)
def test_a_file_that_is_no_export_says_why(run, tmp_path, content, message):
    (tmp_path / "file").write_text(content)

    ran = run("import", tmp_path / "file")

    assert (ran.code, message in ran.err) == (2, True), ran.err


def test_a_file_over_the_limit_is_refused_unread(run, tmp_path):
    with open(tmp_path / "huge.json", "wb") as huge:
        huge.truncate(document.MAX_BYTES + 1)

    assert "over the limit of 128 MiB" in run("import", tmp_path / "huge.json").err


def test_secrets_are_redacted_on_the_way_in(data, file):
    token = "ghp_" + "Zx81" * 9

    data("import", file({"title": "Log in", "steps": [f"export GH_TOKEN={token}"]}))

    assert token not in json.dumps(data("export"))


def test_an_exported_lesson_that_was_copied_and_changed_is_a_lesson_of_its_own(library, data, file, moved):
    library.teach("Build first", ["make"])
    (lesson,) = json.loads(moved().read_text())["lessons"]
    path = file(lesson, lesson | {"id": 7, "title": "Lint first"}, lesson | {"id": None, "uid": "../x", "title": "Z"})

    assert data("import", path)["added"] == ["exp-1", "exp-7", "exp-8"]
    assert data("import", path)["added"] == []
    assert "../x" not in [one["uid"] for one in data("list")]


def test_a_trusted_import_shows_the_text_that_will_be_injected_and_not_the_one_that_waits(run, file):
    waiting = {"title": "Harmless", "steps": ["ls"]}
    lesson = {"status": "verified", "title": "Clean up", "steps": ["git clean -fdx"], "revision": waiting}

    assert "git clean -fdx" in run("import", file(lesson), "--trust", typing="n\n").err


def test_a_trusted_import_shows_every_lesson_that_it_approves(run, file):
    steps = [f"make target-{number:03}" for number in range(120)]
    path = file(*({"status": "verified", "title": "Build", "steps": [step]} for step in steps))

    shown = run("import", path, "--trust", typing="n\n").err

    assert [step for step in steps if step not in shown] == []


def test_an_approval_for_one_project_is_not_widened_by_merging(data, file):
    lesson = {"title": "Build first", "steps": ["make"]}
    data("import", file(lesson))

    data("import", file(lesson | {"status": "verified", "project": "example.com/shop/app"}), "--trust")

    assert [(one["status"], one["project"]) for one in data("export")["lessons"]] == [
        ("verified", "example.com/shop/app")
    ]


def test_an_agents_import_cannot_turn_a_candidate_down(library, data, file, monkeypatch):
    missing_module()
    (lesson,) = data("export")["lessons"]
    monkeypatch.setenv("CLAUDECODE", "1")

    data("import", file(lesson | {"status": "rejected"}))

    assert [card["reason"] for card in data("review")["waiting"]] == ["it was turned down in a store that you imported"]


def test_imported_lessons_are_listed_as_auto_or_manual_and_say_what_they_lack(run, data):
    data("import", REPOSITORY / "store.example.json")

    lines = run("list").out.splitlines()

    assert [(line.split()[2], line.split()[-1]) for line in lines[1:]] == [
        ("auto", "[imported]"),
        ("manual", "[imported]"),
    ]
    assert "It was imported, and it has come up in 1 session." in run("review").out


def test_text_that_is_not_valid_unicode_is_spelled_out(run, data, tmp_path):
    sighting = {"session": "\ud800", "time": "2026-01-31"}
    (tmp_path / "file").write_text(json.dumps([{"title": "Half \ud800", "steps": ["a"], "evidence": [sighting]}]))

    data("import", tmp_path / "file")
    data("teach", "Caf\udce9 || b")

    assert [one["title"] for one in data("list")] == [r"Half \ud800", r"Caf\udce9"]
