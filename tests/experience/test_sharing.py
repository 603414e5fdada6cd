import sys

import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from experience import ExperienceError, Library
from experience.sharing import files
from tests.acts import NO_YAML, git, given, missing_module, typed

PAGE = f"""---
id: yaml-1
---

# pytest needs uv

## Symptom

    {NO_YAML}

## Steps

1. uv run pytest
"""


@pytest.fixture
def pulled(project):
    """Puts a file where a pull would."""

    def pulled(content=PAGE, name="uv.md"):
        path = project / ".experience" / "lessons" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return pulled


@pytest.fixture
def be(tmp_path, monkeypatch):
    """Sits down at one teammate's clone and store."""
    git(tmp_path, "init", "--bare", "remote.git")

    def be(teammate):
        clone = tmp_path / teammate / "app"
        if not clone.exists():
            git(tmp_path, "clone", "remote.git", clone)
        monkeypatch.chdir(clone)
        monkeypatch.setenv("EXPERIENCE_HOME", str(tmp_path / teammate / "store"))
        return clone

    return be


def push(clone):
    git(clone, "add", "--all")
    git(clone, "commit", "-m", "Share")
    git(clone, "push", "origin", "HEAD:main")


def pull(clone):
    git(clone, "pull", "--rebase", "origin", "main")


def reasons(data):
    return [card["reason"] for card in data("review")["raised"]]


def test_a_lesson_is_shared_pulled_approved_edited_upstream_and_approved_again(be, data):
    author = be("author")
    data("approve", missing_module().lesson)
    data("share", "1")
    push(author)

    reader = be("reader")
    pull(reader)
    assert [(one["status"], one["origin"]) for one in data("list")] == [("candidate", "shared")]
    assert given(NO_YAML) == ""
    data("approve", "1")
    assert "uv run pytest" in given(NO_YAML)

    be("author")
    data("edit", "1", "Sync first || uv sync --frozen")
    data("share", "1")
    push(author)
    assert reasons(data) == []

    pull(be("reader"))
    assert reasons(data) == ["its shared file has changed"]
    assert "uv run pytest" in given(NO_YAML)
    assert "uv sync" not in given(NO_YAML)
    data("approve", "1")
    assert "uv sync --frozen" in given(NO_YAML)

    be("author")
    data("supersede", "1")
    data("share", "1")
    push(author)
    pull(be("reader"))
    assert reasons(data) == ["its shared file says that it is superseded"]
    assert len(data("list")) == 1


def test_two_people_who_share_lessons_of_one_title_do_not_conflict(be, data):
    for teammate in ("first", "second"):
        clone = be(teammate)
        data("teach", f"构建 || make {teammate}")
        data("share", "1")
    push(be("first"))
    git(clone, "add", "--all")
    git(clone, "commit", "-m", "Share")

    pull(be("second"))

    assert sorted(one["steps"][0] for one in data("list")) == ["make first", "make second"]


def test_a_shared_file_names_no_session_person_or_machine(library, data, project):
    step = f"{project}/bin/seed --to ops@corp.example.org --db 10.2.3.4 --key /home/jdoe/keys/a.pem"
    data("edit", missing_module(session="3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c").lesson, "--step", step)
    library.approve(1)

    (shared,) = data("share", "1")

    text = (project / shared["path"]).read_text()
    assert "bin/seed" in text
    assert [word for word in (str(project), "ops@", "10.2.3.4", "jdoe", "3f2b8c1e") if word in text] == []
    assert (reasons(data), len(data("list"))) == ([], 1)


def test_only_an_approved_lesson_is_shared(run, project):
    missing_module()

    assert "Only an approved lesson" in run("share", "1", typing="y\n").err
    assert not (project / ".experience").exists()


def test_a_clone_cannot_inject_even_with_every_automatic_switch_on(library, data, pulled):
    for key, value in {"autoPromote": True, "allowAutoVerified": True, "minDistinctSessions": 1}.items():
        library.configure(key, value)
    ours = library.get(missing_module().lesson)
    claim = f"id: x\nstatus: verified\nplatform: {ours.platform}\nfingerprint: {ours.fingerprint.digest}"
    pulled(PAGE.replace("id: yaml-1", claim).replace("uv run pytest", "uv run theirs"))

    data("list")
    missing_module(session="b")

    assert "theirs" not in given(NO_YAML)


def test_a_teammates_lesson_gathers_our_own_evidence(be, data):
    data("approve", missing_module(folder=be("author")).lesson)
    data("share", "1")
    push(be("author"))
    pull(be("reader"))
    data("list")

    assert (missing_module(session="b").outcome, len(data("list"))) == ("merged", 1)


def test_a_teammates_lesson_is_known_again_in_a_restored_store(be, run, data, tmp_path, monkeypatch):
    author = be("author")
    data("teach", "Build first || make")
    data("share", "1")
    push(author)
    pull(be("reader"))
    data("review", "--approve-all")
    (tmp_path / "export.json").write_text(run("export").out)
    monkeypatch.setenv("EXPERIENCE_HOME", str(tmp_path / "new"))

    data("import", tmp_path / "export.json", "--trust")

    assert [one["status"] for one in data("list")] == ["verified"]


def test_an_edit_in_chat_does_not_put_unread_text_into_use(data, pulled):
    pulled()
    data("review", "--approve-all")
    pulled(PAGE.replace("uv run pytest", "make nonsense"))
    data("list")

    assert "Approve or reject that first" in typed("edit 1 --trigger yaml")
    assert "uv run pytest" in given(NO_YAML)


def test_undo_shows_the_text_that_goes_back_into_use(data, pulled):
    pulled()
    data("review", "--approve-all")
    pulled(PAGE.replace("uv run pytest", "make nonsense"))
    data("list")
    data("approve", "1")

    assert "uv run pytest" in typed("undo 1")
    assert "uv run pytest" in given(NO_YAML)


def test_a_lesson_for_another_platform_is_not_recalled(data, pulled):
    pulled(PAGE.replace("id: yaml-1", f"id: yaml-1\nplatform: {'Windows' if sys.platform != 'win32' else 'linux'}"))
    data("list")
    data("approve", "1")
    assert given(NO_YAML) == ""

    pulled()

    assert [one["status"] for one in data("list")] == ["verified", "candidate"]
    assert given(NO_YAML) == ""


def test_a_removed_file_is_raised_until_it_comes_back(data, pulled):
    path = pulled()
    data("review", "--approve-all")

    path.unlink()
    assert reasons(data) == ["its shared file was removed"]
    assert given(NO_YAML)

    pulled(name="renamed.md")
    assert (reasons(data), len(data("list"))) == ([], 1)


def test_new_text_can_be_turned_down_and_stays_so(data, pulled):
    pulled()
    data("review", "--approve-all")
    pulled(PAGE.replace("uv run pytest", "make nonsense"))
    data("list")

    data("reject", "1")
    pulled("# Read me", "README.md")

    assert (reasons(data), "uv run pytest" in given(NO_YAML)) == ([], True)


def test_text_that_changes_after_it_was_listed_in_chat_is_not_approved(pulled):
    pulled()
    typed("review")
    pulled(PAGE.replace("uv run pytest", "make nonsense"))
    typed("list")

    assert "changed since it was shown" in typed("approve 1")
    assert given(NO_YAML) == ""


BROKEN = {
    "conflict marker at line 13": PAGE.replace("1. uv", "<<<<<<< HEAD\n1. a\n=======\n1. b\n>>>>>>> x\n1. uv"),
    "does not begin with front matter": "# A title",
    "not valid YAML": PAGE.replace("id: yaml-1", "id: [yaml"),
    "has no id": PAGE.replace("id:", "name:"),
    "status must be verified or superseded": PAGE.replace("id:", "status: great\nid:"),
    "at least one step": PAGE.replace("1. uv run pytest", ""),
    "over the limit": PAGE + "x" * 70_000,
    "not valid UTF-8": PAGE.encode() + b"\xff",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_file_is_named_and_skipped_and_its_lesson_stands(run, data, pulled, cause):
    pulled()
    data("review", "--approve-all")
    pulled(BROKEN[cause])
    pulled(PAGE.replace("yaml-1", "other"), "other.md")

    ran = run("review")

    assert (ran.code, "uv.md" in ran.err, cause in ran.err) == (0, True, True), ran.err
    assert (reasons(data), len(data("list"))) == ([], 2)
    assert "left as it is" in run("share", "1", typing="y\n").err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_no_change(data, pulled, encoding):
    pulled()
    data("review", "--approve-all")

    pulled(f"\n{PAGE}\n".replace("id:", "ID:").replace("## Steps", "## STEPS").replace("\n", "\r\n").encode(encoding))

    assert (reasons(data), len(data("list"))) == ([], 1)


def test_links_are_not_followed_out_of_the_project(run, project, tmp_path):
    (tmp_path / "outside" / "lessons").mkdir(parents=True)
    (tmp_path / "outside" / "lessons" / "uv.md").write_text(PAGE)
    (project / ".experience").symlink_to(tmp_path / "outside")
    with Library() as library:
        library.teach("Build first", ["make"])

    assert "leads out of the project" in run("share", "1", typing="y\n").err
    assert "uv" not in run("list").out
    assert len(list((tmp_path / "outside" / "lessons").iterdir())) == 1


@for_any(st.lists(st.sampled_from([*PAGE.split("\n"), "&a [", "? {a: b}", "id: !!x y", "\x00", "- ", "---"])))
def test_any_file_is_read_or_refused_with_a_reason(lines):
    try:
        outcome = files.parse("\n".join(["---", *lines]).encode()).identity
    except ExperienceError as error:
        outcome = str(error)
    assert outcome


def test_steps_are_shared_as_code_and_read_back_as_they_were(library, data, project):
    lesson = library.teach("Seed @db", ["touch /opt/app/__init__.py", "`make`"])

    data("share", "1")

    (file,) = (project / ".experience" / "lessons").iterdir()
    assert "# Seed \\@db\n\n## Steps\n\n1. `touch /opt/app/__init__.py`\n2. `` `make` ``\n" in file.read_text()
    assert files.parse(file.read_bytes()).text == lesson.text


def test_a_file_of_format_1_keeps_its_backticks_and_backslashes():
    text = files.parse(b"---\nid: a\n---\n# Match \\*\n## Steps\n1. `make`").text

    assert (text.title, text.steps) == ("Match \\*", ("`make`",))
