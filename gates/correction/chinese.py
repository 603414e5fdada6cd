"""How Chinese states a lasting rule or fact."""

from gates.correction.grammar import DOCUMENT, NEVER, OBJECTION, OPENING, REPLY, SYSTEM, Form, Grammar

_CLAUSE = r"(?:^|[，,；;：:\s])(?:请你?|你|也|还有|另外|但是?|千万|注意|记得)*"
_HERE = r"(?:我们|咱们|(?:这个|本|该|我们的?)(?:项目|仓库|团队|工程|代码库|公司)[里中]?)"
_ORDER = r"(?:不要|别|不能|不准|不许|要|必须|请|记得|都|一律|统一|先|用)"
_DONT = r"(?:不要|(?<![分区特类级识个性告])别(?![的人名了])|不准|不许|禁止|严禁|不应该|不允许)(?![了有])"
"""别 is also the end of words such as 分别, and the start of 别的."""
_NO_DEED = r"(?!担心|着?急|客气|紧|管|忘|看|找|停|改了|再?[这那]|.{1,2}[它这那])"
_NAME = r" ?[A-Za-z`@]"

CHINESE = Grammar(
    forms=(
        Form(
            "from now on",
            (DOCUMENT, OPENING),
            "以后|今后|往后|从现在",
            rf"{_CLAUSE}(?:以后|今后|往后|从现在(?:开始|起))(?!再[说看做改]|有空|还?会|还要).{{0,20}}{_ORDER}..",
            "以后提交信息都用英文写",
        ),
        Form(
            "always or never",
            (OPENING, REPLY),
            "永远|绝对|任何时候|始终|总是|一律|统一",
            rf"(?:永远|绝对|任何时候都?)(?:{_DONT}|不能)..|(?:始终|总是|永远)(?:要|使?用)..|(?:一律|统一)使?用.",
            "永远不要直接推送到主分支",
        ),
        Form(
            "each time",
            (REPLY, NEVER),
            "每次|下次|所有|前",
            r"(?:每次|下次|所有).{0,20}(?:都要|必须|记得|都得|一律)..|[^目当之以]之?前(?:都?要|必须|记得|一定要|先)..",
            "提交前要先跑 lint",
        ),
        Form(
            "remember",
            (OPENING, REPLY),
            "记",
            rf"{_CLAUSE}(?:记住|牢记|切记)(?!密码|了).{{4}}",
            "记住，测试和预发共用一个数据库",
        ),
        Form(
            "custom",
            (OPENING, REPLY),
            "用|禁止|规定|约定",
            rf"{_CLAUSE}{_HERE}(?:这里|这边)?(?:一直|都|只|统一|不|是)*(?:(?:使?用|采用)(?:的是)?{_NAME}|禁止|规定|约定)",
            "我们项目用的是 pnpm",
        ),
        Form("not that tool", (REPLY, REPLY), "用", rf"{_DONT}再?使?用{_NAME}", "不要用 lodash"),
        Form(
            "prohibition",
            (REPLY, NEVER),
            "不|别|禁",
            rf"{_DONT}{_NO_DEED} ?(?:[a-z]+ )?[\u4e00-\u9fff].|不能(?:手动|直接)[改修编提推]",
            "不要在代码里硬编码密钥",
        ),
        Form(
            "wording", (OPENING, NEVER), "用", r"用[中英]文(?:回答|回复|交流|写注释)|(?:注释|命名).?用.", "请用中文回复"
        ),
        Form(
            "one for another",
            (REPLY, OBJECTION),
            "用",
            rf"用{_NAME}.{{0,30}}(?:而不是|而非|不是|代替|替代|不用){_NAME}|{_CLAUSE}应该使?用{_NAME}",
            "用 uv 而不是 pip",
        ),
        Form(
            "the right tool",
            (OBJECTION, OBJECTION),
            "用",
            rf"{_CLAUSE}(?:这里|这边)?(?:应该|要|得|必须|改)?使?用{_NAME}",
            "这里要用 pnpm",
        ),
        Form(
            "the right fact",
            (OBJECTION, NEVER),
            "是|应为|叫",
            r"(?:应该是|正确的.{0,8}是|应为|叫) ?[A-Za-z\d`]|是 ?v?\d"
            r"|是 ?[A-Za-z\d`].{0,30}[，,] ?而?不是.|不是.{1,30}[，,] ?而?是 ?[A-Za-z\d`]",
            "默认分支是 trunk，不是 main",
        ),
        Form(
            "a wrong claim",
            (REPLY, REPLY),
            "说的",
            r"你(?:刚才|刚刚|之前)?说的[^，,]{2,12}(?:错了|不对|有误|是错的)",
            "你刚才说的端口号不对",
        ),
        Form(
            "this machine",
            (REPLY, REPLY),
            "我",
            rf"{_CLAUSE}我们?(?:使?用的是|是|的?(?:系统|电脑|环境|机器|服务器|数据库)是|这[里边台]是) ?{SYSTEM}",
            "我用的是 Windows",
        ),
    ),
    reach=12,
    objection=r"^\W*(?:不[，,。！!]|不是|不行|错[，,！!]|停|等等)|不对|错了|有误|说过|说了多少",
    filler=r"^(?:(?:不对|不是|不行|不|错了|错|等等|好的?|嗯|另外|还有)[，,。！!：:]+\s*)+",
    standing=rf"{_CLAUSE}(?:以后|今后)|永远|始终|一律|(?:这个|本)(?:项目|仓库)",
    passing=r"暂时|先不|先别|这次|本次|这一步|今天|目前|(?<!从)现在|^如果|试试|还是|^这个|就行|即可|帮我",
    unfit=(
        r"[？?吗呢]\W*$|(.)不\1|有没有|是否|什么|怎么|如何|哪[里个些]"  # a question
        r"|可能|也许"  # a guess
        r"|(?:[，,][^，,]*){4}"  # a whole request, with commas for full stops
        r"|如图|这样|那样|[：:]$"  # the rest is elsewhere
    ),
)
