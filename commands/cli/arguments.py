"""Arguments that several verbs share, with their shell completion."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from experience import textfile
from experience.errors import ExperienceError
from experience.lessons.lesson import Lesson
from experience.library import Library

Function = TypeVar("Function", bound=Callable[..., Any])

FREE_TEXT = {"ignore_unknown_options": True}
"""Context settings for a verb whose text may start with a dash."""


def _ids(context: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    try:
        with Library() as library:
            lessons = library.lessons() if library.has_store else []
    except ExperienceError:
        return []
    return [CompletionItem(lesson.id, help=lesson.title) for lesson in lessons if lesson.id.startswith(start)]


def lesson_id(function: Function) -> Function:
    return click.argument("lesson_id", metavar="ID", shell_complete=_ids)(function)


def lesson_ids(function: Function, required: bool = True) -> Function:
    def split(context: click.Context, parameter: click.Parameter, words: tuple[str, ...]) -> list[str]:
        return " ".join(words).replace(",", " ").split()

    metavar = "ID..." if required else "[ID]..."
    argument = click.argument("ids", metavar=metavar, nargs=-1, required=required, callback=split, shell_complete=_ids)
    return argument(function)


def optional_lesson_ids(function: Function) -> Function:
    return lesson_ids(function, required=False)


def named(library: Library, ids: list[str]) -> list[Lesson]:
    """Each lesson once, in however many ways its id was given."""
    return list({lesson.id: lesson for lesson in map(library.get, ids)}.values())


def free_text(metavar: str, required: bool = True) -> Callable[[Function], Function]:
    """The rest of the line as one string, called `text`."""

    def joined(context: click.Context, parameter: click.Parameter, words: tuple[str, ...]) -> str:
        return " ".join(words).strip()

    return click.argument("text", metavar=metavar, nargs=-1, required=required, callback=joined)


def text_of(file: str, most_bytes: int = textfile.MAX_BYTES) -> str:
    """The text of a FILE argument, where `-` is stdin."""
    if file != "-":
        return textfile.read(file, most_bytes)
    if sys.stdin is None or sys.stdin.isatty():
        raise ExperienceError("Name a file, or send the text on stdin.")
    content = sys.stdin.buffer.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise ExperienceError(f"The text on stdin is over the limit of {most_bytes >> 10:,} KiB.")
    return textfile.decode(content)


def all_projects(function: Function) -> Function:
    return click.option("--all-projects", is_flag=True, help="Not only this project's lessons.")(function)


def examples(*commands: str) -> str:
    """An epilog for `--help`. The `\\b` keeps click from rewrapping it."""
    return "\b\nExamples:\n" + "\n".join(f"  experience {command}" for command in commands)
