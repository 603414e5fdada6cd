"""How much it means that a lesson and a prompt share a word.

Rarity is judged against programming talk in general, never against the library. Among three lessons every word is
rare, and among ten thousand about one tool none is, so counting there would make a score depend on the other lessons.
"""

from functools import cache

from recall.text.buckets import BUCKET_OF, is_tool
from recall.text.tokens import is_filler, terms, unspaced

EVERYDAY, FAMILIAR, UNUSUAL, UNIQUE = 0.25, 0.55, 0.8, 1.0

_EVERYDAY = """
    able add allow app application apply ask available back bad best better big bit break bring broken bug call came
    case cause change check code come command complete correct create current day default different down due easy edit
    end enough err error example exception exist expect explain fail failure far fatal feel file find fine finish
    first fix follow found full function get give go going good got great happen help idea implement include info
    inside issue keep kind know last late later leave left like line list little long look lot made main make many
    mean method move name need new next note number old one open out over part pass place plain point possible print
    problem project put read real reason remove result return right run said say second see seem set setup short show
    simple small start state step stop stuff support take task tell test text thing think three time today tool top
    true false try turn two type unable up update use used user using value want warning way week went whole work
    write wrong js ts py md txt src lib bin tmp usr var com org www http https
    一下 一个 一些 一直 一次 不要 不能 不会 不到 不用 不同 可以 可能 需要 应该 怎么 如何 什么 现在 已经 然后 但是 因为
    所以 如果 没有 时候 之后 之前 以后 问题 使用 进行 出现 显示 导致 无法 解决 支持 功能 实现 方法 内容 情况 结果 其他
    所有 直接 看看 今天 昨天 谢谢 继续 通过 成功 正常 只有 只是 必须 建议 注意 时间 用户 信息 系统 处理 增加 相关 对应
    自己 开始 提示 总是 老是 每次 刚才 顺便 这里 里面 上面 下面 东西 地方 默认 或者 而且 还是 知道 好像 多少 告诉
    当前 目前
"""
_FAMILIAR = """
    accept access account action address admin api argument array assert attribute auto background backend base bash
    batch behind binary block body branch browser build button cache catch character checkout child choose ci class
    clean clear cli click client clone close column comment commit compare compile component condition config confirm
    connect console constant contain container content context convert copy core count custom cut data database date
    debug declare define delete deny depend deploy describe design detail detect dev diff directory disable disk
    display doc document download drop dynamic email empty enable endpoint entry environment event execute executable
    exit export extension external extra fast feature fetch field filter flag folder force form format forward frame
    free fresh front frontend generate global group half hand handle hard head header hide high history hit hold home
    hook host html id ignore image import index init input insert install instance integration interface internal
    invalid item job join json key label language large latest layer layout length level library limit link lint
    listen live load local localhost location lock log logic login loop low machine manage manual map mark match max
    maximum memory menu merge message miss mode model modify module multiple native network null object operation
    option order origin original output override package page parameter parent parse patch path pattern permission
    pick pin plan platform plugin port post pr prefer prefix private process produce production program prompt
    property provide public pull push query raise random range reach ready receive recent record refactor reference
    refresh refuse reject release reload remote rename render replace report repository request require rerun reset
    resolve resource response restart retry review role root route row rule runner runtime safe sample save schema
    scope screen script search section select send separate server service session share shell side sign single site
    size skip slow sort source space spec specific specify split stack stage standard static status store string
    structure style suite summary switch sync syntax system tab table tag target team template temporary terminal
    thread throw timeout title token total trace track transaction tree trigger undefined unexpected unit unknown
    unsupported upgrade upload url usage valid validate variable verify version view wait watch web window worker
    workflow workspace wrap yaml yml toml sql css sh sudo enoent eacces eperm typeerror valueerror keyerror
    runtimeerror importerror attributeerror oserror syntaxerror
"""
_LISTS = ((f" {' '.join(BUCKET_OF)}", FAMILIAR), (_FAMILIAR, FAMILIAR), (_EVERYDAY, EVERYDAY))


def rarity(word: str) -> float:
    """From 0 for a filler or a version number, to `UNIQUE` for an identifier."""
    if is_filler(word):
        return 0.0
    whole, *parts = terms(word)
    if known := _listed(whole):
        return known
    if word.removeprefix("v")[:1].isdigit():
        return FAMILIAR if word.isdigit() and 3 <= len(word) <= 5 else 0.0  # A status, an error code or a port.
    if unspaced(word):
        return FAMILIAR
    if parts:
        return FAMILIAR if all(map(_listed, parts)) and not word.startswith("--") else UNIQUE
    if len(word.removeprefix("-")) == 1:
        return EVERYDAY
    return UNUSUAL if word.isalpha() and len(word) < 14 else UNIQUE


def is_name(word: str) -> bool:
    """Whether the word by itself could say what a text is about."""
    return rarity(word) >= (FAMILIAR if unspaced(word) or is_tool(word) else UNUSUAL)


def _listed(term: str) -> float:
    return _starting_with(term[:2]).get(term, 0)


@cache
def _starting_with(letters: str) -> dict[str, float]:
    """Stemming the whole of the lists, or even splitting them, would cost a hook more than all of its scoring."""
    return {
        terms((letters + rest).partition(" ")[0].rstrip())[0]: weight
        for listed, weight in _LISTS
        for rest in listed.split(f" {letters}")[1:]
    }
