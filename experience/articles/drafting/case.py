"""One problem of a session, from its first sign to its success. Nothing in a case is redacted yet."""

from functools import cached_property

from attrs import frozen

from experience.articles import remarks
from experience.articles.drafting.excerpts import gist
from experience.articles.records import Located
from gates.shell.runs import terms_of
from gates.trace import Speaker

_EVERYDAY_WORD = 3
_SHARE_OF_THE_BEST = 0.75


@frozen
class CaseRemedy:
    """One thing that was done. `kind` names its wording, such as `variable` or `edit`."""

    kind: str
    new: str = ""
    old: str = ""

    @property
    def is_lasting(self) -> bool:
        """Whether it changed the project or the machine, and not only the command."""
        return self.kind in ("edit", "declare", "delete", "run", "advice")


@frozen
class FailedAttempt:
    remedies: tuple[CaseRemedy, ...]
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
    trouble: str
    """The kind of trouble, which names its wording."""
    trail: tuple[Located, ...]
    """What came between the failure and the moment when its symptom was gone."""
    attempts: tuple[FailedAttempt, ...] = ()
    remedies: tuple[CaseRemedy, ...]
    actions: tuple[Located, ...]
    """The records in which the remedies were applied, the most telling first."""
    next_failure: Located | None = None
    """Set if the remedy first uncovered another failure."""
    success: Located
    afterword: Located | None = None
    """What the agent said right after the success."""
    program: str = ""
    """What failed, in short: `go test`. Empty if it was the person who reported the problem."""
    failed: str = ""
    passed: str = ""
    """The two commands in full, without their pipes."""
    is_rerun: bool = False
    """Whether the very command that failed is the one that passed."""
    clues: tuple[str, ...] = ()
    """What the remedies touch that the failure's own output had named."""
    suspect: Located | None = None
    """An edit shortly before the failure, to a file that then had to be mended."""
    is_check: bool = False
    """Whether what passed is a test, a build or the like."""
    is_aside: bool = False
    """Whether the command that failed was only a look around."""
    caveats: tuple[str, ...] = ()
    """What weakens the evidence. Each names its wording."""
    merit: int = 0

    @cached_property
    def search(self) -> list[Located]:
        """The part of the trail before the fix was begun."""
        begun = min(item.entry.place.line for item in self.actions)
        return [item for item in self.trail if item.entry.place.line <= begun and item not in self.actions]

    @cached_property
    def explanation(self) -> Located | None:
        """Where the agent comes closest to saying why. What it said before a fix that failed is a disproved guess."""
        disproved = [each.setback.position for each in self.attempts if any(step.is_lasting for step in each.remedies)]
        said = [item for item in (*self.trail, self.afterword) if item and item.position > max(disproved, default=0)]
        subject = terms_of(" ".join([self.symptom, *(remedy.new for remedy in self.remedies)]))
        subject = frozenset(term for term in subject if len(term) > _EVERYDAY_WORD)
        weights = {}
        for item in said:
            text = remarks.substance(item.said_by(Speaker.AGENT))
            weight, shared = remarks.explanatory(text), len(subject & terms_of(text))
            is_about_it = shared > 1 or item in self.actions
            if (weight or shared > 1) if item in self.search else (weight > 1 and is_about_it):
                weights[item] = 2 * weight + min(shared, 3)
        return max(weights, key=weights.__getitem__, default=None)

    @property
    def support(self) -> int:
        told = 2 * bool(self.explanation) + 3 * bool(self.complaint) + min(len(self.attempts), 2)
        return self.merit + told - 2 * len(self.caveats) - 2 * bool(self.next_failure)

    def is_slight_beside(self, best: "Case") -> bool:
        """One good story reads better alone than beside two slight ones."""
        is_bare = not (self.explanation or self.attempts or self.success is best.success)
        is_outshone = is_bare and bool(best.explanation or best.attempts)
        return self.is_aside or is_outshone or self.support < best.support * _SHARE_OF_THE_BEST

    def overlaps(self, other: "Case") -> bool:
        """Whether telling both would tell one thing twice."""
        shares_a_record = {item.at for item in self.actions} & {item.at for item in other.actions}
        is_alike = self.remedies == other.remedies and self.remedies[0].kind != "edit"
        return gist(self.complaint) == gist(other.complaint) or bool(shares_a_record) or is_alike
