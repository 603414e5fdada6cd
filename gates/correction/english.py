"""How English states a rule or a fact."""

from gates.correction.grammar import CLEAR, EXPLICIT, FAIR, RETORT, STRONG, VAGUE, Form, SentenceGrammar
from gates.correction.subjects import RIVAL_PROGRAMS

_CLAUSE = r"(?:^|[,;:(—–]\s*|\s-+\s|\b(?:and|but|so)\s)(?:(?:please|pls|also|just|and|but|so|then)\s)*"
_MUST = r"(?:should|must|needs? to|ha(?:ve|s) to)"
_ORDER = rf"{_CLAUSE}(?:(?:you|we) {_MUST} |(?:make|be) sure (?:to|you) |remember to |i want you to )?"
"""Where an order starts, with the words that only soften it."""
_DONT = r"(?:don'?t|do not)"
_WRONG = r"(?:wrong|incorrect|not right|not correct)"
_HERE = r"(?:this|our|the|my) (?:whole )?(?:repo|repository|project|code ?base|team|monorepo|company|machine)\b"
_FROM_NOW = r"(?:from now(?: on)?|going forward|in (?:the )?future|next time|as a (?:general )?rule)"
_SAID_BEFORE = r"\b(?:i (?:already )?told you|how many times|you did it again|you keep \w+ing)\b"

_MIND = "worry|bother|care|mind|know|think|see|understand|get|have|need|want|like|hesitate|remember|forget|seem|feel"
_PAST = r"been|seen|heard|was|had|got|saw|ran|came|went|did|made|said|told|found|took|gave|sent|[a-z]+[^e\W]ed"
_PROGRESS = "stop|wait|continue|proceed|fix|implement|investigate|revert|work"
_NO_VERB = "be|is|you|we|i|it|they|the|an?|this|that|there|in|on|to|for|may|can|will|should|if|when|who|which"
_INFLECTED = r"[a-z]+[^s\W]s|[a-z]*[aeiouy][a-z]*ing"
_DEED = rf"(?!(?:{_MIND}|{_PAST}|{_PROGRESS}|{_NO_VERB}|{_INFLECTED})\b)`?[a-z][\w/-]*"
"""A verb that gives an order: no state of mind, no "never worked" or "always fails", no steering of the task."""
_THING = (
    r"(?!(?:it|that|this|these|those|them|(?:any|every)thing(?! (?:under|in|inside|without|unless) )"
    r"|any (?:\w+ )?(?:changes?|code|files?))\b)\S"
)
"""An object that can be understood in another session."""
_NAME = (
    r"(?!(?:an?|the|it|that|this|these|those|them|some|your|my|our|another|one(?!-)|in|on|as|\w+ing)\b)"
    r"[`\"']?[\w@.-][^\s,]*"
)
"""A word that names something by itself, with no article to tie it to the task."""
_VALUE = r"(?:\w+ )?[^\s,]*(?:\d|[/._]\w)[^\s,]*"
"""A number, a version or a path, where "open, not closed" would be a passing state."""
_RIVAL = rf"`?(?:{'|'.join(RIVAL_PROGRAMS)})\b`?"

_FORMS = (
    # From now on, ask first.
    Form(
        EXPLICIT,
        "from now|going forward|future|next time|rule",
        rf"{_CLAUSE}{_FROM_NOW},? (?:please |also |(?:you|we) {_MUST} |we (?=use)|i want you to )*{_DEED} "
        rf"|{_ORDER}{_DEED} [^,;]* (?:from now on|going forward)\W*$|^rule: \S+ \S+ \S",
    ),
    # Never edit generated files.
    Form(
        STRONG,
        "always|never| ever ",
        rf"(?:{_ORDER}|{_CLAUSE}we |^(?!the )(?:\S+ ){{1,2}}{_MUST} )(?:always|never(?: ever)?|{_DONT} ever) "
        rf"{_DEED} {_THING}",
    ),
    # This project uses poetry.
    Form(
        STRONG,
        "repo|project|code|team|machine|here",
        rf"{_CLAUSE}(?:in {_HERE},? (?:\S+ ){{0,3}}?(?:use|{_DONT}|always|never|must)\b"
        rf"|(?:we )?(?:use|{_DONT}|no) [^,;()]*\b(?:in|on) {_HERE}|{_HERE} (?:only |doesn'?t |does not )?uses? {_NAME}"
        rf"|we (?:only |{_DONT} )?use {_NAME} here\b)",
    ),
    # We use spaces in YAML files. I prefer rebase.
    Form(FAIR, "we |prefer", rf"{_CLAUSE}(?:we (?:only |{_DONT} |no longer )?use|(?:i |we )?prefer(?! to)) {_NAME}"),
    # Don't mock the database. No emojis in commits.
    Form(
        FAIR,
        "dont|not |shouldnt|stop|avoid|no ",
        rf"(?:{_CLAUSE}(?:{_DONT}|(?:we|you) (?:should|must)(?: not|n'?t))|\btold you not to) {_DEED} {_THING}"
        rf"|{_CLAUSE}(?:stop|avoid) [a-z]+ing {_THING}"
        rf"|{_CLAUSE}no (?:[\w`-]+ ){{1,3}}in (?:commits?|prs?)\b|{_SAID_BEFORE}[^,:]*[,:] no \S+ \S",
    ),
    # Don't use lodash. Only commit when I ask. Do not make assumptions.
    Form(
        CLEAR,
        "dont|not |using|only",
        rf"{_CLAUSE}(?:(?:{_DONT} use|stop using) {_NAME}|only {_DEED} (?:\S+ ){{0,3}}(?:when|if) i (?:ask|tell|say))"
        rf"|^{_DONT} {_DEED} (?:[\w-]+s\W*$|(?:\S+ ){{0,5}}unless i\b)",
    ),
    # Use rg instead of grep. Use yarn.
    Form(
        VAGUE,
        "use |using ",
        rf"{_ORDER}(?:(?:use|be using) {_NAME}(?: \S+){{0,4}}?,? (?:not|instead of|rather than) {_NAME}"
        rf"|use {_RIVAL}(?: here| instead| please)?(?:,|\W*$))",
    ),
    # Run the linter before pushing.
    Form(
        VAGUE,
        "before|after|whenever|time you",
        rf"{_ORDER}(?:(?:run|ask|source|activate) .*\b(?:before (?:\w+ing|you)|(?:before|after) (?:every|each|any))\b"
        rf"|(?:whenever|(?:every|each) time) you [^,]+, (?:please |also )?{_DEED} )",
    ),
    # No, use meson. Wrong, the port is 8081. There is no timeout, don't use it.
    Form(
        RETORT,
        "use | is |should be|lives| not ",
        rf"{_ORDER}use (?!\S+\.(?:ya?ml|json|toml|txt|md|csv)\b){_NAME}|\bno {_NAME}.*, {_DONT} use it\b"
        rf"|^(?:the|our) (?:\S+ ){{1,3}}(?:is|should be|lives)(?: (?:at|in|on|called))? {_VALUE}$"
        rf"|(?:\d|^{_RIVAL}),? not {_NAME}$",
    ),
)

ENGLISH = SentenceGrammar(
    forms=_FORMS,
    reach=40,
    objection=(
        r"^\W*(?:no+(?:pe)?\s*(?:[,.!:;—–-]|use\b(?!,)|we\b|don)|(?:wrong|wait|stop|actually|again|ugh)\s*[,.!:—–-])"
        rf"|\b(?:that'?s|that is|you'?re|you are|is|was) (?:{_WRONG}|not how)\b|{_SAID_BEFORE}"
    ),
    filler=r"^(?:(?:no+|nope|wrong|wait|stop|ok(?:ay)?|yes|yeah|again)\s*[,.!:;—–-]+\s*"
    r"|(?:also|and|but|so|actually|please|pls|btw|fyi|fwiw|ugh|hmm+|oh)\b[,.!:]*\s+|no (?=use |we\b|don)"
    r"|(?:can|could|would) you (?:please )?(?=stop \w+ing)"
    rf"|.*\bthat(?:'?s| is) {_WRONG}\s*[,:;—–-]\s*(?=we |use |just |don|never|always|the |our ))+",
    standing=(
        rf"{_CLAUSE}{_FROM_NOW}|\b(?:from now on|going forward)|^rule:|\b(?:in|on) {_HERE}|^{_HERE}"
        rf"|\b(?:unless|only \w+ when) i (?:\w+ )?(?:ask|tell|say)|^stop \w+ing|\buse \S+ here\b|\bwe use {_RIVAL}"
    ),
    habitual=r"\b(?:always|never|ever|whenever|(?:every|each) time|(?:before|after) (?:every|each|any))\b",
    said_before=_SAID_BEFORE,
    passing=(
        r"\b(?:yet|still|for the moment|this time|today|tonight|until|at this (?:point|stage)|(?<!from )now"
        r"|(?:for|in) this (?:one|task|pr|change|commit|case|session|step|run|test|branch|file|function)|for this\W*$"
        r"|any (?:new|more|other)|the (?:other|same|old|current|existing)|before (?:you )?(?:continu|proceed)\w*"
        r"|let me|i(?:'ll| will)|(?:it|they)(?:'s|'re| is| are) already|i need (?:it|them))\b"
        rf"|^if\b|{_DONT} [^,;]*[,;] (?:just|only) (?!use|run)"
        rf"|{_DONT} (?:add|remove|delete|change|update|bump|rename|move|include|push|merge) (?:the|an?|my)\b"
    ),
    unfit=(
        r"^(?!stop \w+ing).*\?\W*$|^(?:why|what|how(?! many times)|can|could|would|should|is|does)\b"  # asking
        r"|\b(?:can|could) you\b|\b(?:maybe|perhaps|might|not sure|i guess|i wonder|for example)\b"  # or guessing
        r"|^(?:create|add|implement|build|write|make|update|fix) (?:an?|the|this|that)\b"  # a task
        r"|\bdo(?:ing)? (?:this|that|it)\b|(?::|\b(?:and|but|like|such as|e\.g\.))$"  # the rest is elsewhere
    ),
)
