"""Bringing in what has been waiting outside the store, before a person looks at it."""

from experience import corrections
from experience.errors import StoreError
from experience.library import Library
from experience.sharing import syncing
from experience.store import cursors, episodes


def gather(library: Library, catch_up: bool = True) -> list[str]:
    """Capture's left-over work, others' corrections and the team's lessons. Returns what could not be read.

    The left-over work can take seconds, so whoever must answer at once leaves out `catch_up`.
    """
    try:
        if catch_up and _capture_is_behind(library):
            from experience import capture  # Seldom needed, and slow to load.

            capture.catch_up(library)
        return [*map(str, corrections.take_in(library)), *syncing.take_in(library)]
    except StoreError:  # Looking must work on a read-only or busy store. A damaged one fails at the next read.
        return []


def _capture_is_behind(library: Library) -> bool:
    return library.has_store and bool(cursors.behind(library.store) or episodes.first_deferred(library.store))
