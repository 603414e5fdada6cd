"""Every project in the store, and a person's word on which of them are one."""

import os
from collections import Counter
from typing import NamedTuple

from experience.projects import labels
from experience.store import project_names
from experience.store.lessons import Store
from experience.store.project_names import KnownCheckout


class ListedProject(NamedTuple):
    name: str
    """What it is called. No other project has this."""
    key: str
    names: list[str]
    """Every name whose lessons apply to it."""
    checkouts: list[KnownCheckout]
    lessons: int


def listed(store: Store) -> list[ListedProject]:
    """Every known project: first those that were seen on the disk, and the latest of those first."""
    counts = Counter(dict(store.db.execute("SELECT project, count(*) FROM lessons WHERE project NOTNULL GROUP BY 1")))
    known = sorted(project_names.known(store.db), key=lambda one: not one.seen)
    present = dict.fromkeys(one.key for one in known if one.seen)
    leading = {name for (name,) in store.db.execute("SELECT name FROM aliases WHERE holds")}
    keys = dict.fromkeys([*present, *(one.key for one in known if one.remote or one.name in leading), *counts])
    names = {key: project_names.reached(store.db, key) for key in keys}
    heads: list[str] = []
    holder: dict[str, str] = {}
    for key in sorted(keys, key=lambda key: (key not in present, -len(names[key]))):
        # A checkout that still uses another's former remote gets none of its new lessons, so it is listed apart.
        if key not in holder or (key in present and holder[key] not in names[key]):
            heads.append(key)
            holder |= {name: key for name in names[key] if name == key or name not in holder}
    in_use = [key for key in heads if key in present or any(counts[name] for name in names[key])]
    checkouts: dict[str | None, list[KnownCheckout]] = {}
    for one in known:
        checkouts.setdefault(holder.get(one.key), []).append(one)
    called = labels.told_apart(in_use)
    return [
        ListedProject(
            name=called[key],
            key=key,
            names=names[key],
            checkouts=checkouts.get(key, []),
            lessons=sum(counts[name] for name in names[key]),
        )
        for key in in_use
    ]


def use_labels(store: Store) -> None:
    """Have `name_of` give each name in this store the label of its project from now on."""
    projects = listed(store)
    former = {name: project.name for project in reversed(projects) for name in project.names}
    labels.IN_USE.set(former | {project.key: project.name for project in projects})


def current_keys(store: Store) -> dict[str | None, str]:
    """For each name that a project has or had, the key under which anything new is filed."""
    projects = listed(store)
    former: dict[str | None, str] = {name: project.key for project in reversed(projects) for name in project.names}
    return former | {project.key: project.key for project in projects}


def holders(store: Store) -> dict[str | None, tuple[str, ...]]:
    """For each name, the other keys in use to which its lessons apply. An export carries them to another store."""
    query = "SELECT DISTINCT name FROM aliases WHERE holds AND name NOT IN (SELECT name FROM checkouts)"
    keys = {*(one.key for one in project_names.known(store.db, "seen")), *(name for (name,) in store.db.execute(query))}
    found: dict[str | None, tuple[str, ...]] = {}
    for key in sorted(keys):
        for name in project_names.reached(store.db, key)[1:]:
            found[name] = (*found.get(name, ()), key)
    return found


def join(store: Store, key: str, into: str) -> None:
    """Make two projects one, which is called after `into`. Call it while writing."""
    store.db.executemany("REPLACE INTO aliases VALUES (?, ?, 1)", [(key, into), (into, key)])
    if os.path.isabs(into) and os.path.isdir(into):  # A plain folder has no row yet.
        store.db.execute(
            "INSERT OR IGNORE INTO checkouts (name, folder, remote, seen) VALUES (?, ?, '', 1)", (into, into)
        )
    for one in reversed(project_names.known(store.db, "? IN (name, remote)", into)):
        store.db.execute("REPLACE INTO checkouts VALUES (?, ?, ?, ?, ?, ?, ?)", one.row)  # It is now the latest.


def part(store: Store, ours: list[str], theirs: list[str]) -> None:
    """Cut every link between two sets of names, and keep them from being linked again. Call it while writing."""
    pairs = [pair for one in ours for other in theirs for pair in ((one, other), (other, one))]
    store.db.executemany("REPLACE INTO aliases VALUES (?, ?, 0)", pairs)


def parted(store: Store) -> set[tuple[str, str]]:
    """The pairs of names that a person has said are not one project."""
    return set(store.db.execute("SELECT name, alias FROM aliases WHERE NOT holds"))


def note_first_commit(store: Store, name: str, commit: str) -> None:
    with store.writing():
        store.db.execute("UPDATE checkouts SET first_commit = ? WHERE name = ?", (commit, name))
