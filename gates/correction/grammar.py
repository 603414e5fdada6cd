"""The ways in which English and Chinese state a rule or a fact that outlives the task.

The patterns stay strings until they are needed, since every hook is a new process and most turns correct nothing.
"""

from enum import IntEnum

from attrs import frozen


class Stance(IntEnum):
    """How surely a message answers something the agent did. The vaguer a form of words, the more it needs."""

    DOCUMENT = 0
    OPENING = 1
    REPLY = 2
    OBJECTION = 3


@frozen
class Form:
    name: str
    needs: Stance
    pattern: str
    sample: str
    """A sentence that a test must find by this form."""


@frozen
class Grammar:
    forms: tuple[Form, ...]
    objection: str
    """How a message says that the agent was wrong."""
    filler: str
    """What a sentence opens with before it gets to the rule."""
    standing: str
    """Says in so many words that the rule lasts."""
    passing: str
    """Ties a sentence to the task in hand, or makes it a question or a guess."""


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
_SYSTEM = (
    r"(?:mac ?os|os ?x|mac(?:book)?|windows|wsl2?|linux|ubuntu|debian|fedora|arch|nixos|centos|alpine|wayland"
    r"|apple silicon|arm64|zsh|fish|bash|powershell|(?:python|node|java|ruby|php|go) ?v?\d)"
)

ENGLISH = Grammar(
    forms=(
        Form("from now on", Stance.DOCUMENT, rf"{_CLAUSE}{_FROM_NOW}|\w (?:from now on|going forward)\W*$",
             "From now on write commit subjects in lower case"),
        Form("always or never", Stance.OPENING,
             rf"(?:{_CLAUSE}|\b(?:you|we) {_MUST} |\bwe |\b(?:sure|remember) to )(?:always|never(?: ever)?|{_DONT} ever) {_DEED} {_THING}",
             "never edit generated files by hand"),
        Form("standard", Stance.REPLY, rf"{_CLAUSE}(?:all |new |our )?{_WORK} (?:should|must) (?:always|never) \w",
             "migrations must always be reversible"),
        Form("remember", Stance.OPENING, rf"{_CLAUSE}(?:remember(?: that|[,:])|(?:keep|bear) in mind)\s\S+ \S+ \S",
             "Remember that staging shares its database with QA"),
        Form("each time", Stance.REPLY, rf"{_CLAUSE}(?:whenever|(?:every|each|any) ?time) you \w+",
             "Whenever you change the schema, regenerate the client"),
        Form("custom", Stance.REPLY,
             rf"{_CLAUSE}(?:in {_HERE},? )?(?:we|{_HERE}) (?:only |{_DONT} |doesn'?t |does not |no longer )?"
             rf"(?:uses?|prefers?|allows?|follows?) {_THING}|\b(?:our|the) (?:convention|policy) (?:here )?is\b",
             "we use tabs in Go files"),
        Form("not our way", Stance.OBJECTION, rf"{_CLAUSE}we {_DONT} {_DEED} {_THING}", "we don't commit build output"),
        Form("house rule", Stance.OPENING, rf"{_CLAUSE}(?:in {_HERE},? (?:we )?(?:use|{_DONT})|(?:use|{_DONT}) .*\bin {_HERE})\b",
             "use uv in this repo"),
        Form("taste", Stance.REPLY, rf"{_CLAUSE}(?:i (?:always |generally |usually )?)?prefer {_NAME}.* (?:over|to|not) ",
             "I prefer rebase over merge commits"),
        Form("prohibition", Stance.REPLY, rf"{_CLAUSE}(?:{_DONT}|(?:we|you) ?{_MUST_NOT}) {_DEED} {_THING}",
             "don't mock the database in integration tests"),
        Form("habit", Stance.REPLY, rf"{_CLAUSE}(?:stop|quit|avoid) [a-z]+ing {_THING}",
             "stop adding emojis to commit messages"),
        Form("told before", Stance.REPLY, r"\bi(?:'ve| have)? (?:already |just )?(?:told|asked) you (?:\w+ ){0,2}to \w+ \S",
             "I told you to keep imports sorted"),
        Form("one for another", Stance.REPLY,
             rf"(?:{_CLAUSE}|\b(?:you|we) {_MUST} )(?:use|run) {_NAME}(?: \S+){{0,4}}?,? (?:not|instead of|rather than) {_NAME}",
             "use rg instead of grep"),
        Form("the right tool", Stance.OBJECTION,
             rf"(?:{_CLAUSE}|\b(?:you|we) {_MUST} )(?:use {_NAME}|use the \S+ \S|run .*\b(?:with|through|via|from) {_NAME})",
             "use pnpm here"),
        Form("the right order", Stance.OBJECTION, rf"{_CLAUSE}(?:you {_MUST} )?run \S.* before \w+ing\b",
             "run the formatter before committing"),
        Form("the right fact", Stance.OBJECTION,
             rf"\b(?:is|are|it's|lives?|runs?|should be)(?: (?:called|named|in|on|at|under))? {_NAME}(?: \d\S*)?,? not (?:(?:in|on|at) )?{_NAME}\W*$"
             r"|\b(?:wrong|incorrect)\W+(?:it|that)(?:'s| is| should be) \S*\d",
             "the default branch is trunk, not main"),
        Form("what worked", Stance.REPLY, r"^(?:this|that) (?:worked|works|fixed it): +(?:`|\S*[=/]|.* --?\w)",
             "this fixed it: ulimit -n 4096"),
        Form("this machine", Stance.REPLY, rf"{_CLAUSE}(?:i'?m|i am|we'?re|we are) (?:on|using|running) (?:an? )?{_SYSTEM}",
             "I'm on Fedora 40"),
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
)  # fmt: skip

_句首 = r"(?:^|[，,；;：:\s])(?:请你?|你|也|还有|另外|但是?|千万)*"
_本项目 = r"(?:我们|咱们|(?:这个|本|该|我们的?)(?:项目|仓库|团队|工程|代码库|公司)[里中]?)"
_吩咐 = r"(?:不要|别|不能|不准|不许|要|必须|请|记得|都|一律|统一|先|用)"

CHINESE = Grammar(
    forms=(
        Form("from now on", Stance.DOCUMENT, rf"{_句首}(?:以后|今后|往后|下次|从现在(?:开始|起))(?!再[说看做改]|可能|有空).{{0,20}}{_吩咐}..",
             "以后提交信息都用英文写"),
        Form("always or never", Stance.OPENING,
             r"(?:永远|绝对|千万|任何时候都?)(?:不要|别|不能)..|(?:始终|总是|永远)(?:要|使?用)..|一律..|每次.{0,20}(?:都要|必须|记得|都得)..",
             "永远不要直接推送到主分支"),
        Form("remember", Stance.OPENING, rf"{_句首}(?:记住|牢记|切记)(?!密码|了).{{4}}", "记住，测试库和预发库是同一个"),
        Form("custom", Stance.REPLY, rf"{_句首}{_本项目}(?:这里|这边)?(?:一直|都|只|统一|不|是)*(?:使?用(?!户|了|这|那)|采用|禁止|规定|约定)..",
             "我们项目用的是 pnpm"),
        Form("prohibition", Stance.REPLY,
             rf"{_句首}(?:不要|别|不准|不许|禁止|严禁|不应该)(?!担心|着?急|客气|紧|管|忘|的|人|名|了|问|停|废话|解释|再?[这那]|.{{1,2}}[它这那]).{{3}}",
             "不要在代码里硬编码密钥"),
        Form("one for another", Stance.REPLY, r"用 ?[A-Za-z`].{0,30}(?:而不是|而非|不是|代替|替代|不要用|别用|不用) ?[A-Za-z`]",
             "用 uv 而不是 pip"),
        Form("the right tool", Stance.OBJECTION, rf"{_句首}(?:这里|这边)?(?:应该|要|得|必须|改)?使?用 ?[A-Za-z`]", "这里要用 pnpm"),
        Form("the right fact", Stance.OBJECTION, r"(?:应该是|正确的.{0,8}是|应为) ?[A-Za-z\d`]|是.{1,30}[，,] ?而?不是.|不是.{1,30}[，,] ?而?是.",
             "默认分支是 trunk，不是 main"),
        Form("a wrong claim", Stance.REPLY, r"你(?:刚才|刚刚|之前)?说的[^，,]{2,12}(?:错了|不对|有误|是错的)", "你刚才说的端口号不对"),
        Form("this machine", Stance.REPLY, rf"{_句首}我(?:用的是|的(?:系统|电脑|环境|机器)是|这[里边台]是) ?{_SYSTEM}", "我用的是 Windows"),
    ),
    objection=r"^\W*(?:不[，,。！!]|不是|不行|错[，,！!]|停|等等)|不对|错了|有误|说过|说了多少",
    filler=r"^(?:(?:不对|不是|不行|不|错了|错|等等|好的?|嗯|另外|还有)[，,。！!：:]+\s*)+",
    standing=rf"以后|今后|永远|始终|一律|每次|{_本项目}",
    passing=r"[？?吗呢]\W*$|暂时|先不|先别|这次|本次|这一步|今天|目前|(?<!从)现在|可能|也许|是不是|要不要|为什么|怎么|^如果|[：:]$",
)  # fmt: skip
