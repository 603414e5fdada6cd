"""Whether a command was run outside any project, where looking at all of them is the useful answer."""

from collections.abc import Callable

from experience.library import Library
from experience.projects import checkouts
from experience.store import project_list


def is_outside_a_project(library: Library, has_sessions: Callable[[], bool] = lambda: False) -> bool:
    """Whether the folder is in no repository, and is the user's home or else has no lessons or sessions of its own."""
    root = library.project.root
    if checkouts.read(root).git:
        return False
    return root == checkouts.users_home() or not (_has_lessons(library) or has_sessions())


def _has_lessons(library: Library) -> bool:
    listed = project_list.listed(library.store) if library.has_store else []
    return any(one.lessons and any(map(library.project.holds, one.names)) for one in listed)
