"""How Chinese states a lasting rule or fact."""

from gates.correction.grammar import (
    CLEAR,
    EXPLICIT,
    FAIR,
    REMINDER,
    RETORT,
    STRONG,
    SYSTEM,
    VAGUE,
    VAGUE_RETORT,
    Form,
    SentenceGrammar,
)

_CLAUSE = r"(?:^|[，,；;：:\s])(?:请你?|你|也|还有|另外|但是?|千万|注意|记得)*"
_HERE = r"(?:我们|咱们|(?:这个|本|该|我们的?)(?:项目|仓库|团队|工程|代码库|公司)[里中]?)"
_ORDER = r"(?:不要|别|不能|不准|不许|要|必须|请|记得|都|一律|统一|先|用)"
_DONT = r"(?:不要|(?<![分区特类级识个性告])别(?![的人名了])|不准|不许|禁止|严禁|不应该|不允许)(?![了有])"
"""别 is also the end of words such as 分别, and the start of 别的."""
_NO_DEED = r"(?!担心|着?急|客气|紧|管|忘|看|找|停|改了|再?[这那]|.{1,2}[它这那](?!么多))"
_NAME = r" ?[A-Za-z`@]"

_FORMS = (
    # It says that it lasts.
    Form(
        "以后提交信息都用英文写",
        EXPLICIT,
        "以后|今后|往后|从现在",
        rf"{_CLAUSE}(?:以后|今后|往后|从现在(?:开始|起))(?!再[说看做改]|有空|还?会|还要).{{0,20}}{_ORDER}..",
    ),
    Form(
        "以后回答简洁一点",
        EXPLICIT,
        "以后|今后",
        r"(?:记得|记住|请)(?:以后|今后).{4}|^(?:以后|今后)你?(?:回答|回复|提交|写|改).{3}",
    ),
    Form("永远不要直接推送到主分支", STRONG, "永远|绝对|任何时候", rf"(?:永远|绝对|任何时候都?)(?:{_DONT}|不能).."),
    Form("时间一律用 UTC", STRONG, "永远|始终|总是|一律|统一", r"(?:始终|总是|永远)(?:要|使?用)..|(?:一律|统一)使?用."),
    Form("记住，测试和预发共用一个数据库", STRONG, "记", rf"{_CLAUSE}(?:记住|牢记|切记)(?!密码|了).{{4}}"),
    # It names its occasion.
    Form(
        "每次改完都要跑一遍测试",
        VAGUE,
        "每次|下次|所有",
        r"(?:每次|下次|所有).{0,20}(?:都要|必须|记得|都得|一律)(?!通过|修|过)..",
    ),
    Form("提交前要先跑 lint", VAGUE, "前", r"[^目当之以]之?前(?:都?要|必须|记得|一定要|先(?!.*一下)).."),
    Form("改完代码要先跑单测", VAGUE, "完", r"[改写]完.{0,6}(?:都要|要先|必须|不需要).."),
    # It forbids.
    Form("不要用 lodash", CLEAR, "用", rf"(?:{_DONT}再?|，不能)使?用{_NAME}"),
    Form("不要再生成测试脚本了", CLEAR, "再", rf"{_DONT}再(?:自动|擅自|随便|生成|创建|新建).."),
    Form("不要在代码里硬编码密钥", VAGUE, "不|别|禁", rf"{_DONT}{_NO_DEED} ?(?:[a-z]+ )?[\u4e00-\u9fff]."),
    Form("生成的文件不能手动改", VAGUE, "不能", r"不能(?:手动|直接)[改修编提推]"),
    # It names the way to work.
    Form(
        "变量名要用驼峰",
        VAGUE,
        "要|必须|应该|只能|统一|都",
        rf"{_CLAUSE}(?![我你这那])[^，,我你不需想]{{2,10}}(?:要|必须|应该|只能|统一|都(?=放))"
        r"(?:使?用(?!不)|走|放[在到]|写[中英]文|遵[循守]|在.{1,12}(?:跑|运行|执行))",
    ),
    Form("请用中文回复", REMINDER, "用", r"用[中英]文(?:回答|回复|交流|写注释)|(?:注释|命名).?用."),
    Form("用 uv 而不是 pip", FAIR, "用", rf"用{_NAME}.{{0,30}}(?:而不是|而非|不是|代替|替代|不用){_NAME}"),
    Form("应该用 pnpm", FAIR, "应该", rf"{_CLAUSE}应该使?用{_NAME}"),
    Form("这里要用 pnpm", RETORT, "用", rf"{_CLAUSE}(?:这里|这边)?(?:应该|要|得|必须|改)?使?用{_NAME}"),
    # How the project and the machine are set up.
    Form(
        "我们项目用的是 pnpm",
        STRONG,
        "我们|咱们|项目|仓库|团队|工程|代码库|公司",
        rf"{_CLAUSE}{_HERE}(?:这里|这边|的 ?[A-Za-z]+ ?)?(?:一直|都|只|统一|不|是)*"
        rf"(?:(?:使?用|采用)(?:的是)?{_NAME}|{_DONT}|规定|约定)",
    ),
    Form("主分支叫 trunk", VAGUE, "分支", rf"(?:默认|主|开发|发布)分支[是叫]{_NAME}"),
    Form(
        "我用的是 Windows",
        CLEAR,
        "我",
        rf"{_CLAUSE}我们?(?:使?用的是|是|的?(?:系统|电脑|环境|机器|服务器|数据库)是|这[里边台]是) ?{SYSTEM}",
    ),
    Form("本机没有 docker", CLEAR, "没", rf"{_CLAUSE}(?:本机|这台机器|我的?电脑)上?没有?(?:安?装)?{_NAME}"),
    # What the agent got wrong.
    Form(
        "数据库是 SQLite，不是 MySQL",
        VAGUE,
        "不是",
        r"(?<!不)是 ?[A-Za-z\d`].{0,30}不是 ?[A-Za-z\d`]|不是.{1,30}[，,] ?而?是 ?[A-Za-z\d`]",
    ),
    Form(
        "端口应该是 8081",
        VAGUE_RETORT,
        "是|应为|叫",
        r"(?:应该是|正确的.{0,8}是|应为|叫) ?[A-Za-z\d`]|是 ?(?:v?\d|/\w)",
    ),
    Form("你刚才说的端口号不对", CLEAR, "说的", r"你(?:刚才|刚刚|之前)?说的[^，,]{2,12}(?:错了|不对|有误|是错的)"),
)

CHINESE = SentenceGrammar(
    forms=_FORMS,
    reach=12,
    objection=r"^\W*(?:不[，,。！!]|不是|不行|错[，,！!]|停|等等)|不对|错了|有误|说过|说了多少|跟你说了|(?:怎么|为什么)又用",
    filler=r"^(?:(?:不对|不是|不行|不|错了|错|等等|好的?|嗯|另外|还有|你?(?:怎么|为什么)又[^，,]+)[，,。！!：:]+\s*)+",
    standing=rf"{_CLAUSE}(?:以后|今后)|永远|始终|一律|(?:这个|本)(?:项目|仓库)",
    passing=r"暂时|先不|先别|这次|本次|这一步|今天|目前|(?<!从)现在|^如果|试试|还是|还没|还要[用看]|等会|^这个|就行|即可|帮我",
    unfit=(
        r"[？?吗呢]\W*$|(.)不\1|有没有|是否|什么|怎么|如何|哪[里个些]"  # a question
        r"|可能|也许"  # a guess
        r"|(?:[，,][^，,]*){4}"  # a whole request, with commas for full stops
        r"|如图|这样|那样|[：:]$"  # the rest is elsewhere
    ),
)
