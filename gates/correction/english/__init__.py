"""How English states a lasting rule or fact."""

from gates.correction.english.facts import FACTS
from gates.correction.english.orders import ORDERS
from gates.correction.english.parts import DONT, FROM_NOW, HERE, WRONG
from gates.correction.grammar import SentenceGrammar

ENGLISH = SentenceGrammar(
    forms=ORDERS + FACTS,
    reach=40,
    objection=(
        r"^\W*(?:no+(?:pe)?\s*(?:[,.!:;—–-]|use\b(?!,)|we\b|don)|(?:wrong|wait|stop|actually|again|ugh)\s*[,.!:—–-])"
        rf"|\b(?:that'?s|that is|you'?re|you are|is|was) (?:{WRONG}|not how)\b|\bi (?:already )?told you\b"
    ),
    filler=r"^(?:(?:no+|nope|wrong|wait|stop|ok(?:ay)?|yes|yeah|again)\s*[,.!:;—–-]+\s*"
    r"|(?:also|and|but|so|actually|please|pls|btw|fyi|fwiw|ugh|hmm+|oh)\b[,.!:]*\s+|no (?=use |we\b|don)"
    r"|(?:can|could|would) you (?:please )?(?=stop \w+ing)"
    rf"|.*\bthat(?:'?s| is) {WRONG}\s*[,:;—–-]\s*(?=we |use |just |don|never|always|the |our ))+",
    standing=rf"\b(?:always|never|{FROM_NOW}|{HERE})",
    passing=(
        r"\b(?:yet|still|for the moment|this time|today|tonight|until|at this (?:point|stage)|(?<!from )now"
        r"|(?:for|in) this (?:one|task|pr|change|commit|case|session|step|run|test|branch|file|function)|for this\W*$"
        r"|any (?:new|more|other)|the (?:other|same|old|current|existing)|before (?:you )?(?:continu|proceed)\w*"
        r"|let me|i(?:'ll| will)|(?:it|they)(?:'s|'re| is| are) already|i need (?:it|them))\b"
        rf"|^if\b|{DONT} [^,;]*[,;] (?:just|only) (?!use|run)"
        rf"|{DONT} (?:add|remove|delete|change|update|bump|rename|move|include|push|merge) (?:the|an?|my)\b"
    ),
    unfit=(
        r"^(?!stop \w+ing).*\?\W*$|^(?:why|what|how|can|could|would|should|is|does)\b|\b(?:can|could) you\b"  # asking
        r"|\b(?:maybe|perhaps|might|not sure|i guess|i wonder|for example)\b"  # a guess
        r"|^(?:create|add|implement|build|write|make|update|fix) (?:an?|the|this|that)\b"  # a task
        r"|\bdo(?:ing)? (?:this|that|it)\b|(?::|\b(?:and|but|like|such as|e\.g\.))$"  # the rest is elsewhere
    ),
)
