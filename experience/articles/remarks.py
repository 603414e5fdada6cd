"""What a sentence does: report trouble, doubt a fix, confirm one, explain, or only announce the next step."""

import re

_LONGEST_READ = 4000
"""People and agents come to the point early. What follows is pasted text."""

_SENTENCE = re.compile(r"(?:`[^`\n]{1,200}`|[^\n.!?。！？]|[.!?](?=[^\s*]))++[.!?。！？*]*+")
_TROUBLE = re.compile(
    r"""(?ix) (?:error|exception)s?\b | \b(?: fail(?:s|ed|ing|ure)? | crash\w* | broken? | bug | hangs | traceback )\b
    | (?:n['’]t|\bnot) \s work | 报错 | 错误 | 失败 | 崩溃 | 异常"""
)
_DOUBT = re.compile(
    r"""(?ix) \bstill \s (?:\w+\s)? (?:fail|broken|not\b|crash|happen|wrong|error|getting|seeing|the\ same|doesn|hang)
    | (?:n['’]t|\bnot) \s (?:work|fix|help) | \bsame \s (?:error|problem|issue|failure)
    | (?:还是|仍然|依然|依旧).{0,6}(?:不|没|错|失败) | 没有?(?:修好|解决|用) | 不行"""
)
_CONFIRMATION = re.compile(
    r"""(?ix) \b(?:it|that|this|everything|all|now) (?:['’]s|\ is|\ are)? \ (?:now\ |all\ )?
        (?: work(?:s|ed|ing) | fixed | (?:re)?solved | pass(?:es|ed|ing)? | green | did\ (?:it|the\ trick) )\b
    | \b(?: work(?:s|ed|ing) | fixed | (?:re)?solved | pass(?:es|ing)? | green ) \ (?:now|again|fine|great|perfectly)\b
    | ^\W*(?:(?:ok|okay|yes|yep|great|thanks)\W+)? (?: work(?:s|ed) | fixed | solved | confirmed | all\ good )
        (?:[,.!]|$)
    | \b(?:error|problem|issue|bug|crash) \ is \ (?:gone|fixed|solved|resolved)\b
    | 好了 | 可以了 | 解决了 | 成功了 | 通过了 | 正常了 | 没问题了 | 能用了"""
)
_NOT_A_STATEMENT = re.compile(
    r"(?i)[?？]\s*$|吗|如果|确保|[不未没]成功|n['’]t\b"
    r"|\b(?:not|never|until|once|when|how|why|sure|ensure|verify|check|whether|if|should|hope|get|so that|before)\b"
)
_NAMES_A_CAUSE = re.compile(
    r"""(?ix) \b(?: because | root\ cause | caused\ by | due\ to | culprit | turns\ out | that['’]s\ why
                  | which\ is\ why | the\ (?:real\ |actual\ )?(?:problem|issue|cause|reason|bug) (?:\ is|\ was|:) )
    | 因为 | 原因 | 根因 | 导致 | 由于 | 问题[出在是]"""
)
_NAMES_A_FAULT = re.compile(
    r"""(?ix) \b(?: missing | mismatch | requires | needs? | expects | wants | since | likely | blocked | stale
                  | instead\ of | no\ longer | leaks | (?:is|are|does|do|can|was)(?:n?['’]t|\ ?not) )\b
    | 缺少 | 不支持 | 不存在 | 不一致"""
)
_ANNOUNCEMENT = re.compile(
    r"""(?ix) ^\W*(?:now|next)\b(?!\ I\ (?:see|understand)) | ─{5} | 让我 | 我来 | 我先 | 接下来 | 现在我
    | \b(?: let\ me | let['’]s | i['’]ll | i\ will | i['’]m\ \w+ing | i\ need\ to\ (?:check|look|see|read) )\b"""
)


def sentences(text: str) -> list[str]:
    return [found for sentence in _SENTENCE.findall(text[:_LONGEST_READ]) if (found := sentence.strip())]


def reports_trouble(text: str) -> bool:
    return bool(_TROUBLE.search(text[:_LONGEST_READ]))


def doubts(text: str) -> bool:
    """Whether a person says that something still does not work."""
    return bool(_DOUBT.search(text))


def confirmation(text: str) -> str:
    """The sentence in which a person says that it works now, and neither asks nor demands it."""
    said = (each for each in sentences(text) if _CONFIRMATION.search(each) and not _NOT_A_STATEMENT.search(each))
    return "" if doubts(text) else next(said, "")


def explanatory(text: str) -> int:
    """2 if the text says why something happened, 1 if it says what is amiss, and otherwise 0."""
    told = substance(text)
    return 2 if _NAMES_A_CAUSE.search(told) else 1 if _NAMES_A_FAULT.search(told) else 0


def substance(text: str) -> str:
    return " ".join(each for each in sentences(text) if not announces(each))


def announces(sentence: str) -> bool:
    """As in "Let me run the tests", with no reason given. An ornamental rule says as little."""
    found = _ANNOUNCEMENT.search(sentence)
    return bool(found and not _NAMES_A_CAUSE.search(sentence) and not _NAMES_A_FAULT.search(sentence, 0, found.start()))
