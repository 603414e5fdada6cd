"""Finding transcripts: under a path, in the hosts' own history, and those of a session's subagents."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from experience.hosts import HOSTS
from experience.transcripts.documents import is_document
from experience.transcripts.sources import source_at
from experience.transcripts.stream import NotATranscript, open_trace
from gates.trace import Session

SUFFIXES = (".jsonl", ".jsonl.zstd", ".jsonl.zst")
_NOT_HISTORY = ("tool-results",)
"""Claude Code saves long tool output there, and that can be JSON lines too."""


def history_folders(host: str | None = None) -> list[str]:
    """Where the hosts keep their transcripts, whether or not those folders exist."""
    return [folder for one in HOSTS.values() if host in (None, one.name) for folder in one.history]


def holds_more_than_history(folder: str) -> bool:
    """Whether this is OpenCode's data folder. Beside its history it has credentials, snapshots and worktrees."""
    return os.path.realpath(folder) in map(os.path.realpath, history_folders("opencode"))


def history(host: str | None = None) -> list[str]:
    return transcripts_in(filter(os.path.isdir, history_folders(host)))


def transcripts_in(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """The files named, whatever they are called, and what looks like a transcript in the folders named; each once.

    A database stands for its sessions. A folder that cannot be listed is kept, so that opening it tells why.
    """
    found: dict[str, str] = {}
    for path in map(str, paths):
        for file in _walk(path) if os.path.isdir(path) else [path]:
            for transcript in sessions_of(file):
                found.setdefault(os.path.realpath(transcript), os.path.abspath(transcript))
    return list(found.values())


def sessions_of(file: str, since: float = 0.0) -> list[str]:
    """The file itself or, for OpenCode's database, each of its sessions that changed at `since` or later."""
    if file.endswith((".db", ".db-wal")) and os.path.isfile(database := file.removesuffix("-wal")):
        from experience.transcripts.opencode.database import sessions_in

        with suppress(OSError):
            return sessions_in(database, since)
    return [file]


def is_one_piece(path: str) -> bool:
    """Whether this is a session in a database or in one JSON object, as opposed to a file of lines or anything else."""
    if os.path.isfile(path):
        return path.lower().endswith(".json") and is_named_like_one(path)
    return bool(size_and_time(path)[1])


def size_and_time(path: str) -> tuple[int, float]:
    """The transcript's bytes, and when it was last written to; zeros if it cannot be read."""
    with suppress(OSError):
        return source_at(path).size_and_time()
    return 0, 0.0


def subagent_files(path: str, session: Session, since: float = 0.0) -> list[str]:
    """The transcripts of this session's subagents that were written to at `since` or later."""
    try:
        folders, stored = open_trace(path).neighbours(), source_at(path).children()
    except (OSError, NotATranscript):
        return []
    nearby = [*stored, *(file for folder in folders for file in _walk(folder) if file != path)]
    return [file for file in nearby if size_and_time(file)[1] >= since and _is_subagent_of(session, file)]


def _is_subagent_of(session: Session, path: str) -> bool:
    try:
        other = open_trace(path).session
    except NotATranscript:
        return False
    return bool(other.agent) and other.id == session.id


def is_named_like_one(path: str) -> bool:
    """Whether a file may hold transcripts. Hosts keep other JSON beside them, so of that the opening decides."""
    name = os.path.basename(path).lower()
    if os.path.basename(os.path.dirname(path)) in _NOT_HISTORY:
        return False
    if name.endswith(".json") and os.path.isfile(path) and not holds_more_than_history(os.path.dirname(path)):
        with suppress(OSError), open(path, "rb") as file:
            return is_document(file)
    return name.endswith(SUFFIXES) or _is_database(name)


def _is_database(name: str) -> bool:
    return name.startswith("opencode") and name.endswith((".db", ".db-wal"))


def _walk(folder: str) -> Iterator[str]:
    """Linked folders are followed, each once."""
    errors: list[OSError] = []
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=errors.append, followlinks=True):
        real = os.path.realpath(parent)
        if real in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = [] if holds_more_than_history(real) else sorted(folders)
        yield from filter(is_named_like_one, (os.path.join(parent, name) for name in sorted(names)))
    yield from (error.filename for error in errors if not isinstance(error, FileNotFoundError))
