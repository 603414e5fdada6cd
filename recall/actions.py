"""How to know the action that a correction is about. "Use pnpm" shares no word with `npm install`."""

import re
from itertools import pairwise

from recall.buckets import BUCKET_OF, ECOSYSTEMS
from recall.glossary import plain_words
from recall.query import phrasing
from recall.rarity import EVERYDAY, UNUSUAL, rarity
from recall.tokens import is_filler

_FORBIDDEN = (
    r"(?i)(?:\b(?:not|never|don't|dont|avoid|stop|instead of|rather than)\b|不要|不用|不许|禁止|而不是|别)"
    r"(?:\s*(?:\b(?:ever|use|using|run|running|call|with)\b|使用|运行|用))*"
    r"((?:(?!\b(?:use|but|instead|here|in|for|when|unless)\b|\.\s|[用改])[^,;\n，。；])*)"
)
"""A negation, the verbs that may follow it, and then the forbidden thing up to the end of its clause."""


def cues_of(rule: str, corrected: str) -> list[str]:
    """The phrases that mark the action: from what the agent had done, and from what the rule itself forbids."""
    forbidden = re.findall(_FORBIDDEN, rule)
    wanted = plain_words(re.sub(_FORBIDDEN, " ", rule))
    cues = []
    for action in (*corrected.split("\n"), *forbidden):
        cues += _marks(plain_words(action), wanted)
    allowed = phrasing(wanted)
    return [cue for cue in dict.fromkeys(map(phrasing, cues)) if cue not in allowed]


def _marks(action: list[str], wanted: list[str]) -> list[list[str]]:
    telling = [word for word in action if not is_filler(word)]
    if len(telling) == 1:
        return [telling] if rarity(telling[0]) > EVERYDAY else []
    rivals = {BUCKET_OF.get(word) for word in wanted} & ECOSYSTEMS
    marks = [[word] for word in telling if BUCKET_OF.get(word) in rivals]
    marks += [[word] for word in telling if word.startswith("--") and rarity(word) >= UNUSUAL]
    pairs = (pair for pair in pairwise(action) if rarity(pair[0]) > EVERYDAY and rarity(pair[1]))
    return marks + [list(pair) for pair in pairs]
