"""How Chinese states a lasting rule or fact."""

from gates.correction.grammar import SYSTEM, Form, Grammar, Stance

_CLAUSE = r"(?:^|[，,；;：:\s])(?:请你?|你|也|还有|另外|但是?|千万)*"
_HERE = r"(?:我们|咱们|(?:这个|本|该|我们的?)(?:项目|仓库|团队|工程|代码库|公司)[里中]?)"
_ORDER = r"(?:不要|别|不能|不准|不许|要|必须|请|记得|都|一律|统一|先|用)"

CHINESE = Grammar(
    forms=(
        Form(
            "from now on",
            Stance.DOCUMENT,
            rf"{_CLAUSE}(?:以后|今后|往后|下次|从现在(?:开始|起))(?!再[说看做改]|可能|有空).{{0,20}}{_ORDER}..",
            "以后提交信息都用英文写",
        ),
        Form(
            "always or never",
            Stance.OPENING,
            r"(?:永远|绝对|千万|任何时候都?)(?:不要|别|不能)..|(?:始终|总是|永远)(?:要|使?用).."
            r"|一律..|每次.{0,20}(?:都要|必须|记得|都得)..",
            "永远不要直接推送到主分支",
        ),
        Form(
            "remember", Stance.OPENING, rf"{_CLAUSE}(?:记住|牢记|切记)(?!密码|了).{{4}}", "记住，测试库和预发库是同一个"
        ),
        Form(
            "custom",
            Stance.REPLY,
            rf"{_CLAUSE}{_HERE}(?:这里|这边)?(?:一直|都|只|统一|不|是)*"
            r"(?:使?用(?!户|了|这|那)|采用|禁止|规定|约定)..",
            "我们项目用的是 pnpm",
        ),
        Form(
            "prohibition",
            Stance.REPLY,
            rf"{_CLAUSE}(?:不要|别|不准|不许|禁止|严禁|不应该)"
            rf"(?!担心|着?急|客气|紧|管|忘|的|人|名|了|问|停|废话|解释|再?[这那]|.{{1,2}}[它这那]).{{3}}",
            "不要在代码里硬编码密钥",
        ),
        Form(
            "one for another",
            Stance.REPLY,
            r"用 ?[A-Za-z`].{0,30}(?:而不是|而非|不是|代替|替代|不要用|别用|不用) ?[A-Za-z`]",
            "用 uv 而不是 pip",
        ),
        Form(
            "the right tool",
            Stance.OBJECTION,
            rf"{_CLAUSE}(?:这里|这边)?(?:应该|要|得|必须|改)?使?用 ?[A-Za-z`]",
            "这里要用 pnpm",
        ),
        Form(
            "the right fact",
            Stance.OBJECTION,
            r"(?:应该是|正确的.{0,8}是|应为) ?[A-Za-z\d`]|是.{1,30}[，,] ?而?不是.|不是.{1,30}[，,] ?而?是.",
            "默认分支是 trunk，不是 main",
        ),
        Form(
            "a wrong claim",
            Stance.REPLY,
            r"你(?:刚才|刚刚|之前)?说的[^，,]{2,12}(?:错了|不对|有误|是错的)",
            "你刚才说的端口号不对",
        ),
        Form(
            "this machine",
            Stance.REPLY,
            rf"{_CLAUSE}我(?:用的是|的(?:系统|电脑|环境|机器)是|这[里边台]是) ?{SYSTEM}",
            "我用的是 Windows",
        ),
    ),
    objection=r"^\W*(?:不[，,。！!]|不是|不行|错[，,！!]|停|等等)|不对|错了|有误|说过|说了多少",
    filler=r"^(?:(?:不对|不是|不行|不|错了|错|等等|好的?|嗯|另外|还有)[，,。！!：:]+\s*)+",
    standing=rf"以后|今后|永远|始终|一律|每次|{_HERE}",
    passing=(
        r"[？?吗呢]\W*$|暂时|先不|先别|这次|本次|这一步|今天|目前|(?<!从)现在"
        r"|可能|也许|是不是|要不要|为什么|怎么|^如果|[：:]$"
    ),
)
