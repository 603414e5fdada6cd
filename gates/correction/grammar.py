"""The ways in which a language states a rule or a fact that outlives the task.

The patterns stay strings until they are needed, since every hook is a new process and most turns correct nothing.
"""

from enum import IntEnum

from attrs import frozen

SYSTEM = (
    r"(?:mac ?os|os ?x|mac(?:book)?|windows|wsl2?|linux|ubuntu|debian|fedora|arch|nixos|centos|alpine|wayland"
    r"|apple silicon|arm64|zsh|fish|bash|powershell|(?:python|node|java|ruby|php|go) ?v?\d)"
)
"""What a person's machine can be, in any language."""


class Stance(IntEnum):
    """How surely a message answers something the agent did. The vaguer a form of words, the more it needs."""

    DOCUMENT = 0
    OPENING = 1
    REPLY = 2
    OBJECTION = 3


@frozen
class Form:
    name: str
    needs: Stance
    pattern: str
    sample: str
    """A sentence that a test must find by this form."""


@frozen
class Grammar:
    forms: tuple[Form, ...]
    objection: str
    """How a message says that the agent was wrong."""
    filler: str
    """What a sentence opens with before it gets to the rule."""
    standing: str
    """Says in so many words that the rule lasts."""
    passing: str
    """Ties a sentence to the task in hand, or makes it a question or a guess."""
