"""Looking after a lesson: pin, archive, feedback, and erasing a secret."""

from collections.abc import Callable

import click

from commands.cli import arguments, views
from commands.cli.arguments import examples
from commands.cli.reply import Reply, count
from commands.cli.request import Request
from experience.lessons import lifecycle
from experience.lessons.lesson import Lesson, Status
from experience.review.redact import erase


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


@click.command(epilog=examples("redact 12 hunter2"), context_settings=arguments.FREE_TEXT)
@arguments.lesson_id
@arguments.free_text("TEXT")
@click.pass_obj
def redact(request: Request, lesson_id: str, text: str) -> Reply:
    """Erase a leaked secret from a lesson, its history, any other lesson, the database files and their backups.

    This is the only verb that erases, and it cannot be undone.
    """
    ids = erase(request.library, lesson_id, text)
    done = f"Erased it from {', '.join(ids)} and from the store's files."
    beyond = "Transcripts, exports, shared files and written rules are not ours to change: revoke it too."
    return Reply({"erased": ids}, [done, beyond])


def _each(request: Request, ids: list[str], change: Callable[[str], Lesson], done: str) -> Reply:
    with request.library.store.writing():
        lessons = [change(lesson.id) for lesson in arguments.named(request.library, ids)]
    return Reply(lessons, [f"{done} {lesson.id}: {lesson.title}" for lesson in lessons])
