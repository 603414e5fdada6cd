"""What an agent has proposed about a lesson. It is stored as these parts, and worded from them."""

import shlex
from collections.abc import Callable

from attrs import frozen


@frozen
class Suggestion:
    finding: str
    """Our own words: what it proposes, and what the cited calls bear out."""
    why: str = ""
    """The agent's words."""
    citations: str = ""
    """Our sentence on what it cites."""
    is_untested: bool = False
    action: str = ""
    """The verb by which a person agrees, where that is not `approve`: `stop`, `merge`, `reject` or `supersede`."""
    lessons: tuple[str, ...] = ()
    """The ids that this verb takes. Of a merge, the first is the one to keep."""
    patterns: tuple[str, ...] = ()
    """Those of a stop."""

    def worded(self, command: Callable[[str], str] = str) -> str:
        """All of it in a few sentences. `command` spells a verb and its arguments as the reader would type them."""
        agreeing = shlex.join((self.action, *self.lessons, *self.patterns))
        sentences = (
            self.finding,
            self.why and f'It says: "{self.why}"',
            self.citations,
            self.action and f"To agree: {command(agreeing)}",
        )
        return " ".join(filter(None, sentences))
