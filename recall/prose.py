"""A prompt as a person wrote it: its passages, which of them were pasted from a tool, and what the person is after."""

from itertools import pairwise

from recall.buckets import buckets_of
from recall.glossary import error_classes, plain_words
from recall.tokens import is_filler, terms

_SENTENCE_ENDS = (". ", "? ", "! ", "。", "？", "！", "；")
_LONGEST_SENTENCE = 30
_SENTENCES_PER_PASSAGE = 3
_WORDS_PER_PASSAGE = 45

_MACHINE_MARKS = (
    *("rror:", "rror[", "rror [", "ERR", "xception:", "xception in", "atal:", "FATAL", "FAIL", "ailed:", "Traceback"),
    *("anic:", "arning:", ": not found", "not found:", ": command not found", "error TS", "] Error", "npm error"),
    *("\n$ ", "\n    at ", "\n\tat ", "</title>"),
)
_MACHINE_OPENINGS = ("Error ", "error ", "Failed ", "Unable ", "Cannot ", "Could not ", "E: ", "[")
_PERSONAL = frozenset(("i", "i'm", "i've", "me", "my", "we", "we're", "our", "us", "why", "how", "fix", "help"))

_TROUBLE = frozenset(
    """
    fail fails failed failing failure error errors broke broken breaks crash crashes crashed crashing dies died dying
    hang hangs hanging stuck keeps won't can't cannot doesn't isn't wasn't don't not no stopped complains complaining
    refuses rejects rejected denied blocked slow flaky missing lost wrong fix bug issue problem says again anymore
    """.split()  # noqa: SIM905
)
_TROUBLE_IN_CHINESE = (
    *("不了", "不上", "不进", "不通", "不到", "不对", "不行", "不来", "不动", "老是", "总是", "一直", "全是"),
    *("卡", "挂", "崩", "太慢", "修一下", "有问题", "怎么办"),
)
_ASKS = ("write ", "implement ", "explain ", "describe ", "show me ", "what is ", "what's ", "what does ", "what are ")
_ASKS_IN_CHINESE = ("写一个", "写个", "实现", "解释", "是什么")
"""How a request for new code or for an explanation begins."""
_COURTESIES = ("please ", "can you ", "could you ", "now ", "also ")


class Passage:
    """Words that stand close together. A lesson is scored on its best passage, so chatter dilutes nothing."""

    def __init__(self, words: list[str], compounds: set[str], classes: dict[str, str], pasted: bool, plain: bool):
        self.words = list(dict.fromkeys(words))
        """Each word once, without fillers."""
        self.compounds = compounds
        self.classes = classes
        self.pasted = pasted
        """A tool wrote this, not a person."""
        self.plain = plain
        """It asks for new code or for an explanation."""
        self.terms = {term for word in self.words for term in terms(word)}.union(classes)


class Prose:
    def __init__(self, lines: dict[str, list[str]], names_errors: bool) -> None:
        words = {word for line in lines.values() for word in line}
        text = "\n".join(lines)
        self.buckets = buckets_of(words)
        self.complains = names_errors or not words.isdisjoint(_TROUBLE) or _holds(text, _TROUBLE_IN_CHINESE)
        """Whether anything says that something has gone wrong."""
        sentences = _sentences(lines, names_errors)
        runs = (_joined(sentences[start : start + _SENTENCES_PER_PASSAGE]) for start in range(len(sentences) - 1))
        self.passages = [*sentences, *runs]
        """Each sentence, and each short run of sentences."""


def compounds(words: list[str]) -> set[str]:
    neighbours = (pair for pair in pairwise(words) if not (is_filler(pair[0]) or is_filler(pair[1])))
    return {f"{terms(first)[0]} {terms(second)[0]}" for first, second in neighbours}


def _sentences(lines: dict[str, list[str]], names_errors: bool) -> list[Passage]:
    holds_output, output_began = any(map(_is_machine_made, lines)), False
    passages = []
    for line, words_of_line in lines.items():
        output_began = output_began or (holds_output and _is_machine_made(line))
        sentences = _split(line)
        for sentence in sentences:
            words = words_of_line if len(sentences) == 1 else plain_words(sentence)
            pasted = holds_output and _is_pasted(line, sentence, words, output_began)
            traits = (compounds(words), error_classes(sentence) if names_errors else {}, pasted, _is_plain(sentence))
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
    together = set[str]().union(*(sentence.compounds for sentence in run))
    return Passage(words, together, {}, any(one.pasted for one in run), any(one.plain for one in run))


def _holds(text: str, marks: tuple[str, ...]) -> bool:
    return any(mark in text for mark in marks)


def _is_machine_made(line: str) -> bool:
    """It has a tool's label, or a tool's way of chaining causes: `bash: ./deploy.sh: Permission denied`."""
    chains = ": " in line and line.startswith(_MACHINE_OPENINGS)
    return chains or _holds(f"\n{line}", _MACHINE_MARKS) or (line.count(": ") > 1 and " " not in line.partition(":")[0])


def _is_pasted(line: str, sentence: str, words: list[str], output_began: bool) -> bool:
    """Beside an error, this tells its stack frames and log lines from what the person says about it."""
    if _is_machine_made(sentence) or not line[0].isalpha() or _holds(sentence, (": ", "/", "(", "`")):
        return True
    return output_began and sentence.isascii() and _PERSONAL.isdisjoint(words)


def _is_plain(sentence: str) -> bool:
    opening = sentence[:60].lower().lstrip()
    for courtesy in _COURTESIES:
        opening = opening.removeprefix(courtesy)
    return opening.startswith(_ASKS) or _holds(sentence, _ASKS_IN_CHINESE)
