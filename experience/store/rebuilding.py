"""Making the index and the fingerprints anew when the rules that made them have changed.

It goes a batch at a time and notes how far it has come, so a hook can do its share and leave the rest to the next.
"""

import math
import time

from experience.errors import StoreError
from experience.store import database, recall_index
from experience.store.database import RULES, RULES_NOTE
from experience.store.lessons import Store

HOOK_SECONDS = 1.0
_BATCH = 50


def catch_up(store: Store, seconds: float = math.inf) -> None:
    """Does nothing if the store is up to date. One that is locked or full is left for the next time."""
    if database.follows_the_rules(store.db):
        return
    deadline = time.monotonic() + seconds
    try:
        while not _rebuild_a_batch(store) and time.monotonic() < deadline:
            pass
    except database.DamagedStoreError:
        raise
    except StoreError as error:
        if database.is_read_only(error.__cause__):
            _rebuild_in_memory(store, seconds)


def _rebuild_a_batch(store: Store) -> bool:
    """Returns whether it was the last."""
    with store.writing():
        rules, _, reached = store.note(RULES_NOTE).partition(" up to ")
        if rules == RULES and not reached:
            return True
        after = int(reached) if rules == RULES else 0
        lessons = store.where(
            "number IN (SELECT number FROM lessons WHERE number > ? ORDER BY 1 LIMIT ?)", after, _BATCH
        )
        for lesson in lessons:
            recall_index.update(store.db, lesson)
        is_done = len(lessons) < _BATCH
        store.set_note(RULES_NOTE, RULES if is_done else f"{RULES} up to {lessons[-1].number}")
        return is_done


def _rebuild_in_memory(store: Store, seconds: float) -> None:
    store.db = database.copy_in_memory(store.db)
    store.db.execute("PRAGMA query_only = OFF")
    catch_up(store, seconds)
    database.read_only(store.db)
