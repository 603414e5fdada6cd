"""What a short text is about, for telling whether two are about the same thing."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from experience.analysis.rows import Recorded
from recall.text.tokens import is_filler, terms, words

R = TypeVar("R", bound=Recorded)

SIMILAR = 0.6
"""The share of their words that two texts must have in common."""
_TERMS_INDEXED, _CANDIDATES_PER_TERM = 8, 20
"""A text is compared only with the latest groups that share one of its longest words, which keeps grouping linear."""


def topic_of(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(_term, words(text))))


@lru_cache(maxsize=16384)
def _term(word: str) -> str:
    return "" if is_filler(word) else terms(word)[0]


_POINTING = topic_of(
    "continue go ahead proceed fix try retry make good great fine sounds looks yep right next issue problem error "
    "bug change implement apply plan work one two first second option finding comment keep going address check "
    "wrong incorrect nope stop wait fail broken image 继续 好的 不对"
)


def only_points(topic: frozenset[str]) -> bool:
    """A text such as "yes, fix that" points at the conversation, so two of them are not about the same thing."""
    return all(term in _POINTING or len(term) == 1 for term in topic)


def similar(topic: frozenset[str], other: frozenset[str]) -> bool:
    shared = len(topic & other)
    return shared >= SIMILAR * (len(topic) + len(other) - shared)


def alike(rows: Iterable[R], text_of: Callable[[R], str]) -> list[list[R]]:
    """Each row joins the first group of its project whose first row says much the same."""
    groups: list[tuple[frozenset[str], list[R]]] = []
    latest: dict[tuple[str, str], deque[int]] = defaultdict(lambda: deque(maxlen=_CANDIDATES_PER_TERM))
    for row in rows:
        topic = topic_of(text_of(row))
        if only_points(topic):
            continue
        keys = [(row.project, term) for term in sorted(topic, key=lambda term: (-len(term), term))[:_TERMS_INDEXED]]
        for number in sorted({number for key in keys for number in latest.get(key, ())}):
            other, members = groups[number]
            if similar(topic, other):
                members.append(row)
                break
        else:
            for key in keys:
                latest[key].append(len(groups))
            groups.append((topic, [row]))
    return [members for _, members in groups]
