"""Which project a folder belongs to. Hooks ask on every call, so `.git` is read without starting git."""

import os

from experience.errors import ExperienceError

_WORKTREE_FOLDERS = ("/.claude/worktrees/", "/.worktrees/")


class Project:
    """A repository with its subfolders, worktrees and clones; outside any repository, one folder."""

    def __init__(self, root: str, remote: str = "", main: str = "") -> None:
        self.root = root
        """The top of the working tree that the folder is in."""
        self.keys = tuple(key.encode(errors="backslashreplace").decode() for key in (remote, main or root) if key)
        """Every name that a lesson may know the project by: it can gain a remote after its first lesson."""
        self.key = self.keys[0] if self.keys else ""
        self.name = name_of(self.key)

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


def name_of(key: str | None) -> str:
    return "everywhere" if key is None else key.replace("\\", "/").rstrip("/").rpartition("/")[2] or key


def locate(folder: str, remote: str = "") -> Project:
    """The project of a folder, which may be gone or on another machine. `remote` is what a transcript recorded."""
    here = os.path.isabs(folder) and "\0" not in folder
    if here and (os.path.isdir(folder) or not remote):
        folder = os.path.realpath(folder)
        if root := _working_tree(folder):
            git = _common_git_folder(root)
            main = os.path.dirname(git) if os.path.basename(git) == ".git" else git
            return Project(root, normalise_remote(_remote(git), main), main)
    return recorded(folder, remote)


def recorded(folder: str, remote: str = "") -> Project:
    """The project of a folder by what a transcript says of it, with no look at the disk."""
    main = min((folder.partition(worktrees)[0] for worktrees in _WORKTREE_FOLDERS), key=len)
    return Project(folder, normalise_remote(remote, folder), main)


def normalise_remote(url: str, base: str = "") -> str:
    """`host/owner/name` for every spelling of one address, without its credentials."""
    url = url.strip().removeprefix("file://").rstrip("/")
    _, is_url, address = url.partition("://")
    if is_url:
        authority, _, path = address.partition("/")
    elif url.find(":") > 1 and "/" not in url.partition(":")[0]:  # git@host:path, but not C:\path
        authority, _, path = url.partition(":")
    else:
        return url and os.path.normpath(os.path.join(base, url))
    host = authority.rpartition("@")[2].partition(":")[0]
    return f"{host}/{path.partition('?')[0].strip('/').removesuffix('.git')}".lower()


def _working_tree(folder: str) -> str:
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return ""
    return folder


def _common_git_folder(root: str) -> str:
    """A worktree's `.git` is a file that points into the folder it shares with the main one."""
    git = os.path.join(root, ".git")
    if pointer := _read(git).removeprefix("gitdir:").strip():
        git = os.path.join(root, pointer)
        git = os.path.realpath(os.path.join(git, _read(os.path.join(git, "commondir")).strip()))
    return git


def _remote(git: str) -> str:
    """The address of `origin`, or else of the first remote."""
    urls: dict[str, str] = {}
    section = ""
    for line in map(str.strip, _read(os.path.join(git, "config")).splitlines()):
        key, _, value = line.partition("=")
        if line.startswith("["):
            section = line
        elif section.startswith("[remote ") and key.strip().lower() == "url":
            urls.setdefault(section, value.strip().strip('"'))
    return urls.get('[remote "origin"]') or next(iter(urls.values()), "")


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read(1 << 20).decode(errors="replace")
    except (OSError, ValueError):
        return ""
