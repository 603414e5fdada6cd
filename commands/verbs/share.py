"""`share`: lessons for the team, as files in the repository."""

import click

from commands.cli import arguments, views
from commands.cli.arguments import examples
from commands.cli.reply import Line, Reply, bold, count
from commands.cli.request import Channel, Request
from commands.verbs import _platform
from experience.sharing import folder, publishing, syncing


@click.command(epilog=examples("share 12", "share 3 4 7"))
@arguments.lesson_ids
@_platform.option
@click.pass_obj
def share(request: Request, ids: list[str], platform: str | None) -> Reply:
    """Write approved lessons to .experience/lessons/, one file each, for you to commit.

    After a pull they wait in your teammates' review. Share one again after you edit or supersede it.
    """
    library = request.library
    for problem in syncing.take_in(library):
        request.warn(problem)
    lessons = [_platform.applied(lesson, platform) for lesson in arguments.named(library, ids)]
    ready = {lesson.id: publishing.prepare(library, lesson) for lesson in lessons}
    files: list[Line] = [line for one in ready.values() for line in (bold(one.path), *views.quoted(one.content))]
    files += views.masked_steps([step for one in ready.values() for step in one.masked_steps])
    request.confirm(f"Write {count(len(ready), 'file')}?", files)
    for lesson in lessons:
        with library.store.writing():
            _platform.save(request, lesson, platform)
            publishing.write(library, ready[lesson.id])
    view: list[Line] = [f"Shared {lesson_id} as {one.path}" for lesson_id, one in ready.items()]
    view += [] if request.channel is Channel.TERMINAL else files
    view.append(f"Commit {folder.FOLDER} and push, and your team gets it with their next pull.")
    return Reply([{"id": lesson_id, "path": one.path} for lesson_id, one in ready.items()], view)
