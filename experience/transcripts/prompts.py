"""Telling what a person typed, and what we injected, from the other text that hosts send in the user's name."""

import re

from experience.hosts import DENIAL_PREFIX
from gates import OUR_TAG
from gates.trace import Entry, Event, Happening, Place

_OURS = f"<{OUR_TAG}"
_OURS_END = f"</{OUR_TAG}>"
# Hosts wrap their own words in tags such as <system-reminder> or <environment_context>; people paste plain HTML.
_HOSTS_TAG = re.compile(r"\s*<([a-z]+(?:[-_][a-z]+){1,5}|skill|image)\b[^<>]{0,500}>")


def typed(blocks: list[str]) -> str:
    """The blocks of a user message without the host's tagged parts."""
    return "\n".join(words for block in blocks if (words := _untagged(block)))


def _untagged(block: str) -> str:
    start = 0
    while tag := _HOSTS_TAG.match(block, start):
        closing = f"</{tag[1]}>"
        end = block.find(closing, tag.end())
        if end < 0:
            break
        start = end + len(closing)
    words = block[start:].partition("<system-reminder>")[0].partition(_OURS)[0].strip()
    return "" if words == "</image>" or _HOSTS_TAG.fullmatch(words) else words


def injections(context: str, agent: str, time: float, place: Place) -> list[Entry]:
    """An event for each block of ours in text that reached the model."""
    blocks = (_OURS + rest.partition(_OURS_END)[0] + _OURS_END for rest in context.split(_OURS)[1:])
    return [Event(kind=Happening.INJECTION, detail=block, agent=agent, time=time, place=place) for block in blocks]


def is_ours(text: str) -> bool:
    return text.startswith(_OURS) and text.endswith(_OURS_END)


def without_ours(result: str) -> str:
    """A tool's result without the blocks that we appended to it."""
    end = len(result)
    while result.endswith(_OURS_END, 0, end) and (start := result.rfind(f"\n\n{_OURS}", 0, end)) >= 0:
        end = start
    return result[:end]


def appended(result: str, agent: str, time: float, place: Place) -> list[Entry]:
    """An event for each block that we appended to a tool's result."""
    return injections(result[len(without_ours(result)) :], agent, time, place)


def is_our_denial(error: str) -> bool:
    return error.removeprefix("Error: ").startswith(DENIAL_PREFIX)
