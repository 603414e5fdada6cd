"""How to know the action that a correction is about. "Use pnpm" shares no word with `npm install`."""

import re
from itertools import pairwise

from recall.lesson.profile import Action
from recall.query.query import phrasing
from recall.text.buckets import BUCKET_OF, ECOSYSTEMS, is_tool
from recall.text.glossary import plain_words
from recall.text.rarity import EVERYDAY, UNIQUE, UNUSUAL, rarity
from recall.text.tokens import is_filler, terms

_LONGEST_BAN = 3
_NEGATION = r"(?i)(?:\b(?:not|never|don't|dont|avoid|stop|instead of|rather than)\b|不要|不用|不许|禁止|而不是|别)"
_FORBIDDEN = _NEGATION + (
    r"(?:\s*(?:\b(?:ever|use|using|run|running|call|with|pass|touch|edit|modify|change)\b|使用|运行|修改|[用改动]))*"
    r"((?:(?!\b(?:use|but|instead|here|in|for|when|unless)\b|\.\s|[用改])[^,;\n，。；])*)"
)
"""A negation, the verbs that may follow it, and then the forbidden thing up to the end of its clause."""
_FORBIDDEN_FOLDER = (
    _NEGATION + r"[^,;\n，。；]{0,60}?(?a:\b([\w.-]{2,40}))(?:/(?![\w.])| ?(?:folder|directory|目录|文件夹))"
)


def action_of(rule: str, corrected: str) -> Action:
    """From what the agent had done, and from what the rule itself forbids."""
    wanted = plain_words(re.sub(_FORBIDDEN, " ", re.sub(_FORBIDDEN_FOLDER, " ", rule)))
    allowed = phrasing(wanted)
    forbidden = [plain_words(clause) for clause in re.findall(_FORBIDDEN, rule)]
    marks = (
        mark for action in (*map(plain_words, corrected.split("\n")), *forbidden) for mark in _marks(action, wanted)
    )
    names = [[word] for clause in forbidden for word in clause if rarity(word) == UNIQUE]
    names += [[word] for word in plain_words(" ".join(re.findall(_FORBIDDEN_FOLDER, rule))) if not is_filler(word)]
    bans = (sorted({terms(word)[0] for word in clause if rarity(word)}) for clause in forbidden if _is_telling(clause))
    return Action(
        phrases=[phrase for phrase in dict.fromkeys(map(phrasing, (*marks, *names))) if phrase not in allowed],
        bans=[ban for ban in bans if 2 <= len(ban) <= _LONGEST_BAN and not set(ban) <= set(allowed.split())],
        wanted=sorted({terms(word)[0] for word in wanted if is_tool(word)}),
    )


def _is_telling(words: list[str]) -> bool:
    return sum(rarity(word) > EVERYDAY for word in words) > 1


def _marks(action: list[str], wanted: list[str]) -> list[list[str]]:
    telling = [word for word in action if not is_filler(word)]
    if len(telling) == 1:
        return [telling] if rarity(telling[0]) > EVERYDAY else []
    rivals = {BUCKET_OF.get(word) for word in wanted} & ECOSYSTEMS
    marks = [[word] for word in telling if BUCKET_OF.get(word) in rivals]
    marks += [[word] for word in telling if word.startswith("--") and rarity(word) >= UNUSUAL]
    pairs = (pair for pair in pairwise(action) if rarity(pair[0]) > EVERYDAY and rarity(pair[1]))
    return marks + [list(pair) for pair in pairs]
