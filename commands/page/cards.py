"""All that the page shows of a lesson, gathered only for the lessons that are drawn."""

import re
import sys
from collections.abc import Sequence
from difflib import SequenceMatcher

from attrs import frozen

from commands.cli import trail
from commands.page import state
from experience.decisions.twins import archived_with
from experience.lessons import wording
from experience.lessons.lesson import Lesson, Origin
from experience.library import Library
from experience.review import inbox
from experience.review.calls import CallReader, ShownCalls
from experience.store import sightings
from experience.transcripts import size_and_time

_ALIKE = 0.5
_TRIMMED = re.compile(r"(?: 2>&1)?(?: ?\| ?(?:head|tail)\b[^|;&]{0,40})?$")
"""How much of the output is shown, which agents change in passing and is no part of a fix."""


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

    @property
    def is_untested(self) -> bool:
        """Whether an agent advises a command that no cited call ran, or wrote the lesson and cited nothing."""
        lesson, suggestions = self.card.lesson, self.card.suggestions
        is_uncited = lesson.origin is Origin.AGENT and lesson.waits and not (suggestions or lesson.sessions)
        return is_uncited or any(one.is_untested for one in suggestions)

    @property
    def is_for_another_platform(self) -> bool:
        return self.card.lesson.platform not in (None, sys.platform)

    @property
    def is_given_whole(self) -> bool:
        """Whether the injected text shows all of the lesson's own."""
        lesson = self.card.lesson.as_offered
        parts = (lesson.title, lesson.symptom, *lesson.steps, *lesson.pitfalls)
        return all(wording.inert(part) in self.card.injected for part in parts)


def drawn(library: Library, cards: Sequence[inbox.Card], reader: CallReader) -> list[DrawnCard]:
    seen = sightings.of_lessons(library.store, (card.lesson for card in cards if _shows_calls(library, card.lesson)))
    return [
        DrawnCard(
            card=card,
            state=state.of(library, card.lesson),
            twins=archived_with(library.store, card.lesson),
            stop_record=inbox.stop_record(library, card.lesson),
            calls=reader.first_of(own := seen.get(card.lesson.number, [])),
            has_transcript=any(size_and_time(one.path)[0] for one in own),
            difference=trail.waiting_rewordings(card.lesson),
        )
        for card in cards
    ]


def _shows_calls(library: Library, lesson: Lesson) -> bool:
    """A recipe comes of no failure. And what `redact` erased from a lesson is still in its transcripts."""
    return not (lesson.is_recipe or any(entry.action == "redacted" for entry in library.store.history(lesson)))


def new_words(later: str, earlier: str) -> list[tuple[str, bool]]:
    """The later text in pieces, each with whether it is new. Between texts that have little in common, none is."""
    words = list(re.finditer(r"\S+", _TRIMMED.sub("", later)))
    matcher = SequenceMatcher(None, _TRIMMED.sub("", earlier).split(), [word[0] for word in words], autojunk=False)
    pieces, done = [], 0
    for change, _, _, first, end in matcher.get_opcodes() if matcher.ratio() >= _ALIKE else ():
        if change in ("insert", "replace"):
            start, stop = words[first].start(), words[end - 1].end()
            pieces += [(later[done:start], False), (later[start:stop], True)]
            done = stop
    return [*pieces, (later[done:], False)]
