"""A lesson's number in the store, and the id by which people know it: 12 and `exp-12`."""

PREFIX = "exp-"


def id_of(number: int) -> str:
    return f"{PREFIX}{number}"


def number_of(typed: str | int) -> int | None:
    """The number in `exp-12`, `#12` or `12`, or None if the text is no id."""
    digits = str(typed).strip().lower().removeprefix("#").removeprefix("exp").removeprefix("-")
    return int(digits) if digits.isdecimal() and len(digits) < 18 else None
