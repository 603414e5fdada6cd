"""Which root session a transcript counts for. A fork has an id of its own, and counts for the session it came from."""

from experience.store.lessons import Store
from gates.trace import Session


def root_of(store: Store, session: Session, kin: str = "") -> str:
    """The id of the root session that this one counts as.

    `kin` is a root with which the session is known to share a call. Call it while writing.
    """
    names = [f"{session.host} {name}" for name in (session.id, session.lineage) if name]
    known = [row["root"] for name in names for row in store.select("SELECT root FROM roots WHERE name = ?", name)]
    root = kin or next(iter(known), session.id)
    if known != [root] * len(names):
        store.db.executemany("REPLACE INTO roots VALUES (?, ?)", [(name, root) for name in names])
    return root
