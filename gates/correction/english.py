"""How English states a lasting rule or fact."""

from gates.correction.grammar import DOCUMENT, NEVER, OBJECTION, OPENING, REPLY, SYSTEM, Form, Grammar

_CLAUSE = r"(?:^|[,;:(—–]\s*|\s-+\s|\b(?:and|but|so)\s)(?:(?:please|pls|also|just|and|but|so|then)\s)*"
_MUST = r"(?:should|must|needs? to|ha(?:ve|s) to|ought to)"
_MUST_NOT = r"(?:should(?: not|n'?t)|must(?: not|n'?t)|(?:are|'re) not (?:allowed|supposed) to)"
_ORDER = rf"{_CLAUSE}(?:(?:you|we) {_MUST} |(?:make|be) sure (?:to|you) |remember to |i want you to )?"
"""Where an order starts, with the words that only soften it."""
_DONT = r"(?:don'?t|do not)"
_WRONG = r"(?:wrong|incorrect|not right|not correct)"
_HERE = r"(?:(?:this|our|the|my) (?:whole )?(?:repo|repository|project|code ?base|team|monorepo|company|machine))"
_FROM_NOW = r"(?:from now on|going forward|in (?:the )?future|next time|as a (?:general )?rule|for future reference)"

_MIND = "worry|bother|care|mind|know|think|see|understand|get|have|need|want|like|hesitate|remember|forget|seem|feel"
_PAST = r"been|seen|heard|was|had|got|saw|ran|came|went|did|made|said|told|found|took|gave|sent|[a-z]+[^e\W]ed"
_PROGRESS = "stop|wait|continue|proceed|fix|implement|investigate|revert|work"
_NO_VERB = "be|is|you|we|i|it|they|the|an?|this|that|there|in|on|to|for|may|can|will|should"
_DEED = rf"(?!(?:{_MIND}|{_PAST}|{_PROGRESS}|{_NO_VERB}|[a-z]+[^s\W]s)\b)`?[a-z][\w/-]*"
"""A verb that gives an order: no state of mind, no "never worked" or "always fails", no steering of the task."""
_THING = r"(?!(?:it|that|this|these|those|them|anything|everything|and|or|any (?:\w+ )?(?:changes?|code|files?))\b)\S"
"""An object that can be understood in another session."""
_NAME = (
    r"(?!(?:an?|the|it|that|this|these|those|them|some|your|my|our|another|one|in|on|as|\w+ing)\b)[`\"']?[\w@.][^\s,]*"
)
_VALUE = r"(?:\w+ )?[^\s,]*(?:\d|[/._]\w)[^\s,]*"
"""A number, a version or a path, where "open, not closed" would be a passing state."""
_KIND = r"(?!(?:the|this|that|these|those|it|they|there|i|you|we)\b)(?:[\w.-]+ ){1,4}"
"""A class of things, such as "commit messages", where "the message" would be one."""

ENGLISH = Grammar(
    forms=(
        Form(
            "from now on",
            (DOCUMENT, OPENING),
            "from now|going forward|future|next time| rule",
            rf"{_CLAUSE}{_FROM_NOW},? (?:please |(?:you|we) {_MUST} |we (?=use)|i want you to |let'?s )?{_DEED} "
            rf"|{_ORDER}{_DEED} .* (?:from now on|going forward)\W*$",
            "From now on write commit subjects in lower case",
        ),
        Form(
            "always or never",
            (OPENING, REPLY),
            "always|never| ever ",
            rf"(?:{_ORDER}|(?:{_CLAUSE}|^(?:for|in) (?:\S+ ){{1,3}})we )"
            rf"(?:always|never(?: ever)?|{_DONT} ever) (?:{_DEED}|be \w+ing) {_THING}",
            "never edit generated files",
        ),
        Form(
            "standard",
            (REPLY, NEVER),
            "should|must|need|have to|has to|ought to|allowed|supposed",
            rf"{_CLAUSE}{_KIND}{_MUST} (?:always|never|follow|(?:go|run) (?:in|inside|through)|live"
            r"|be (?:run|written|stored|kept))\b"
            rf"|(?:{_MUST_NOT}|{_MUST} never) be \w+ (?:by hand|manually|directly)",
            "migrations must always be reversible",
        ),
        Form(
            "remember",
            (OPENING, NEVER),
            "remember|in mind",
            rf"{_CLAUSE}(?:remember(?: that|[,:])|(?:keep|bear) in mind(?: that|[,:]| (?=we|our)))\s?\S+ \S+ \S",
            "Remember that staging shares its database with QA",
        ),
        Form(
            "each time",
            (REPLY, NEVER),
            "whenever|time you|before|after|only",
            rf"{_CLAUSE}(?:whenever|(?:every|each|any) ?time) you [^,]+, (?:please )?{_DEED} "
            rf"|{_ORDER}(?:run|ask|source|activate) .*\b(?:before (?:\w+ing|you)|(?:before|after) (?:every|each|any))\b"
            rf"|{_CLAUSE}only {_DEED} (?:\S+ ){{0,3}}(?:when|if|after) i (?:ask|tell|say)",
            "Whenever you change the schema, add a migration",
        ),
        Form(
            "house rule",
            (OPENING, REPLY),
            "in th|in our|in my|uses|not use|nt use|we |managed|built|convention|policy",
            rf"{_CLAUSE}(?:in {_HERE},? (?:we )?(?:only )?(?:use|{_DONT})\b|(?:we )?(?:use|{_DONT}) .*\bin {_HERE}\b"
            rf"|{_HERE} (?:(?:only |doesn'?t |does not |no longer )?uses?|is (?:managed|built) (?:with|by)) {_NAME}"
            rf"|we (?:only |{_DONT} )?(?:use|\w+ with) {_NAME}(?: \S+)?(?: here|,? not {_NAME})\W*$"
            r"|(?:our|the) (?:convention|policy) (?:here )?is\b)",
            "use uv in this repo",
        ),
        Form(
            "custom",
            (REPLY, OBJECTION),
            "we ",
            rf"{_CLAUSE}we (?:only |{_DONT} |no longer )?(?:use|prefer|allow|follow) {_THING}",
            "we use spaces in YAML files",
        ),
        Form(
            "taste",
            (REPLY, NEVER),
            "prefer|want",
            rf"{_CLAUSE}(?:(?:i (?:always |generally |usually )?)?prefer|i (?:{_DONT}|never) want(?: you to)?)"
            rf" (?!to\b){_NAME}",
            "I prefer rebase over merge commits",
        ),
        Form(
            "not that tool",
            (REPLY, REPLY),
            "use |using |prefer",
            rf"{_CLAUSE}(?:(?:{_DONT}|(?:we|you) ?{_MUST_NOT}) use|(?:stop|quit|avoid) using) {_NAME}"
            rf"|{_CLAUSE}(?:i |we )?prefer {_NAME} over {_NAME}",
            "don't use lodash",
        ),
        Form(
            "prohibition",
            (REPLY, NEVER),
            "dont|do not|should not|shouldnt|must not|mustnt|re not |rather you",
            rf"{_CLAUSE}(?:(?:we )?{_DONT}|(?:we|you) ?{_MUST_NOT}|you {_DONT} (?:need|have) to"
            rf"|i'?d rather you (?:didn'?t|not)) (?:{_DEED}|be \w+ing) {_THING}",
            "don't mock the database in integration tests",
        ),
        Form(
            "habit",
            (REPLY, NEVER),
            "stop|quit|avoid",
            rf"{_CLAUSE}(?:stop|quit|avoid) [a-z]+ing {_THING}",
            "stop adding emojis to commit messages",
        ),
        Form(
            "told before",
            (REPLY, NEVER),
            "told you",
            r"\bi(?:'ve| have)? (?:already |just )?told you (?:\w+ ){0,2}to (?:use|keep|always|never) \S"
            r"|\btold you (?:not to|to not|to stop|never to) \w+ \S",
            "I told you to keep imports sorted",
        ),
        Form(
            "one for another",
            (REPLY, OBJECTION),
            " not |instead of|rather than",
            rf"{_ORDER}(?:use|be using|run) (?:the )?{_NAME}(?: \S+){{0,4}}?,? (?:not|instead of|rather than) {_NAME}"
            rf"|{_CLAUSE}instead of {_NAME}(?: \S+)?, use {_NAME}",
            "use rg instead of grep",
        ),
        Form(
            "the right tool",
            (OBJECTION, OBJECTION),
            "use |run ",
            rf"{_ORDER}(?:use {_NAME}|run .*\b(?:with|through|via|from) {_NAME})",
            "use pnpm here",
        ),
        Form(
            "the right way", (OBJECTION, NEVER), "use the|use our", rf"{_ORDER}use (?:the|our) \S+ \S", "use the gh CLI"
        ),
        Form(
            "the right fact",
            (REPLY, NEVER),
            " not | never |wrong|incorrect",
            rf"(?:\b(?:is|are|it's|lives?|runs?|go(?:es)?|should be)(?: (?:called|named|in|on|at|under))? {_VALUE}"
            rf"|(?:^(?:it's )?|branch is ){_NAME}),? (?:not|never) (?:(?:in|on|at) )?{_NAME}\W*$"
            r"|\b(?:wrong|incorrect)\W+(?:it|that)(?:'s| is| should be) \S*\d",
            "the default branch is trunk, not main",
        ),
        Form(
            "the right value",
            (OBJECTION, NEVER),
            " is |should be|lives",
            rf"^(?:the|our) (?:\S+ ){{1,3}}(?:is|should be|lives)(?: (?:at|in|on))? {_VALUE}$",
            "the config file is at etc/app.toml",
        ),
        Form(
            "what worked",
            (REPLY, REPLY),
            "worked:|works:|fixed it:",
            r"^(?:this|that) (?:worked|works|fixed it): +(?:`|\S*[=/]|.* --?\w)",
            "this fixed it: ulimit -n 4096",
        ),
        Form(
            "this machine",
            (REPLY, REPLY),
            "im |i am|were |we are|i use|we target",
            rf"{_CLAUSE}(?:(?:i'?m|i am|we'?re|we are) (?:on|using|running(?: on)?)|i use|we target) (?:an? )?{SYSTEM}",
            "I'm on Fedora 40",
        ),
    ),
    reach=40,
    objection=(
        r"^\W*(?:no+(?:pe)?\s*(?:[,.!:;—–-]|use\b(?!,)|we\b|don)|(?:wrong|wait|stop|actually|again|ugh)\s*[,.!:—–-])"
        rf"|\b(?:that'?s|that is|you'?re|you are|is|was) (?:{_WRONG}|not how)\b|\bi (?:already )?told you\b"
    ),
    filler=r"^(?:(?:no+|nope|wrong|wait|stop|ok(?:ay)?|yes|yeah|again)\s*[,.!:;—–-]+\s*"
    r"|(?:also|and|but|so|actually|please|pls|btw|fyi|fwiw|ugh|hmm+|oh)\b[,.!:]*\s+|no (?=use |we\b|don)"
    rf"|.*\bthat(?:'?s| is) {_WRONG}\s*[,:;—–-]\s*(?=we |use |just |don|never|always))+",
    standing=rf"\b(?:always|never|{_FROM_NOW}|{_HERE})",
    passing=(
        r"\b(?:yet|still|for the moment|this time|today|tonight|until|at this (?:point|stage)|(?<!from )now"
        r"|(?:for|in) this (?:one|task|pr|change|commit|case|session|step|run|test|branch|file|function)|for this\W*$"
        r"|any (?:new|more|other)|the (?:other|same|old|current|existing)|before (?:you )?(?:continu|proceed)\w*"
        r"|let me|i(?:'ll| will))\b"
        rf"|^if\b|{_DONT} [^,;]*[,;] (?:just|only) (?!use|run)"
        rf"|{_DONT} (?:add|remove|delete|change|update|bump|rename|move|include|push|merge) (?:the|an?|my)\b"
    ),
    unfit=(
        r"\?\W*$|^(?:why|what|how|can|could|would|should|is|does)\b|\b(?:can|could) you\b"  # a question
        r"|\b(?:maybe|perhaps|might|not sure|i guess|i wonder|for example)\b"  # a guess
        r"|^(?:create|add|implement|build|write|make|update|fix) (?:an?|the|this|that)\b"  # a task
        r"|\bdo(?:ing)? (?:this|that|it)\b|(?::|\b(?:and|but|like|such as|e\.g\.))$"  # the rest is elsewhere
    ),
)
