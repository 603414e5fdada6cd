"""Weighing the evidence for and against a lesson: which remedy leads, and whether it is offered, held or stale."""

from collections.abc import Sequence

from attrs import evolve

from experience.decisions import auto_verify
from experience.decisions.stops import has_passed_since
from experience.lessons.lesson import Evidence, Lesson, Origin, Status, Stop
from experience.lessons.remedies import TrackRecord, remedy_behind, track_records, why_held
from experience.library import Library
from experience.projects import Project
from experience.store import failures
from experience.store.lessons import Store
from gates.outcome.advice import Advice
from gates.outcome.parts import AppliedRemedy
from gates.remedy import OF_THE_COMMAND
from gates.shell.runs import Run, called_for
from gates.shell.shape import OPERANDS, shape_of

_ACTOR = "capture"


def weigh(library: Library, lesson: Lesson, project: Project | None) -> None:
    """Update a lesson's text, stop and standing from the evidence for and against its remedies.

    A candidate's text follows its best remedy. An approved text never changes: a better one waits beside it.
    """
    if lesson.vetoed or lesson.archived or lesson.correction or not (project is None or project.holds(lesson.project)):
        return
    store, evidence = library.store, library.store.evidence(lesson)
    history = _History(store, lesson, evidence, project)
    records, behind = track_records(evidence), remedy_behind(lesson, evidence)
    current = next((one for one in records if behind and one.remedy.lead.identity == behind.lead.identity), None)
    against = history.against(current) if current else history.gone(Advice(lesson.steps, lesson.symptom).commands)
    best = next((one for one in records if not history.against(one)), None)
    if lesson.status is not Status.CANDIDATE:
        overtakes = best and best is not current and (against or best.score > _score(lesson, current, evidence))
        _raise(store, lesson, against, best if overtakes and best and not why_held(best, lesson.sessions) else None)
    elif current and lesson.origin is Origin.AUTO:
        leader = current if best is None or any(one.action == "edited" for one in store.history(lesson)) else best
        lesson = _reword(store, lesson, leader)
        held = history.against(leader) or why_held(leader, lesson.sessions)
        lesson = store.change(lesson, evolve(lesson, held=held), _ACTOR, "held" if held else "offered", held)
        auto_verify.verify_if_due(store, lesson, library.settings)
    if lesson.stop or current:
        _weigh_stop(store, store.current(lesson), history)


class _History:
    """What the project's calls say against a remedy."""

    def __init__(self, store: Store, lesson: Lesson, evidence: Sequence[Evidence], project: Project | None) -> None:
        self._store, self._lesson, self._scope = store, lesson, (project, lesson.platform)
        self._created = lesson.created.timestamp()
        self.last_met = max((one.time.timestamp() for one in evidence), default=self._created)

    def against(self, record: TrackRecord) -> str:
        """Why the remedy is no longer one, or ""."""
        if record.remedy.lead.kind == "advice":
            return "the command has since passed as it was" if self._is_over(record) else ""
        applied = AppliedRemedy(record.remedy)
        if reason := self.gone(applied.commands, record.last_worked.timestamp()):
            return reason
        as_it_was = {one.command for one in record.worked} - {*map(shape_of, applied.commands), ""}
        if record.remedy.lead.kind in ("variable", "wrapper"):  # Other tests or files may never have needed it.
            as_it_was = {shape for shape in as_it_was if not shape.endswith(OPERANDS)}
        is_needless = failures.last_pass(self._store, as_it_was, *self._scope) >= self.last_met + 1
        return (
            "the command has since passed without it"
            if is_needless and record.remedy.lead.kind in OF_THE_COMMAND
            else ""
        )

    def _is_over(self, record: TrackRecord) -> bool:
        """Whether what a known problem's advice warns against has since passed, as once a program is installed."""
        shapes = {one.command for one in record.worked}
        missing = [shape for shape in shapes if failures.last_found_gone(self._store, shape, *self._scope)]
        if failures.last_pass(self._store, missing, *self._scope) >= self.last_met + 1:
            return True
        return bool(record.remedy.stops) and self.has_passed(Stop(record.remedy.stops))

    def has_passed(self, stop: Stop) -> bool:
        """Whether a call that it would stop has passed since the problem was last met."""
        return has_passed_since(self._store, self._scope[0], self._lesson, stop, self.last_met + 1)

    def gone(self, commands: Sequence[Run], last_worked: float | None = None) -> str:
        """Which of the commands has since failed because its program or task does not exist, or ""."""
        for run in commands:
            shape = shape_of(run)
            since = max(
                self._created if last_worked is None else last_worked + 1,
                failures.last_pass(self._store, [shape], *self._scope),
            )
            if failures.last_found_gone(self._store, shape, *self._scope) >= since:
                return f"its step `{called_for(run)}` no longer exists"
        return ""


def _weigh_stop(store: Store, lesson: Lesson, history: _History) -> None:
    """A stop is offered while nothing that it would stop has passed. A pass disarms it, and raises its lesson."""
    stop, remedy = lesson.stop, remedy_behind(lesson.as_offered, store.evidence(lesson))
    if stop and stop.by_person:
        return
    if stop and history.has_passed(stop):
        reason = f"`{stop.patterns[0]}` has since passed, so it is no longer stopped"
        disarmed = evolve(lesson, stop=None, concern=reason if stop.armed else lesson.concern)
        store.change(lesson, disarmed, _ACTOR, "disarmed", reason)
    elif remedy and not (stop and stop.armed):
        wanted = Stop(remedy.stops) if remedy.stops else None
        was_decided = any(
            entry.action == "stopped" or (lesson.status.decided and "stop" in entry.before)
            for entry in store.history(lesson)
        )
        if wanted != stop and not was_decided and not (wanted and history.has_passed(wanted)):
            store.change(lesson, evolve(lesson, stop=wanted), _ACTOR, "proposed", "a stop")


def _score(lesson: Lesson, current: TrackRecord | None, evidence: Sequence[Evidence]) -> float:
    """The score that another remedy has to beat.

    Steps that a person wrote, or that earlier rules did, are overtaken only by a remedy that is proved twice.
    """
    return current.score if current else max(1, len({one.session for one in evidence if one.steps and not one.remedy}))


def _reword(store: Store, lesson: Lesson, leader: TrackRecord) -> Lesson:
    if leader.text(lesson) == lesson.text or any(one.action == "edited" for one in store.history(lesson)):
        return lesson
    return store.change(lesson, lesson.worded(leader.text(lesson)), _ACTOR, "reworded", "by its best remedy")


def _raise(store: Store, lesson: Lesson, against: str, better: TrackRecord | None) -> None:
    """Raise an approved lesson that is stale or has a better remedy. A person is told of each thing once."""
    said = {entry.reason for entry in store.history(lesson)}
    if against and (concern := f"stale: {against}") not in said:
        lesson = store.change(lesson, evolve(lesson, concern=concern), _ACTOR, "raised", concern)
    if better and (text := better.text(lesson)).steps != lesson.steps and not lesson.revision:
        reason = f"another remedy has the better record: {better.remedy.lead.identity}"
        if reason not in said:
            store.change(lesson, evolve(lesson, revision=text), _ACTOR, "proposed", reason)
