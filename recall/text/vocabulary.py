"""The words that are common in one project's prompts, however rare they are elsewhere.

In a project about git, `commit` and `branch` say nothing of which lesson is wanted. Each term has a count of the
prompts that used it, in which older prompts weigh less and less.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MOST_TERMS = 300

_FADING = 0.99
"""What is left of a count after one more prompt, so that it stands for about the last hundred."""
_COMMON = 3.0
_FORGOTTEN = 0.3


def common(counts: dict[str, float]) -> set[str]:
    return {term for term, count in counts.items() if count >= _COMMON}


def counted(counts: dict[str, float], used: Iterable[str]) -> dict[str, float]:
    """The counts after a prompt that used these terms, highest first."""
    after = {term: count * _FADING for term, count in counts.items()}
    after |= {term: after.get(term, 0) + 1 for term in used}
    highest = sorted(after, key=lambda term: (-after[term], term))[:MOST_TERMS]
    return {term: round(after[term], 3) for term in highest if after[term] > _FORGOTTEN}
