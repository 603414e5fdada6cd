"""One problem of a session, from its first sign to its success. Nothing in a case is redacted yet."""

from attrs import frozen

from experience.articles import remarks
from experience.articles.records import Located
from gates.trace import Speaker


@frozen
class Remedy:
    """One thing that was done. `kind` names its wording, such as `variable` or `edit`."""

    kind: str
    new: str = ""
    old: str = ""


@frozen
class Attempt:
    remedies: tuple[Remedy, ...]
    setback: Located
    """The retry that failed, or the person saying that it did."""


@frozen(kw_only=True)
class Case:
    request: Located | None
    """What the person had asked for."""
    failure: Located
    symptom: str
    trouble: str
    """The kind of trouble, which names its wording."""
    trail: tuple[Located, ...]
    """What came between the failure and the moment when its symptom was gone."""
    attempts: tuple[Attempt, ...] = ()
    remedies: tuple[Remedy, ...]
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
    caveats: tuple[str, ...] = ()
    """What weakens the evidence. Each names its wording."""
    merit: int = 0

    @property
    def explanation(self) -> Located | None:
        """Where the agent comes closest to saying why. A later view has seen more evidence than an earlier one."""
        said = [(remarks.explanatory(text), item) for item in self.trail if (text := item.said_by(Speaker.AGENT))]
        if self.afterword and remarks.explanatory(self.afterword.said_by(Speaker.AGENT)) > 1:
            said.insert(0, (2, self.afterword))
        weight, item = max(reversed(said), key=lambda each: each[0], default=(0, None))
        return item if weight else None

    @property
    def support(self) -> int:
        return self.merit + 2 * bool(self.explanation) + min(len(self.attempts), 2) - 2 * len(self.caveats)

    def overlaps(self, other: "Case") -> bool:
        """Whether telling both would tell one thing twice."""
        shares_a_record = {item.at for item in self.actions} & {item.at for item in other.actions}
        is_alike = self.remedies == other.remedies and self.remedies[0].kind != "edit"
        return self.symptom == other.symptom or bool(shares_a_record) or is_alike
