"""What became of a lesson that the agent was given."""

import pytest

from experience.injection import moments
from tests.builders import HOSTS, answered, asked, failed, injected, ran, story
from tests.experience.capture.stories import fixing, missing

GREEN = ran("pytest", "3 passed")


@pytest.fixture(params=HOSTS)
def given(request, library, learn, project):
    """Approves a lesson for each package, and gives them to session b, which goes on with these steps."""

    def session(*steps, packages=("yaml",), before=()):
        context = moments.Context(library.home, str(project), request.param, "b")
        blocks = []
        for name in packages:
            library.approve(learn(fixing(name, session=name)).episodes[0].lesson)
            blocks.append(injected(moments.at_failure(context, "pytest", missing(name).output, True).text))
        return story(asked("Run the tests"), *before, *blocks, *steps, host=request.param, session="b")

    return session


def tallies(library):
    return [(lesson.helped, lesson.harmed) for lesson in library.lessons()]


def logged(library):
    return [(row["outcome"], row["calls_to_green"]) for row in library.store.select("SELECT * FROM injections")]


def test_a_fix_that_followed_a_lesson_is_that_lesson_helping_and_only_its_failure_is_evidence(library, given, stop):
    outcomes = stop(given(ran("uv add yaml"), GREEN, before=[missing()]))

    assert (outcomes, tallies(library), logged(library)) == (["refused"], [(1, 0)], [("helped", 2)])
    assert {one.session: bool(one.remedy) for one in library.evidence(1)} == {"yaml": True, "b": False}


def test_a_lesson_harms_when_its_step_brings_the_symptom_back(library, given, stop):
    stop(given(ran("uv add yaml"), missing()))

    assert tallies(library) == [(0, 1)]
    assert library.history(1)[-1].action == "harmed"


def test_a_lesson_that_is_ignored_goes_unused_though_the_symptom_shows(library, given, stop):
    stop(given(missing(), answered("I give up.")))

    assert (tallies(library), logged(library)) == ([(0, 0)], [("unused", None)])


def test_an_unrelated_failure_blames_neither_of_two_lessons(library, given, stop):
    stop(given(ran("uv add yaml"), failed("git push", "fatal: no upstream branch"), packages=("yaml", "toml")))

    assert tallies(library) == [(0, 0), (0, 0)]


def test_what_happened_before_the_lesson_arrived_is_not_held_against_it(library, given, stop):
    stop(given(answered("Hm."), before=[ran("uv add yaml"), missing()]))

    assert tallies(library) == [(0, 0)]


def test_nor_is_it_at_a_later_stop_when_the_transcript_does_not_record_the_injection(library, given, stop):
    host = given(packages=()).host
    earlier = story(ran("uv add yaml"), missing(), host=host, session="b")
    stop(earlier)
    given()

    stop(earlier.then(asked("Again")))
    stop(earlier.then(asked("Again"), asked("Never mind")))

    assert (tallies(library), logged(library)) == ([(0, 0)], [("unused", None)])


def test_a_lesson_may_help_in_a_later_turn_and_then_only_once(library, given, stop, learn):
    first = given(answered("Shall I?"))
    second = first.then(asked("Yes"), ran("uv add yaml"), GREEN)
    third = second.then(asked("Again"), ran("uv add yaml"), GREEN)

    for told in (first, second, second, third):
        stop(told)
    learn(third, third.fork("c"), again=True)

    assert tallies(library) == [(1, 0)]


def test_a_step_in_one_turn_and_its_outcome_in_the_next_are_put_together(library, given, stop):
    first = given(ran("uv add yaml"), *(answered(f"Note {number}") for number in range(9)))

    stop(first)
    stop(first.then(asked("And the tests?"), GREEN))

    assert tallies(library) == [(1, 0)]


def test_another_sessions_work_says_nothing_about_it(library, given, stop):
    given()

    stop(story(ran("uv add yaml"), GREEN, session="c"))

    assert (tallies(library), logged(library)) == ([(0, 0)], [(None, None)])


def test_a_taught_lesson_whose_title_is_the_error_can_harm(library, project, stop):
    error = "ModuleNotFoundError: No module named 'yaml'"
    library.teach(error, ["uv add yaml"])
    given = moments.at_prompt(moments.Context(library.home, str(project), "claude-code", "b"), error)

    stop(story(asked(error), injected(given.text), ran("uv add yaml"), missing(), session="b"))

    assert tallies(library) == [(0, 1)]
