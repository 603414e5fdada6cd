"""What a verb answers: data for `--json` and the review page, and a view for people."""

from collections.abc import Sequence

from attrs import frozen


@frozen
class Styled:
    text: str
    style: str
    """A Rich style, such as `bold` or `dim`. Chat and pipes drop it."""


Span = str | Styled
Line = Span | tuple[Span, ...]


@frozen
class Table:
    headers: Sequence[str]
    """Leave them empty for a list whose columns speak for themselves."""
    rows: Sequence[Sequence[Span]]


View = Sequence[Line | Table]
"""Text in a view is never markup, and its control characters are shown, not obeyed."""


@frozen
class Reply:
    data: object
    """JSON values, attrs objects, datetimes and enums."""
    view: View | None = None
    """With no view, the data is printed as JSON whether or not `--json` was given."""
    exit_code: int = 0


def bold(text: str) -> Styled:
    return Styled(text, "bold")


def dim(text: str) -> Styled:
    return Styled(text, "dim")


def mark(ok: bool | None) -> Styled:
    return {True: Styled("PASS", "green"), False: Styled("FAIL", "bold red"), None: dim("not known")}[ok]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
