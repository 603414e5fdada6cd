"""The problems page: what each has cost, week by week, and what became of it."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from freezegun import freeze_time

from commands.page import problem_rows
from experience import capture
from experience.review import inbox
from experience.review.problems import overview
from experience.store import pruning
from tests.acts import repository, stopped
from tests.builders import failed, ran, story
from tests.commands.page import example

MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)
PYTHON = example.FIXES["python"]


@pytest.fixture
def in_week(library):
    """Moves the clock to a week, and learns from a session there for each list of steps."""
    names = map(str, range(1000))
    with freeze_time(MONDAY) as calendar:

        def in_week(week, *sessions):
            calendar.move_to(MONDAY + timedelta(weeks=week))
            for steps in sessions:
                calendar.tick(3600)
                example.session(library, next(names), *steps)
            calendar.tick(3600)

        yield in_week


@pytest.fixture
def rows(library):
    def rows():
        found = overview(library, library.project)
        return problem_rows.rows(library, found, found.problems)

    return rows


def the_open_one(client, **query):
    return re.search(r'name="problem" value="(\w+)"', client.get("/problems", query_string=query).text)[1]


def test_a_problem_is_plotted_by_week_with_its_approval_and_its_stops(library, in_week, rows, read):
    in_week(0, PYTHON, PYTHON)
    in_week(2, PYTHON)
    library.approve(1)
    in_week(3)
    example.stopped(library, "python", "later")
    in_week(4, [ran("make test", "ok")])

    (row,) = rows()

    weeks = [(week.failures, week.stops, week.was_active) for week in row.plot.weeks[-5:]]
    assert weeks == [(2, 0, True), (0, 0, False), (1, 0, True), (0, 1, True), (0, 0, True)]
    assert row.plot.weeks[-5].start == MONDAY.replace(hour=0)
    assert 5 / 8 < row.plot.approved_at / 100 < 6 / 8
    page = read("/problems")
    assert "approved 2026-03-16" in page
    assert "No failure in the 2 sessions on record since its approval" in page
    assert "1 call stopped, last on 2026-03-23; 1 followed by the fix and a pass" in page
    assert "3 calls spent in 3 sessions" in read("/lessons/exp-1")


def test_with_no_session_since_the_approval_no_success_is_claimed(library, in_week, read):
    in_week(0, PYTHON)
    in_week(30)
    library.approve(1)

    page = read("/problems")

    assert "No session on record since its approval" in page
    assert "approved 2026-09-28 →" in page
    assert "No failure" not in page


def test_keeping_a_lesson_again_does_not_move_its_day_and_a_later_failure_is_counted(library, in_week, read):
    in_week(0, PYTHON)
    library.approve(1)
    in_week(1, PYTHON)
    library.approve(1)

    assert "1 failure in the 1 session on record since its approval" in read("/problems")


def test_the_costliest_comes_first_and_no_call_is_counted_twice(in_week, rows):
    bug = [failed("pytest", "FAILED tests/test_cart.py::test_total - assert 1 == 2")]
    one_off = [failed("curl example.test", "curl: (6) Could not resolve host")]
    in_week(0, PYTHON, bug, bug, one_off, *[example.FIXES["yaml"]] * 2, *[[example.NO_DATABASE]] * 3)

    assert [(row.problem.cost, row.fate) for row in rows()] == [(4, "waiting"), (3, "open"), (1, "waiting")]


def test_the_open_problems_are_those_of_review_each_with_its_latest_call(library, in_week, read):
    in_week(0, PYTHON, PYTHON, [example.NO_DATABASE], [example.NO_DATABASE])
    library.reject(1)

    page = read("/problems", show="open")

    (problem,) = inbox.open_problems(library, False, 10)
    assert "Open 1" in page
    assert problem.statement.replace("`", "") in page
    assert "Failed make migrate psql: error" in page
    assert "Use the reflect skill." in page
    assert "turned down" in read("/problems")


def test_a_correction_is_listed_by_its_stops(library, add, read, listed):
    library.set_stop(library.approve(add("Never use npm").id).id, ["npm"], once=False)
    assert all(map(stopped, ("npm install", "npm ci")))

    assert listed("/problems") == []
    assert "2 calls stopped" in read("/problems", show="stopped")
    assert "Stops npm, every time" in read("/problems", show="stopped")


def test_pruned_weeks_are_marked_and_prove_nothing(library, in_week, rows, read, monkeypatch):
    in_week(0, PYTHON)
    library.approve(1)
    for week in range(1, 5):
        in_week(week, PYTHON)
    monkeypatch.setattr(pruning, "BOUNDED", tuple(one._replace(rows=2) for one in pruning.BOUNDED[:2]))
    monkeypatch.setattr(pruning, "SLACK", 1)
    pruning.prune(library.store)

    (row,) = rows()

    assert [week.failures for week in row.plot.weeks[-5:]] == [0, 0, 0, 1, 1]
    assert 6 / 8 < row.plot.pruned_until / 100 < 7 / 8
    assert (row.plot.approval.failures, row.plot.approval.sessions) == (2, 2)
    assert "Failures before 2026-03-23 have been pruned" in read("/problems")


def test_a_plot_holds_a_year_and_counts_what_is_earlier_or_dated_ahead(in_week, rows):
    in_week(0, PYTHON)
    in_week(200, PYTHON)
    in_week(60, PYTHON)

    (row,) = rows()

    assert (len(row.plot.weeks), row.plot.earlier, row.plot.weeks[-1].failures) == (52, 1, 2)


def test_teaching_closes_a_problem_in_its_own_project(client, library, read, tmp_path):
    other = repository(tmp_path / "other")
    capture.learn(library, [str(story(example.NO_DATABASE, session=name, folder=other).write()) for name in "ab"])
    assert "No problem is on record" in read("/problems")
    (problem,) = inbox.open_problems(library, True, 10)
    form = {"problem": the_open_one(client, projects="all"), "symptom": problem.symptom}
    form |= {"title": "Start the database || first", "step": "cd db; make up"}

    first, second = (client.post("/teach", data=form) for _ in range(2))

    assert first.json["said"] == ["Taught exp-1: verified and pinned."]
    assert (second.status_code, second.json["changed"]) == (409, True)
    (lesson,) = library.lessons(all_projects=True)
    assert (lesson.title, lesson.steps, lesson.project) == (form["title"], (form["step"],), str(other))
    assert "Open 0" in read("/problems", projects="all")


def test_a_lesson_that_would_not_come_at_the_failure_says_so(client, in_week):
    in_week(0, [example.NO_DATABASE], [example.NO_DATABASE])

    answer = client.post("/teach", data={"problem": the_open_one(client), "title": "Be patient"})

    assert "the problem stays open" in answer.json["said"][1]
