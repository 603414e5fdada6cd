"""Reading a git or jj repository from the disk. Hooks ask on every call, so neither program is started."""

import os
import re

_BYTES_READ = 1 << 20
_INDEX_BYTES_READ = 8 << 20


class Checkout:
    """One copy of a repository on this machine or, with no `git`, a folder that is in none."""

    def __init__(self, root: str, main: str, git: str = "", remote: str = "") -> None:
        self.root = root
        """The top of the working tree."""
        self.main = main
        """That of the main working tree, where `root` is a worktree or a jj workspace."""
        self.git = git
        """The folder that all of its working trees share."""
        self.remote = remote

    def birthmark(self) -> tuple[int | None, str]:
        """The time and inode of a file that git writes once. They move with the folder, and no clone or copy has both.

        A time in whole seconds comes from an archive or an image, and tells nothing.
        """
        try:
            status = os.stat(os.path.join(self.git, "description"))
        except OSError:
            return None, ""
        return status.st_mtime_ns if status.st_mtime_ns % 10**9 else None, str(status.st_ino)

    def first_commit(self) -> str:
        """Known only if it was made in this copy, and is still in the reflog."""
        entry, _, message = _read(os.path.join(self.git, "logs", "HEAD"), 1024).partition("\t")
        return entry.partition(" ")[2].partition(" ")[0] if message.startswith("commit (initial)") else ""

    def worktrees(self) -> list[str]:
        """The folders of the worktrees that git knows of, whether or not they are still there."""
        entries = [os.path.join(self.git, "worktrees", name) for name in names_in(os.path.join(self.git, "worktrees"))]
        return [os.path.dirname(link) for entry in entries if (link := _followed(entry, "gitdir"))]


def read(folder: str, remote: str = "") -> Checkout:
    """A folder that is gone is taken for part of the repository above it, unless a transcript recorded its `remote`."""
    if os.path.isabs(folder) and "\0" not in folder and (os.path.isdir(folder) or not remote):
        folder = os.path.realpath(folder)
        if root := _working_tree(folder):
            git, main = _shared_folders(root)
            if os.path.isdir(git):
                return Checkout(root, main, git, normalise_remote(_remote(git), main))
            return Checkout(root, main)  # A worktree whose repository has moved.
    return Checkout(folder, folder, remote=normalise_remote(remote, folder))


def branch_in(folder: str) -> str:
    """The git branch that is checked out at a folder, or "" if there is none."""
    root = _working_tree(os.path.realpath(folder)) if "\0" not in folder else ""
    head = root and _read(os.path.join(_followed(root, ".git") or os.path.join(root, ".git"), "HEAD"), 1024)
    return head.strip().partition("ref: refs/heads/")[2]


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


def storable(name: str) -> str:
    """The name with any bytes that are not UTF-8 spelled out."""
    return name.encode(errors="backslashreplace").decode()


def names_in(folder: str) -> list[str]:
    """What a folder holds, or nothing if it cannot be listed."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def users_home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def _working_tree(folder: str) -> str:
    root = folder
    while not (os.path.exists(os.path.join(root, ".git")) or os.path.exists(os.path.join(root, ".jj", "repo"))):
        root, below = os.path.dirname(root), root
        if root == below:
            return ""
    is_dotfiles = root != folder and root == users_home()
    return "" if is_dotfiles and not _tracks(root, folder) else root


def _tracks(root: str, folder: str) -> bool:
    """Whether git's index has a file in the folder. Each path there follows two bytes of flags, the first of them 0."""
    path = os.fsencode(os.path.relpath(folder, root).replace(os.sep, "/"))
    index = _bytes(os.path.join(_shared_folders(root)[0], "index"), _INDEX_BYTES_READ)
    return bool(re.search(rb"\0." + re.escape(path) + b"/", index, re.DOTALL))


def _shared_folders(root: str) -> tuple[str, str]:
    """The folder with the repository's data, and the main working tree. A worktree has a file that points to them."""
    git, main = os.path.join(root, ".git"), ""
    if not os.path.exists(git):
        jj = _followed(os.path.join(root, ".jj"), "repo") or os.path.join(root, ".jj", "repo")
        git, main = _followed(os.path.join(jj, "store"), "git_target") or jj, os.path.dirname(os.path.dirname(jj))
    elif linked := _followed(root, ".git"):
        above = os.path.dirname(linked)
        git = os.path.dirname(above) if os.path.basename(above) == "worktrees" else linked
    return git, os.path.dirname(git) if os.path.basename(git) == ".git" else main or git


def _followed(folder: str, file: str) -> str:
    """The path that a file in the folder holds, or nothing."""
    target = _read(os.path.join(folder, file)).removeprefix("gitdir:").strip()
    return os.path.realpath(os.path.join(folder, target)) if target and "\0" not in target else ""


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


def _read(path: str, limit: int = _BYTES_READ) -> str:
    return _bytes(path, limit).decode(errors="surrogateescape")


def _bytes(path: str, limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(limit)
    except (OSError, ValueError):
        return b""
