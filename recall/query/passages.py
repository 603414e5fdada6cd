"""A prompt as a person wrote it: its passages, which of them were pasted from a tool, and what the person is after."""

from itertools import pairwise

from recall.text import lists
from recall.text.buckets import buckets_of
from recall.text.glossary import error_classes, plain_words
from recall.text.tokens import is_filler, terms

_SENTENCE_ENDS = (". ", "? ", "! ", "。", "？", "！", "；")
_LONGEST_SENTENCE = 30
_SENTENCES_PER_PASSAGE = 3
_WORDS_PER_PASSAGE = 45

_MACHINE_MARKS = (
    *("rror:", "rror[", "rror [", "ERR", "xception:", "xception in thread", "atal:", "FATAL", "FAIL", "ailed:"),
    *("Traceback", "anic:", "arning:", ": not found", "not found:", ": command not found", "error TS", "] Error"),
    *("npm error", "\n$ ", "\n    at ", "\n\tat ", "</title>"),
)
_MACHINE_OPENINGS = ("Error ", "error ", "Failed ", "Unable ", "Cannot ", "Could not ", "E: ", "[")
_PERSONAL = frozenset(("i", "i'm", "i've", "me", "my", "we", "we're", "our", "us", "why", "how", "fix", "help"))

_COMPLAINTS = frozenset(lists.read("complaints").split())
_DOUBTS = frozenset(("not", "no", "never", "keep", "fix", "bug", "issue", "problem", "why", "but", "whenever"))
_COMPLAINTS_IN_CHINESE = tuple(word for word in _COMPLAINTS if not word.isascii())
_WISHES = lists.rows("wishes")
_ASKING_THE_WAY = ("how to ", "how do i ", "how do we ", " steps ")
"""Whoever asks how a thing is done is about to do it."""
_COURTESIES = ("now", "also", "and", "then", "please", "can you", "could you", "let's", "i want to", "we need to")


class Passage:
    """Words that stand close together. A lesson is scored on its best passage, so chatter dilutes nothing."""

    def __init__(
        self,
        words: list[str],
        versions: set[str],
        classes: dict[str, str],
        pasted: bool,
        wish: str,
        complains: bool,
        sentences: int = 1,
    ) -> None:
        self.words = list(dict.fromkeys(words))
        """Each word once, without fillers."""
        self.versions = versions
        self.classes = classes
        self.pasted = pasted
        """A tool wrote this, not a person."""
        self.wish = wish
        self.complains = complains
        """It says outright that something has gone wrong."""
        self.sentences = sentences
        self.terms = {term for word in self.words for term in terms(word)}.union(classes)


class Prose:
    def __init__(self, lines: dict[str, list[str]], names_errors: bool) -> None:
        words = {word for line in lines.values() for word in line}
        self.buckets = buckets_of(words)
        sentences = _sentences(lines, names_errors)
        self.complains = any(sentence.complains for sentence in sentences) or not words.isdisjoint(_DOUBTS)
        """Whether anything so much as hints that something has gone wrong."""
        runs = (_joined(sentences[start : start + _SENTENCES_PER_PASSAGE]) for start in range(len(sentences) - 1))
        self.passages = [*sentences, *runs]
        """Each sentence, and each short run of sentences."""


def versions_in(words: list[str]) -> set[str]:
    """Numbers with the word before them, such as `jdk 21` or `port 3000`."""
    numbered = (pair for pair in pairwise(word for word in words if not is_filler(word)) if pair[1][0].isdigit())
    return {f"{terms(name)[0]} {number}" for name, number in numbered}


def wish_of(sentence: str) -> str:
    """`create`, `explain`, or "" for anything else."""
    opening = sentence[:80].lower().lstrip()
    for courtesy in _COURTESIES:
        opening = opening.removeprefix(f"{courtesy} ")
    if _holds(opening, _ASKING_THE_WAY):
        return ""
    for wish, phrases in _WISHES.items():
        if any(opening.startswith(phrase) if phrase.isascii() else phrase in sentence for phrase in phrases):
            return wish
    return ""


def _sentences(lines: dict[str, list[str]], names_errors: bool) -> list[Passage]:
    by_machine = {line for line in lines if _is_machine_made(line)}
    output_began = False
    passages = []
    for line, words_of_line in lines.items():
        output_began = output_began or line in by_machine
        sentences = _split(line)
        for sentence in sentences:
            words = words_of_line if len(sentences) == 1 else plain_words(sentence)
            pasted = bool(by_machine) and _is_pasted(line, sentence, words, output_began)
            classes = error_classes(sentence) if names_errors else {}
            complains = bool(classes) or not _COMPLAINTS.isdisjoint(words) or _holds(sentence, _COMPLAINTS_IN_CHINESE)
            traits = (versions_in(words), classes, pasted, wish_of(sentence), complains)
            content = [word for word in words if not is_filler(word)]
            for start in range(0, len(content), _LONGEST_SENTENCE):
                passages.append(Passage(content[start : start + _LONGEST_SENTENCE], *traits))
    return passages


def _split(line: str) -> list[str]:
    for end in _SENTENCE_ENDS:
        line = line.replace(end, "\n")
    return line.split("\n")


def _joined(run: list[Passage]) -> Passage:
    words = [word for sentence in run for word in sentence.words][:_WORDS_PER_PASSAGE]
    versions = {version for sentence in run for version in sentence.versions}
    wish = next(filter(None, (sentence.wish for sentence in run)), "")
    pasted, complains = any(sentence.pasted for sentence in run), any(sentence.complains for sentence in run)
    return Passage(words, versions, {}, pasted, wish, complains, len(run))


def _holds(text: str, marks: tuple[str, ...]) -> bool:
    return any(map(text.__contains__, marks))


def _is_machine_made(line: str) -> bool:
    """Whether the line has a tool's label, or chains causes as in `bash: ./deploy.sh: Permission denied`."""
    speaker, _, rest = line.partition(": ")
    chains = line.startswith(_MACHINE_OPENINGS) or (" " not in speaker and (": " in rest or ":" in speaker))
    return bool(rest and chains) or _holds(f"\n{line}", _MACHINE_MARKS)


def _is_pasted(line: str, sentence: str, words: list[str], output_began: bool) -> bool:
    """Whether a sentence beside an error is a stack frame or a log line, and not what the person says of it."""
    if not line[0].isalpha() or _holds(sentence, (": ", "/", "(", "`")) or _is_machine_made(sentence):
        return True
    return output_began and sentence.isascii() and _PERSONAL.isdisjoint(words)
