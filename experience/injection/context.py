"""Whom a lesson is for, and what they are given."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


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
        remote: str = "",
    ) -> None:
        """The last two are for a recorded session, which may have run on another machine."""
        self.home, self.folder, self.host = home, folder, host
        self.session, self.agent, self.transcript = session, agent, transcript
        self.platform, self.remote = platform, remote


class Injection:
    def __init__(self, text: str, notice: str, ids: Sequence[str]) -> None:
        self.text = text
        """For the model."""
        self.notice = notice
        """One line for the person."""
        self.ids = tuple(ids)
