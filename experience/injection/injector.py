"""Choosing the lessons for one moment, wording them, and logging that they were given."""

from __future__ import annotations

from experience.hosts import HOSTS
from experience.injection.context import Context, Injection, Planned
from experience.injection.log import Log, Moment
from experience.injection.pool import IndexedLesson, Pool
from experience.injection.selection import Considered, chosen, consider, vocabulary_after
from experience.lessons import wording
from experience.store import project_names
from recall import IndexKind, budget
from recall.query.query import Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from experience.injection.stops import StopHit
    from experience.settings import Settings
    from gates.trace import Call


class Injector:
    def __init__(self, db: sqlite3.Connection, settings: Settings, context: Context) -> None:
        self._settings, self._host = settings, context.host
        self._project = context.recording.project if context.recording else project_names.identify(db, context.folder)
        self._pool = Pool(
            db, self._project.keys, context.platform, context.host or None, settings.allow_auto_verified, context.now
        )
        self._log = Log(db, context)

    def prompt(self, text: str) -> Injection | None:
        considered = consider(self._pool, IndexKind.PROMPT, Query(text), self._log.seen())
        self._log.turn(self._project.key, considered, vocabulary_after(self._pool, considered))
        return self._inject(Moment.PROMPT, _scored(considered))

    def failure(self, call: Call) -> Injection | None:
        """The lesson on the call's problem, or else those that a person wrote about the same error."""
        from experience.injection import failures
        from gates.output.complaint import own_complaint
        from gates.problems.problem import problem_of

        seen, problem = self._log.seen(), problem_of(call, self._host)
        known = sorted(self._pool.about(problem.digest), key=lambda entry: -entry.rank)[:1] if problem else []
        given = [(entry, 1.0) for entry in known if entry.number not in seen]
        for lines in failures.worth_reading(call.output) if not given else ():
            if chosen(consider(self._pool, IndexKind.FAILURE, Query(lines), seen)):
                own = Query(own_complaint(call._replace(output=lines)))
                if given := _scored(consider(self._pool, IndexKind.FAILURE, own, seen)):
                    break
        return self._inject(Moment.FAILURE, given, call.id)

    def before(self, planned: Planned) -> Injection | None:
        """A denial if an armed stop is met. A correction that may not stop the call reminds the agent instead."""
        from experience.injection.stops import hits

        lifted, stopped = self._log.lifted(), self._log.stopped()
        met = [hit for hit in hits(self._pool, planned, self._project.root) if hit.entry.number not in lifted]
        for hit in met if self._settings.stops else ():
            if hit.armed and not (hit.once and hit.entry.number in stopped):
                return self._deny(hit, planned.call)
        seen = self._log.seen() | stopped
        rules = {hit.entry.number: hit.entry for hit in met if hit.entry.correction and hit.entry.number not in seen}
        return self._inject(
            Moment.ACTION, [(entry, 1.0) for entry in rules.values()][: budget.MAX_LESSONS], planned.call
        )

    def briefing(self) -> Injection | None:
        """A line each for the corrections and for the costliest mistakes, while there is room."""
        if not self._settings.briefing_lessons or self._log.seen(briefed=True):
            return None
        ordered = self._pool.costliest()
        sizes = [len(entry.headline) + 1 for entry in ordered]
        entries = [ordered[at] for at in budget.fitting(sizes, self._settings.briefing_lessons, wording.BRIEFING_ROOM)]
        if not entries:
            return None
        lines = _briefing_lines(entries)
        text, notice = wording.briefing(lines), wording.briefing_notice([entry.headline for entry in entries])
        injection = Injection(text, notice, [entry.id for entry in entries], _shares(text, lines))
        for entry, size in zip(entries, injection.sizes, strict=True):
            self._log.injected(Moment.BRIEFING, self._project.key, "", entry.number, 0, size)
        self._log.save()
        return injection

    def forget(self) -> None:
        self._log.compacted()
        self._log.save()

    def _deny(self, hit: StopHit, call: str) -> Injection | None:
        chat = HOSTS[self._host].chat if self._host in HOSTS else "experience"
        reason = wording.denial(hit.entry.id, hit.action, hit.advice, hit.way_on(chat))
        self._log.injected(Moment.STOP, self._project.key, call, hit.entry.number, 1.0, len(reason))
        if not self._log.save() and hit.once:  # Unless this is on record, the second try would be stopped too.
            return None
        return Injection(reason, "", [hit.entry.id], [len(reason)], denies=True)

    def _inject(self, moment: str, given: list[tuple[IndexedLesson, float]], call: str = "") -> Injection | None:
        texts = [entry.text for entry, _ in given]
        text = wording.block(texts)
        sizes = _shares(text, texts)
        for (entry, score), size in zip(given, sizes, strict=True):
            self._log.injected(moment, self._project.key, call, entry.number, score, size)
        self._log.save()
        notice = wording.notice([entry.headline for entry, _ in given])
        return Injection(text, notice, [entry.id for entry, _ in given], sizes) if given else None


def _scored(considered: list[Considered]) -> list[tuple[IndexedLesson, float]]:
    return [(one.entry, one.score) for one in chosen(considered)]


def _briefing_lines(entries: list[IndexedLesson]) -> list[str]:
    """Every headline, and the steps too as far as the room goes."""
    room = wording.BRIEFING_ROOM - sum(len(entry.headline) + 1 for entry in entries)
    longer = budget.fitting([len(entry.line) - len(entry.headline) for entry in entries], len(entries), room)
    return [entry.line if place in longer else entry.headline for place, entry in enumerate(entries)]


def _shares(whole: str, parts: list[str]) -> list[int]:
    """The size of each part with its share of the frame. They add up to the whole."""
    frame = len(whole) - sum(map(len, parts))
    return [len(part) + (frame + place) // len(parts) for place, part in enumerate(parts)]
