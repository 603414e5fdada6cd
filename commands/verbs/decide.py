"""The human gate: approve, reject, supersede, and undo."""

import click
from attrs import evolve

from commands.cli import arguments, views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, count
from commands.cli.request import Channel, Request
from commands.verbs import _platform, _shown
from experience import projects
from experience.decisions import twins
from experience.errors import ExperienceError
from experience.lessons.lesson import Lesson, Status
from experience.store import shared_files
from experience.store.reflection import suggestions


@click.command(epilog=examples("approve 12", "approve 3 4 7 --everywhere"))
@arguments.lesson_ids
@click.option("--everywhere", is_flag=True, help="For every project, not only its own.")
@_platform.option
@click.option("--shown", multiple=True, metavar="ID=DIGEST", help="Refuse if the text is not the one in this review.")
@click.pass_obj
def approve(request: Request, ids: list[str], everywhere: bool, platform: str | None, shown: tuple[str, ...]) -> Reply:
    """Let lessons reach the agent, whatever their status was. What is approved is the text that is shown."""
    library = request.library
    digests = _shown.last_shown(request) | {
        library.get(lesson_id).id: digest for lesson_id, _, digest in (pair.partition("=") for pair in shown)
    }
    lessons = arguments.named(library, ids)
    if turned_down := [one for one in lessons if one.vetoed and one.id in _shown.last_shown(request)]:
        _shown.forget(request, turned_down)
        news = ", ".join(f"{one.id} is now {one.status}" for one in turned_down)
        raise ExperienceError(f"Since the review, {news}. Nothing was approved. To approve all the same, say so again.")
    return approve_as_shown(request, lessons, digests, everywhere, platform)


def approve_as_shown(
    request: Request,
    lessons: list[Lesson],
    digests: dict[str, str],
    everywhere: bool = False,
    platform: str | None = None,
) -> Reply:
    """Ask once, then approve all or none. `digests` are of the texts that the person read earlier."""
    library, where = request.library, " for every project" if everywhere else ""
    offers = [evolve(lesson.as_offered, project=None if everywhere else lesson.project) for lesson in lessons]
    offers = [_platform.applied(offer, platform) for offer in offers]
    covered = _covered_twins(request, lessons) if everywhere else ""
    notes = [f"Your agent, on {one.id}: {note}" for one in lessons for note in suggestions(library.store, one)]
    preview = [*_wordings(offers), *notes, *([f"This archives {covered}."] if covered else [])]
    request.confirm(f"Approve {count(len(lessons), 'lesson')}{where}?", preview)
    with library.store.writing():
        for lesson in lessons:
            must_not_be_turned_down_since(request, lesson)
            _platform.save(request, lesson, platform)
        approved = [
            library.approve(one.id, everywhere=everywhere, shown=digests.get(one.id, one.offered_digest))
            for one in lessons
        ]
    done = f"Approved {', '.join(lesson.id for lesson in approved)}{where}."
    said = [done, *([f"Archived {covered}."] if covered else [])]
    said += [end for lesson in lessons if lesson.revision for end in _written_rule(request, lesson)]
    echo = [] if request.channel is Channel.TERMINAL else _wordings(approved)
    return Reply(approved, [*said, *echo, *_platform.warnings(request, approved)])


def must_not_be_turned_down_since(request: Request, shown: Lesson) -> None:
    """A question can wait for long, and a yes to it must not take back a later decision. Call it while writing."""
    now = request.library.get(shown.id)
    if now.vetoed and now.status is not shown.status:
        raise ExperienceError(f"{now.id} has changed since it was shown, and is now {now.status}. It was not approved.")


def _covered_twins(request: Request, lessons: list[Lesson]) -> str:
    """Names the candidates in other projects that approving these for everywhere archives. Empty if there are none."""
    found = {twin.id: twin for lesson in lessons for twin in twins.archived_with(request.library.store, lesson)}
    others = [twin for twin in found.values() if all(twin.id != lesson.id for lesson in lessons)]
    return ", ".join(f"{twin.id}, the same lesson in {projects.name_of(twin.project)}" for twin in others)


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
    """Take back the latest approve, reject, supersede, edit, pin, unpin, archive, restore or promote of each lesson."""
    library = request.library
    decisions = {earlier.id: (change, earlier) for change, earlier in map(library.before_last_decision, ids)}
    what = ", ".join(f"{lesson_id} being {change.action}" for lesson_id, (change, _) in decisions.items())
    request.confirm(f"Undo {what}?", _wordings([earlier for _, earlier in decisions.values()]))
    with library.store.writing():
        lessons = [library.undo(lesson_id) for lesson_id in decisions]
    return Reply(lessons, [f"Undid {what}.", *([] if request.channel is Channel.TERMINAL else _wordings(lessons))])


def loose_ends(request: Request, lesson: Lesson) -> list[str]:
    """What the repository still says of a lesson that was just reworded or retired."""
    ends = _written_rule(request, lesson)
    shared = any(
        link.lesson == lesson.number for link in shared_files.of_project(request.library.store, request.library.project)
    )
    if shared and lesson.status is not Status.REJECTED:
        ends.append(f"Its shared file stands as it was. To tell your team: {request.command(f'share {lesson.id}')}")
    return ends


def _written_rule(request: Request, lesson: Lesson) -> list[str]:
    promote = request.command(f"promote {lesson.id}")
    mend = f"To take it out: {promote} --undo" if lesson.vetoed else f"To renew it: {promote}"
    return [f"Its written rule still stands as it was. {mend}"] if lesson.rule_in else []


def _wordings(lessons: list[Lesson]) -> list[Line]:
    return [line for lesson in lessons for line in views.wording_of(lesson)]


def _rejection(request: Request, lesson: Lesson) -> list[str]:
    if lesson.status is Status.VERIFIED:
        return [f"Turned down the new text of {lesson.id}. The approved text stays in use."]
    return [f"Rejected {lesson.id}: {lesson.title}", *loose_ends(request, lesson)]
