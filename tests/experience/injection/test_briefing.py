from experience.corrections import ways_in
from experience.injection import moments
from experience.lessons.lesson import Status
from recall.budget import MAX_BRIEFING_CHARACTERS
from tests.acts import missing_module

MISSING = "python: command not found"


def briefed(context):
    injection = moments.at_session_start(context)
    return list(injection.ids) if injection else []


def test_every_approved_lesson_of_the_project_is_briefed_the_costliest_first(library, known, context):
    known("Not approved", sessions=9, status=Status.CANDIDATE)
    known("From elsewhere", sessions=9, project="/other")
    for module, sessions in (("lxml", 2), ("yaml", 3), ("redis", 1)):
        for session in range(sessions):
            lesson = missing_module(
                module, by=f"pip install {module}", instead=None, session=f"{module}{session}"
            ).lesson
        library.approve(lesson)

    assert [library.get(one).sessions for one in briefed(context())] == [3, 2, 1]


def test_a_line_says_what_to_do(known, context):
    known("There is no `python`", MISSING, ["python3 gen.py"], sessions=2)

    assert moments.at_session_start(context()).text.splitlines()[2:-1] == [
        "[exp-1] There is no `python` -> python3 gen.py"
    ]


def test_the_person_is_told_what_was_given(known, context):
    known("There is no `python`", MISSING)

    assert moments.at_session_start(context()).notice == "experience briefed the agent on [exp-1] There is no `python`"


def test_ten_lines_and_1200_characters_at_most(known, context):
    for number in range(13):
        known(f"Lesson {number} " + "is long " * 6, steps=["step " * 30], sessions=2)

    injection = moments.at_session_start(context())

    assert len(injection.ids) == len(injection.text.splitlines()) - 3 == 10
    assert len(injection.text) <= MAX_BRIEFING_CHARACTERS


def test_briefing_lessons_shortens_it_and_0_turns_it_off(library, known, context):
    for number in range(3):
        known(f"Lesson {number}", sessions=2)

    library.configure("briefingLessons", 2)
    assert len(briefed(context("a"))) == 2

    library.configure("briefingLessons", 0)
    assert briefed(context("b")) == []


def test_a_correction_leads_without_having_to_recur(library, known, context):
    lesson = known("Made often", sessions=9)
    correction = ways_in.state(library, "use pnpm here")

    assert briefed(context()) == [correction.id, lesson.id]


def test_a_resumed_session_is_not_briefed_twice_but_a_compacted_one_is(known, context):
    lesson = known("Made twice", sessions=2)

    assert [briefed(context()), briefed(context())] == [[lesson.id], []]

    moments.after_compaction(context())
    assert briefed(context()) == [lesson.id]


def test_a_briefed_lesson_still_arrives_in_full_with_its_failure(known, context):
    lesson = known("There is no `python`", MISSING, sessions=2)
    briefed(context())

    assert moments.at_failure(context(), "python gen.py", MISSING, True).ids == (lesson.id,)
