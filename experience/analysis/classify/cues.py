"""Words by which a person or the agent turns against the work so far. Only a message's opening is read."""

from gates.correction.statements import objects
from gates.patterns import any_of

_OPENING = 300

_GIVING_UP = any_of(
    r"\b(?:(?:different|another) (?:approach|track|direction)|wrong (?:file|place|track|direction|path|approach))\b",
    r"\b(?:red herring|dead end|that(?:'s| is| was) not it|try something else|look elsewhere|somewhere else instead)\b",
    r"(?:\bnot|n't) (?:the (?:problem|issue|cause|culprit)|involved|to blame)\b",
    r"\bnothing (?:relevant|useful|wrong|there|here)\b",
    r"\b(?:let me|let's|i'll) (?:look at|look in|check|investigate|search) [^\n]{1,60} instead\b(?! of)",
    r"换个思路|换个方向|换一种方法|问题不在",
)
_FIRST = r"\W*(?:(?:ok|okay|actually|hmm+|oh|hey|but|and|again)\W+)?"
_CALLING_OFF = any_of(
    rf"{_FIRST}(?:never ?mind|(?:forget|scratch|drop|skip) (?:about )?(?:that|it|this))\b",
    rf"{_FIRST}(?:forget (?:about|the)|change of plans?|let's \w[^\n]{{1,60}} instead(?! of))\b",
    r"算了|先不管|别管",
)
_COMPLAINING = any_of(
    rf"{_FIRST}(?:you (?:forgot|keep|did not|didn't|never|shouldn't have)|i (?:said|asked you))\b",
    r"你(?:又|忘了|没有)",
)


def gives_up(answer: str) -> bool:
    """The agent says that it drops a line of inquiry."""
    return bool(_GIVING_UP().search(_opening(answer)))


def calls_off(request: str) -> bool:
    """The person drops what they had asked for."""
    return bool(_CALLING_OFF().match(_opening(request)))


def complains(request: str) -> bool:
    """The person says that the agent did wrong, or left something undone."""
    return objects(request) or bool(_COMPLAINING().match(_opening(request)))


def _opening(text: str) -> str:
    return text[:_OPENING].lower().replace("’", "'")
