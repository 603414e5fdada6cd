"""`approve`: a person lets lessons reach the agent, by their ids or all that wait."""

import click
from attrs import evolve

from commands.cli import arguments
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, bold, count, dim
from commands.cli.request import Channel, Request
from commands.verbs import _platform, _shown
from commands.verbs._connections import connections
from commands.verbs.decide import wordings, written_rule
from experience import projects
from experience.decisions import twins
from experience.errors import ExperienceError
from experience.lessons.lesson import Lesson
from experience.review import pending
from experience.review.inbox import Inbox, inbox, stop_record
from experience.store.reflection import suggestions


@click.command(epilog=examples("approve 12", "approve 3 4 7 --everywhere", "approve --approve-all"))
@arguments.optional_lesson_ids
@click.option(
    "--approve-all", "--all", is_flag=True, help="Every candidate here; in chat, those that were last listed."
)
@click.option("--all-projects", is_flag=True, help="With --approve-all: those of other projects too.")
@click.option("--everywhere", is_flag=True, help="For every project, not only its own.")
@_platform.option
@click.option("--shown", multiple=True, metavar="ID=DIGEST", help="Refuse if the text is not the one in this review.")
@click.pass_obj
def approve(
    request: Request,
    ids: list[str],
    approve_all: bool,
    all_projects: bool,
    everywhere: bool,
    platform: str | None,
    shown: tuple[str, ...],
) -> Reply:
    """Let lessons reach the agent, whatever their status was. What is approved is the text that is shown."""
    if bool(ids) == approve_all:
        raise click.UsageError("Name the lessons to approve, or give --approve-all" + (", not both." if ids else "."))
    library = request.library
    digests = _shown.last_shown(request) | {
        library.get(lesson_id).id: digest for lesson_id, _, digest in (pair.partition("=") for pair in shown)
    }
    if approve_all:
        for problem in pending.gather(library):
            request.warn(problem)
        return approve_waiting(request, inbox(library, all_projects), digests, everywhere, platform)
    lessons = arguments.named(library, ids)
    if turned_down := [one for one in lessons if one.vetoed and one.id in _shown.last_shown(request)]:
        _shown.forget(request, turned_down)
        news = ", ".join(f"{one.id} is now {one.status}" for one in turned_down)
        raise ExperienceError(f"Since the review, {news}. Nothing was approved. To approve all the same, say so again.")
    return approve_as_shown(request, lessons, digests, everywhere, platform)


def approve_waiting(
    request: Request, found: Inbox, digests: dict[str, str], everywhere: bool = False, platform: str | None = None
) -> Reply:
    """What `--approve-all` does, for `review` as for `approve`."""
    cards = found.waiting
    if not cards:
        wider = ["To approve those too, add --all-projects."] if found.elsewhere else []
        return Reply([], ["Nothing waits for review here.", *waiting_elsewhere(request, found), *wider])
    if request.channel is Channel.CHAT:  # Chat cannot ask, so only what the person has read is approved.
        elsewhere = inbox(request.library, all_projects=True)
        cards = [one for one in elsewhere.waiting + elsewhere.held if digests.get(one.lesson.id) == one.digest]
        if not cards:
            raise ExperienceError(f"Nothing that waits was listed here yet. Read it first: {request.command('review')}")
    reply = approve_as_shown(request, [one.lesson for one in cards], digests, everywhere, platform)
    left = len({one.lesson.id for one in found.waiting} - {one.lesson.id for one in cards})
    is_wide = any(not request.library.project.holds(one.lesson.project) for one in found.waiting)
    more = [f"{left} more to review: {request.command('review' + ' --all-projects' * is_wide)}"] if left else []
    return Reply(reply.data, [*(reply.view or ()), *more])


def waiting_elsewhere(request: Request, found: Inbox) -> list[str]:
    """A line on the candidates of other projects, if there are any."""
    others = request.command("review --all-projects")
    return [f"{count(found.elsewhere, 'lesson')} to review in other projects: {others}"] if found.elsewhere else []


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
    preview = [line for offer in offers for line in (*wordings([offer]), *grounds(request, offer))]
    preview += [f"This archives {covered}."] if covered else []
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
    said += [end for lesson in lessons if lesson.revision for end in written_rule(request, lesson)]
    echo = [] if request.channel is Channel.TERMINAL else wordings(approved)
    return Reply(approved, [*said, *echo, *_platform.warnings(request, approved), *unconnected_hint(request)])


def grounds(request: Request, lesson: Lesson) -> list[Line]:
    """The lines under a lesson's text that help to judge it: its stop's record, and what an agent said of it."""
    record, said = stop_record(request.library, lesson), suggestions(request.library.store, lesson)
    lines: list[Line] = [dim(f"  It {record}.")] if record else []
    return [*lines, *((bold("  Your agent: "), one.worded(request.command)) for one in said)]


def unconnected_hint(request: Request) -> list[str]:
    """A line for a person whose approval reaches no agent yet. Only a terminal can act on it."""
    if request.channel is not Channel.TERMINAL or any(one.connected for one in connections(request)):
        return []
    return [f"No agent is connected yet. Next: {request.command('install')}"]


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
