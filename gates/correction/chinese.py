"""How Chinese states a rule or a fact."""

import re

from gates.correction.grammar import CLEAR, EXPLICIT, RETORT, STRONG, VAGUE, Form, SentenceGrammar

_CLAUSE = r"(?:^|[，,；;：:\s])(?:请你?|你|也|还有|另外|但是?|千万|注意|记得)*"
_HERE = r"(?:我们|咱们|(?:这个|本|该|我们的?)(?:项目|仓库|团队|工程|代码库|公司)[里中]?)"
_ORDER = r"(?:不要|别|不能|不准|不许|要|必须|请|记得|都|一律|统一|先|用)"
_DONT = r"(?:不要|(?<![分区特类级识个性告])别(?![的人名了])|不准|不许|禁止|严禁|不应该|不允许)(?![了有])"
"""别 is also the end of words such as 分别, and the start of 别的."""
_NO_DEED = r"(?!担心|着?急|客气|紧|管|忘|看|找|停|改了|再?[这那]|.{1,2}[它这那](?!么多))"
_NAME = r" ?[A-Za-z`@]"

_FORMS = (
    # 以后提交信息都用英文写
    Form(
        EXPLICIT,
        "以后|今后|往后|从现在",
        rf"{_CLAUSE}(?:以后|今后|往后|从现在(?:开始|起))(?!再[说看做改]|有空|还?会|还要).{{0,20}}(?:{_ORDER}|回[答复])..",
    ),
    # 永远不要直接推送到主分支。我们项目用的是 pnpm
    Form(
        STRONG,
        "永远|绝对|始终|一律|统一|记|我们|咱们|项目|仓库|团队|工程|代码库|公司",
        rf"(?:永远|绝对|始终|一律|统一)(?:{_DONT}|不能|要|使?用)..|{_CLAUSE}(?:记住|切记)(?!密码|了).{{4}}"
        rf"|{_CLAUSE}{_HERE}(?:这里|这边)?(?:一直|都|只|不|是)*(?:(?:使?用|采用)(?:的是)?{_NAME}|{_DONT})",
    ),
    # 不要硬编码密钥。每次改完都要跑一遍测试。请用中文回答
    Form(
        VAGUE,
        "不|别|禁|每次|前|用",
        rf"{_DONT}{_NO_DEED} ?(?:[a-z]+ )?[\u4e00-\u9fff].|不能(?:手动|直接).|用[中英]文"
        r"|(?:每次.{0,20}|[^目当之以]之?前)(?:都要|要先|必须|记得)..",
    ),
    # 不要用 lodash。用 uv 而不是 pip
    Form(CLEAR, "用", rf"{_DONT}再?使?用{_NAME}|用{_NAME}.{{0,30}}(?:而不是|而非|不是|代替|不用){_NAME}"),
    # 不对，这里要用 pnpm。错了，应该是 8081
    Form(
        RETORT,
        "用|是|应为",
        rf"{_CLAUSE}(?:这里|这边)?(?:应该|要|得|必须|改)?使?用{_NAME}|^(?!应该).{{2,}}(?:是|应为) ?[A-Za-z\d`/]",
    ),
)

_GLOSSES = (
    (r"除非", ", unless "),
    (r"未经.{0,4}(?:允许|同意|确认|许可)", " unless asked, "),
    (r"如果|之前|之后|的时候", " when "),
    (rf"(?:{_DONT}|不能|切勿|不(?=用))再?|而不是|而非|不是", ", never "),
    (r"直接|手动|自动|擅自|随便|[了吧]|下的文件|文件(?!夹)", " "),
    (r"强制?推送?", " force push "),
    (r"推送?", " push "),
    (r"(?<=push ) *[到至]", " to "),
    (r"提交(?:代码)?", " commit "),
    (r"运行|执行", " run "),
    (r"使?用(?:的是)?", " use "),
    (r"修改|编辑|改动?|动", " edit "),
    (r"目录|文件夹", " folder "),
    (r"主分支", " main or master "),
    (r"或者?|和|、", " or "),
    (r"[，；：]", ", "),
    (r" *[。！]", ". "),
    (r"(?<=[\u4e00-\u9fff])(?=[!-~])(?![.,])|(?<=[!-~])(?=[\u4e00-\u9fff])", " "),
)


def glossed(text: str) -> str:
    """With English for the few words that say what is forbidden, so that one parser reads both languages."""
    for pattern, english in _GLOSSES:
        text = re.sub(pattern, english, text)
    return re.sub(" +", " ", text)


CHINESE = SentenceGrammar(
    forms=_FORMS,
    reach=12,
    objection=r"^\W*(?:不[，,。！!]|不是|不行|错[，,！!]|停|等等)|不对|错了|有误|说过|说了多少|跟你说了|(?:怎么|为什么)又用",
    filler=r"^(?:(?:不对|不是|不行|不|错了|错|等等|好的?|嗯|另外|还有|你?(?:怎么|为什么)又[^，,]+)[，,。！!：:]+\s*)+",
    standing=rf"{_CLAUSE}(?:以后|今后|往后|从现在|记住|切记|{_HERE})|(?:这个|本)(?:项目|仓库)|这里要?用",
    habitual=r"永远|绝对|始终|一律|统一|每次",
    said_before=r"说过|说了多少|跟你说了|(?:怎么|为什么)又",
    passing=r"暂时|先不|先别|这次|本次|这一步|今天|目前|(?<!从)现在|^如果|试试|还是|还没|还要[用看]|等会|^这个|就行|即可|帮我",
    unfit=(
        r"[？?吗呢]\W*$|(.)不\1|有没有|是否|什么|怎么|如何|哪[里个些]"  # a question
        r"|可能|也许"  # a guess
        r"|(?:[，,][^，,]*){4}"  # a whole request, with commas for full stops
        r"|如图|这样|那样|[：:]$"  # the rest is elsewhere
    ),
)
