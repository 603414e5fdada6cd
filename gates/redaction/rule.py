"""One row of the redaction tables. Plain classes, because hooks import this and attrs is slow to load.

Every pattern must take linear time. So each starts at a literal or at the edge of a word, repeats possessively, and
leaves the decision to a function where failing late would make the search start again inside the same text.
"""

import re
from collections.abc import Callable, Iterable, Iterator

Match = re.Match[str]
Mask = str | Callable[[Match], str | None]

MASK = "<secret>"
AFTER_ESCAPE = r"(?<=\\[nrt])|(?<=[\[;]\dm)|(?<=[\[;]\d\dm)"
"""An escaped newline and a colour code end in a letter, yet a new word starts after them."""
WORD_START = rf"(?:(?<![A-Za-z0-9])|{AFTER_ESCAPE})"
WIDE_PUNCTUATION = "，。；：、！？（）【】《》「」『』“”‘’\u3000"
SPANS_LINES = "private key"
"""The one kind of thing that does not fit on a line."""
_SHORT = 500


def share_in_syllables(word: str) -> float:
    """Names are mostly lower-case letters that can be spoken. Random characters seldom are."""
    return sum(len(run) for run in re.findall(r"[a-z]{3,}", word) if re.search("[aeiouy]", run)) / len(word)


def is_words(value: str) -> bool:
    return re.fullmatch(r"[A-Z]?[a-z]{1,14}+(?:[_ -][a-z]{1,14}+)*+[.:]?", value) is not None


class RedactionRule:
    """`pattern` finds candidates, and its group `hit`, or else the whole match, is what gets replaced.

    `mask` is the replacement, or a function that gives it and returns None for a false alarm. The pattern is only
    tried on lines that hold one of the lower-case `cues`, and on the line after each. Where a cue is common, the quick
    pattern `then` must match right after it. In `sample`, a test puts made-up characters for `{40}`.
    """

    __slots__ = ("cues", "kind", "mask", "pattern", "sample", "then")

    def __init__(self, kind: str, *, cues: str, then: str = "", pattern: str, mask: Mask, sample: str) -> None:
        self.kind = kind
        self.cues = cues.split() or [""]
        self.then = then
        self.pattern = pattern
        self.mask = mask
        self.sample = sample

    def hits(self, text: str, lowered: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and replacement of each place where the rule applies."""
        if not (cues := [cue for cue in self.cues if cue in lowered]):
            return
        pattern = re.compile(self.pattern, re.ASCII)
        group = "hit" if "hit" in pattern.groupindex else 0
        by_line = len(text) == len(lowered) > _SHORT and self.kind != SPANS_LINES
        signs = (f"{re.escape(cue)}(?={self.then})" for cue in cues)
        for start, end in _lines_with(signs, lowered) if by_line else [(0, len(text))]:
            taken = 0  # A hit may lie in a lookahead, where the next match finds it again.
            for match in pattern.finditer(text, start, end):
                mask = self.mask if isinstance(self.mask, str) else self.mask(match)
                if mask is not None and mask != match[group] and match.start(group) >= taken:
                    taken = match.end(group)
                    yield *match.span(group), mask


def _lines_with(signs: Iterable[str], text: str) -> Iterator[tuple[int, int]]:
    """Runs of lines, from one with a sign to the next without. Finding a sign is far quicker than trying a pattern."""
    lines = set()
    for sign in map(re.compile, signs):
        end = 0
        while end < len(text) and (found := sign.search(text, end)):
            end = _line_end(text, found.start())
            lines.add((text.rfind("\n", 0, found.start()) + 1, _line_end(text, end)))
    first = last = 0
    for start, end in sorted(lines):
        if start > last:
            yield first, last
            first = start
        last = end
    yield first, last


def _line_end(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)
