"""Whom a lesson is for, and what they are given."""

from __future__ import annotations

import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Sequence

    from experience.projects import Project
    from experience.settings import Settings


class Recording:
    """What stands in for this machine when a recorded session is replayed."""

    def __init__(self, db: sqlite3.Connection, settings: Settings, project: Project, now: float) -> None:
        self.db, self.settings, self.project, self.now = db, settings, project, now


class Context:
    """One model's view of a session. A subagent has its own."""

    def __init__(
        self,
        home: str,
        folder: str,
        host: str,
        session: str,
        agent: str = "",
        transcript: str = "",
        *,
        platform: str = sys.platform,
        recording: Recording | None = None,
    ) -> None:
        self.home, self.folder, self.host = home, folder, host
        self.session, self.agent, self.transcript = session, agent, transcript
        self.platform, self.recording = platform, recording
        self.now = recording.now if recording else time.time()


class Planned:
    """A command that is about to run, or the files that are about to be edited."""

    def __init__(self, command: str = "", paths: Sequence[str] = (), call: str = "", powershell: bool = False) -> None:
        self.command, self.paths, self.call, self.powershell = command, paths, call, powershell
        self.text = "\n".join((command, *paths)).lower().encode(errors="replace").decode().replace("\0", " ")
        """In which to look for cues."""


class Injection:
    def __init__(self, text: str, notice: str, ids: Sequence[str], sizes: Sequence[int], denies: bool = False) -> None:
        self.text = text
        """For the model."""
        self.notice = notice
        """One line for the person."""
        self.denies = denies
        """Whether the text is the reason for which the call may not run."""
        self.ids = tuple(ids)
        self.sizes = tuple(sizes)
        """Each lesson's characters, with its share of the frame."""
