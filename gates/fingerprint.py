"""The identity of a problem and its fix. The wording of the steps plays no part."""

import json

from attrs import field, frozen

from gates import RULES_VERSION
from gates.digest import digest_of


@frozen(order=True)
class Target:
    """What a fix touched: a `package`, `variable`, `flag`, `wrapper`, `command`, `folder`, `file`, or just `words`."""

    kind: str
    name: str


@frozen
class Fingerprint:
    """The parts are stored beside the hash, so that better rules can recompute it and vetoes survive."""

    symptom: str
    targets: tuple[Target, ...] = ()
    family: str = ""
    """Empty when the problem is the machine's, whichever command meets it."""
    version: int = RULES_VERSION
    digest: str = field()
    """Kept, not derived again: erasing a secret from the parts must not lift a veto."""

    @digest.default
    def _hash(self) -> str:
        parts = [self.symptom, [(target.kind, target.name) for target in sorted(self.targets)], self.family]
        return digest_of(json.dumps(parts).encode())
