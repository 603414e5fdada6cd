"""All that the page shows of a lesson, gathered only for the lessons that are drawn."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from attrs import frozen

from commands.cli import trail
from commands.page import state
from commands.page.suggestions import Suggestion, suggestion_in
from experience.decisions.twins import archived_with
from experience.lessons import wording
from experience.lessons.lesson import Lesson, Origin
from experience.library import Library
from experience.review import inbox
from experience.review.calls import CallReader, ShownCalls
from experience.store import sightings
from experience.transcripts import size_and_time

_ALIKE = 0.5


@frozen(kw_only=True)
class DrawnCard:
    card: inbox.Card
    state: str
    twins: Sequence[Lesson]
    stop_record: str
    calls: ShownCalls | None
    has_transcript: bool
    difference: list[trail.Rewording]
    """What approving its waiting text would change."""
    suggestions: list[Suggestion]

    @property
    def is_untested(self) -> bool:
        """Whether an agent advises a command that no cited call ran, or wrote the lesson and cited nothing."""
        lesson = self.card.lesson
        is_uncited = lesson.origin is Origin.AGENT and lesson.waits and not (self.suggestions or lesson.sessions)
        return is_uncited or any(one.is_untested for one in self.suggestions)

    @property
    def is_given_whole(self) -> bool:
        """Whether the injected text shows all of the lesson's own."""
        lesson = self.card.lesson.as_offered
        parts = (lesson.title, lesson.symptom, *lesson.steps, *lesson.pitfalls)
        return all(wording.inert(part) in self.card.injected for part in parts)


def drawn(library: Library, cards: Sequence[inbox.Card], reader: CallReader) -> list[DrawnCard]:
    seen = sightings.of_lessons(library.store, (card.lesson for card in cards))
    return [
        DrawnCard(
            card=card,
            state=state.of(library, card.lesson),
            twins=archived_with(library.store, card.lesson),
            stop_record=inbox.stop_record(library, card.lesson),
            calls=reader.first_of(own := seen.get(card.lesson.number, [])),
            has_transcript=any(size_and_time(one.path)[0] for one in own),
            difference=trail.waiting_rewordings(card.lesson),
            suggestions=[suggestion_in(note, card.lesson) for note in card.suggestions],
        )
        for card in cards
    ]


def new_words(later: str, earlier: str) -> list[tuple[str, bool]]:
    """The later text in pieces, each with whether it is new. Between texts that have little in common, none is."""
    words = list(re.finditer(r"\S+", later))
    matcher = SequenceMatcher(None, earlier.split(), [word[0] for word in words], autojunk=False)
    pieces, done = [], 0
    for change, _, _, first, end in matcher.get_opcodes() if matcher.ratio() >= _ALIKE else ():
        if change in ("insert", "replace"):
            start, stop = words[first].start(), words[end - 1].end()
            pieces += [(later[done:start], False), (later[start:stop], True)]
            done = stop
    return [*pieces, (later[done:], False)]
