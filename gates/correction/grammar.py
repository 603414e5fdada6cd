"""The ways in which a language states a rule or a fact that outlives the task.

The patterns stay strings until they are needed, since every hook is a new process and most turns correct nothing.
"""

from enum import IntEnum
from typing import NamedTuple

SYSTEM = (
    r"(?:mac ?os|os ?x|mac(?:book)?|windows|wsl2?|linux|ubuntu|debian|fedora|arch|nixos|centos|alpine|wayland"
    r"|apple silicon|arm64|zsh|fish|bash|powershell|(?:python|node|java|jdk|ruby|php|go|postgres(?:ql)?|mysql) ?v?\d)"
)
"""What a person's machine can be, in any language."""


class Stance(IntEnum):
    """How surely a message answers something the agent did. The vaguer a form of words, the more it needs."""

    DOCUMENT = 0
    OPENING = 1
    REPLY = 2
    OBJECTION = 3
    NEVER = 4


DOCUMENT, OPENING, REPLY, OBJECTION, NEVER = Stance


class Form(NamedTuple):
    name: str
    needs: tuple[Stance, Stance]
    """For a sentence about a way of working, and for any other."""
    cues: str
    """Alternatives, in lower case and with no apostrophe, without one of which the pattern is not even compiled."""
    pattern: str
    sample: str
    """A sentence that a test must find by this form."""

    def is_cued(self, text: str) -> bool:
        plain = text.lower().replace("'", "").replace("’", "")
        return any(cue in plain for cue in self.cues.split("|"))


class Grammar(NamedTuple):
    forms: tuple[Form, ...]
    reach: int
    """How many characters from a form its subject may stand. A long sentence mentions many things in passing."""
    objection: str
    """How a message says that the agent was wrong."""
    filler: str
    """What a sentence opens with before it gets to the rule."""
    standing: str
    """Says in so many words that the rule lasts."""
    passing: str
    """Ties a sentence to the task in hand, unless it is standing."""
    unfit: str
    """Makes it no rule however it goes on: a question, a guess, a new task, or words that need their context."""
