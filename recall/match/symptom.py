"""Whether a text shows a lesson's symptom, or only an error that looks like it.

`No module named 'cv2'` and `No module named 'yaml'` share nearly every word and no fix. So a symptom has *subjects*,
the names that it is about, and an error that has its wording around another name is a look-alike.
"""

from itertools import pairwise

from recall.lesson.profile import Symptom
from recall.query.query import Query
from recall.text.rarity import FAMILIAR

LOOK_ALIKE = -1.0

_ENOUGH_COVERAGE = 0.6
_ENOUGH_WEIGHT = 1.3
"""With less than this in common, only the exact wording will do."""
_ENOUGH_RESEMBLANCE = 0.7
IN_ORDER, MOSTLY_IN_ORDER = 0.3, 0.6
"""The share of a symptom's pairs of neighbouring words that a text must have. Other errors share words, not pairs."""
_NEARBY_LINES = 3
_NEARBY_WORDS = 4
_LINES_TRIED = 12


def compare(symptom: Symptom, query: Query, in_order: float = IN_ORDER) -> tuple[float, list[str]]:
    """How much of the symptom the query shows, from 0 to 1 or `LOOK_ALIKE`, and the terms that they share."""
    if query.terms.isdisjoint(symptom.weights):
        return 0.0, []
    present = [term for term in (*symptom.extras, *symptom.weights) if term in query.terms]
    if f" {' '.join(symptom.wording)} " in query.unwrapped and not _is_vague(symptom):
        return 1.0, present
    if len(present) < 2 and not symptom.subjects:
        return 0.0, []
    shared = _closest_lines(symptom, query, present)
    if _is_signed(symptom, shared):
        return _ENOUGH_COVERAGE, shared
    if _is_look_alike(symptom, query, shared):
        return LOOK_ALIKE, shared
    weight, whole = _weigh(symptom, shared), _weigh(symptom, {*symptom.weights, *shared})
    shown = (
        weight >= max(_ENOUGH_WEIGHT, _ENOUGH_COVERAGE * whole)
        and {*symptom.subjects, *symptom.essentials} <= set(shared)
        and 3 * _weigh(symptom, set(symptom.cause) & set(shared)) >= _weigh(symptom, symptom.cause)
        and _shares_a_rare_word(symptom, shared)
        and _share_in_order(symptom.wording, query) >= in_order
    )
    return (weight / whole if shown else 0.0), shared


def _weigh(symptom: Symptom, some: list[str] | set[str]) -> float:
    return sum(symptom.weights.get(term) or symptom.extras[term] for term in sorted(some))


def _is_signed(symptom: Symptom, shared: list[str]) -> bool:
    """Whether the shared terms hold the symptom's error code, its subjects and some more of its words."""
    others = set(shared).difference(symptom.signatures)
    return len(others) < len(shared) and set(symptom.subjects) <= set(shared) and _weigh(symptom, others) >= FAMILIAR


def _is_vague(symptom: Symptom) -> bool:
    """Whether the symptom is true of too many failures, as `Error` or `tests failed` is."""
    return len(symptom.wording) < 3 and sum(symptom.weights.values()) <= FAMILIAR


def _shares_a_rare_word(symptom: Symptom, shared: list[str]) -> bool:
    rare = {term for term, weight in symptom.weights.items() if weight > FAMILIAR}
    return not rare or not rare.isdisjoint(shared)


def _share_in_order(wording: list[str], query: Query) -> float:
    found = [f" {first} {second} " in query.phrasing for first, second in pairwise(wording)]
    return sum(found) / (len(found) or 1)


def _closest_lines(symptom: Symptom, query: Query, present: list[str]) -> list[str]:
    """The most that a few neighbouring lines share with the symptom. Words strewn over a long log do not add up."""
    by_line: dict[int, float] = {}
    for term in present:
        weight = _weigh(symptom, [term])
        for line in query.places[term]:
            by_line[line] = by_line.get(line, 0) + weight
    options = []
    for line in sorted(by_line, key=lambda line: -by_line[line])[:_LINES_TRIED]:
        nearby = range(line - _NEARBY_LINES, line + _NEARBY_LINES + 1)
        options.append([term for term in present if not query.places[term].isdisjoint(nearby)])
    return max(options, key=lambda shared: _weigh(symptom, shared))


def _is_look_alike(symptom: Symptom, query: Query, shared: list[str]) -> bool:
    """Whether the query has much of the symptom's wording, but around another name."""
    rest = symptom.weights.keys() - symptom.subjects
    resemblance = _weigh(symptom, rest.intersection(shared))
    if resemblance < _ENOUGH_RESEMBLANCE * _weigh(symptom, rest):
        return False
    if any(_is_replaced(subject, symptom.wording, query) for subject in symptom.subjects):
        return True
    lacks_one = not set(symptom.subjects) <= set(shared)
    return lacks_one and resemblance >= _ENOUGH_WEIGHT and _share_in_order(symptom.wording, query) > 0


def _is_replaced(subject: str, wording: list[str], query: Query) -> bool:
    """Whether the words that frame the subject are in the query, but never with the subject close by."""
    if subject not in wording:
        return False
    at = wording.index(subject)
    framed = False
    for frame, side in ((wording[max(at - 2, 0) : at], 1), (wording[at + 1 : at + 3], 0)):
        pieces = query.phrasing.split(f" {' '.join(frame)} ") if len(frame) == 2 else []
        for before, after in pairwise(pieces):
            near = (
                before.rpartition("\n")[2].split()[-_NEARBY_WORDS:],
                after.partition("\n")[0].split()[:_NEARBY_WORDS],
            )
            if subject in near[0] or subject in near[1]:
                return False
            framed = framed or bool(near[side])
    return framed
