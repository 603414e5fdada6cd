"""Where a path in a tool call leads."""

import os


def resolve(path: str, folder: str) -> str:
    return os.path.join(folder, os.path.expanduser(path))


def is_inside(path: str, folder: str) -> bool:
    """Whether the path is the folder or lies under it, once links are followed."""
    try:
        path, folder = (os.path.normcase(os.path.realpath(each)) for each in (path, folder))
    except ValueError:  # It holds a NUL or a lone surrogate, so it names no file.
        return False
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
