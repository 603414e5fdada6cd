"""Judging each injected lesson by what the agent did after it: it helped, it harmed, or it went unused."""

from collections.abc import Sequence

from experience import intake
from experience.lesson import Lesson
from experience.library import Library
from experience.recalling import wording
from gates.episodes import Episode
from gates.symptom import shows
from gates.trace import Call, Entry, Event, Happening, Session

MAX_CALLS_WATCHED = 200

_LATEST_INJECTIONS = """
SELECT max(id) AS id, lesson, outcome FROM injections WHERE session = ? AND agent = ? GROUP BY lesson
"""


class _Watch:
    """A lesson that is in the agent's context and has neither helped nor harmed so far."""

    def __init__(self, injection: int, lesson: Lesson) -> None:
        self.injection = injection
        self.lesson = lesson
        self.arrived = False
        """Whether this reading has met the injection itself."""
        self.calls: list[Call] = []
        self.calls_to_green: int | None = None


class Observer:
    """Feed it a transcript's entries with the episodes that each one ends, and then let it judge."""

    def __init__(self, library: Library, session: Session) -> None:
        self._library, self._session = library, session
        rows = library.store.select(_LATEST_INJECTIONS, session.id, session.agent)
        given = [(row, lesson) for row in rows if (lesson := library.store.get(row["lesson"]))]
        self.injected = [wording.render(lesson) for _, lesson in given]
        """What the agent was given in this session, perhaps before the place where reading starts."""
        self._watches = [_Watch(row["id"], lesson) for row, lesson in given if row["outcome"] in (None, "unused")]

    def feed(self, entry: Entry, episodes: Sequence[Episode], is_new: bool) -> None:
        for watch in self._watches:
            if isinstance(entry, Call) and (is_new or watch.arrived) and len(watch.calls) < MAX_CALLS_WATCHED:
                watch.calls.append(entry)
            elif isinstance(entry, Event) and _brings(entry, watch.lesson):
                watch.arrived, watch.calls, watch.calls_to_green = True, [], None
            for episode in episodes if watch.calls and watch.calls_to_green is None else ():
                if episode.success and watch.lesson.symptom and shows(watch.lesson.symptom, episode.failure.output):
                    watch.calls_to_green = len(episode.calls) - 1

    def judge(self, at_the_end: bool) -> None:
        """Short of the file's end, an injection that has not been met may still lie ahead."""
        for watch in self._watches:
            if watch.arrived or at_the_end:
                self._record(watch)

    def _record(self, watch: _Watch) -> None:
        from gates.outcome import Outcome, judge_outcome

        lesson, store, session = watch.lesson, self._library.store, self._session
        targets = lesson.fingerprint.targets if lesson.fingerprint else ()
        judgement = judge_outcome(lesson.steps, lesson.symptom, targets, watch.calls)
        with store.writing():
            store.db.execute(
                "UPDATE injections SET outcome = 'unused' WHERE session = ? AND agent = ? AND lesson = ? "
                "AND outcome IS NULL",
                (session.id, session.agent, lesson.number),
            )
            still_unused = store.db.execute(
                "UPDATE injections SET outcome = ?, calls_to_green = coalesce(?, calls_to_green) "
                "WHERE id = ? AND outcome = 'unused'",
                (judgement.outcome.value, watch.calls_to_green, watch.injection),
            ).rowcount
            if still_unused and judgement.outcome is not Outcome.UNUSED:
                reason = f"{judgement.reason}, in session {session.id}"
                intake.record_outcome(self._library, lesson.id, judgement.outcome is Outcome.HELPED, reason)


def _brings(event: Event, lesson: Lesson) -> bool:
    return event.kind is Happening.INJECTION and f"[{lesson.id}]" in event.detail
