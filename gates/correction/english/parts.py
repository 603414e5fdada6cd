"""The parts of speech that the English forms are built from."""

from gates.correction.subjects import RIVAL_PROGRAMS

CLAUSE = r"(?:^|[,;:(—–]\s*|\s-+\s|\b(?:and|but|so)\s)(?:(?:please|pls|also|just|and|but|so|then)\s)*"
MUST = r"(?:should|must|needs? to|ha(?:ve|s) to|ought to)"
MUST_NOT = r"(?:should(?: not|n'?t)|must(?: not|n'?t)|(?:are|'re) not (?:allowed|supposed) to)"
ORDER = rf"{CLAUSE}(?:(?:you|we) {MUST} |(?:make|be) sure (?:to|you) |remember to |i want you to )?"
"""Where an order starts, with the words that only soften it."""
DONT = r"(?:don'?t|do not)"
WRONG = r"(?:wrong|incorrect|not right|not correct)"
HERE = r"(?:(?:this|our|the|my) (?:whole )?(?:repo|repository|project|code ?base|team|monorepo|company|machine))"
FROM_NOW = r"(?:from now on|going forward|in (?:the )?future|next time|as a (?:general )?rule|for future reference)"

_MIND = "worry|bother|care|mind|know|think|see|understand|get|have|need|want|like|hesitate|remember|forget|seem|feel"
_PAST = r"been|seen|heard|was|had|got|saw|ran|came|went|did|made|said|told|found|took|gave|sent|[a-z]+[^e\W]ed"
_PROGRESS = "stop|wait|continue|proceed|fix|implement|investigate|revert|work"
_NO_VERB = "be|is|you|we|i|it|they|the|an?|this|that|there|in|on|to|for|may|can|will|should"
_INFLECTED = r"[a-z]+[^s\W]s|[a-z]*[aeiouy][a-z]*ing"
DEED = rf"(?!(?:{_MIND}|{_PAST}|{_PROGRESS}|{_NO_VERB}|{_INFLECTED})\b)`?[a-z][\w/-]*"
"""A verb that gives an order: no state of mind, no "never worked" or "always fails", no steering of the task."""
THING = (
    r"(?!(?:it|that|this|these|those|them|(?:any|every)thing(?! (?:under|in|inside|without) )|and|or"
    r"|any (?:\w+ )?(?:changes?|code|files?))\b)\S"
)
"""An object that can be understood in another session."""
NAME = (
    r"(?!(?:an?|the|it|that|this|these|those|them|some|your|my|our|another|one(?!-)|in|on|as|\w+ing)\b)"
    r"[`\"']?[\w@.][^\s,]*"
)
"""A word that names something by itself, with no article to tie it to the task."""
VALUE = r"(?:\w+ )?[^\s,]*(?:\d|[/._]\w)[^\s,]*"
"""A number, a version or a path, where "open, not closed" would be a passing state."""
PATH = r"[^\s,]*/[^\s,]*"
KIND = r"(?!(?:the|this|that|these|those|it|they|there|i|you|we)\b)(?:[\w.-]+ ){1,4}"
"""A class of things, such as "commit messages", where "the message" would be one."""
THINGS = r"(?!(?:the|this|that|these|those|it|my|your|both|\d+)\b)(?:[\w.-]+ ){0,2}[\w-]+s"
"""A bare plural, which speaks of every such thing."""
KEPT = "run|written|stored|kept|signed|named|sorted|pinned|prefixed|squashed|placed|declared|typed|in english"
"""What a convention says of a class of things, where a task would say "fixed" or "added"."""
STATE = r"(?:not|now|too|more|less|behind|ahead|broken|fine|clean|up|out|wrong|\w+ed|\d+)\b"
"""How something is doing, where a fact would name what it is."""
MACHINE = r"(?:on (?:this|my|our) (?:box|machine|mac|laptop|server|host|system))"
RIVAL = rf"`?(?:{'|'.join(RIVAL_PROGRAMS)})\b`?"
