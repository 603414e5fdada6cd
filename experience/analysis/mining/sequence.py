"""What every mining method works on."""

from attrs import frozen

LEVELS = ("tool", "command")


@frozen
class ToolSequence:
    """What one agent of one session did, in order."""

    session: str
    activities: tuple[str, ...]
    agent: str = ""
    host: str = ""
    level: str = "tool"
