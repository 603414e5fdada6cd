"""A gate's answer, with the reason that `debug` and the review page show."""

from attrs import frozen


@frozen
class Verdict:
    gate: str
    """`G1` to `G8`."""
    ok: bool
    reason: str = ""
