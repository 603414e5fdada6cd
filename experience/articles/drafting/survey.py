"""One pass over a session that keeps its best cases, and of everything else only an outline."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from attrs import evolve

from experience.articles import remarks
from experience.articles.drafting import confirmations, episodes
from experience.articles.drafting.case import Case
from experience.articles.proof import Proof, Prover
from experience.articles.records import Located, SourceRecord, located
from gates.draft.distil import Draft
from gates.trace import Call, Entry, Session, Speaker

_REMEMBERED_RECORDS = 300
_REMEMBERED_CHARACTERS = 16 << 20
_MOST_CASES = 24
_SHORTEST_REQUEST = 28
"""In bytes, which is fair to Chinese. Anything shorter, such as "yes please", lets the earlier request stand."""


class Survey:
    def __init__(self, session: Session, root: str) -> None:
        self.cases: list[Case] = []
        """The best supported first."""
        self.dismissed: deque[str] = deque(maxlen=_MOST_CASES)
        """Why other failures make no case, the latest first."""
        self.opening: Located | None = None
        """What the person asked for first. Later requests are often replies, which say little without it."""
        self._prover = Prover(session, root)
        self._outlines: list[SourceRecord] = []
        self._recent: deque[Located] = deque()
        self._size = 0
        self._requests: deque[Located] = deque(maxlen=_REMEMBERED_RECORDS)
        self._fresh: list[Case] = []

    def feed(self, item: Located) -> None:
        self._keep_fresh(afterword=item if item.said_by(Speaker.AGENT) else None)
        self._outlines.append(item.outline())
        said = item.said_by(Speaker.PERSON)
        if remarks.confirmation(said):
            case = confirmations.case_of(item, list(self._recent), self._request_before(item.position))
            self._fresh += [case] if case else []
        if len(said.encode(errors="replace")) >= _SHORTEST_REQUEST or (said and not self._requests):
            self._requests.append(item)
            self.opening = self.opening or item
        self._remember(item)
        self._consider(self._prover.feed(item))

    def finish(self) -> None:
        self._consider(self._prover.finish())
        self._keep_fresh(afterword=None)

    def later(self, position: int) -> Iterator[SourceRecord]:
        return islice(self._outlines, bisect_right(self._outlines, position, key=lambda each: each.position), None)

    def _consider(self, ended: list[tuple[Draft | None, Proof]]) -> None:
        for draft, proof in ended:
            if draft is None:
                continue
            case = episodes.case_of(draft, proof, self._recent, self._request_before(proof.failures[0]))
            if isinstance(case, Case):
                self._fresh.append(case)
            else:
                self.dismissed.appendleft(
                    f"The failure at line {next(self.later(proof.failures[0] - 1)).line}: {case}."
                )

    def _keep_fresh(self, afterword: Located | None) -> None:
        if self._fresh:
            fresh = [evolve(case, afterword=afterword) for case in self._fresh]
            self.cases = sorted(fresh + self.cases, key=lambda case: -case.support)[:_MOST_CASES]
            self._fresh = []

    def _request_before(self, position: int) -> Located | None:
        return next((item for item in reversed(self._requests) if item.position < position), None)

    def _remember(self, item: Located) -> None:
        self._recent.append(item)
        self._size += _size(item)
        while len(self._recent) > _REMEMBERED_RECORDS or (
            self._size > _REMEMBERED_CHARACTERS and len(self._recent) > 8
        ):
            self._size -= _size(self._recent.popleft())


def survey(entries: Iterable[Entry], session: Session, root: str) -> Survey:
    found = Survey(session, root)
    for item in located(entries):
        found.feed(item)
    found.finish()
    return found


def _size(item: Located) -> int:
    return len(item.entry.output if isinstance(item.entry, Call) else item.entry.text)
