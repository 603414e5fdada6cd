"""A person's own sentences, apart from the logs, code and documents pasted around them."""

import re

EDGE = 2000
"""People comment above or below what they paste, so only this much of each end of a message is read."""
LONGEST_SENTENCE = 300
LONGEST_REMARK = 1200
LONGEST_ASIDE = 60

_SENTENCE_END = r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\.\.\.)\s+|(?<=[。！？])"
_BULLET = r"^(?:[-*•]|\d{1,2}[.)、])\s+"
_HEADING = r"(?m)^#{1,4} \S"
_PASTED_LINE = r"""(?ix)
        ^(?: \s{4} | \t | \s*(?:[>$#|<{}\[+@│⎿●⏺✗✘×❯›•]|//|/\*|--) )   # indented, quoted, a prompt, code, markup
      | ^\s*(?:npm\s)?(?:\w*(?:error|exception|warning)|warn|err!|fatal|hint|info|debug|help|错误|警告)\s?[:：\[]
      | ^\s*(?-i:[A-Z]{4,5}|E|npm\s(?:ERR!|WARN|error|warn))\s(?<!NEVER\s)(?<!STOP\s)(?<!DONT\s)   # a log level
      | \d\d:\d\d:\d\d | \.\w{1,4}:\d+ | ^\s*\d+:\d+\s                 # a time, a place in a file
      | ^\s*(?:echo|rem)\s | [;{}]\s*$                                 # a line of a script
"""


def is_chinese(text: str) -> bool:
    return not text.isascii() and any("\u4e00" <= character <= "\u9fff" for character in text)


def edges(text: str) -> str:
    return text if len(text) <= 2 * EDGE else f"{text[:EDGE]}\n{text[-EDGE:]}"


def is_document(text: str) -> bool:
    """A plan, a review or a command's template: its many do's and don'ts belong to one task."""
    return re.search(_HEADING, text[:EDGE]) is not None or sum(map(len, _own_lines(text))) > LONGEST_REMARK


def is_aside(text: str) -> bool:
    """One short sentence, which has no room for both a task and that task's own do's and don'ts."""
    return len(text) <= LONGEST_ASIDE and len(sentences(text)) == 1 and not re.search(r"[,;，；]| and ", text)


def sentences(text: str) -> list[str]:
    parts = (part.strip() for line in _own_lines(text) for part in re.split(_SENTENCE_END, re.sub(_BULLET, "", line)))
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
        if line.strip() and not re.search(_PASTED_LINE, line):
            lines.append(line.strip())
    return lines
