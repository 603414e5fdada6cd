"""Bringing in what has been waiting outside the store, before a person looks at it."""

from experience import corrections
from experience.errors import StoreError
from experience.library import Library
from experience.sharing import syncing
from experience.store import cursors, episodes


def gather(library: Library) -> list[str]:
    """Capture's left-over work, others' corrections and the team's lessons. Returns what could not be read."""
    try:
        if library.has_store and (cursors.behind(library.store) or episodes.first_deferred(library.store)):
            from experience import capture  # Seldom needed, and slow to load.

            capture.catch_up(library)
        return [*map(str, corrections.take_in(library)), *syncing.take_in(library)]
    except StoreError:  # Looking must work on a read-only or busy store. A damaged one fails at the next read.
        return []
