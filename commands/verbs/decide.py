"""A person's other decisions: `reject`, `supersede` and `undo`."""

import click

from commands.cli import arguments, views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply
from commands.cli.request import Channel, Request
from commands.verbs import _shown
from experience.lessons.lesson import Lesson, Status
from experience.store import shared_files


@click.command(epilog=examples("reject 12", "reject 3 4 7"))
@arguments.lesson_ids
@click.pass_obj
def reject(request: Request, ids: list[str]) -> Reply:
    """Turn lessons down. They are kept, never recalled, and not learned again.

    Where new text waits beside approved text, only the new text is turned down.
    """
    with request.library.store.writing():
        lessons = [request.library.reject(lesson.id) for lesson in arguments.named(request.library, ids)]
    _shown.forget(request, [lesson for lesson in lessons if lesson.vetoed])
    return Reply(lessons, [line for lesson in lessons for line in _rejection(request, lesson)])


@click.command(epilog=examples("supersede 12 we moved from npm to pnpm"), context_settings=arguments.FREE_TEXT)
@arguments.lesson_id
@arguments.free_text("[REASON]", required=False)
@click.pass_obj
def supersede(request: Request, lesson_id: str, text: str) -> Reply:
    """Retire a lesson that no longer holds. It is kept as evidence, never recalled, and not learned again."""
    lesson = request.library.supersede(lesson_id, text)
    _shown.forget(request, [lesson])
    done = f"Superseded {lesson.id}. Bring it back with: {request.command(f'approve {lesson.id}')}"
    return Reply(lesson, [done, *loose_ends(request, lesson)])


@click.command(epilog=examples("undo 12"))
@arguments.lesson_ids
@click.pass_obj
def undo(request: Request, ids: list[str]) -> Reply:
    """Take back the latest approve, reject, supersede, edit, pin, unpin, archive, restore, stop or promote."""
    library = request.library
    decisions = {earlier.id: (change, earlier) for change, earlier in map(library.before_last_decision, ids)}
    what = ", ".join(_decision(lesson_id, change.action) for lesson_id, (change, _) in decisions.items())
    request.confirm(f"Undo {what}?", wordings([earlier for _, earlier in decisions.values()]))
    with library.store.writing():
        lessons = [library.undo(lesson_id) for lesson_id in decisions]
    return Reply(lessons, [f"Undid {what}.", *([] if request.channel is Channel.TERMINAL else wordings(lessons))])


def _decision(lesson_id: str, action: str) -> str:
    return f"the change to what {lesson_id} stops" if action == "stopped" else f"{lesson_id} being {action}"


def loose_ends(request: Request, lesson: Lesson) -> list[str]:
    """What the repository still says of a lesson that was just reworded or retired."""
    ends = written_rule(request, lesson)
    shared = any(
        link.lesson == lesson.number for link in shared_files.of_project(request.library.store, request.library.project)
    )
    if shared and lesson.status is not Status.REJECTED:
        ends.append(f"Its shared file stands as it was. To tell your team: {request.command(f'share {lesson.id}')}")
    return ends


def written_rule(request: Request, lesson: Lesson) -> list[str]:
    promote = request.command(f"promote {lesson.id}")
    mend = f"To take it out: {promote} --undo" if lesson.vetoed else f"To renew it: {promote}"
    return [f"Its written rule still stands as it was. {mend}"] if lesson.rule_in else []


def wordings(lessons: list[Lesson]) -> list[Line]:
    return [line for lesson in lessons for line in views.wording_of(lesson)]


def _rejection(request: Request, lesson: Lesson) -> list[str]:
    if lesson.status is Status.VERIFIED:
        return [f"Turned down the new text of {lesson.id}. The approved text stays in use."]
    return [f"Rejected {lesson.id}: {lesson.title}", *loose_ends(request, lesson)]
