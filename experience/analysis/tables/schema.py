"""What can be queried: the views, and the fields of each host's raw records."""

from attrs import fields, frozen

from experience.analysis.rows import SQL_TYPES, VIEWS
from experience.transcripts import history_folders, raw_fields


@frozen
class Column:
    name: str
    type: str
    meaning: str


@frozen
class View:
    meaning: str
    columns: tuple[Column, ...]


@frozen
class RawFormat:
    folders: tuple[str, ...]
    fields: dict[str, str]
    """What stands at each JSON path."""


@frozen
class Schema:
    views: dict[str, View]
    hosts: dict[str, RawFormat]


def describe() -> Schema:
    views = {
        view.view: View(
            view.__doc__ or "", tuple(Column(c.name, SQL_TYPES[c.type], c.metadata["meaning"]) for c in fields(view))
        )
        for view in VIEWS
    }
    return Schema(views, {host: RawFormat(tuple(history_folders(host)), paths) for host, paths in raw_fields().items()})
