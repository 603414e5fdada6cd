"""Which of our lessons each shared file stands for."""

from attrs import astuple, frozen

from experience.library import Library


@frozen
class Link:
    project: str
    identity: str
    scope: str
    name: str
    lesson: int
    seen: str
    """The file's state when it was last read or written. Only a change since then is news."""


def of_project(library: Library) -> list[Link]:
    keys = library.project.keys
    rows = library.store.select("SELECT * FROM shared_files WHERE project IN (?, ?)", keys[0], keys[-1])
    return [Link(**row) for row in rows]


def save(library: Library, link: Link) -> None:
    library.store.db.execute("REPLACE INTO shared_files VALUES (?, ?, ?, ?, ?, ?)", astuple(link))
