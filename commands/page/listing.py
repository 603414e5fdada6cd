"""Which lessons the library page lists, and in what order."""

from collections.abc import Callable

from attrs import frozen

from experience.lessons.ageing import Standing
from experience.lessons.lesson import Lesson, Origin, Status


@frozen
class ListedLesson:
    lesson: Lesson
    standing: Standing
    suggested: bool
    """For the archive."""


@frozen
class Choice:
    label: str
    rule: Callable[[ListedLesson], float]


STATUSES = {"": "Any status", **{status.value: status.capitalize() for status in Status}}
KINDS = {
    "": Choice("Not archived", lambda entry: True),
    "pinned": Choice("Pinned", lambda entry: entry.lesson.pinned),
    "dormant": Choice("Dormant", lambda entry: entry.standing.dormant),
    "shared": Choice("Shared", lambda entry: entry.lesson.origin is Origin.SHARED),
    "corrections": Choice("Corrections", lambda entry: entry.lesson.correction is not None),
    "suggested": Choice("Suggested for the archive", lambda entry: entry.suggested),
    "archived": Choice("Archived", lambda entry: entry.lesson.archived),
}
ORDERS = {
    "": Choice("Best first", lambda entry: -round(entry.standing.rank, 2)),
    "lowest": Choice("Lowest rank", lambda entry: entry.standing.rank),
    "helped": Choice("Most helpful", lambda entry: entry.lesson.harmed - entry.lesson.helped),
    "newest": Choice("Newest", lambda entry: -entry.lesson.number),
}
FILTERS = (
    ("status", "Status", STATUSES),
    ("show", "Show", {name: choice.label for name, choice in KINDS.items()}),
    ("sort", "Sort", {name: choice.label for name, choice in ORDERS.items()}),
)
"""Each query parameter, with its label and the labels of its values."""


def arrange(entries: list[ListedLesson], kind: str, order: str, is_ranked: bool) -> list[ListedLesson]:
    """What a search has ranked keeps its order, unless another is chosen."""
    chosen = list(filter(KINDS[kind].rule, entries))
    return sorted(chosen, key=ORDERS[order].rule) if order or not is_ranked else chosen
