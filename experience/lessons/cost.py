"""What a mistake has cost, as `learn`, `review` and the review page all count it."""

from collections import Counter
from collections.abc import Iterable


def calls_lost(failures: Iterable[tuple[str, int]]) -> int:
    """The calls that these failures took, at least. Each is a session and the calls from there to the pass, if any.

    A failure on the way from another to the pass is not counted twice.
    """
    failed, to_a_pass = Counter[str](), Counter[str]()
    for session, calls in failures:
        failed[session] += 1
        to_a_pass[session] += calls
    return (failed | to_a_pass).total()
