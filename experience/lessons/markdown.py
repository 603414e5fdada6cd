"""A lesson's text inside Markdown, where `__init__` would turn bold and `@file` would make a host read that file."""

import re

from experience.lessons.lesson import Text

_SPAN = r"(?<!`)(?P<ticks>`++)(?P<code>[^\n]+?)(?<!`)(?P=ticks)(?!`)"
_BLOCK = r"(?P<fence>`{3,})\w*\n(?P<lines>(?s:.*))\n(?P=fence)"
_LIVE = r"[\\*\[<~]|(?<![^\W_])[_@]|_(?![^\W_])|&(?=#?\w+;)"


def quoted(text: Text) -> Text:
    """The text with its commands as code and its phrases escaped. A page sets the symptom off as code by itself."""
    steps, pitfalls = tuple(map(code, text.steps)), tuple(map(code, text.pitfalls))
    return Text(prose(text.title), steps, text.symptom, pitfalls, tuple(map(prose, text.triggers)))


def unquoted(text: Text) -> Text:
    """The reverse of `quoted`. What somebody wrote without quoting stays as it is."""
    steps, pitfalls = tuple(map(_from_code, text.steps)), tuple(map(_from_code, text.pitfalls))
    return Text(_from_prose(text.title), steps, text.symptom, pitfalls, tuple(map(_from_prose, text.triggers)))


def code(text: str) -> str:
    """A code span, or for several lines a fenced block."""
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    if "\n" in text:
        return "\n".join((ticks.ljust(3, "`"), text, ticks.ljust(3, "`")))
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def prose(text: str) -> str:
    """The text with a backslash before whatever Markdown would act on. Its own code spans stay."""
    return re.sub(f"{_SPAN}|{_LIVE}", lambda found: found[0] if found["ticks"] else f"\\{found[0]}", text)


def _from_code(item: str) -> str:
    if block := re.fullmatch(_BLOCK, item):
        return block["lines"]
    span = re.match(_SPAN, item)
    return span["code"].strip(" ") if span and span.end() == len(item) else item


def _from_prose(text: str) -> str:
    return re.sub(rf"{_SPAN}|\\(?P<escaped>[\\*\[<~_@&])", lambda found: found["escaped"] or found[0], text)
