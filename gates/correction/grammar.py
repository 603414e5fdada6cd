"""The ways in which a language states a rule or a fact.

The patterns stay strings until they are needed, since every hook is a new process and most turns correct nothing.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from gates.patterns import holds_any


class Stance(IntEnum):
    """How surely a message answers something the agent did. The vaguer a form of words, the more it needs."""

    DOCUMENT = 0
    OPENING = 1
    REPLY = 2
    OBJECTION = 3
    NEVER = 4


class Needs(NamedTuple):
    """The least stance at which a form counts."""

    about_practice: Stance
    otherwise: Stance


EXPLICIT = Needs(Stance.DOCUMENT, Stance.OPENING)
STRONG = Needs(Stance.OPENING, Stance.REPLY)
CLEAR = Needs(Stance.REPLY, Stance.REPLY)
FAIR = Needs(Stance.REPLY, Stance.OBJECTION)
VAGUE = Needs(Stance.REPLY, Stance.NEVER)
RETORT = Needs(Stance.OBJECTION, Stance.OBJECTION)


class Form(NamedTuple):
    needs: Needs
    cues: str
    """Alternatives, in lower case and with no apostrophe, without one of which the pattern is not even compiled."""
    pattern: str


class SentenceGrammar(NamedTuple):
    forms: tuple[Form, ...]
    reach: int
    """How many characters from a form its subject may stand. A long sentence mentions many things in passing."""
    objection: str
    """How a message says that the agent was wrong."""
    filler: str
    """What a sentence opens with before it gets to the rule. Fingerprints depend on it."""
    standing: str
    """Says in so many words that the rule lasts."""
    habitual: str
    """Such as "always", which is said as often of how a program should behave as of how to work."""
    said_before: str
    """How a message says that the agent has been told already."""
    passing: str
    """Ties a sentence to the task in hand, unless it is standing."""
    unfit: str
    """Makes it no rule however it goes on: a question, a guess, a new task, or words that need their context."""


def cued(forms: tuple[Form, ...], text: str) -> Iterator[Form]:
    """The forms that the text could take."""
    plain = text.lower().replace("'", "").replace("’", "")
    return (form for form in forms if holds_any(plain, _alternatives(form.cues)))


@cache
def _alternatives(cues: str) -> list[str]:
    return cues.split("|")
