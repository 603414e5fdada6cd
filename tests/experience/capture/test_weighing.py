"""One problem is one lesson, and what later sessions show counts for its remedy and against it."""

import time
from itertools import count

import pytest
from freezegun import freeze_time

from experience.injection import moments
from experience.review.inbox import inbox, stop_record
from tests.acts import stopped
from tests.builders import HOSTS, asked, failed, injected, ran, story

NO_PYTHON = failed("python seed.py", "bash: python: command not found", code=127)
NO_SCHEMA = failed("pytest", "ModuleNotFoundError: No module named 'shop.schema_gen'")
NO_TARGET = failed("make gen", "make: *** No rule to make target 'gen'.  Stop.", code=2)
NO_YAML = failed("pytest", "ModuleNotFoundError: No module named 'yaml'")
GREEN = ran("pytest", "3 passed")


@pytest.fixture
def session(learn):
    """A session with these steps takes place and is learned from. An hour then goes by."""
    names = count(1)
    with freeze_time("2026-03-01") as clock:

        def session(*steps, **details):
            learn(story(asked("Get it working"), *steps, **{"session": f"s{next(names)}"} | details))
            clock.tick(3600)

        yield session


def offered(library):
    return [card.lesson.id for card in inbox(library).waiting]


def raised(library):
    return [card.reason for card in inbox(library).raised]


def test_a_one_time_change_is_held_until_a_second_session_needs_it(library, session):
    session(NO_YAML, ran("uv add yaml"), GREEN)

    (held,) = inbox(library).held
    assert (held.lesson.status, held.reason) == ("candidate", "it is a one-time change, which is now in the repository")
    assert (offered(library), library.store.count_waiting()) == ([], 0)

    session(NO_YAML)
    assert (offered(library), inbox(library).held, library.store.count_waiting()) == (["exp-1"], [], 1)


def test_direct_proof_is_offered_at_first_sight_with_the_failures_that_came_before(library, session):
    session(NO_PYTHON)
    session(NO_PYTHON, ran("python3 seed.py"))

    (lesson,) = library.lessons()
    assert (offered(library), lesson.steps, lesson.sessions) == (["exp-1"], ("python3 ...",), 2)


def test_one_problem_that_was_mended_in_three_ways_is_one_card(library, session):
    missing = failed("bun test", "error: Cannot find module '@shop/core' from 'src/cart.test.ts'")
    for fix in (["bun run build", "bun test"], ["bun run build --filter=@shop/core", "bun test"], ["bun run test"]):
        session(missing, *map(ran, fix))

    assert (offered(library), library.get(1).sessions) == (["exp-1"], 3)
    assert "bun run build" in library.get(1).steps[0]


def test_a_candidate_leads_with_the_remedy_that_has_the_best_record(library, session):
    session(NO_YAML, ran("pip install pyyaml"), GREEN)
    for _ in range(2):
        session(NO_YAML, ran("uv run pytest", "3 passed"))

    assert [lesson.steps for lesson in library.lessons()] == [("uv run pytest",)]


def test_a_better_remedy_waits_beside_the_approved_one_and_is_proposed_once(library, session):
    session(NO_YAML, ran("pip install pyyaml"), GREEN)
    approved = library.approve(1)
    for _ in range(2):
        session(NO_YAML, ran("uv run pytest", "3 passed"))

    assert (library.get(1).text, library.get(1).revision.steps) == (approved.text, ("uv run pytest",))

    library.reject(1)
    session(NO_YAML, ran("uv run pytest", "3 passed"))
    assert (library.get(1).status, library.get(1).text, raised(library)) == ("verified", approved.text, [])


def test_a_veto_is_on_the_problem_whatever_mends_it_next(library, session):
    session(NO_YAML, ran("pip install pyyaml"), GREEN)
    library.reject(1)

    session(NO_YAML, ran("uv run pytest", "3 passed"))

    assert [lesson.status for lesson in library.lessons()] == ["rejected"]
    assert inbox(library).open_problems == []


def test_a_pass_without_the_remedy_withdraws_a_candidate_until_the_problem_is_back(library, session):
    session(NO_YAML, ran("uv run pytest", "3 passed"))
    session(GREEN)

    assert [card.reason for card in inbox(library).held] == ["the command has since passed without it"]

    session(NO_YAML)
    assert offered(library) == ["exp-1"]


@pytest.mark.parametrize(
    ("command", "error"),
    [("rg -n levy", "bash: rg: command not found"), ("cat -A notes.txt", "cat: illegal option -- A")],
)
def test_a_known_problems_advice_is_withdrawn_once_the_command_passes_as_it_was(library, session, command, error):
    session(failed(command, error))
    session(failed(command, error))
    assert offered(library) == ["exp-1"]

    session(ran(command, "levy"))

    assert [card.reason for card in inbox(library).held] == ["the command has since passed as it was"]


def test_a_title_and_its_symptom_come_from_the_same_call(library, session):
    no_httpx = "ModuleNotFoundError: No module named 'httpx'"
    session(NO_YAML, ran("uv run pytest"))
    session(failed("pytest", no_httpx), ran("uv run pytest"))
    for _ in range(3):
        session(failed("python seed.py", no_httpx), ran("uv run python seed.py"))

    (lesson,) = library.lessons()
    assert ("httpx" in lesson.title, "httpx" in lesson.symptom) == (True, True)


def test_a_pass_without_the_remedy_raises_an_approved_lesson_once(library, session):
    session(NO_YAML, ran("uv run pytest", "3 passed"))
    library.approve(1)

    session(GREEN)
    assert raised(library) == ["stale: the command has since passed without it"]

    library.approve(1)
    session(GREEN)
    assert raised(library) == []


def test_a_pass_in_another_project_says_nothing_against_it(library, session):
    session(NO_YAML, ran("uv run pytest", "3 passed"))

    session(GREEN, folder="/home/ada/shop")

    assert offered(library) == ["exp-1"]


def test_a_step_that_is_gone_never_helps_and_approving_its_replacement_retires_it(library, session, project):
    session(NO_SCHEMA, ran("make gen"), GREEN)
    library.approve(1)

    for name in ("b", "c"):
        context = moments.Context(library.home, str(project), "claude-code", name)
        block = injected(moments.at_failure(context, "pytest", NO_SCHEMA.output, True).text)
        session(NO_SCHEMA, block, NO_TARGET, ran("make codegen"), GREEN, session=name)

    assert (library.get(1).helped, raised(library)) == (0, ["stale: its step `make gen` no longer exists"])
    assert "make gen" in library.get(1).steps[0]

    replaced = library.approve(1)
    assert ("make codegen" in replaced.steps[0], "make gen" in str(replaced.steps), raised(library)) == (
        True,
        False,
        [],
    )


def test_a_problem_that_recurs_with_no_remedy_is_open_until_a_person_answers_it(library, session):
    refused = failed("psql shop", 'psql: error: FATAL:  role "ada" does not exist')
    session(refused)
    assert inbox(library).open_problems == []

    session(refused, refused)
    (problem,) = inbox(library).open_problems
    assert (problem.sessions, problem.times) == (2, 3)

    library.teach("Connect as postgres", ["psql -U postgres"], symptom='role "ada" does not exist')
    assert inbox(library).open_problems == []


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("pytest", "FAILED test_a.py::test_x - AssertionError: 1 != 2"),
        ("ls docs", "ls: docs: No such file or directory"),
        ("make check", "ERROR task failed"),
        ("make lint", "Checked 292 files in 90ms. No fixes applied."),
        ("git branch fix", "fatal: a branch named 'fix' already exists"),
    ],
)
def test_a_bug_a_guess_or_a_bare_verdict_is_never_an_open_problem(library, session, command, error):
    for _ in range(3):
        session(failed(command, error))

    assert inbox(library).open_problems == []


def test_a_problem_is_one_under_all_the_names_that_its_project_has_had(library, session, project, data):
    def move_to(name):
        (project / ".git" / "config").write_text(f'[remote "origin"]\n\turl = git@example.org:ada/{name}.git\n')

    refused = failed("psql shop", 'psql: error: FATAL:  role "ada" does not exist')
    move_to("app")
    session(refused)
    move_to("shop")
    session(refused)
    assert [one["sessions"] for one in data("review")["open_problems"]] == [2]

    move_to("store")
    session(refused, ran("PGUSER=postgres psql shop"))
    assert data("review")["open_problems"] == data("review", "--all-projects")["open_problems"] == []


def test_a_second_try_that_passes_disarms_the_stop_and_raises_the_lesson(library, session):
    session(NO_PYTHON, ran("python3 seed.py"))
    library.approve(1)
    assert stopped("python build.py")

    session(ran("python build.py"))

    assert not stopped("python build.py")
    assert len(raised(library)) == 1
    assert "disarmed" in [entry.action for entry in library.history(1)]


def test_a_card_shows_its_stops_record_and_has_no_stop_after_a_pass(library, session):
    session(ran("python old.py"))
    session(NO_PYTHON, NO_PYTHON, ran("python3 seed.py"))
    assert stop_record(library, library.get(1)) == "would have stopped 3 calls, of which 1 passed"

    session(ran("python build.py"))

    assert library.approve(1).stop is None


def test_a_persons_word_on_a_stop_outlasts_the_evidence(library, session):
    session(NO_PYTHON, ran("python3 seed.py"))
    library.set_stop(1, [], once=True)
    session(NO_PYTHON, ran("python3 seed.py"))
    assert library.approve(1).stop is None

    library.set_stop(1, ["python"], once=True)
    session(ran("python build.py"))
    assert stopped("python build.py")


@pytest.mark.parametrize("host", HOSTS)
def test_our_denial_is_no_failure_and_the_fix_after_it_is_the_lesson_helping(library, session, host):
    session(NO_PYTHON, ran("python3 seed.py"))
    library.approve(1)
    reason = stopped("python build.py", session="b", host=host)

    session(failed("python build.py", reason), ran("python3 build.py"), session="b", host=host, start=time.time())

    (lesson,) = library.lessons()
    assert (lesson.sessions, lesson.helped, lesson.harmed) == (1, 1, 0)
    assert len(library.store.select("SELECT 1 FROM failures")) == 1
