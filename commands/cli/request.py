"""Who asks, from where, and how to reach them. The router gives one to every verb."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import cached_property

from commands.cli import rendering
from commands.cli.reply import View
from commands.cli.table import VERBS
from experience import home as our_home
from experience.actor import Actor
from experience.errors import ExperienceError
from experience.library import Library
from experience.store import database

CHAT_PATIENCE = 3.0
"""Seconds to wait for a lock while a host waits for us."""


class Channel(StrEnum):
    TERMINAL = "terminal"
    CHAT = "chat"
    PAGE = "review page"


class Request:
    def __init__(
        self,
        channel: Channel,
        actor: Actor,
        *,
        home: str | None = None,
        folder: str | None = None,
        prefix: str = "experience",
        host: str | None = None,
        session: str = "",
    ) -> None:
        self.channel, self.actor, self.host, self.session = channel, actor, host, session
        self.home, self._folder, self._prefix = home or our_home.locate(), folder, prefix
        self.json = False
        self.warnings: list[str] = []
        """Outside a terminal, warnings wait here to be shown with the reply."""

    @cached_property
    def library(self) -> Library:
        patience = CHAT_PATIENCE if self.channel is Channel.CHAT else database.PATIENCE
        library = Library(self.home, self._folder, self.actor, patience=patience)
        if library.settings.problem:
            self.warn(library.settings.warning)
        return library

    def close(self) -> None:
        if library := self.__dict__.pop("library", None):
            library.close()
            if library.backup_problem:
                self.warn(f"{library.backup_problem} The change itself is saved. See: {self.command('doctor')}")

    def command(self, words: str) -> str:
        """What this person would type to run one of our verbs."""
        verb = VERBS.get(words.partition(" ")[0])
        if self.channel is Channel.CHAT and verb and not verb.chat:
            return f"experience {words} (in a terminal)"
        return f"{self._prefix} {words}"

    def say(self, view: View) -> None:
        """Show something before the reply, on the terminal. Stdout is kept for the reply."""
        rendering.show(view, sys.stderr)

    def warn(self, message: str) -> None:
        if self.channel is Channel.TERMINAL:
            self.say([message])
        else:
            self.warnings.append(message)

    def need_terminal(self) -> None:
        self.actor.must_be_person()
        if self.channel is not Channel.TERMINAL:
            raise NotInChatError
        if not (sys.stdin and sys.stdin.isatty()) or _stdin_is_nul():
            raise ExperienceError("This needs a person at a terminal, and there is none. Nothing was changed.")

    def confirm(self, question: str, preview: View = ()) -> None:
        """Return only if the person agrees. In chat and on the page, giving the command was the agreement."""
        self.actor.must_be_person()
        if self.channel is Channel.TERMINAL:
            self.need_terminal()
            self.say(preview)
            print(f"{rendering.as_text([question])} [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise ExperienceError("Nothing was changed.")

    @contextmanager
    def progress(self, label: str, total: float) -> Iterator[Callable[[float], None]]:
        """Yields a function that advances a progress bar, which only a terminal shows."""
        if self.channel is not Channel.TERMINAL or not sys.stderr.isatty():
            yield lambda amount: None
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(label, total=total)
            yield lambda amount: bar.advance(task, amount)


class NotInChatError(ExperienceError):
    def __init__(self) -> None:
        super().__init__("This only runs in a terminal.")


def _stdin_is_nul() -> bool:
    """Windows takes its `NUL`, which is what a script is often given, for a terminal."""
    if sys.platform == "win32" and sys.stdin is sys.__stdin__:
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        return not ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong()))
    return False
