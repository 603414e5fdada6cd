"""A verb that is run in the wrong folder finds nothing, and should say where the lessons are."""

from commands.cli.reply import count
from commands.cli.request import Request
from experience.store import tallies


def approved_elsewhere(request: Request) -> list[str]:
    """A line on the approved lessons of other projects, if this one has none of its own."""
    library = request.library
    here, everywhere = (tallies.of_lessons(library.store, scope).approved for scope in (library.project, None))
    if here or not everywhere:
        return []
    listing = request.command("list --all-projects")
    return [f"This is {library.project.name}. Other projects have {count(everywhere, 'approved lesson')}: {listing}"]
