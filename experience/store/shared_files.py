"""Which of our lessons each shared file stands for."""

from attrs import astuple, frozen

from experience.projects import Project
from experience.store.lessons import IN_PROJECT, Store, scope_of


@frozen
class SharedFileLink:
    project: str
    identity: str
    scope: str
    name: str
    lesson: int
    seen: str
    """The file's state when it was last read or written. Only a change since then is news."""


def of_project(store: Store, project: Project) -> list[SharedFileLink]:
    rows = store.select(f"SELECT * FROM shared_files WHERE {IN_PROJECT}", *scope_of(project))
    return [SharedFileLink(**row) for row in rows]


def save(store: Store, link: SharedFileLink) -> None:
    store.db.execute("REPLACE INTO shared_files VALUES (?, ?, ?, ?, ?, ?)", astuple(link))


def forget_other_scopes(store: Store, link: SharedFileLink) -> None:
    """Drop the file's links under its earlier scopes, so that a change of platform makes no second lesson."""
    query = "DELETE FROM shared_files WHERE project = ? AND identity = ? AND lesson = ? AND scope != ?"
    store.db.execute(query, (link.project, link.identity, link.lesson, link.scope))
