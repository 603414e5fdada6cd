"""What a benchmark reports, and how it is printed."""

from collections.abc import Sequence

from attrs import frozen

_HEADINGS = ("Work", "Measured", "Limit", "Holds")
_VERDICTS = {True: "yes", False: "NO", None: ""}


@frozen
class Row:
    work: str
    measured: str
    limit: str = ""
    holds: bool | None = None
    """None for a figure that is only there to compare with."""

    @classmethod
    def at_most(cls, work: str, figure: float, limit: float, unit: str = "×") -> "Row":
        digits = 2 if unit == "×" else 0
        return cls(work, f"{figure:.{digits}f}{unit}", f"{limit:g}{unit}", figure <= limit)


def markdown(rows: Sequence[Row]) -> str:
    cells = [_HEADINGS, *((row.work, row.measured, row.limit, _VERDICTS[row.holds]) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [[cell.ljust(width) for cell, width in zip(line, widths, strict=True)] for line in cells]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
