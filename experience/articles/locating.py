"""From what the user typed to the session's file, and to the project that gets the article."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from experience import projects
from experience.actor import SESSION_VARIABLES
from experience.articles.sources import Source, source_at
from experience.errors import ExperienceError
from experience.transcripts import NotATranscript, history, history_folders, is_one_piece, open_trace, sessions_of


class SeveralSessionsError(ExperienceError):
    def __init__(self, name: str, matches: list[str]) -> None:
        self.matches = matches
        super().__init__("\n  ".join([f"{len(matches)} sessions match {name}. Say which, by its path:", *matches]))


def locate(name: str | None) -> Source:
    """A file, a session's id, or with no name the session whose agent runs this."""
    name = name.strip().removeprefix("source=") if name else _current_session()
    path = Path(os.path.expanduser(name))
    if (sessions := sessions_of(str(path))) != [str(path)]:
        raise ExperienceError(f"{name} holds {len(sessions)} sessions. An article is about one: name it by its id.")
    if os.path.isfile(path) or is_one_piece(str(path)):
        return source_at(path)
    if os.path.isdir(path):
        raise ExperienceError(f"{name} is a folder. An article is about one session: name its file.")
    if not re.fullmatch(r"[\w-]+", name):
        raise ExperienceError(f"There is no file {name}.")
    return source_at(Path(_file_of(name)))


def project_for(source: Source, given: Path | None) -> Path:
    if given is not None:
        if not given.is_dir():
            raise ExperienceError(f"There is no folder {given}.")
        return given.absolute()
    worked_in = source.session.folder
    return Path(
        worked_in if os.path.isabs(worked_in) and os.path.isdir(worked_in) else projects.locate(os.getcwd()).root
    )


def _current_session() -> str:
    ids = {os.environ[variable] for variable in SESSION_VARIABLES if os.environ.get(variable)}
    if len(ids) != 1:  # One agent may have started another, which then has both ids.
        raise ExperienceError("Cannot tell which session is meant. Name it by its id or its file.")
    return ids.pop()


def _file_of(name: str) -> str:
    wanted = name.lower()
    for candidates in (_in_codex_state(wanted), _named(wanted)):
        matches = sorted({os.path.realpath(path) for path in candidates if _is_session(path, wanted)})
        if len(matches) > 1:
            raise SeveralSessionsError(name, matches)
        if matches:
            return matches[0]
    raise ExperienceError(f"No session has the id {name}. Looked in: {', '.join(history_folders())}")


def _named(wanted: str) -> Iterator[str]:
    """Gemini CLI names a file after the first eight characters of the id."""
    yield from (path for path in history() if wanted[:8] in "/".join(Path(path).parts[-2:]).lower())


def _is_session(path: str, wanted: str) -> bool:
    """Names and databases go stale; what the file says of itself decides."""
    try:
        session = open_trace(path).session
    except NotATranscript:
        return False
    return (session.agent or session.id).lower() == wanted


def _in_codex_state(thread: str) -> list[str]:
    paths: list[str] = []
    for database in Path(history_folders("codex")[0]).parent.glob("state_*.sqlite"):
        # A reader of a WAL database creates files beside it. With no WAL there, the one file is all of it.
        mode = "mode=ro" if os.path.exists(f"{database}-wal") else "immutable=1"
        address = f"{database.absolute().as_uri()}?{mode}"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True, timeout=1)) as db:
            paths += (str(row[0]) for row in db.execute("SELECT rollout_path FROM threads WHERE id = ?", (thread,)))
    return paths
