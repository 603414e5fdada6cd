"""Turns in which a package is missing, and what a library holds once ids and times are set aside."""

from tests.builders import answered, asked, failed, ran, story


def missing(name="yaml"):
    return failed("pytest", f"ModuleNotFoundError: No module named '{name}'")


def fix(name="yaml", by="uv add"):
    """`uv add` is a one-time change, so its lesson is held until a second session needs it."""
    return asked("Run the tests"), missing(name), ran(f"{by} {name}"), ran("pytest", "3 passed"), answered("Done.")


def fixing(name="yaml", by="uv add", **details):
    return story(*fix(name, by), **details)


def chores(count):
    return [ran(f"cat notes-{number}.txt", "nothing much") for number in range(count)]


def knowledge(library):
    return sorted(
        (lesson.title, lesson.steps, lesson.pitfalls, [(one.session, one.call) for one in library.evidence(lesson.id)])
        for lesson in library.lessons(all_projects=True)
    )
