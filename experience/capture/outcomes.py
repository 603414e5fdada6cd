"""Judging each injected lesson by what the agent did after it: it helped, it harmed, or it went unused."""

from collections.abc import Sequence

from experience import intake
from experience.lessons import wording
from experience.lessons.lesson import Lesson
from experience.lessons.remedies import remedy_behind
from experience.library import Library
from experience.store import injections
from experience.store.injections import Observation
from experience.store.lessons import Store
from gates.episodes.tracker import Episode
from gates.output.causes import cause_of
from gates.output.symptom import shows
from gates.remedy import Remedy
from gates.trace import Call, Entry, Event, Happening, Place, Session

MAX_CALLS_WATCHED = 200
CALLS_CARRIED_OVER = 8
"""A step may be taken at the end of one turn and show its effect in the next."""


class _Watch:
    """A lesson that is in the agent's context and has neither helped nor harmed so far."""

    def __init__(
        self, injection: int, lesson: Lesson, remedy: Remedy | None, call: str, followed_from: int | None
    ) -> None:
        self._injection, self._lesson, self._call, self._followed_from = injection, lesson, call, followed_from
        self._remedy = remedy
        self._symptom = lesson.symptom or (lesson.title if cause_of(lesson.title) else "")
        """A person often gives the error as the title."""
        self.arrived = False
        """Whether this reading is known to have reached the injection."""
        self._calls: list[Call] = []
        self._calls_to_green: int | None = None

    def feed(self, entry: Entry, episodes: Sequence[Episode], is_new: bool) -> None:
        if self._arrives_with(entry):
            self.arrived, self._calls, self._calls_to_green = True, [], None
        elif isinstance(entry, Call) and len(self._calls) < MAX_CALLS_WATCHED:
            self.arrived |= self._followed_from is not None and entry.place.offset >= self._followed_from
            if is_new or self.arrived:
                self._calls.append(entry)
        for episode in episodes if self._calls and self._calls_to_green is None else ():
            if episode.success and shows(self._symptom, episode.failed_call.output):
                self._calls_to_green = len(episode.calls) - 1

    @property
    def carried_over(self) -> list[Call]:
        return self._calls[-CALLS_CARRIED_OVER:] if len(self._calls) < MAX_CALLS_WATCHED else []

    def _arrives_with(self, entry: Entry) -> bool:
        if isinstance(entry, Event):
            return entry.kind is Happening.INJECTION and f"[{self._lesson.id}]" in entry.detail
        return isinstance(entry, Call) and bool(self._call) and entry.id == self._call

    def judge(self) -> Observation:
        from gates.outcome.advice import Advice
        from gates.outcome.judge import judge_outcome
        from gates.outcome.parts import AppliedRemedy

        lesson = self._lesson
        advice = AppliedRemedy(self._remedy, bool(self._call)) if self._remedy else Advice(lesson.steps, self._symptom)
        judged = judge_outcome(advice, self._symptom, self._calls)
        start = min((call.place.offset for call in self._calls), default=None)
        return Observation(
            self._injection, lesson.number, judged.outcome.value, judged.reason, self._calls_to_green, start
        )


class Observer:
    """Follows what the agent did after each injection. Feed it entries and their episodes, then call `judge`."""

    def __init__(self, store: Store, session: Session) -> None:
        rows = injections.latest_in(store, session)
        given = [(row, lesson) for row in rows if (lesson := store.get(row["lesson"]))]
        self.injected = [wording.render(lesson) for _, lesson in given]
        """What the agent was given in this session, perhaps before the place where reading starts."""
        self._watches = [
            _Watch(row["id"], lesson, remedy_behind(lesson, store.evidence(lesson)), row["call"], row["followed_from"])
            for row, lesson in given
            if row["outcome"] in (None, "unused")
            and not (lesson.is_recipe and lesson.fingerprint and lesson.fingerprint.targets)  # See `recipes`.
        ]

    @property
    def oldest_open(self) -> Place | None:
        places = (call.place for watch in self._watches for call in watch.carried_over)
        return min(places, key=lambda place: place.offset, default=None)

    def feed(self, entry: Entry, episodes: Sequence[Episode], is_new: bool) -> None:
        for watch in self._watches:
            watch.feed(entry, episodes, is_new)

    def judge(self, at_the_end: bool) -> list[Observation]:
        """The outcome of each injection. Before the file's end, one that has not been met yet is left out."""
        return [watch.judge() for watch in self._watches if watch.arrived or at_the_end]


def record(library: Library, session: Session, seen: Observation) -> None:
    """Store an outcome, while writing. An injection helps or harms once, though it may go unused first."""
    if injections.record_outcome(library.store, session, seen) and seen.outcome != "unused":
        intake.record_outcome(library, seen.lesson, seen.outcome == "helped", f"{seen.reason}, in session {session.id}")
