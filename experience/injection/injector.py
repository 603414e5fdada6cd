"""One hook's visit to the store: choose lessons, word them, and log them."""

from __future__ import annotations

from experience import projects
from experience.injection.context import Context, Injection
from experience.injection.log import Log, Moment
from experience.injection.pool import IndexedLesson, Pool
from experience.injection.selection import Considered, chosen, consider, vocabulary_after
from experience.lessons import wording
from recall import IndexKind, budget
from recall.query.query import Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from experience.settings import Settings


class Injector:
    def __init__(self, db: sqlite3.Connection, settings: Settings, context: Context) -> None:
        self._settings = settings
        self._project = projects.locate(context.folder, context.remote)
        self._pool = Pool(db, self._project.keys, context.platform, context.host or None, settings.allow_auto_verified)
        self._log = Log(db, context)

    def prompt(self, text: str) -> Injection | None:
        considered = consider(self._pool, IndexKind.PROMPT, Query(text), self._log.seen())
        self._log.turn(self._project.key, considered, vocabulary_after(self._pool, considered))
        return self._inject(Moment.PROMPT, chosen(considered))

    def failure(self, command: str, trouble: Query, failed: bool | None, call: str) -> Injection | None:
        from experience.injection.failures import own_trouble

        seen = self._log.seen()
        given = chosen(consider(self._pool, IndexKind.FAILURE, trouble, seen))
        # Few outputs get this far, and only they pay for parsing the command.
        if given and (own := own_trouble(command, trouble.text, failed)) != trouble.text:
            given = chosen(consider(self._pool, IndexKind.FAILURE, Query(own), seen))
        return self._inject(Moment.FAILURE, given, call)

    def action(self, planned: Query, call: str) -> Injection | None:
        return self._inject(
            Moment.ACTION, chosen(consider(self._pool, IndexKind.ACTION, planned, self._log.seen())), call
        )

    def briefing(self) -> Injection | None:
        """A line each for the corrections and for the most repeated mistakes, which no prompt would mention."""
        if not self._settings.briefing_lessons or self._log.seen(briefed=True):
            return None
        ordered = sorted(self._pool.recurring(), key=_urgency, reverse=True)
        sizes = [len(entry.headline) + 1 for entry in ordered]
        entries = [ordered[at] for at in budget.fitting(sizes, self._settings.briefing_lessons, wording.BRIEFING_ROOM)]
        if not entries:
            return None
        lines, ids = _briefing_lines(entries), [entry.id for entry in entries]
        injection = Injection(wording.briefing(lines), wording.briefing_notice(ids), ids)
        for entry, size in zip(entries, _shares(injection.text, lines), strict=True):
            self._log.injected(Moment.BRIEFING, self._project.key, "", entry.number, 0, size)
        self._log.save()
        return injection

    def forget(self) -> None:
        self._log.compacted()
        self._log.save()

    def _inject(self, moment: str, given: list[Considered], call: str = "") -> Injection | None:
        texts = [one.entry.text for one in given]
        text = wording.block(texts)
        for one, size in zip(given, _shares(text, texts), strict=True):
            self._log.injected(moment, self._project.key, call, one.entry.number, one.score, size)
        self._log.save()
        if not given:
            return None
        return Injection(text, wording.notice([one.entry.headline for one in given]), [one.entry.id for one in given])


def _urgency(entry: IndexedLesson) -> tuple[bool, float, int]:
    return entry.correction, max(entry.sessions, 1) * entry.rank, entry.number


def _briefing_lines(entries: list[IndexedLesson]) -> list[str]:
    """Every headline, and the steps too as far as the room goes."""
    room = wording.BRIEFING_ROOM - sum(len(entry.headline) + 1 for entry in entries)
    longer = budget.fitting([len(entry.line) - len(entry.headline) for entry in entries], len(entries), room)
    return [entry.line if place in longer else entry.headline for place, entry in enumerate(entries)]


def _shares(whole: str, parts: list[str]) -> list[int]:
    """The size of each part with its share of the frame. They add up to the whole."""
    frame = len(whole) - sum(map(len, parts))
    return [len(part) + (frame + place) // len(parts) for place, part in enumerate(parts)]
