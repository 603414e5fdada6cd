"""A person's own sentences, apart from the logs, code and documents pasted around them."""

import re

EDGE = 2000
"""People comment above or below what they paste, so only this much of each end of a message is read."""
LONGEST_SENTENCE = 300
LONGEST_REMARK = 1200

_HAN = re.compile(r"[\u4e00-\u9fff]")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\.\.\.)\s+|(?<=[。！？])")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)、])\s+")
_HEADING = re.compile(r"^#{1,4} \S", re.MULTILINE)
_PASTED_LINE = re.compile(
    r"""^(?: \s{4} | \t | \s*(?:[>$#|<{}\[+@│⎿●⏺✗✘×❯›•]|//|/\*|--) )   # indented, quoted, a prompt, code, markup
      | ^\s*(?:npm\s)?(?:\w*(?:error|exception|warning)|warn|err!|fatal|hint|info|debug|help|错误|警告)\s?[:：\[]
      | ^\s*(?-i:[A-Z]{4,5}|E|npm\s(?:ERR!|WARN|error|warn))\s(?<!NEVER\s)(?<!STOP\s)(?<!DONT\s)   # a log level
      | \d\d:\d\d:\d\d | \.\w{1,4}:\d+ | ^\s*\d+:\d+\s                 # a time, a place in a file
      | [;{}]\s*$""",
    re.IGNORECASE | re.VERBOSE,
)


def is_chinese(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


def is_document(text: str) -> bool:
    """A plan, a review or a command's template: its many do's and don'ts belong to one task."""
    return _HEADING.search(text, 0, EDGE) is not None or sum(map(len, _own_lines(text))) > LONGEST_REMARK


def sentences(text: str) -> list[str]:
    parts = (part.strip() for line in _own_lines(text) for part in _SENTENCE_END.split(_BULLET.sub("", line)))
    found = (part[1:-1] if part.startswith("(") and part.endswith(")") else part for part in parts)
    return [sentence for sentence in found if 0 < len(sentence) <= LONGEST_SENTENCE]


def _own_lines(text: str) -> list[str]:
    if len(text) <= 2 * EDGE:
        return _unfenced(text, fenced=False)
    head = text[:EDGE].rpartition("\n")[0]
    tail = text[-EDGE:].partition("\n")[2]
    return _unfenced(head, fenced=False) + _unfenced(tail, fenced=text.count("```", 0, -len(tail) or None) % 2 == 1)


def _unfenced(text: str, *, fenced: bool) -> list[str]:
    lines = []
    for line in text.replace("’", "'").splitlines():
        if line.count("```") % 2:
            before, _, after = line.partition("```")
            line, fenced = after if fenced else before, not fenced
        elif fenced:
            continue
        if line.strip() and not _PASTED_LINE.search(line):
            lines.append(line.strip())
    return lines
