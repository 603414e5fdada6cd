"""The seven layers between the store and the model."""

from collections.abc import Callable, Iterable

from attrs import frozen

from experience import clock
from experience.decisions import auto_verify
from experience.diagnosis import explain, transcript_check, unrecallable
from experience.diagnosis.explain import Explanation, ScoredLesson, Turn
from experience.diagnosis.transcript_check import RecordedTurn
from experience.errors import StoreError
from experience.lessons import ageing
from experience.lessons.lesson import Lesson, Status
from experience.library import Library


@frozen
class Layer:
    step: str
    name: str
    ok: bool | None
    """None when it cannot be known."""
    reason: str


@frozen
class Diagnosis:
    layers: tuple[Layer, ...]
    turn: Turn | None = None

    @property
    def cause(self) -> Layer | None:
        return next((layer for layer in self.layers if layer.ok is False), None)


@frozen
class _Case:
    library: Library
    host: str | None
    recall: Explanation | None
    """None when there is neither a text nor a turn to ask about."""
    seen: RecordedTurn | None
    lessons: list[Lesson]
    """Those that the question is about: the ones that matched, or else the ones that would have."""


_Answer = tuple[bool | None, str]


def diagnose(library: Library, text: str = "", host: str | None = None) -> Diagnosis:
    """Diagnose what `text` would be given, or with none what the latest prompt in this project was given."""
    try:
        turn = None if text else explain.last_turn(library)
        case = _case(library, text, turn.host if turn else host, turn)
        return Diagnosis(tuple(Layer(step, name, *check(case)) for step, name, check in _LAYERS), turn)
    except StoreError as error:
        rest = (Layer(step, name, None, "the store cannot be read") for step, name, _ in _LAYERS[1:])
        return Diagnosis((Layer("1", "storage", False, str(error)), *rest))


def _case(library: Library, text: str, host: str | None, turn: Turn | None) -> _Case:
    seen = transcript_check.of(turn) if turn else None
    recall = turn.explanation if turn else explain.explain(library, text, host) if text else None
    lessons = [library.get(finding.id) for finding in (recall.chosen or recall.dropped)] if recall else []
    if not lessons and (prompt := seen.prompt if seen else text):
        lessons = unrecallable.matching(library, prompt, host)
    return _Case(library, host, recall, seen, lessons)


def _storage(case: _Case) -> _Answer:
    stored = case.library.store.count()
    return bool(stored), f"{stored} stored, in all projects" if stored else "nothing has been learned or taught yet"


def _recallable(case: _Case) -> _Answer:
    barred = {lesson.id: explain.exclusion(case.library, lesson, case.host) for lesson in case.lessons}
    if barred and all(barred.values()):
        return False, "; ".join(f"{lesson_id} matches, but {reason}" for lesson_id, reason in barred.items())
    pool = (case.recall or explain.explain(case.library, "", case.host)).pool
    waiting = case.library.store.count_waiting(case.library.project)
    return bool(pool), f"{pool or 'none'} can be recalled here; {waiting} waiting for approval"


def _evidence(case: _Case) -> _Answer:
    def of(lesson: Lesson) -> _Answer:
        if lesson.status is Status.VERIFIED:
            return True, f"was approved by a person (sessions: {lesson.sessions})"
        if lesson.status is Status.AUTO_VERIFIED:
            return True, f"was confirmed by {lesson.sessions} sessions"
        if lesson.vetoed:
            return False, "was turned down by a person"
        lacking = auto_verify.shortfall(lesson, case.library.store.evidence(lesson), case.library.settings)
        return False, f"needs approval: {lacking}" if lacking else "needs approval"

    return _of_each(case.lessons, of) or (True, "no lesson that matches is held back for want of evidence")


def _decay(case: _Case) -> _Answer:
    def of(lesson: Lesson) -> _Answer:
        standing = ageing.standing(lesson, clock.now())
        dormant = ": dormant, so it comes after other matches" if standing.dormant else ""
        return (False, "is archived") if lesson.archived else (True, f"has rank {standing.rank:.2f}{dormant}")

    return _of_each(case.lessons, of) or (True, "age only orders matches, and hid none")


def _retrieval(case: _Case) -> _Answer:
    if case.recall is None:
        cause = "no prompt in this project has reached our hook" if case.library.settings.recall else "recall is off"
        return False, f"{cause}; give a text to try, or check the hooks with `doctor`"
    matches = case.recall.chosen + case.recall.dropped
    found = f"matched {_scored(matches[:5])}" if matches else f"nothing scored {case.recall.threshold:.2f}"
    near = f"; near misses: {_scored(case.recall.near_misses[:3], why=True)}" if case.recall.near_misses else ""
    return bool(matches), found + near


def _injection(case: _Case) -> _Answer:
    if not case.library.settings.recall:
        return False, "the `recall` setting is off"
    chosen, dropped = (case.recall.chosen, case.recall.dropped) if case.recall else ((), ())
    left_out = [f"{finding.id} was dropped: {finding.reason}" for finding in dropped[:10]]
    left_out += [f"{len(dropped) - 10} more were dropped"] if dropped[10:] else []
    if case.recall and chosen:
        given = f"{_ids(chosen)} {'went' if case.seen else 'would go'} in, {len(case.recall.text)} characters"
        return True, "; ".join([given, *left_out])
    return False, "; ".join(left_out) or "there was nothing to inject"


def _model_visible(case: _Case) -> _Answer:
    if case.seen is None or case.recall is None:
        return None, "only a real turn can be looked up in the host's transcript"
    if case.seen.problem:
        return None, case.seen.problem
    given = case.recall.chosen or [one for one in case.recall.dropped if f"[{one.id}]" in case.seen.injected]
    if not given:
        return False, "nothing was sent"
    if missing := [finding for finding in given if f"[{finding.id}]" not in case.seen.injected]:
        if not case.seen.answered:
            return None, "the host has not written this turn to its transcript yet"
        return False, f"the host's transcript does not show {_ids(missing)}; check the hooks with `doctor`"
    return True, f"the host's transcript shows {_ids(given)} in the model's context"


def _of_each(lessons: list[Lesson], check: Callable[[Lesson], _Answer]) -> _Answer | None:
    answers = {lesson.id: check(lesson) for lesson in lessons[:5]}
    reasons = "; ".join(f"{lesson_id} {reason}" for lesson_id, (_, reason) in answers.items())
    return (any(ok for ok, _ in answers.values()), reasons) if answers else None


def _scored(findings: Iterable[ScoredLesson], why: bool = False) -> str:
    def one(finding: ScoredLesson) -> str:
        reason = f"; {finding.reason}" if why and finding.reason else ""
        return f"{finding.id} {finding.score:.2f} ({', '.join(finding.words[:8])}{reason})"

    return ", ".join(map(one, findings))


def _ids(findings: Iterable[ScoredLesson]) -> str:
    return ", ".join(finding.id for finding in findings)


_LAYERS: tuple[tuple[str, str, Callable[[_Case], _Answer]], ...] = (
    ("1", "storage", _storage),
    ("2", "recallable", _recallable),
    ("2.5", "evidence", _evidence),
    ("2.6", "decay", _decay),
    ("3", "retrieval", _retrieval),
    ("4", "injection", _injection),
    ("5", "model-visible", _model_visible),
)
