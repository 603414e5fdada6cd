"""Cases that end with a person saying that it works, where no command shows it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from experience.articles import remarks
from experience.articles.drafting.case import Case, FailedAttempt, changes_in, joined
from experience.articles.drafting.excerpts import complaint_in
from experience.articles.proof import MOST_CHANGES
from experience.articles.records import Located
from gates.output.causes import cause_of
from gates.output.result import only_shows, real_result
from gates.output.symptom import symptom_of
from gates.remedy import Part
from gates.trace import Call, Result, Speaker, Tool

_MERIT = 5
_LEAD_IN = re.compile(r"^.{1,80}?(?=\b[A-Z]\w+(?:Error|Exception):)", re.ASCII)
"""The words with which a person leads up to an error that they pasted."""


def case_of(success: Located, recent: Sequence[Located], request: Located | None) -> Case | None:
    """`recent` is what came before. The problem is the one raised in the last turn, or before the doubts began."""
    turns = [at for at, item in enumerate(recent) if item.said_by(Speaker.PERSON)]
    start = next((at for at in reversed(turns) if not remarks.doubts(recent[at].said_by(Speaker.PERSON))), None)
    items = recent[start if start is not None else next(iter(turns), 0) :]
    signs = [at for at, item in enumerate(items) if _shows_trouble(item)]
    if not signs:
        return None
    # "The build is broken" says less than the build's own error.
    is_vague = not cause_of(symptom_of(items[signs[0]].said_by(Speaker.PERSON)))
    runs = (at for at in signs if is_vague and isinstance(items[at].entry, Call) and _is_before_any_change(items, at))
    failure, *trail = items[next(runs, signs[0]) :]
    ends = [-1, *(at for at, item in enumerate(trail) if item.said_by(Speaker.PERSON)), len(trail)]
    *earlier, done = [_done(trail[after + 1 : before]) for after, before in pairwise(ends)]
    if not 0 < len(done) <= MOST_CHANGES:
        return None
    is_reported = not isinstance(failure.entry, Call)
    symptom = symptom_of(failure.entry.output if isinstance(failure.entry, Call) else failure.entry.text)
    return Case(
        request=None if is_reported else items[0] if items[0].said_by(Speaker.PERSON) else request,
        failure=failure,
        symptom=symptom,
        complaint=complaint_in("", _LEAD_IN.sub("", symptom), ""),
        trail=tuple(trail),
        attempts=tuple(
            FailedAttempt(joined(tried.values()), trail[end]) for tried, end in zip(earlier, ends[1:], strict=False)
        ),
        parts=joined(done.values()),
        actions=tuple(done),
        success=success,
        merit=_MERIT,
    )


def _shows_trouble(item: Located) -> bool:
    entry = item.entry
    if isinstance(entry, Call):
        return entry.tool is Tool.SHELL and not only_shows(entry.command) and real_result(entry) is Result.FAILED
    return remarks.reports_trouble(item.said_by(Speaker.PERSON))


def _is_before_any_change(items: Sequence[Located], at: int) -> bool:
    return not any(item.entry.edits for item in items[:at] if isinstance(item.entry, Call))


def _done(turn: Sequence[Located]) -> dict[Located, list[Part]]:
    """What was changed in one turn. If the agent only talked, as in a saved chat, its advice is all that there is."""
    if all(item.said_by(Speaker.AGENT) for item in turn):
        return {item: [Part("advice")] for item in turn[-1:]}
    return changes_in(turn)
