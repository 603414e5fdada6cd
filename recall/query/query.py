"""A prompt, a command's output or a planned action, read once so that many lessons can be held against it."""

from functools import cached_property

from recall.text.glossary import error_classes, plain_words
from recall.text.tokens import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.query.passages import Prose

MAX_CHARACTERS = 100_000
"""Of a longer text we read the start and the end, where people say what they want."""


class Query:
    """A prompt or an output to be matched. Each view of its text is worked out when it is first asked for."""

    def __init__(self, text: str) -> None:
        self.text = _ends(text, MAX_CHARACTERS).strip()

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        """The words of each distinct line, fillers included."""
        return {line: plain_words(line) for line in dict.fromkeys(self.text.splitlines()) if line.strip()}

    @cached_property
    def words(self) -> set[str]:
        return {word for line in self.lines.values() for word in line}

    @cached_property
    def classes(self) -> dict[str, str]:
        return error_classes(self.text)

    @cached_property
    def terms(self) -> set[str]:
        """What to look up in an index. Fillers are among them, because `just` or `which` can be a command."""
        return {term for word in self.words for term in terms(word)}.union(self.classes)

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
        """The phrasing as one line, for a message that a terminal has broken in two."""
        return self.phrasing.replace(" \n ", " ")

    @cached_property
    def prose(self) -> "Prose":
        from recall.query.passages import Prose  # A tool hook seldom gets this far.

        return Prose(self.lines, bool(self.classes))


def _ends(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length // 2]}\n{text[-length // 2 :]}"


def phrasing(words: list[str]) -> str:
    return f" {' '.join(terms(word)[0] for word in words)} "
