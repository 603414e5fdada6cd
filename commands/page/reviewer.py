"""The person who started the page, and what is done in their name: reading, and running a verb."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from attrs import field, frozen

from commands.cli import router
from commands.cli.reply import Reply
from commands.cli.request import Channel, Request
from experience.actor import Actor
from experience.library import Library
from experience.review.calls import CallReader, ShownCalls
from experience.store import database, project_list
from experience.store.lessons import Store
from experience.store.sightings import Sighting


class PageRequest(Request):
    """Its library stays open from verb to verb, so that a check and the verbs after it are one transaction."""

    def run(self, words: Sequence[str]) -> Reply:
        return router.run(words, self)

    def close(self) -> None:
        """The router calls this after each verb. `Reviewer.asking` closes the library."""


@frozen
class Reviewer:
    home: str
    folder: str
    actor: Actor
    _calls_read: dict[tuple[Sighting, int], ShownCalls | None] = field(factory=dict, init=False, eq=False)

    def call_reader(self, allowance: float) -> CallReader:
        """It reads at most that many bytes of transcripts, and nothing that an earlier page has read."""
        return CallReader(self._calls_read, allowance)

    @contextmanager
    def reading(self) -> Iterator[Library]:
        """One state of the library, on a connection that cannot write."""
        library = Library(self.home, self.folder, self.actor)
        with closing(database.read_only(database.connect(self.home, write=False))) as db:
            library.store = Store(db, self.home)
            with library.store.snapshot():
                project_list.use_labels(library.store)
                yield library

    @contextmanager
    def asking(self) -> Iterator[PageRequest]:
        request = PageRequest(Channel.PAGE, self.actor, home=self.home, folder=self.folder)
        try:
            yield request
        finally:
            Request.close(request)
