"""A manuscript as Markdown. What a session said stays text: it is only ever shown as code or escaped."""

import re
from collections.abc import Sequence
from itertools import groupby

from experience.articles.manuscript import CITATION, GAP, SECTIONS, Dossier, Flaw, Manuscript, in_language
from experience.articles.proof import Caveat
from experience.articles.records import RecordKind, SourceRecord
from experience.textfile import visible

_LINE = ("line {}", "第 {} 行")
_RESENT = ("added afterwards", "事后补充")
_BRACKETS = ("({})", "（{}）")
_SOURCES = {
    RecordKind.PERSON: ("The user", "用户"),
    RecordKind.AGENT: ("The agent", "智能体"),
}
_UNSUPPORTED_CAUSE = (
    "Neither a tool result nor the user is cited for this, so the cause is not established.",
    "以上说法没有引用工具结果或用户的话，根因尚未得到证实。",
)
_CAVEATS = {
    Caveat.GUESS: (
        "The records show that the pass came after this change, but do not single it out as what mended the failure.",
        "记录只表明通过发生在这项改动之后，不能认定正是它解决了问题。",
    ),
    Caveat.OTHER_COMMAND: (
        "What passed is not quite the command that failed, so it proves only as much as it covers.",
        "通过的命令与失败的命令不完全相同，因此只能证明它覆盖到的部分。",
    ),
    Caveat.PIPED: (
        "A pipe hid the exit status, so the evidence is only that the error no longer shows.",
        "管道掩盖了退出码，所以证据只是错误不再出现。",
    ),
    Caveat.TEST_CHANGED: (
        "A test was edited between the failure and the pass.",
        "从失败到通过之间，测试本身被修改过。",
    ),
    Caveat.EARLIER_CHANGES: (
        "What was tried before may still have been in place, and may be a part of the fix.",
        "此前尝试的改动可能仍然有效，也可能是修复的一部分。",
    ),
}
_PROBLEM = ("Problem {}", "问题 {}")
_FOOTNOTE = (
    "Line numbers refer to the session's transcript. Every quotation was checked against it, and private details were "
    "replaced by marks such as `<path>`.",
    "行号指会话记录中的位置。每处引文都已与记录核对，隐私信息已替换为 `<path>` 等标记。",
)
_LESSONS = ("Related lessons (`experience show ID`):", "相关经验（`experience show ID`）：")
_KEY_SECTIONS = {"symptom": "problem", "solution": "action", "verification": "success"}
_NEXT_BLOCK = re.compile(r"\n(?=[ ]*(?:$|[#>|]|```|~~~|[-*+] |\d+[.)] |\[c\d+\][ ]*$))|\Z", re.MULTILINE)
"""Where a paragraph or a list's item ends."""
_CODE_OR_CITATION = re.compile(rf"{CITATION.pattern}|(?<!\\)(`++)[^\n]{{1,1000}}?\2")
_CODE_OR_PROSE = re.compile(r"(?P<code>(?P<ticks>`++)[\s\S]{1,8000}?(?P=ticks))|[^`]+|`+")


def render(manuscript: Manuscript, dossier: Dossier, lessons: Sequence[tuple[str, str]]) -> str:
    language = manuscript.language
    parts = [f"# {' '.join(manuscript.title.split())}"]
    for name, headings in SECTIONS.items():
        body = _with_evidence(manuscript, dossier, name)
        parts += [f"## {in_language(headings, language)}", _expanded(body, dossier, language)]
    parts.append("---")
    if lessons:
        parts += [in_language(_LESSONS, language), "\n".join(f"- {name}: {escaped(title)}" for name, title in lessons)]
    parts.append(f"*{in_language(_FOOTNOTE, language)}*")
    return visible("\n\n".join(parts)) + "\n"


def code(text: str) -> str:
    text = " ".join(text.split())
    ticks = _longer_ticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def escaped(text: str) -> str:
    """Prose that can open no tag, link, image or heading. Its code spans and emphasis stay."""

    def tamed(match: re.Match[str]) -> str:
        return match[0] if match["code"] else re.sub(r"[\\`<\[\]]|^[#>]|^~(?=~~)", r"\\\g<0>", match[0])

    return _CODE_OR_PROSE.sub(tamed, " ".join(text.split()))


def unquoted(text: str) -> str:
    """Escaped, and without the double quotation marks that would present a part of it as evidence."""
    return escaped(re.sub('["“”「」]', "'", text))


def _with_evidence(manuscript: Manuscript, dossier: Dossier, section: str) -> str:
    """The reader always gets to see the three key cards, and is told when a cause rests on none."""
    body = manuscript.sections[section].strip()
    kinds = {dossier.record(card).kind for card in CITATION.findall(body) if card in dossier.cards}
    if section == "cause" and kinds <= {RecordKind.AGENT}:
        return f"{body}\n\n{in_language(_UNSUPPORTED_CAUSE, manuscript.language)}"
    if section not in _KEY_SECTIONS:
        return body
    shown = {_quoted_card(line) for text in manuscript.sections.values() for line in text.splitlines()}
    added = []
    for number, problem in enumerate(manuscript.problems, 1):
        card, below = getattr(problem, _KEY_SECTIONS[section]), []
        if card not in shown and f"[{card}]" in body:
            body = _quoted_where_cited(body, card)
        elif card not in shown:
            below.append(f"[{card}]")
        shown.add(card)
        if section == "verification":
            below += (in_language(_CAVEATS[caveat], manuscript.language) for caveat in _caveats(problem, dossier))
        if below and len(manuscript.problems) > 1:  # Or it would be read as a part of the last problem.
            below.insert(0, f"### {in_language(_PROBLEM, manuscript.language).format(number)}")
        added += below
    return "\n\n".join([body, *added])


def _quoted_where_cited(body: str, card: str) -> str:
    """The text, with the card's quotation right after the paragraph or the list's item that first cites it."""
    end = _NEXT_BLOCK.search(body, body.index(f"[{card}]"))
    assert end is not None
    return f"{body[: end.start()]}\n[{card}]{body[end.start() :]}"


def _caveats(problem: Flaw, dossier: Dossier) -> tuple[Caveat, ...]:
    proof = dossier.proof(problem)
    return proof.caveats if proof and dossier.record(problem.success).kind is not RecordKind.PERSON else ()


def _expanded(body: str, dossier: Dossier, language: str) -> str:
    """A citation on a line of its own becomes the quotation; within a sentence, its line number."""

    def reference(match: re.Match[str]) -> str:
        if match[1] not in dossier.cards:
            return match[0]
        return in_language(_BRACKETS, language).format(_where(dossier.record(match[1]), language))

    parts: list[str] = []
    for is_quotation, run in groupby(body.split("\n"), key=lambda line: _quoted_card(line) in dossier.cards):
        if is_quotation:
            for card in map(_quoted_card, run):
                parts.append(_quotation(dossier.cards[card].quote, dossier.record(card), language, "".join(parts[-1:])))
        elif prose := "\n".join(run).strip("\n"):
            parts.append(_CODE_OR_CITATION.sub(reference, prose))
    return "\n\n".join(parts)


def _quoted_card(line: str) -> str:
    alone = CITATION.fullmatch(line.strip())
    return alone[1] if alone else ""


def _quotation(quote: str, record: SourceRecord, language: str, before: str) -> str:
    """It says where it stands, unless the sentence `before` it has."""
    if record.kind in _SOURCES:
        source = in_language(_SOURCES[record.kind], language) + in_language((", ", "，"), language)
        lines = [
            escaped(line.lstrip("# ")) for line in quote.replace(GAP, "…").split("\n") if not line.startswith("```")
        ]
        return "\n".join(f"> {line}".rstrip() for line in [*lines, "", f"— {source}{_where(record, language)}"])
    quote = _with_its_file(quote, record.text) if record.kind is RecordKind.EDIT else quote
    fence = _longer_ticks(quote, 3)
    block = f"{fence}{'diff' if record.kind is RecordKind.EDIT else 'text'}\n{quote.strip(chr(10))}\n{fence}"
    where = _where(record, language)
    places = re.findall(in_language(_LINE, language).format(r"\d+"), before.rpartition("\n")[2])
    is_placed = set(places) == {where} and not before.endswith("*")
    return block if is_placed else f"{block}\n\n*{in_language(_BRACKETS, language).format(where)}*"


def _with_its_file(quote: str, edit: str) -> str:
    """A piece of a diff, under the name of the file that it is from."""
    start = edit.find(quote.strip().partition("\n")[0])
    names = re.findall(r"(?m)^[^-+@\s].*", edit[: max(start, 0)].rpartition("\n")[0])
    return f"{names[-1]}\n{quote}" if names and quote.startswith(("-", "+", " ", "\t")) else quote


def _where(record: SourceRecord, language: str) -> str:
    return in_language(_LINE, language).format(record.line) if record.line.isdigit() else in_language(_RESENT, language)


def _longer_ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
