"""How English tells the agent how things are: in the team, in the project, on the machine."""

from gates.correction.english.parts import (
    CLAUSE,
    DONT,
    HERE,
    KEPT,
    KIND,
    MACHINE,
    MUST,
    MUST_NOT,
    NAME,
    PATH,
    RIVAL,
    STATE,
    THING,
    THINGS,
    VALUE,
)
from gates.correction.grammar import CLEAR, FAIR, REMINDER, RETORT, STRONG, SYSTEM, VAGUE, VAGUE_RETORT, Form

FACTS = (
    # What the person or the team does.
    Form(
        "we build with bazel here",
        STRONG,
        "we ",
        rf"{CLAUSE}we (?:only |{DONT} )?(?:use|\w+ with) {NAME}(?: \S+)?(?: here|,? not {NAME})\W*$",
    ),
    Form(
        "our convention is one class per file",
        STRONG,
        "convention|policy",
        rf"{CLAUSE}(?:our|the) (?:convention|policy) (?:here )?is\b",
    ),
    Form(
        "we use spaces in YAML files",
        FAIR,
        "we ",
        rf"{CLAUSE}we (?:(?:only |{DONT} |no longer )?(?:use|prefer|allow|follow|support)|{DONT} do) {THING}",
    ),
    Form(
        "we use Pinia for state, not Vuex",
        CLEAR,
        " not ",
        rf"\b(?:we use|i use|we(?:'re| are) using) {NAME}(?: for \S+)?,? not {NAME}",
    ),
    Form(
        "we squash before merging",
        VAGUE,
        "we ",
        rf"{CLAUSE}we (?:always |never |only |{DONT} )?"
        r"(?:rebase|squash|merge|indent|format|name|write|pin|sign|commit|(?:deploy|release) (?:from|via|through))\b"
        r"(?! (?:it|this|that|the)\b)",
    ),
    Form("I prefer rebase over merge", CLEAR, "prefer", rf"{CLAUSE}(?:i |we )?prefer (?!\w+s over){NAME} over {NAME}"),
    Form(
        "I don't like abbreviations",
        VAGUE,
        "prefer|want|like",
        rf"{CLAUSE}(?:(?:i (?:always |generally |usually )?)?prefer|i (?:{DONT}|never) (?:like|want(?: you to)?))"
        rf" (?!(?:to|how|what)\b){NAME}",
    ),
    # What holds for a whole class of things.
    Form(
        "migrations must always be reversible",
        VAGUE,
        "should|must|need|have to|has to|ought to",
        rf"{CLAUSE}(?:{KIND}|the {THINGS} ){MUST} "
        rf"(?:always|never|follow|live|(?:go|run) (?:in|inside|through|under)|be (?:{KEPT})(?! again))\b",
    ),
    Form(
        "tests must not need a network",
        VAGUE,
        "s should|s must|s need",
        rf"{CLAUSE}{THINGS} (?:{MUST_NOT} (?!fail|be \w+ing)|need (?!to\b){THINGS}\W*$)"
        rf"|{CLAUSE}all {THINGS} {MUST} (?:have|use|be(?! \w+(?:ing|ed)\b| green)) ",
    ),
    Form(
        "the lock file must not be edited by hand",
        VAGUE,
        "by hand|manually|directly",
        rf"(?:{MUST_NOT}|{MUST} never) be \w+ (?:by hand|manually|directly)",
    ),
    Form("every new endpoint needs a test", CLEAR, "every new", rf"^every new \S+ (?:needs|gets|{MUST}) "),
    Form(
        "fixtures belong in tests/data",
        VAGUE,
        "s go |s belong|s live",
        rf"{CLAUSE}{THINGS} (?:go|belong|live) (?:in|under|through|next to|to(?= std)) "
        rf"(?:{NAME}|the \S+ (?:folder|dir))",
    ),
    Form(
        "branch names start with the ticket",
        VAGUE,
        "s target|s start|s end ",
        rf"{CLAUSE}{THINGS} (?:target|(?:start|end) with) \S",
    ),
    Form(
        "wildcard imports are banned",
        VAGUE,
        "s are ",
        rf"{CLAUSE}{THINGS} are (?:never (?:edited|modified|committed)|(?:generated|managed) (?:with|by|from|through)"
        r"|not allowed|forbidden|banned|off.limits)",
    ),
    # How the project and the machine are set up.
    Form(
        "remember that staging is shared with QA",
        REMINDER,
        "remember|in mind",
        rf"{CLAUSE}(?:remember(?: that|[,:])|(?:keep|bear) in mind(?: that|[,:]| (?=we|our)))\s?\S+ \S+ \S",
    ),
    Form(
        "note that we only deploy from tags",
        REMINDER,
        "note",
        rf"{CLAUSE}note(?: that|:) we (?:only|never|always|{DONT}) \S+ \S",
    ),
    Form(
        "this project uses poetry",
        STRONG,
        "uses|not use|nt use|managed|built",
        rf"{CLAUSE}{HERE} (?:(?:only |doesn'?t |does not |no longer )?uses?|is (?:managed|built) (?:with|by)) {NAME}",
    ),
    Form(
        "this is a pnpm workspace",
        STRONG,
        "this is a|is on",
        rf"{CLAUSE}this is an? {RIVAL} (?:project|repo|workspace|monorepo)|{HERE} is on {RIVAL}",
    ),
    Form(
        "our CI runs on Node 20",
        VAGUE,
        "runs on|uses|lives in|is called",
        rf"{CLAUSE}our (?:\S+ ){{1,2}}(?:runs on|uses|lives in|is called) (?!{STATE}){NAME}",
    ),
    Form(
        "the stubs are generated",
        VAGUE,
        "generated",
        rf"{CLAUSE}(?:the )?(?:\S+ ){{1,3}}(?:is|are) (?:auto-?generated|generated(?:,|$| from| by))",
    ),
    Form(
        "the default branch is trunk",
        VAGUE,
        "branch is",
        rf"{CLAUSE}(?:the|our) (?:default|base|main|release|integration) branch is(?: called)? (?!{STATE}){NAME}",
    ),
    Form(
        "I'm on Fedora 40",
        CLEAR,
        "im |i am|were |we are|i use|we target",
        rf"{CLAUSE}(?:(?:i'?m|i am|we'?re|we are) (?:on|using|running(?: on)?)|i use|we target) (?:an? )?{SYSTEM}",
    ),
    Form(
        "docker isn't installed here",
        VAGUE,
        "installed|available",
        rf"{CLAUSE}{NAME} (?:isn'?t|is not) (?:installed|available) (?:here|{MACHINE})",
    ),
    Form(
        "there is no sudo on this server",
        VAGUE,
        "on this|on my|on our",
        rf"{CLAUSE}(?:(?:there(?:'s| is) )?no|(?:i|we|you) {DONT} have) {NAME}(?: installed)? {MACHINE}",
    ),
    Form("node on this box is v18", VAGUE, "on this|on my|on our", rf"{MACHINE} is v?\d|\bis called \S+ {MACHINE}"),
    Form(
        "this fixed it: ulimit -n 4096",
        CLEAR,
        "worked:|works:|fixed it:",
        r"^(?:this|that) (?:worked|works|fixed it): +(?:`|\S*[=/]|.* --?\w)",
    ),
    # What the agent got wrong.
    Form("the prefix is /api/v2, not /v1", CLEAR, " not ", rf"^the (?:\S+ ){{1,3}}is {PATH},? not {PATH}$"),
    Form(
        "the linter is biome, not eslint",
        CLEAR,
        " not ",
        rf"^(?:the|our) (?:linter|formatter|package manager|test runner|bundler|framework|shell) "
        rf"is (?!{STATE}){NAME},? not ",
    ),
    Form("it's make check, not make test", RETORT, "its ", r"^it's (\w+) \S+,? not \1 \S+$"),
    Form(
        "the port is 8081, not 8080",
        VAGUE,
        " not | never ",
        rf"(?:\b(?:is|are|it's|lives?|runs?|go(?:es)?|should be)(?: (?:called|named|in|on|at|under))? {VALUE}"
        rf"|(?:^(?:it's )?|branch is ){NAME}),? (?:not|never) (?:(?:in|on|at) )?{NAME}\W*$",
    ),
    Form(
        "the version is wrong, it is 2.1",
        VAGUE,
        "wrong|incorrect",
        r"\b(?:wrong|incorrect)\W+(?:it|that)(?:'s| is| should be) \S*\d",
    ),
    Form(
        "the config file is at etc/app.toml",
        VAGUE_RETORT,
        " is |should be|lives",
        rf"^(?:the|our) (?:\S+ ){{1,3}}(?:is|should be|lives)(?: (?:at|in|on))? {VALUE}$",
    ),
    Form("the table is called app_users", RETORT, "is called", r"^the (?:\S+ ){1,3}is called \S"),
    Form("it's `docker compose`", RETORT, "its ", rf"^it's (?:called )?(?:{RIVAL}|`)"),
)
