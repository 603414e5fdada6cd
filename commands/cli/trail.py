"""The audit trail as people read it: each entry with what it did to the text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve, frozen

from experience.lessons.lesson import AuditEntry, Lesson

_PARTS = {"title": "title", "symptom": "symptom", "steps": "step", "pitfalls": "pitfall", "triggers": "trigger"}
_MOST_UNFOLDED = 3


@frozen
class Rewording:
    part: str
    """Such as `title` or `step`."""
    text: str
    added: bool
    """Or else removed."""


_Line = tuple[AuditEntry, list[Rewording]]


def with_rewordings(lesson: Lesson, history: Sequence[AuditEntry]) -> list[_Line]:
    """Each entry, oldest first, with the lines that it took out of the text and those that it put in.

    A long run of repeats that changed no text is given as one entry.
    """
    later, trail = {name: getattr(lesson, name) for name in _PARTS}, []
    for entry in reversed(history):
        earlier = {name: entry.before.get(name, value) for name, value in later.items()}
        trail.append((entry, [one for name in _PARTS for one in _between(name, earlier[name], later[name])]))
        later = earlier
    return [*_folded(trail[::-1])]


def _folded(trail: list[_Line]) -> Iterator[_Line]:
    for is_repeat, lines in groupby(trail, key=lambda line: line[0].action == "repeated" and not line[1]):
        run = list(lines)
        if is_repeat and len(run) > _MOST_UNFOLDED:
            latest, _ = run[-1]
            run = [(evolve(latest, reason=f"{len(run):,} times, last {latest.reason}"), [])]
        yield from run


def waiting_rewordings(lesson: Lesson) -> list[Rewording]:
    """The lines that approving its revision would take out and put in."""
    return [one for name in _PARTS for one in _between(name, getattr(lesson, name), getattr(lesson.as_offered, name))]


def _between(name: str, earlier: object, later: object) -> Iterator[Rewording]:
    old, new = _lines(earlier), _lines(later)
    is_reordered = old != new and sorted(old) == sorted(new)
    yield from (Rewording(_PARTS[name], line, added=False) for line in old if is_reordered or line not in new)
    yield from (Rewording(_PARTS[name], line, added=True) for line in new if is_reordered or line not in old)


def _lines(value: object) -> list[str]:
    """An imported trail can hold anything."""
    return [str(line) for line in (value if isinstance(value, list | tuple) else [value]) if line]
