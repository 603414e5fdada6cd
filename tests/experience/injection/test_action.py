from experience.corrections import ways_in
from experience.injection import moments
from experience.lessons.lesson import Correction, Status


def test_a_correction_meets_its_action_once_in_a_session(library, context):
    correction = ways_in.state(library, "use pnpm here", "npm install")

    first, again = (moments.before_action(context(), "npm install left-pad") for _ in range(2))

    assert f"[{correction.id}] The user's correction: use pnpm here" in first.text
    assert again is None
    assert moments.before_action(context("b"), "yarn add left-pad").ids == (correction.id,)


def test_an_action_that_obeys_or_has_nothing_to_do_with_it_gets_nothing(library, context):
    ways_in.state(library, "use pnpm here", "npm install")

    assert [moments.before_action(context(), action) for action in ("pnpm install", "git status", "")] == [None] * 3


def test_an_edit_is_an_action_too(library, context):
    correction = ways_in.state(library, "don't touch schema.prisma")

    assert moments.before_action(context(), "db/schema.prisma\nmodel Cart {}").ids == (correction.id,)


def test_neither_an_ordinary_lesson_nor_an_unapproved_correction_is_shown_before_an_action(known, context):
    known("npm install needs the proxy", pitfalls=["npm install"])
    exchange = Correction("use pnpm", "npm install", "use pnpm")
    known("use pnpm", pitfalls=["npm install"], correction=exchange, status=Status.CANDIDATE)

    assert moments.before_action(context(), "npm install") is None
