import pytest

from experience.corrections import ways_in

ERROR = "ModuleNotFoundError: No module named 'yaml'"


@pytest.fixture
def lesson(library):
    return library.teach("yaml comes from PyYAML", ["uv add pyyaml"], symptom=ERROR)


def test_recall_shows_what_a_prompt_would_get_and_logs_nothing(library, lesson, run, data):
    (finding,) = data("recall", ERROR)

    assert (finding["id"], finding["title"], finding["score"]) == (lesson.id, lesson.title, 1)
    assert "uv add pyyaml" in run("recall", ERROR).out
    assert library.store.select("SELECT time FROM injections UNION SELECT time FROM last_turns") == []


def test_recall_names_the_nearest_miss(lesson, run, data):
    assert data("recall", "tidy the yaml files") == []
    assert f"Nearest: {lesson.id}" in run("recall", "tidy the yaml files").out


def test_recall_reads_dashes_as_text(lesson, data):
    assert [finding["id"] for finding in data("recall", f"--- FAIL\n{ERROR}")] == [lesson.id]


def test_recall_says_why_it_has_nothing(library, run):
    assert "No approved lesson applies here yet" in run("recall", "anything").out
    assert run("recall", " ").code == 2

    library.configure("recall", False)
    assert "switched off" in run("recall", "anything").out


def test_check_shows_a_correction_each_time_but_once_in_a_named_session(library, run, data):
    correction = ways_in.state(library, "use pnpm here", "npm install")

    def shown(*options):
        return [finding["id"] for finding in data("check", "npm install -D vite", *options)]

    assert [shown(), shown()] == [[correction.id]] * 2
    assert [shown("--session", "a"), shown("--session", "a")] == [[correction.id], []]
    assert "Already shown" in run("check", "npm install", "--session", "a").out
    assert "No approved correction" in run("check", "git status").out
