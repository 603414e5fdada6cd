"""Word lists, as data. The first line of each file says what it holds."""

import os


def read(name: str) -> str:
    """The list in `NAME.txt`, without its first line."""
    with open(os.path.join(os.path.dirname(__file__), f"{name}.txt"), encoding="utf-8") as file:
        return file.read().partition("\n")[2]


def rows(name: str) -> dict[str, list[str]]:
    """The phrases of each row of a list whose lines are `key|phrase|phrase`."""
    return {key: phrases for key, *phrases in (line.split("|") for line in read(name).splitlines())}
