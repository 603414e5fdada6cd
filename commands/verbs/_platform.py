"""`--platform`, for `approve`, `edit` and `share`: lessons stay with their platform until a person says otherwise."""

import sys

import click
from attrs import evolve

from commands.cli.arguments import Function
from commands.cli.request import Request
from experience.lessons.lesson import Lesson, platform_named

ANY = "any"
_CHOICES = (ANY, "linux", "macos", "darwin", "windows", "win32")


def option(function: Function) -> Function:
    choice, meaning = click.Choice(_CHOICES, case_sensitive=False), "Where it applies: any, linux, macos or windows."
    return click.option("--platform", type=choice, metavar="NAME", help=meaning)(function)


def applied(lesson: Lesson, choice: str | None) -> Lesson:
    """The lesson as the choice would leave it."""
    return evolve(lesson, platform=None if choice == ANY else platform_named(choice)) if choice else lesson


def save(request: Request, lesson: Lesson, choice: str | None) -> Lesson:
    """Store the choice, as an edit that `undo` takes back."""
    library = request.library
    library.actor.must_be_person()
    with library.store.writing():
        now = library.get(lesson.id)
        return library.store.change(now, applied(now, choice), library.actor.name, "edited", f"platform {choice}")


def warnings(request: Request, lessons: list[Lesson]) -> list[str]:
    """A line for each lesson that this machine will never recall."""
    return [
        f"{lesson.id} is for {lesson.platform}, so it is never recalled on this machine. "
        f"If it holds here too: {request.command(f'edit {lesson.id} --platform {ANY}')}"
        for lesson in lessons
        if lesson.platform not in (None, sys.platform)
    ]
