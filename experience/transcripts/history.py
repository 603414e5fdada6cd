"""Finding transcripts: under a path, in the hosts' own history, and those of a session's subagents."""

import os
from collections.abc import Iterable, Iterator

from experience.hosts import HOSTS
from experience.transcripts.formats import FORMATS
from experience.transcripts.stream import NotATranscript, open_trace
from gates.trace import Session

SUFFIXES = (".jsonl", ".jsonl.zstd", ".jsonl.zst")


def history_folders(host: str | None = None) -> list[str]:
    """Where the hosts keep their transcripts, whether or not those folders exist."""
    return [
        os.path.join(one.folder, folder) for one in HOSTS.values() if host in (None, one.name) for folder in one.history
    ]


def history(host: str | None = None) -> list[str]:
    return transcripts_in(filter(os.path.isdir, history_folders(host)))


def transcripts_in(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """The files named, whatever they are called, and what looks like a transcript in the folders named; each once."""
    found: dict[str, str] = {}
    for path in map(str, paths):
        for file in _walk(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), os.path.abspath(file))
    return list(found.values())


def subagent_files(path: str, session: Session, since: float = 0.0) -> list[str]:
    """The transcripts of this session's subagents that were written to at `since` or later."""
    reader = next(format for format in FORMATS if format.host == session.host).reader
    nearby = (file for folder in reader.neighbours(path) for file in _walk(folder) if file != path)
    return [file for file in nearby if _is_subagent_of(session, file, since)]


def _is_subagent_of(session: Session, path: str, since: float) -> bool:
    try:
        if os.path.getmtime(path) < since:
            return False
        other = open_trace(path).session
    except (OSError, NotATranscript):
        return False
    return bool(other.agent) and other.id == session.id


def is_named_like_one(path: str) -> bool:
    """Claude Code saves long tool output in `tool-results`, and that can be JSON lines too."""
    return path.lower().endswith(SUFFIXES) and os.path.basename(os.path.dirname(path)) != "tool-results"


def _walk(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders.sort()
        yield from filter(is_named_like_one, (os.path.join(parent, name) for name in sorted(names)))
