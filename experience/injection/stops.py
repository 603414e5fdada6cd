"""Which approved stop a planned command or edit meets. This runs before every shell call."""

from __future__ import annotations

from experience.injection.pool import IndexedLesson, Pool
from gates.stops.pattern import first_match, matches_edit, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from experience.injection.context import Planned

_FIX = "If this is the right command after all, run it again: it will go through."
_RULE = "Do not try another way to do it. If it is needed, ask the user, who can type: {chat} allow {id}"
_RULE_WITH_EXCEPTION = "Run it again only if the user has asked for just this, or the rule does not cover it."


class StopHit:
    def __init__(self, entry: IndexedLesson, action: str, row: tuple[str, int, int, str]) -> None:
        self.entry = entry
        self.action = action
        """The command of the line, or the path, that matched."""
        self.pattern, once, armed, self.advice = row
        self.once, self.armed = bool(once), bool(armed)

    def way_on(self, chat: str) -> str:
        """What the agent is told to do next."""
        if not self.entry.correction:
            return _FIX if self.once else _RULE.format(chat=chat, id=self.entry.id)
        return _RULE_WITH_EXCEPTION if self.once else _RULE.format(chat=chat, id=self.entry.id)


def hits(pool: Pool, planned: Planned, root: str) -> Iterator[StopHit]:
    """The stops that the planned call meets, those of corrections first."""
    inside = root.replace("\\", "/") + "/"
    paths = [path.replace("\\", "/").removeprefix(inside) for path in planned.paths]
    for entry, row in pool.stops_cued_by(planned.text):
        pattern = parse(row[0])
        found = first_match([pattern], planned.command, planned.powershell)
        if action := found[1] if found else next((path for path in paths if matches_edit(pattern, path)), ""):
            yield StopHit(entry, action, row)
