"""Changing the user's `config.toml` while keeping its comments and layout."""

import tomllib
from collections.abc import Mapping

import tomlkit

from commands.hosts.events import value_at
from commands.hosts.install.json_settings import section


def with_entry(text: str, table: str, name: str, entry: Mapping[str, object]) -> str:
    """The text with `[table.name]` added or replaced."""
    expected = tomllib.loads(text)
    section(expected, table)[name] = entry
    rest = without_entries(text, (table,), [name])
    # Appending goes first, as tomlkit would open the table among dotted keys, where it swallows those that follow.
    appended = "\n\n".join(filter(None, (rest.rstrip("\n"), tomlkit.dumps({table: {name: entry}}))))
    if _reads_as(appended, expected):
        return appended
    config = tomlkit.parse(rest)  # An inline table cannot be added to from outside its braces.
    config.setdefault(table, {})[name] = entry
    if _reads_as(config.as_string(), expected):
        return config.as_string()
    raise ValueError(f"[{table}.{name}] cannot be added without changing another setting")


def without_entries(text: str, keys: tuple[str, ...], names: list[str]) -> str:
    """The text without these entries of the table under `keys`, and without any table that they leave empty."""
    present = value_at(tomllib.loads(text), *keys)
    names = [name for name in names if isinstance(present, dict) and name in present]
    if not names:
        return text
    for name in names:
        text = _without(text, (*keys, name))
    while keys and not value_at(tomllib.loads(text), *keys):
        text, keys = _without(text, keys), keys[:-1]
    return text


def _without(text: str, keys: tuple[str, ...]) -> str:
    config = tomlkit.parse(text)
    table = value_at(config, *keys[:-1])
    if isinstance(table, dict) and keys[-1] in table:
        del table[keys[-1]]
    # tomlkit drops the comments above the next table too, so cut the lines ourselves where that means the same.
    cut = _without_lines_of(text, keys)
    return cut if _reads_as(cut, tomllib.loads(config.as_string())) else config.as_string()


def _without_lines_of(text: str, keys: tuple[str, ...]) -> str:
    header: dict[str, object] = {}
    for key in reversed(keys):
        header = {key: header}
    kept, inside = [], False
    for line in text.splitlines(keepends=True):
        if line.lstrip().startswith("["):
            inside = _reads_as(line, header)
        elif line.lstrip().startswith("#"):
            inside = False
        if not inside:
            kept.append(line)
    return "".join(kept).rstrip("\n") + "\n"


def _reads_as(text: str, expected: object) -> bool:
    try:
        return tomllib.loads(text) == expected
    except tomllib.TOMLDecodeError:
        return False
