"""The record of each remedy that a problem has had: which leads, and whether it is proved enough to offer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from attrs import evolve, frozen

from experience.lessons.lesson import Evidence, Lesson, Text
from gates.remedy import Remedy

_ADVICE = 0.5
"""A known problem's advice stands until the history shows a remedy of its own."""


@frozen
class TrackRecord:
    """One remedy, with the evidence for and against it."""

    worked: tuple[Evidence, ...]
    """Oldest first. Each has the remedy."""
    remedy: Remedy
    in_vain: int
    """The sessions in which it was tried and the symptom came straight back."""

    @property
    def sessions(self) -> int:
        return len({one.session for one in self.worked})

    @property
    def score(self) -> float:
        return _ADVICE if self.remedy.lead.kind == "advice" else self.sessions - self.in_vain

    @property
    def last_worked(self) -> datetime:
        return self.worked[-1].time

    def text(self, lesson: Lesson) -> Text:
        """The lesson's text, were this remedy to lead it."""
        from gates.draft.wording import steps_of, title_of

        remedy = self.remedy
        symptom = remedy.symptom or lesson.symptom
        return Text(title_of(remedy), steps_of(remedy), symptom, remedy.pitfalls, lesson.triggers)


def track_records(evidence: Sequence[Evidence]) -> list[TrackRecord]:
    """The record of each remedy: the best first, and of equals the older. Its commonest direct proof words it."""
    by_identity: dict[str, list[tuple[Evidence, Remedy]]] = {}
    for one in evidence:
        if one.remedy:
            by_identity.setdefault(one.remedy.lead.identity, []).append((one, one.remedy))
    records = []
    for identity, uses in by_identity.items():
        commands = Counter(remedy.command for _, remedy in uses)
        remedy = min((remedy for _, remedy in uses), key=lambda one: (bool(one.doubt), -commands[one.command]))
        if any(other.folder != remedy.folder for _, other in uses):
            remedy = evolve(remedy, folder="")
        in_vain = {one.session for one in evidence if one.remedy and identity in one.remedy.in_vain}
        records.append(TrackRecord(tuple(one for one, _ in uses), remedy, len(in_vain)))
    return sorted(records, key=lambda one: one.score - (_ADVICE + 0.1) * _is_doubtful(one), reverse=True)


def remedy_behind(lesson: Lesson, evidence: Iterable[Evidence]) -> Remedy | None:
    """The parts from which its steps were worded; None if a person wrote or changed them."""
    return next((one.remedy for one in evidence if one.remedy and one.steps == lesson.steps), None)


def why_held(record: TrackRecord, sessions: int) -> str:
    """Why one episode is not enough to ask a person, or "" if the lesson is offered. `sessions` met the problem."""
    if record.score <= 0:
        return "its remedy has failed as often as it has worked"
    is_confirmed = record.sessions > 1 or (sessions > 1 and not record.remedy.is_guess)
    return "" if is_confirmed else record.remedy.doubt


def _is_doubtful(record: TrackRecord) -> bool:
    return record.remedy.lead.kind != "advice" and record.sessions == 1 and record.remedy.is_guess
