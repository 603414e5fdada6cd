"""How English states a lasting rule or fact."""

from gates.correction.grammar import SYSTEM, Form, Grammar, Stance

_CLAUSE = r"(?:^|[,;:(—–]\s*|\s-+\s|\b(?:and|but|so)\s)(?:(?:please|pls|also|just|and|but|so|then)\s)*"
_MUST = r"(?:should|must|need to|have to|want to|ought to)"
_MUST_NOT = r"(?:should(?: not|n'?t)|must(?: not|n'?t)|(?:are|'re) not (?:allowed|supposed) to)"
_DONT = r"(?:don'?t|do not)"
_WRONG = r"(?:wrong|incorrect|not right|not correct)"
_HERE = r"(?:(?:this|our|the|my) (?:whole )?(?:repo|repository|project|code ?base|team|monorepo|company|machine))"
_FROM_NOW = r"(?:from now on|going forward|in (?:the )?future,|next time|as a (?:general )?rule|for future reference)"
_MIND = "worry|bother|care|mind|know|think|see|understand|get|have|need|want|like|hesitate|remember|seem|feel|believe"
_PAST = r"been|seen|heard|was|had|got|saw|ran|came|went|did|made|said|told|found|took|gave|sent|[a-z]+[^e\W]ed"
_BEHAVIOUR = "allow|let|show|display|hide|render|redirect"
_DEED = rf"(?!(?:{_MIND}|{_PAST}|{_BEHAVIOUR}|[a-z]+[^s\W]s|be|is|stop|wait|you|we|i|they|the|an?)\b)[a-z][\w/-]*"
"""An order to the agent: no state of mind, no "never worked" or "always fails", and no wish for a feature."""
_WORK = r"(?:tests?|commits?|commit messages?|prs?|branch(?:es)?|imports|comments|docs|migrations|secrets|code)"
_THING = r"(?!(?:it|that|this|these|those|them|anything|everything|any (?:\w+ )?(?:changes?|code|files?|edits?))\b)\S"
_NAME = r"(?!(?:an?|the|it|that|this|these|those|them|some|your|my|our|another|one|\w+ing)\b)[`\"']?[\w@.][^\s,]*"

ENGLISH = Grammar(
    forms=(
        Form(
            "from now on",
            Stance.DOCUMENT,
            rf"{_CLAUSE}{_FROM_NOW}|\w (?:from now on|going forward)\W*$",
            "From now on write commit subjects in lower case",
        ),
        Form(
            "always or never",
            Stance.OPENING,
            rf"(?:{_CLAUSE}|\b(?:you|we) {_MUST} |\bwe |\b(?:sure|remember) to )"
            rf"(?:always|never(?: ever)?|{_DONT} ever) {_DEED} {_THING}",
            "never edit generated files by hand",
        ),
        Form(
            "standard",
            Stance.REPLY,
            rf"{_CLAUSE}(?:all |new |our )?{_WORK} (?:should|must) (?:always|never) \w",
            "migrations must always be reversible",
        ),
        Form(
            "remember",
            Stance.OPENING,
            rf"{_CLAUSE}(?:remember(?: that|[,:])|(?:keep|bear) in mind)\s\S+ \S+ \S",
            "Remember that staging shares its database with QA",
        ),
        Form(
            "each time",
            Stance.REPLY,
            rf"{_CLAUSE}(?:whenever|(?:every|each|any) ?time) you \w+",
            "Whenever you change the schema, regenerate the client",
        ),
        Form(
            "custom",
            Stance.REPLY,
            rf"{_CLAUSE}(?:in {_HERE},? )?(?:we|{_HERE}) (?:only |{_DONT} |doesn'?t |does not |no longer )?"
            rf"(?:uses?|prefers?|allows?|follows?) {_THING}|\b(?:our|the) (?:convention|policy) (?:here )?is\b",
            "we use tabs in Go files",
        ),
        Form("not our way", Stance.OBJECTION, rf"{_CLAUSE}we {_DONT} {_DEED} {_THING}", "we don't commit build output"),
        Form(
            "house rule",
            Stance.OPENING,
            rf"{_CLAUSE}(?:in {_HERE},? (?:we )?(?:use|{_DONT})"
            rf"|(?:use|{_DONT}) .*\bin {_HERE})\b",
            "use uv in this repo",
        ),
        Form(
            "taste",
            Stance.REPLY,
            rf"{_CLAUSE}(?:i (?:always |generally |usually )?)?prefer {_NAME}.* (?:over|to|not) ",
            "I prefer rebase over merge commits",
        ),
        Form(
            "prohibition",
            Stance.REPLY,
            rf"{_CLAUSE}(?:{_DONT}|(?:we|you) ?{_MUST_NOT}) {_DEED} {_THING}",
            "don't mock the database in integration tests",
        ),
        Form(
            "habit",
            Stance.REPLY,
            rf"{_CLAUSE}(?:stop|quit|avoid) [a-z]+ing {_THING}",
            "stop adding emojis to commit messages",
        ),
        Form(
            "told before",
            Stance.REPLY,
            r"\bi(?:'ve| have)? (?:already |just )?(?:told|asked) you (?:\w+ ){0,2}to \w+ \S",
            "I told you to keep imports sorted",
        ),
        Form(
            "one for another",
            Stance.REPLY,
            rf"(?:{_CLAUSE}|\b(?:you|we) {_MUST} )(?:use|run) {_NAME}(?: \S+){{0,4}}?"
            rf",? (?:not|instead of|rather than) {_NAME}",
            "use rg instead of grep",
        ),
        Form(
            "the right tool",
            Stance.OBJECTION,
            rf"(?:{_CLAUSE}|\b(?:you|we) {_MUST} )"
            rf"(?:use {_NAME}|use the \S+ \S|run .*\b(?:with|through|via|from) {_NAME})",
            "use pnpm here",
        ),
        Form(
            "the right order",
            Stance.OBJECTION,
            rf"{_CLAUSE}(?:you {_MUST} )?run \S.* before \w+ing\b",
            "run the formatter before committing",
        ),
        Form(
            "the right fact",
            Stance.OBJECTION,
            rf"\b(?:is|are|it's|lives?|runs?|should be)(?: (?:called|named|in|on|at|under))? {_NAME}(?: \d\S*)?"
            rf",? not (?:(?:in|on|at) )?{_NAME}\W*$"
            r"|\b(?:wrong|incorrect)\W+(?:it|that)(?:'s| is| should be) \S*\d",
            "the default branch is trunk, not main",
        ),
        Form(
            "what worked",
            Stance.REPLY,
            r"^(?:this|that) (?:worked|works|fixed it): +(?:`|\S*[=/]|.* --?\w)",
            "this fixed it: ulimit -n 4096",
        ),
        Form(
            "this machine",
            Stance.REPLY,
            rf"{_CLAUSE}(?:i'?m|i am|we'?re|we are) (?:on|using|running) (?:an? )?{SYSTEM}",
            "I'm on Fedora 40",
        ),
    ),
    objection=(
        r"^\W*(?:no+(?:pe)?\s*(?:[,.!:;—–-]|use\b|we\b|don)|(?:wrong|wait|stop|actually|again|ugh)\s*[,.!:—–-])"
        rf"|\b(?:that'?s|that is|you'?re|you are|is|was) (?:{_WRONG}|not how)\b|\bi (?:already )?told you\b"
    ),
    filler=r"^(?:(?:no+|nope|wrong|wait|stop|ugh|hmm+|oh|ok(?:ay)?|yes|yeah|again)\s*[,.!:;—–-]+\s*"
    r"|(?:also|and|but|so|actually|please|pls|btw)\b[,:]?\s+|no (?=use|we\b|don)"
    rf"|.*\bthat(?:'?s| is) {_WRONG}\s*[,:;—–-]\s*(?=we |use |don|never|always))+",
    standing=rf"\b(?:always|never|{_FROM_NOW}|{_HERE})",
    passing=(
        r"\?\W*$|\b(?:yet|for now|right now|for the moment|this time|today|tonight|until|at this (?:point|stage)"
        r"|(?:for|in) this (?:one|task|pr|change|commit|case|session|step|run|test|branch)|maybe|perhaps|might"
        r"|not sure|i guess|let me|i(?:'ll| will))\b|(?<!from )\bnow\b|^(?:if|why|what|how)\b|(?::|\b(?:and|but))$"
        rf"|{_DONT} [^,;]*[,;] (?:just|only) (?!use|run)"
    ),
)
