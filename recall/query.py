"""A prompt, a command's output or a planned action, read once so that many lessons can be held against it."""

from functools import cached_property

from recall.glossary import error_classes, plain_words
from recall.tokens import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.prose import Prose

MAX_CHARACTERS = 100_000
"""Of a longer text we read the start and the end, where people say what they want."""


class Query:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            text = f"{text[: MAX_CHARACTERS // 2]}\n{text[-MAX_CHARACTERS // 2 :]}"
        self.text = text
        self.lines = {line: plain_words(line) for line in dict.fromkeys(text.splitlines()) if line.strip()}
        """The words of each distinct line, fillers included."""
        self.words = {word for line in self.lines.values() for word in line}
        self.classes = error_classes(text)
        self.terms = {term for word in self.words for term in terms(word)}.union(self.classes)
        """What to look up in an index. Fillers are among them, because `just` or `which` can be a command."""

    @cached_property
    def places(self) -> dict[str, set[int]]:
        """The lines in which each term stands."""
        places: dict[str, set[int]] = {}
        for number, line in enumerate(self.lines.values()):
            for word in line:
                for term in terms(word):
                    places.setdefault(term, set()).add(number)
        return places

    @cached_property
    def phrasing(self) -> str:
        """The stems in order with a space on both sides of each, for finding whole phrases."""
        return "\n".join(map(phrasing, self.lines.values()))

    @cached_property
    def unwrapped(self) -> str:
        """The same as one line, for a message that a terminal has broken in two."""
        return self.phrasing.replace(" \n ", " ")

    @cached_property
    def prose(self) -> "Prose":
        from recall.prose import Prose  # A tool hook seldom gets this far.

        return Prose(self.lines, bool(self.classes))


def of_action(action: str) -> Query:
    """With each command of a chain on a line of its own."""
    for separator in ("&&", ";", "|"):
        action = action.replace(separator, "\n")
    return Query(action)


def phrasing(words: list[str]) -> str:
    return f" {' '.join(terms(word)[0] for word in words)} "
