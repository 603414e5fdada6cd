"""One problem of a session, from its first sign to its success. Nothing in a case is redacted yet."""

from collections.abc import Iterable
from functools import cached_property

from attrs import frozen

from experience.articles import remarks
from experience.articles.drafting.excerpts import gist
from experience.articles.proof import Proof
from experience.articles.records import Located
from gates.fix.interventions import Intervention
from gates.output.result import real_result
from gates.remedy import Part
from gates.shell.runs import Run, runs_of, terms_of
from gates.trace import Call, Edit, Result, Speaker

_EVERYDAY_WORD = 3


@frozen
class FailedAttempt:
    parts: tuple[Part, ...]
    setback: Located
    """The retry that failed, or the person saying that it did."""


@frozen(kw_only=True)
class Case:
    request: Located | None
    """What the person had asked for."""
    failure: Located
    symptom: str
    complaint: str
    """The line of the failure that reads best by itself; often the symptom. Empty if none does."""
    trail: tuple[Located, ...]
    """What came between the failure and the success."""
    attempts: tuple[FailedAttempt, ...] = ()
    parts: tuple[Part, ...]
    """The fix. Each kind names its wording."""
    actions: tuple[Located, ...]
    """The records in which it was applied, in order."""
    success: Located
    afterword: Located | None = None
    """What the agent said right after the success."""
    program: str = ""
    """What failed, in short: `go test`. Empty if the success is the person's word."""
    proof: Proof | None = None
    merit: int = 0

    @cached_property
    def search(self) -> list[Located]:
        """The part of the trail before the fix was begun."""
        return [item for item in self.trail if item.position < self.actions[0].position]

    @cached_property
    def explanation(self) -> Located | None:
        """Where the agent comes closest to saying why. What it said before a fix that failed is a disproved guess."""
        disproved = max((each.setback.position for each in self.attempts if each.parts), default=0)
        said = [item for item in (*self.trail, self.afterword) if item and item.position > disproved]
        subject = terms_of(" ".join([self.symptom, *(part.new for part in self.parts)]))
        subject = frozenset(term for term in subject if len(term) > _EVERYDAY_WORD)
        weights = {}
        for item in said:
            text = remarks.substance(item.said_by(Speaker.AGENT))
            weight, shared = remarks.explanatory(text), len(subject & terms_of(text))
            if (weight or shared > 1) if item in self.search else (weight > 1 and shared > 1):
                weights[item] = 2 * weight + min(shared, 3)
        return max(weights, key=weights.__getitem__, default=None)

    @property
    def is_bare(self) -> bool:
        """Whether there is only the error and its fix to tell."""
        return not (self.explanation or self.attempts)

    @property
    def support(self) -> int:
        return self.merit + 2 * bool(self.explanation) + 3 * bool(self.complaint) + min(len(self.attempts), 2)

    def overlaps(self, other: "Case") -> bool:
        """Whether telling both would tell one thing twice."""
        is_alike = self.parts == other.parts and self.parts[0].kind != "edit"
        return (
            gist(self.complaint) == gist(other.complaint) or is_alike or not {*self.actions}.isdisjoint(other.actions)
        )


def changes_in(items: Iterable[Located]) -> dict[Located, list[Part]]:
    """The calls that edited a file or prepared something, and what each did."""
    changes = {}
    for item in items:
        call = item.entry
        if isinstance(call, Call) and real_result(call) in (Result.OK, Result.UNKNOWN):
            prepared = [Part("run", new=as_typed(run)) for run in runs_of(call) if Intervention(run=run).prepares]
            changes[item] = [*map(part_of, call.edits), *prepared]
    return {item: parts for item, parts in changes.items() if parts}


def joined(parts: Iterable[Iterable[Part]]) -> tuple[Part, ...]:
    return tuple(dict.fromkeys(part for some in parts for part in some))


def part_of(edit: Edit) -> Part:
    return Part("delete" if edit.deleted else "edit", new=edit.path)


def as_typed(run: Run) -> str:
    """The command with its variables, and without its pipes and redirections."""
    return " ".join([*run.settings, *(word.raw for word in run.words)]) or run.invocation.command.text
