"""One row of the redaction tables. Plain classes, because hooks import this and attrs is slow to load.

Every pattern must take linear time. So each starts at a literal or at the edge of a word, repeats possessively, and
leaves the decision to a function where failing late would make the search start again inside the same text.
"""

import re
from collections.abc import Callable, Iterator

Match = re.Match[str]

AFTER_ESCAPE = r"(?<=\\[nrt])|(?<=[\[;]\dm)|(?<=[\[;]\d\dm)"
"""An escaped newline and a colour code end in a letter, yet a new word starts after them."""
WORD_START = rf"(?:(?<![A-Za-z0-9])|{AFTER_ESCAPE})"
WIDE_PUNCTUATION = "，。；：、！？（）【】《》「」『』“”‘’\u3000"
SPANS_LINES = "private key"
"""The one kind of thing that does not fit on a line."""
_SHORT = 500


class Rule:
    """`pattern` finds candidates, and its group `hit`, or else the whole match, is what gets replaced.

    `mask` is the replacement, or a function that gives it and returns None for a false alarm. The pattern is only
    tried on lines that hold one of the lower-case `cues`. In `sample`, a test puts made-up characters for `{40}`.
    """

    __slots__ = ("cues", "kind", "mask", "pattern", "sample")

    def __init__(
        self, kind: str, *, cues: str, pattern: str, mask: str | Callable[[Match], str | None], sample: str
    ) -> None:
        self.kind = kind
        self.cues = cues.split() or [""]
        self.pattern = pattern
        self.mask = mask
        self.sample = sample

    def hits(self, text: str, lowered: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and replacement of each place where the rule applies."""
        if not (cues := [cue for cue in self.cues if cue in lowered]):
            return
        pattern = re.compile(self.pattern, re.ASCII)
        group = "hit" if "hit" in pattern.groupindex else 0
        by_line = len(text) == len(lowered) > _SHORT and all(cues) and self.kind != SPANS_LINES
        for start, end in _lines_with(cues, lowered) if by_line else [(0, len(text))]:
            for match in pattern.finditer(text, start, end):
                mask = self.mask if isinstance(self.mask, str) else self.mask(match)
                if mask is not None and mask != match[group]:
                    yield *match.span(group), mask


def _lines_with(cues: list[str], text: str) -> list[tuple[int, int]]:
    """Finding a cue is far quicker than trying a pattern at every character."""
    lines = set()
    for cue in cues:
        end = 0
        while (at := text.find(cue, end)) >= 0:
            start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) + 1 or len(text)
            lines.add((start, end))
    return sorted(lines)
