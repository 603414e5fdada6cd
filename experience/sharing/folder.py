"""Where shared lessons are kept. The stop hook looks here, so this imports little."""

import os

from experience.errors import ExperienceError
from experience.projects import Project

FOLDER = ".experience/lessons"
MAX_FILE_BYTES = 64 << 10
MAX_FILES = 5000


def path_of(project: Project, name: str = "") -> str:
    return os.path.join(project.root, *FOLDER.split("/"), name)


def contents(project: Project) -> dict[str, bytes]:
    """Each lesson file by name."""
    folder = path_of(project)
    if not os.path.isdir(folder):
        return {}
    project.must_contain(folder)
    with os.scandir(folder) as entries:
        files = sorted((entry for entry in entries if _is_lesson(entry.name)), key=lambda entry: entry.name)
    if len(files) > MAX_FILES:
        raise ExperienceError(f"{FOLDER} has {len(files):,} files, and the limit is {MAX_FILES:,}. None was read.")
    return {entry.name: content(entry.path) for entry in files}


def content(path: str) -> bytes:
    """A file's bytes, cut just past the size limit. A link, which could lead anywhere, reads as empty."""
    if os.path.islink(path) or not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError:
        return b""


def _is_lesson(name: str) -> bool:
    return name.lower().endswith(".md") and not name.startswith(".") and name.lower() != "readme.md"
