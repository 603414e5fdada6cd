"""Which root session a transcript counts for. A fork has an id of its own, and counts for the session it came from."""

from experience.store.lessons import Store
from gates.trace import Session


def root_of(store: Store, session: Session) -> str:
    names = _names(session)
    known = _known(store, names)
    if len(known) < len(names):
        with store.writing():
            known = _known(store, names) or [session.id]
            store.db.executemany("INSERT OR IGNORE INTO roots VALUES (?, ?)", [(name, known[0]) for name in names])
    return known[0]


def join(store: Store, session: Session, root: str) -> None:
    with store.writing():
        store.db.executemany("REPLACE INTO roots VALUES (?, ?)", [(name, root) for name in _names(session)])


def _names(session: Session) -> list[str]:
    return [f"{session.host} {name}" for name in (session.id, session.lineage) if name]


def _known(store: Store, names: list[str]) -> list[str]:
    return [row["root"] for name in names for row in store.select("SELECT root FROM roots WHERE name = ?", name)]
