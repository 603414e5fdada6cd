"""Looking after a lesson: pin, archive, feedback, and erasing a secret."""

from collections.abc import Callable

import click

from commands.cli import arguments, views
from commands.cli.arguments import examples
from commands.cli.reply import Reply, count
from commands.cli.request import Request
from commands.verbs.decide import loose_ends
from experience.lessons import lifecycle
from experience.lessons.lesson import Lesson, Status
from experience.review.redact import STRUCTURAL, erase


@click.command(epilog=examples("pin 12"))
@arguments.lesson_ids
@click.pass_obj
def pin(request: Request, ids: list[str]) -> Reply:
    """Keep lessons from ageing and from being archived. Pinning does not approve."""
    request.confirm("Pin?", [views.listing([lifecycle.pinned(request.library.get(one)) for one in ids])])
    return _each(request, ids, request.library.pin, "Pinned")


@click.command(epilog=examples("unpin 12"))
@arguments.lesson_ids
@click.pass_obj
def unpin(request: Request, ids: list[str]) -> Reply:
    """Let lessons age again."""
    return _each(request, ids, request.library.unpin, "Unpinned")


@click.command(epilog=examples("archive 12 15"))
@arguments.lesson_ids
@click.pass_obj
def archive(request: Request, ids: list[str]) -> Reply:
    """Put lessons out of the way, without a veto. A verified or pinned lesson is never archived."""
    return _each(request, ids, request.library.archive, "Archived")


@click.command(epilog=examples("list --archived", "restore 12"))
@arguments.lesson_ids
@click.pass_obj
def restore(request: Request, ids: list[str]) -> Reply:
    """Bring archived lessons back, with the status that they had."""
    request.confirm("Restore?", [views.listing([lifecycle.restored(request.library.get(one)) for one in ids])])
    return _each(request, ids, request.library.restore, "Restored")


@click.command(epilog=examples("feedback 12 helped"))
@arguments.lesson_id
@click.argument("verdict", type=click.Choice(["helped", "harmed"], case_sensitive=False))
@click.pass_obj
def feedback(request: Request, lesson_id: str, verdict: str) -> Reply:
    """Say that a lesson helped or harmed. It counts as an outcome seen in a session does."""
    lesson = request.library.feedback(lesson_id, verdict == "helped")
    stale = f" It is raised in review: {lesson.concern}." if lesson.concern and lesson.status is Status.VERIFIED else ""
    return Reply(lesson, [f"{lesson.id} has helped {count(lesson.helped, 'time')} and harmed {lesson.harmed}.{stale}"])


@click.command(epilog=examples("redact 12 hunter2", "redact hunter2"), context_settings=arguments.FREE_TEXT)
@click.argument("lesson_id", metavar="[ID]")
@arguments.free_text("TEXT", required=False)
@click.pass_obj
def redact(request: Request, lesson_id: str, text: str) -> Reply:
    """Erase a leaked secret, in any letter case, from every lesson and failure, the log and the backups.

    ID is a lesson where you saw it. Without one, TEXT is one word or in quotes.
    This is the only verb that erases, and it cannot be undone.
    """
    library = request.library
    if text:
        library.get(lesson_id)
    elif lesson_id.lower() in library.store.ids():
        raise click.UsageError(f"Give the text to erase after {lesson_id}.")
    erased = erase(library, text or lesson_id)
    ids = [lesson.id for lesson in erased.lessons]
    view = [f"Erased it from {', '.join(ids)}{' and from ' if ids else ''}the store's files."]
    view += [f"It remains as {STRUCTURAL}."] if erased.remains else []
    view.append("Transcripts, exports, shared files and written rules are not ours to change: revoke it too.")
    view += [end for lesson in erased.lessons for end in loose_ends(request, lesson)]
    return Reply({"erased": ids}, view)


def _each(request: Request, ids: list[str], change: Callable[[str], Lesson], done: str) -> Reply:
    with request.library.store.writing():
        lessons = [change(lesson.id) for lesson in arguments.named(request.library, ids)]
    return Reply(lessons, [f"{done} {lesson.id}: {lesson.title}" for lesson in lessons])
