"""The person who started the page, and the two things done in their name: reading, and running a verb."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from attrs import frozen

from commands.cli import router
from commands.cli.reply import Reply
from commands.cli.request import Channel, Request
from experience.actor import Actor
from experience.library import Library
from experience.store import database
from experience.store.lessons import Store


@frozen
class Reviewer:
    home: str
    folder: str
    actor: Actor

    @contextmanager
    def reading(self) -> Iterator[Library]:
        """The library as it is now, on a connection that cannot write."""
        library = Library(self.home, self.folder, self.actor)
        with closing(database.read_only(database.connect(self.home, write=False))) as db:
            library.store = Store(db, self.home)
            yield library

    def run(self, words: Sequence[str]) -> tuple[Reply, list[str]]:
        """The verb's reply and its warnings."""
        request = Request(Channel.PAGE, self.actor, home=self.home, folder=self.folder)
        return router.run(words, request), request.warnings
