"""How English tells the agent what to do from now on."""

from gates.correction.english.parts import (
    CLAUSE,
    DEED,
    DONT,
    FROM_NOW,
    HERE,
    MUST,
    MUST_NOT,
    NAME,
    ORDER,
    RIVAL,
    THING,
    THINGS,
)
from gates.correction.grammar import CLEAR, EXPLICIT, FAIR, RETORT, STRONG, VAGUE, VAGUE_RETORT, Form

ORDERS = (
    # It says that it lasts.
    Form(
        "next time, ask first",
        EXPLICIT,
        "from now|going forward|future|next time| rule",
        rf"{CLAUSE}{FROM_NOW},? (?:please |(?:you|we) {MUST} |we (?=use)|i want you to |let'?s )?{DEED} ",
    ),
    Form("from now on, no summaries", EXPLICIT, "from now on", r"^from now on,? (?!i\b)\S+ \S"),
    Form(
        "sign your work from now on",
        EXPLICIT,
        "from now|going forward",
        rf"{ORDER}{DEED} .* (?:from now on|going forward)\W*$",
    ),
    Form(
        "rule: one ticket per branch",
        EXPLICIT,
        "rule:|habit",
        r"^(?:(?:new |house |general )?rule:|(?:make it a|get into the) habit (?:to|of)) \S+ \S+ \S",
    ),
    Form(
        "never edit generated files",
        STRONG,
        "always|never| ever ",
        rf"(?:{ORDER}|(?:{CLAUSE}|^(?:for|in) (?:\S+ ){{1,3}})we )"
        rf"(?:always|never(?: ever)?|{DONT} ever) (?:{DEED}|be \w+ing) {THING}",
    ),
    Form(
        "in this repo, times are always UTC",
        STRONG,
        "in th|in our|in my",
        rf"{CLAUSE}in {HERE},? (?:\S+ ){{0,3}}?(?:use|{DONT}|always|never|must)\b",
    ),
    Form("use uv in this repo", STRONG, "in th|in our|in my", rf"{CLAUSE}(?:we )?(?:use|{DONT}) .*\bin {HERE}\b"),
    # It names its occasion.
    Form(
        "whenever you change the schema, add a migration",
        VAGUE,
        "whenever|time you",
        rf"{CLAUSE}(?:whenever|(?:every|each|any) ?time) you [^,]+, (?:please |also )?{DEED} ",
    ),
    Form(
        "when you add a setting, also document it",
        CLEAR,
        "when you",
        r"^when you (?:add|change|create|write|touch|rename|remove) (?:an?|any|new) [^,]+, "
        rf"(?:also|always|remember to|(?:make|be) sure to) {DEED} ",
    ),
    Form(
        "run the linter before pushing",
        VAGUE,
        "before|after",
        rf"{ORDER}(?:run|ask|source|activate) .*\b(?:before (?:\w+ing|you)|(?:before|after) (?:every|each|any))\b",
    ),
    Form("activate the venv first", VAGUE, "activate|source", rf"{ORDER}(?:source|activate) .*\bfirst\b"),
    Form(
        "only commit when I say so",
        VAGUE,
        "only",
        rf"{CLAUSE}only {DEED} (?:\S+ ){{0,3}}(?:when|if|after) i (?:ask|tell|say)",
    ),
    Form(
        "don't write reports unless I ask",
        CLEAR,
        "unless i",
        rf"{CLAUSE}(?:i )?(?:{DONT}|no) (?:\S+ ){{1,6}}unless i (?:ask|tell|say|explicitly)",
    ),
    # It forbids.
    Form(
        "don't use lodash",
        CLEAR,
        "not use|nt use|to use|using ",
        rf"{CLAUSE}(?:(?:{DONT}|(?:we|you) ?{MUST_NOT}) use|(?:stop|quit|avoid) using) {NAME}",
    ),
    Form(
        "don't mock the database",
        VAGUE,
        "dont|do not|should not|shouldnt|must not|mustnt|re not |rather you|lets not use",
        rf"{CLAUSE}(?:(?:we )?{DONT}|(?:we|you) ?{MUST_NOT}|you {DONT} (?:need|have) to"
        rf"|i'?d rather you (?:didn'?t|not)|let'?s not(?= use)) (?:{DEED}|be \w+ing) {THING}",
    ),
    Form(
        "stubs are generated, so don't edit them by hand",
        VAGUE,
        "yourself|by hand|manually|directly",
        rf"\w(?:[,;]|,? so) {DONT} \w+ (?:it|them) (?:yourself|by hand|manually|directly)",
    ),
    Form(
        "stop adding emojis",
        VAGUE,
        "stop|quit|avoid",
        rf"{CLAUSE}(?:stop|quit|avoid) [a-z]+ing (?:everything \w|{THING})",
    ),
    Form("avoid ternaries", VAGUE, "avoid", rf"{CLAUSE}avoid {NAME}"),
    Form(
        "no merge commits in this repo",
        VAGUE,
        "no ",
        rf"{CLAUSE}no (?:[\w`-]+ ){{1,3}}"
        r"(?:(?:in|on) (?:commits?|prs?|pull requests?|this (?:repo|code ?base))|ever|allowed)\b",
    ),
    Form("no emojis please", VAGUE, "no ", r"^no (?:[\w`-]+ ){1,6}please\W*$"),
    # It was said before.
    Form(
        "I told you to keep imports sorted",
        VAGUE,
        "told you",
        r"\btold you (?:(?:\w+ ){0,2}to (?:use|keep|always|never)|(?:not to|to not|to stop|never to) \w+) \S",
    ),
    Form("I told you: no wildcard imports", VAGUE, "told you", r"\btold you\b[^,:]*[,:] no \S+ \S"),
    Form(
        "you keep forgetting to run the linter", VAGUE, "forget", r"\byou (?:keep forgetting|always forget) to \w+ \S"
    ),
    # It names the way to work.
    Form("keep commits small", VAGUE, "keep ", rf"{ORDER}keep {THINGS} (?:under \d|short|small|sorted|out of)"),
    Form(
        "write comments in English",
        VAGUE,
        "write ",
        rf"{ORDER}write {THINGS} in (?:english|the imperative|lower ?case)",
    ),
    Form("put fixtures under tests/data", VAGUE, "put ", rf"{ORDER}put {THINGS} (?:next to|(?:in|under) \S+/)"),
    Form(
        "use rg instead of grep",
        FAIR,
        " not |instead of|rather than",
        rf"{ORDER}(?:use|be using|run) (?:the )?{NAME}(?: \S+){{0,4}}?,? "
        rf"(?:not|instead of|rather than) (?:(?:calling|running|using) )?{NAME}",
    ),
    Form(
        "use pathlib instead of os.path",
        CLEAR,
        " not |instead of|rather than",
        rf"^use (?!\d){NAME},? (?:not|instead of|rather than) {NAME}$",
    ),
    Form("instead of pip, use uv", FAIR, "instead of", rf"{CLAUSE}instead of {NAME}(?: \S+)?, use {NAME}"),
    Form("use yarn", VAGUE, "use ", rf"{ORDER}use {RIVAL}(?: here| instead| please)?(?:,|\W*$)"),
    Form(
        "use ruff for formatting",
        VAGUE,
        "use ",
        rf"{ORDER}use {NAME}(?: \S+)? "
        rf"(?:everywhere|for (?:all |every|(?:{THINGS}|(?!test|debug|check)\w+(?:ing|tion))\W*$))",
    ),
    Form(
        "use absolute imports",
        VAGUE,
        "commits|imports|quotes|spelling|names",
        rf"{ORDER}use (?:\S+ ){{1,2}}(?:commits|imports|quotes|spelling|names)\b",
    ),
    Form("use meson here", RETORT, "use ", rf"{ORDER}use (?!\S+\.(?:ya?ml|json|toml|txt|md|csv)\b){NAME}"),
    Form("run the build through make", RETORT, "run ", rf"{ORDER}run .*\b(?:with|through|via|from) {NAME}"),
    Form("use the gh CLI", VAGUE_RETORT, "use the|use our", rf"{ORDER}use (?:the|our) \S+ \S"),
)
