"""A prompt, a command's output or a planned action, read once so that many lessons can be held against it."""

import re
from functools import cached_property

from recall.buckets import buckets_of
from recall.glossary import error_classes, plain_words
from recall.tokens import is_filler, terms

MAX_CHARACTERS = 100_000
"""Of a longer text we read the start and the end, where people say what they want."""

_SENTENCE_END = re.compile(r"(?<=[a-z][.?!]) ")
_WIDE_SENTENCE_ENDS = "。？！；"
_LONGEST_SENTENCE = 30
_SENTENCES_PER_PASSAGE = 3
_WORDS_PER_PASSAGE = 45

_MACHINE_MARKS = ("rror:", "rror[", "rror [", "ERR", "xception:", "xception in", "atal:", "FATAL", "FAIL", "ailed:")
_MACHINE_MARKS += ("Traceback", "anic:", "arning:", ": not found", "not found:", ": command not found", "error TS")
_MACHINE_MARKS += ("] Error", "npm error", "\n$ ", "\n    at ", "\n\tat ")


class Passage:
    """Words that stand close together. A lesson is scored on its best passage, so chatter dilutes nothing."""

    def __init__(self, words: list[str], pasted: bool, classes: dict[str, str]) -> None:
        self.words = list(dict.fromkeys(words))
        """Each word once, without fillers."""
        self.pasted = pasted
        """A tool wrote this, not a person."""
        self.classes = classes
        self.terms = {term for word in self.words for term in terms(word)}.union(classes)


class Query:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            text = f"{text[: MAX_CHARACTERS // 2]}\n{text[-MAX_CHARACTERS // 2 :]}"
        self._text = text
        self._sentences = {line: _sentences(line) for line in text.splitlines() if line.strip()}
        self.lines = [[word for _, words in line for word in words] for line in self._sentences.values()]
        """The words of each distinct line, fillers included."""
        self.words = {word for line in self.lines for word in line}
        self.buckets = buckets_of(self.words)

    @cached_property
    def terms(self) -> set[str]:
        """What to look up in an index. Fillers are among them, because `just` or `which` can be a command."""
        return {term for word in self.words for term in terms(word)}.union(self._classes)

    @cached_property
    def _classes(self) -> dict[str, str]:
        return error_classes(self._text)

    @cached_property
    def places(self) -> dict[str, set[int]]:
        """The lines in which each term stands."""
        places: dict[str, set[int]] = {}
        for number, line in enumerate(self.lines):
            for word in line:
                for term in terms(word):
                    places.setdefault(term, set()).add(number)
        return places

    @cached_property
    def phrasing(self) -> str:
        """The stems in order with a space on both sides of each, for finding whole phrases."""
        return "\n".join(phrasing(line) for line in self.lines)

    @cached_property
    def passages(self) -> list[Passage]:
        """Each sentence, and each short run of sentences."""
        sentences = self._single_passages()
        runs = (_joined(sentences[start : start + _SENTENCES_PER_PASSAGE]) for start in range(len(sentences) - 1))
        return [*sentences, *filter(None, runs)]

    def _single_passages(self) -> list[Passage]:
        holds_output = _is_machine_made(f"\n{self._text}")
        passages = []
        for line, sentences in self._sentences.items():
            for sentence, words in sentences:
                pasted = holds_output and (_is_machine_made(sentence) or _looks_like_output(line, sentence))
                classes = error_classes(sentence) if self._classes else {}
                content = [word for word in words if not is_filler(word)]
                for start in range(0, len(content), _LONGEST_SENTENCE):
                    passages.append(Passage(content[start : start + _LONGEST_SENTENCE], pasted, classes))
        return passages


def phrasing(words: list[str]) -> str:
    return f" {' '.join(terms(word)[0] for word in words)} "


def _sentences(line: str) -> list[tuple[str, list[str]]]:
    if not line.isascii():
        for mark in _WIDE_SENTENCE_ENDS:
            line = line.replace(mark, "\n")
    return [(sentence, plain_words(sentence)) for part in line.split("\n") for sentence in _SENTENCE_END.split(part)]


def _joined(run: list[Passage]) -> Passage | None:
    words = [word for sentence in run for word in sentence.words][:_WORDS_PER_PASSAGE]
    return Passage(words, any(sentence.pasted for sentence in run), {}) if words else None


def _is_machine_made(text: str) -> bool:
    return any(mark in text for mark in _MACHINE_MARKS)


def _looks_like_output(line: str, sentence: str) -> bool:
    """Beside an error, this tells its stack frames and log lines from what the person says about it."""
    return not line[0].isalpha() or any(mark in sentence for mark in (": ", "/", "(", "`"))
