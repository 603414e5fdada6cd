"""The identity of a lesson's problem, whatever its remedy and its wording."""

import json

from attrs import field, frozen

from gates import RULES_VERSION
from gates.digest import digest_of

RECIPE = "recipe-"
"""How a recipe's digest starts. The digest goes wherever a lesson does, so a recipe is known as one everywhere."""


@frozen(order=True)
class Target:
    """A `file` or `folder` that a lesson relies on or, for a correction, the `words` that it is about."""

    kind: str
    name: str


@frozen
class Fingerprint:
    symptom: str
    """For a captured fix, the problem's key."""
    targets: tuple[Target, ...] = ()
    family: str = ""
    """The command that met it."""
    version: int = RULES_VERSION
    digest: str = field()
    """Kept, not derived again: erasing a secret from the parts must not lift a veto."""

    aliases: tuple[str, ...] = ()
    """Other digests that it stands for: its own under earlier rules, and those of lessons merged into it."""

    is_restaged: bool = False
    """Whether today's digest was worked out from a stored symptom, and not from a real call."""

    @digest.default
    def _hash(self) -> str:
        parts = [self.symptom, [(target.kind, target.name) for target in sorted(self.targets)], self.family]
        return digest_of(json.dumps(parts).encode())
