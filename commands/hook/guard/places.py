"""Where a path in a tool call leads."""

import os

OUR_FILES = ("store.db", "config.json", "backups")
GLOB_SIGNS = frozenset("*?[{")


class Protected:
    """Our home. If the agent's project lies in there too, as with `EXPERIENCE_HOME=~`, only our own files in it."""

    def __init__(self, home: str, project: str) -> None:
        self.home, self._project = home, project

    def __contains__(self, path: str) -> bool:
        if not is_inside(path, self.home):
            return False
        entry = os.path.relpath(os.path.realpath(path), os.path.realpath(self.home))
        return entry.startswith(OUR_FILES) or not is_inside(self._project, self.home)


def resolve(path: str, folder: str) -> str:
    if os.name == "nt" and path[:1] == "/" and path[1:2].isalpha() and path[2:3] == "/":  # Git Bash's /c/Users
        path = f"{path[1]}:{path[2:]}"
    return os.path.join(folder, os.path.expanduser(path))


def is_inside(path: str, folder: str) -> bool:
    """Whether the path is the folder or lies under it, once links are followed."""
    try:
        path, folder = (os.path.normcase(os.path.realpath(each)) for each in (path, folder))
    except ValueError:  # It holds a NUL or a lone surrogate, so it names no file.
        return False
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
