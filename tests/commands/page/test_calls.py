"""A card shows the real calls behind its lesson."""

import json

import pytest

from commands.page import pages
from commands.page.cards import new_words
from experience import capture
from tests.builders import HOSTS, answered, asked, edited, failed, fixed, ran, story
from tests.commands.page import example

NO_YAML = "ModuleNotFoundError: No module named 'yaml'"
TOKEN = "ghp_" + "Zx81" * 9


@pytest.fixture
def learned(library):
    def learned(told):
        capture.learn(library, [str(path := told.write())])
        return path

    return learned


@pytest.mark.parametrize("host", HOSTS)
def test_the_failed_call_is_shown_with_its_error_and_then_the_call_that_passed(read, learned, host):
    output = f"collecting ...\n{NO_YAML}\n1 error in 0.2s"
    learned(fixed("pytest tests/test_cart.py", output, instead="uv run pytest tests/test_cart.py", host=host))

    page = read("/")

    assert f"Failed pytest tests/test_cart.py {NO_YAML} collecting" in page
    assert "Passed uv run pytest tests/test_cart.py ok" in page


def test_secrets_and_private_paths_are_in_none_of_the_calls(client, learned):
    command = f"pytest --token {TOKEN} /home/someone/private/test_cart.py"
    learned(story(failed(command, f"using {TOKEN}\n{NO_YAML}"), ran(f"uv run {command}", f"{'x' * 590} {TOKEN} " * 3)))

    page = client.get("/lessons/exp-1").text

    assert "test_cart.py" in page
    assert [text for text in (TOKEN[:8], "/home/someone/private") if text in page] == []


def test_what_redact_erased_from_a_lesson_does_not_come_back_with_its_calls(client, learned, run):
    learned(fixed("pytest", "ModuleNotFoundError: No module named 'tangerine'", instead="uv run pytest"))
    assert "What happened" in client.get("/").text

    run("redact", "tangerine", typing="y\n")

    assert [path for path in ("/", "/lessons/exp-1", "/problems") if "tangerine" in client.get(path).text] == []


def test_nor_does_it_with_the_latest_failure_of_an_open_problem(read, learned, run):
    for session in "ab":
        learned(story(failed("pytest", "ModuleNotFoundError: No module named 'tangerine'"), session=session))
    assert "Failed pytest" in read("/problems", show="open")

    run("redact", "tangerine", typing="y\n")

    assert "tangerine" not in read("/problems", show="open")


def test_a_recipe_shows_no_failure_that_its_turn_happened_to_begin_with(read, learned):
    slip = failed("make relase", "make: *** No rule to make target 'relase'.  Stop.")
    work = (edited("pyproject.toml"), edited("CHANGELOG.md"), ran("uv lock"), ran("uv run pytest"), answered("Done."))
    for day, version in enumerate(("1.4.0", "1.5.0")):
        learned(story(asked(f"Release {version}"), slip, *work, session=version, start=1.7e9 + day * 86_400))

    page = read("/")

    assert 'Recipe for "release"' in page
    assert "relase" not in page


def test_many_calls_in_between_are_folded(read, learned):
    looks = [ran(f"ls src/{name}") for name in "abc"]
    learned(story(failed("pytest", NO_YAML), *looks, ran("uv run pytest", "ok")))

    assert "3 calls in between Then ls src/a" in read("/lessons/exp-1")


def test_a_call_that_is_no_command_is_named_by_its_tool(read, learned):
    broken = failed("make docs", "Error: Cannot find module 'theme'")
    learned(story(broken, edited("package.json"), ran("npm install", "added 1"), ran("make docs", "ok")))

    assert "Then edit package.json" in read("/lessons/exp-1")


@pytest.mark.parametrize("left", [None, "", "not a transcript", json.dumps(story(ran("ls")).records[0])])
def test_without_its_transcript_a_card_shows_what_the_store_has(read, learned, left):
    path = learned(fixed("pytest", NO_YAML, instead="uv run pytest"))
    path.unlink() if left is None else path.write_text(left)

    assert f"Failure{NO_YAML} Fixuv run pytest" in read("/")


def test_an_earlier_session_stands_in_for_one_that_is_gone(read, learned):
    learned(fixed("pytest old.py", NO_YAML, instead="uv run pytest old.py", session="old", start=1.7e9))
    learned(fixed("pytest new.py", NO_YAML, instead="uv run pytest new.py", session="new")).unlink()

    assert "Failed pytest old.py" in read("/")


def test_a_list_reads_only_so_much_and_the_lessons_own_page_reads_the_rest(read, library, monkeypatch):
    example.candidate(library, "yaml")
    monkeypatch.setattr(pages, "TRANSCRIPT_BYTES", 10)

    assert "See the calls behind it" in read("/")
    assert "Failed pytest tests/" in read("/lessons/exp-1")
    assert "Failed pytest tests/" in read("/")


@pytest.mark.parametrize(
    ("earlier", "later", "marked"),
    [
        ("pytest  tests/", "uv run pytest  tests/", ["uv run"]),
        ("docker-compose up -d db", "docker compose up -d db", ["docker compose"]),
        ("make lint 2>&1 | head -20", "make lint 2>&1 | tail -5", []),
        ("pytest a b", "uv run pytest a b 2>&1 | tail -5", ["uv run"]),
        ("ls -la src", "ls src", []),
        ("make docs", "npm run something else", []),
        ("", "", []),
    ],
)
def test_what_is_new_in_the_pass_is_marked(earlier, later, marked):
    pieces = new_words(later, earlier)

    assert "".join(piece for piece, _ in pieces) == later
    assert [piece for piece, is_new in pieces if is_new] == marked
