import pytest
from attrs import evolve

from commands.cli import router
from commands.page.actions import ACTIONS
from experience.lessons.lesson import Status, Text


@pytest.fixture
def do(client):
    def do(action, *lessons, **fields):
        named = {"id": [one.id for one in lessons], "shown": [one.as_offered.text.digest for one in lessons]}
        return client.post(f"/{action}", data=named | fields)

    return do


def test_several_are_approved_at_once_and_the_trail_names_the_page(do, add, library):
    answer = do("approve", add("one"), add("two"))

    assert answer.json == {"said": ["Approved exp-1, exp-2."], "undo": ["exp-1", "exp-2"], "error": None}
    assert [(one.status, one.project) for one in library.lessons()] == [("verified", library.project.key)] * 2
    assert library.history(1)[-1].actor == "person (review page)"


def test_approving_for_everywhere_frees_a_lesson_from_its_project(do, add, library):
    do("approve", add(), everywhere="1")

    assert (library.get(1).status, library.get(1).project) == ("verified", None)


def test_if_one_text_has_changed_since_it_was_shown_none_is_approved(do, add, library):
    shown = add("one"), add("two")
    library.edit(2, Text("two", ("something else",)))

    answer = do("approve", *shown)

    assert answer.status_code == 409
    assert "exp-2 has changed since it was shown" in answer.json["error"]
    assert library.lessons("verified") == []


@pytest.mark.parametrize("shown", [[], [""], ["0", "0"]])
def test_there_is_no_approving_without_the_digest(do, add, library, shown):
    assert do("approve", add(), shown=shown).status_code == 409
    assert library.get(1).status == "candidate"


def test_the_text_that_was_typed_is_the_text_that_is_approved(do, add, library):
    lesson = add(symptom="old", pitfalls=("old",), triggers=("old",))
    steps = ["cd web; make || true", "--json", "for x in a b\r\ndo echo 测试; done", "  "]

    answer = do("edit", lesson, title="--help || a; b", step=steps, symptom="", trigger=["--yes"])

    typed = ("cd web; make || true", "--json", "for x in a b\ndo echo 测试; done")
    assert answer.json["error"] is None
    assert library.get(1).text == Text("--help || a; b", typed, triggers=("--yes",))
    assert library.get(1).status == "verified"


def test_the_preview_is_what_would_be_injected_with_secrets_gone(do, add, library):
    lesson, secret = add(), "ghp_" + "a1B2" * 9
    typed = {"title": "Log in", "step": f"GH_TOKEN={secret} gh pr list"}

    preview = do("preview", lesson, **typed).json["injected"]
    assert library.get(1) == lesson
    do("edit", lesson, **typed)

    assert secret not in preview
    assert [preview] == [row["text"] for row in library.store.select("SELECT text FROM recallable")]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"title": " ", "step": "x"}, "needs a title"),
        ({"title": "t", "step": " "}, "at least one step"),
        ({"title": "t", "step": "x " * 2000}, "maxRecordChars"),
    ],
)
def test_a_bad_edit_names_its_cause_and_changes_nothing(do, add, library, typed, cause):
    lesson = add()

    assert cause in do("preview", lesson, **typed).json["error"]
    assert cause in do("edit", lesson, **typed).json["error"]
    assert library.get(1) == lesson


def test_a_reason_for_superseding_is_only_text(do, add, library):
    do("supersede", add("one"), add("two"), reason="--help; we moved to pnpm")

    assert [one.status for one in library.lessons()] == ["superseded"] * 2
    assert library.history(2)[-1].reason == "--help; we moved to pnpm"


def test_rejecting_new_text_keeps_the_approved_text(do, add, library):
    lesson = add(status=Status.VERIFIED, revision=Text("New", ("new",)))

    assert "stays in use" in do("reject", lesson).json["said"][0]
    assert library.get(1) == evolve(lesson, revision=None)


@pytest.mark.parametrize("action", sorted(set(ACTIONS) - {"undo", "refresh", "merge", "teach"}))
def test_each_action_goes_through_the_router_and_can_be_undone(do, add, library, monkeypatch, action):
    lesson = add(pinned=action == "unpin", archived=action == "restore")
    verbs, run = [], router.run
    monkeypatch.setattr(router, "run", lambda words, request: verbs.append(words[0]) or run(words, request))

    answer = do(action, lesson, title="Reworded", step="uv run pytest -x", pattern="npm install --force")
    assert verbs[0] == action
    assert library.get(1) != lesson

    assert do("undo", id=answer.json["undo"]).status_code == 200
    assert library.get(1) == lesson


@pytest.mark.parametrize("patterns", [[], [" "], ["npm; ls"], ["x" * 300]])
def test_a_stop_that_names_nothing_or_is_no_pattern_changes_nothing(do, add, library, patterns):
    lesson = add()

    assert do("stop", lesson, pattern=patterns).json["error"]
    assert library.get(1) == lesson


def test_undo_leaves_alone_a_lesson_that_the_action_did_not_change(do, add, library):
    pinned_earlier, other = library.pin(add("one").id), add("two")

    do("undo", id=do("pin", pinned_earlier, other).json["undo"])

    assert [one.pinned for one in library.lessons()] == [True, False]


def test_the_rules_of_the_verbs_hold_here_too(do, add, library):
    answer = do("archive", add("one"), add("two", status=Status.VERIFIED))

    assert "exp-2 is verified, so it is never archived" in answer.json["error"]
    assert library.lessons(archived=True) == []


@pytest.mark.parametrize("ids", [[], ["--everywhere"], ["exp-1 exp-2"], ["exp-1\n"], ["exp-9"], ["exp-1"] * 1001])
def test_only_ids_of_lessons_are_taken(do, add, library, ids):
    add("one"), add("two")

    answer = do("reject", id=ids)

    assert answer.status_code == 400
    assert "lesson" in answer.json["error"]
    assert library.lessons("rejected") == []


def test_checking_for_new_takes_in_a_teammates_lesson_and_names_a_bad_file(do, client, project):
    folder = project / ".experience" / "lessons"
    folder.mkdir(parents=True)
    (folder / "lint.md").write_text("---\nid: 0123456789abcdef\n---\n# Lint with make\n\n## Steps\n\n1. make lint\n")
    (folder / "broken.md").write_text("<<<<<<< HEAD\n")
    assert "Lint with make" not in client.get("/").text

    said = do("refresh").json["said"]

    assert "broken.md" in said[0]
    assert "Lint with make" in client.get("/").text
    assert ">shared<" in client.get("/").text
