"""Which project a folder belongs to, as far as the disk shows. `store.project_names` adds what was seen earlier."""

from __future__ import annotations

import os

from experience.errors import ExperienceError
from experience.projects import checkouts, worktree_folders
from experience.projects.labels import name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

__all__ = ["Project", "locate", "name_of", "recorded"]


class Project:
    """A repository with its subfolders, worktrees and clones; outside any repository, one folder."""

    def __init__(self, root: str, names: Iterable[str]) -> None:
        self.root = root
        """The top of the working tree that the folder is in."""
        self.keys = tuple(dict.fromkeys(checkouts.storable(name) for name in names if name))
        """Every name that a lesson may know the project by: its remotes and folders, past and present."""
        self.key = self.keys[0] if self.keys else ""
        """The name under which anything new is filed."""

    @property
    def name(self) -> str:
        return name_of(self.key)

    def holds(self, key: str | None) -> bool:
        """Whether a lesson filed under `key` applies here. None is everywhere."""
        return key is None or key in self.keys

    def must_hold(self, name: str, key: str | None) -> None:
        if not self.holds(key):
            raise ExperienceError(f"{name} belongs to {name_of(key)}. Run this from there.")

    def must_contain(self, path: str) -> None:
        """A cloned repository can hold links to anywhere."""
        if not os.path.realpath(path).startswith(os.path.join(self.root, "")):
            raise ExperienceError(f"{path} leads out of the project, so it was left alone.")

    def __repr__(self) -> str:
        return f"Project({self.key!r})"


def locate(folder: str, remote: str = "") -> Project:
    """The project of a folder, which may be gone or on another machine. `remote` is what a transcript recorded."""
    found = checkouts.read(folder, remote)
    main = found.main if found.git else worktree_folders.owner(found.main)
    return Project(found.root, (found.remote, main))


def recorded(folder: str, remote: str = "") -> Project:
    """The project of a folder by what a transcript says of it, with no look at the disk."""
    return Project(folder, (checkouts.normalise_remote(remote, folder), worktree_folders.owner(folder)))
