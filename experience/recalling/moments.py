"""When lessons reach the agent: with a prompt, with a failure, at session start, and before a corrected action.

Hooks call these on every prompt and tool call. Each finds out as early as it can that it has nothing to say, and
imports the rest only then.
"""

from __future__ import annotations

import sys

from experience import settings
from experience.store import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from experience.recalling.visit import Visit

PATIENCE = 0.25
"""Seconds to wait for a lock."""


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


def at_prompt(context: Context, prompt: str) -> Injection | None:
    return _visit(context, lambda visit: visit.prompt(prompt))


def at_failure(context: Context, command: str, output: str, failed: bool | None, call: str = "") -> Injection | None:
    """Call this after any shell command. `failed` is what the host says, or None if it does not."""
    if failed is False and not any(mark in command.strip() for mark in "|;\n"):
        return None
    from experience.recalling import failures

    trouble = failures.trouble(output, failed)
    return _visit(context, lambda visit: visit.failure(command, trouble, failed, call)) if trouble else None


def at_session_start(context: Context) -> Injection | None:
    return _visit(context, lambda visit: visit.briefing())


def before_action(context: Context, action: str, call: str = "") -> Injection | None:
    """`action` is a command line, or the paths and the new text of an edit."""
    return _visit(context, lambda visit: visit.action(action, call), only_for_corrections=True)


def after_compaction(context: Context) -> None:
    """The model has lost what we told it, so each lesson may go in once more."""
    _visit(context, lambda visit: visit.forget())


def _visit(
    context: Context, ask: Callable[[Visit], Injection | None], only_for_corrections: bool = False
) -> Injection | None:
    chosen = settings.load(context.home)
    if not chosen.recall or not database.exists(context.home):
        return None
    db = database.connect(context.home, write=False, patience=PATIENCE)
    try:
        if only_for_corrections and not db.execute("SELECT 1 FROM recallable WHERE correction = 1").fetchone():
            return None
        from experience.recalling.visit import Visit

        return ask(Visit(db, chosen, context))
    finally:
        db.close()
