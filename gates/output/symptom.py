"""The line of a failure's output that tells what went wrong. The failure hook imports this, so it must stay light."""

from collections.abc import Iterator
from functools import lru_cache

from gates.output.causes import PASSING, SOURCE, UNFORMATTED, cause_of
from gates.patterns import any_of, holds_any

LONGEST = 200
_HEAD, _TAIL = 6000, 6000
"""Tools explain themselves at the start or the end, so a huge output costs no more than a modest one."""
_LINES_WEIGHED = 24
_ASIDE, _SUMMARY, _HEADING, _TROUBLE, _SPECIFIC, _LABELLED, _DECISIVE = range(7)
"""How much a line tells."""

_STEMS = (
    *("err", "fail", "fatal", "not ", "n't ", "no ", "unable", "denied", "refused", "invalid", "illegal", "un", "miss"),
    *("exception", "panic", "requir", "must ", "need", "already", "bad ", "timed out", "exceed", "would ", "too m"),
    *("× ", "✖ ", "diff in", "modified by", "ignored", "inconsistent", "rejected"),
)
"""Finding these is far cheaper than weighing every line. Like the patterns below, they read lower-case text."""

_IS_LABELLED = any_of(
    r"(?:error|exception|fatal|panic)\b[^:=]{0,24}:(?![=:])",
    r"^\W*(?:error|fatal|npm err)\b|\berr_[a-z]|\terror\t",
    r"^e {2,}|^e: |^[×✖✘] ",
)
_IS_LOCATED = any_of(r"^\S+\.[a-z]{1,6}:\d+: .{0,200}?\b(?:cannot|fail|unable|err)")
_IS_TROUBLE = any_of(
    r"\b(?:errors?|fail\w*|cannot|can't|could ?n[o']t|unable|not|no|invalid|missing|requires?|must|needs?)\b",
    r"\b(?:already|undefined|unexpected|unknown|unsupported|rejected|would|exceeded|inconsistent)\b",
)
_IS_SUMMARY = any_of(
    r"^\W*(?:fail(?:ed|ures?)?|errors?)\b\W*(?:\S+\s+[\d.]+s)?$|^\W*fail(?:ed)?:?\s+\S+(?: \w+| [(\[].*)?$|\.{5}failed",
    r"\b\d+ (?:fail|error|pass|problem)|^test result:|due to \S+ previous error|errors were emitted|no fixes applied",
    r"exit(?:ed with)?(?: error)? (?:code|status)|error: process completed|\*\*\* \[|could not compile",
    r"(?:task|build|command|script|validation|recipe \S+) failed|test failed, to rerun|failed to push some refs",
    r"^npm (?:err!|error) (?:code|errno|syscall|path|a complete log)",
    r"traceback \(most|:$|^(?:error|fail): \S+ \([\w.]+\)$",
    r"failed to import test module|error collecting|while importing",
)
"""True of any failure, or only the heading of one."""
_STARTS_AN_ASIDE = any_of(
    r"\W*(?:npm warn|warn(?:ing)?\b|info\b|debug\b)",
    r"\W*(?:hint:|help:|note:|usage:|to \w+ )",
    r"\W*(?:at |from \S+:\d|file \"|raise |throw |(?:for|if) \(|const \w+ =)",
    r"[+$]|> (?: |task |\S+@|\S+$)|>?[\d ]*\||>? ?\d[\d ]*│",
    r"[✓✔]|--- pass|pass\b|\W*ok\b|\S+ passed(?: +\[[\d ]+%\])?$(?<!\d passed)",
    r"\S*(?:\.(?:bashrc|zshrc|zshenv|zprofile|profile|bash_profile)|shellenv\.sh):",
)
"""In turn: warnings, advice, stack traces, echoed commands and source, passing tests, and a shell starting up."""
_MARKS_OF_AN_ASIDE = (
    *("warning:", "level=warn", "level=info", "[info]", " info [", " log [", '"level":"info"'),
    *("deprecat", "... ok", "no test files", "(pass) ", " ✓ ", " ✔ "),
)

_VOLATILE = (
    (any_of(r"^(?:\(eval\)|(?:/\S*/)?(?:ba|z|da)?sh)(?::? ?(?:eval|-c|line \d+|\d+))*: "), ""),
    (
        any_of(
            r"^(?:E {2,}|\[(?!rejected)[\w:. -]{1,30}\] |[\w-]+(?:/[\w-]+[ :]|:)[a-z][\w:-]+: |[^\w(\[<'\"`./~=$-]|= )+"
        ),
        "",
    ),
    (any_of(r'^(?:time="[^"]*" )?level=\w+ msg="(.*?)"?$'), r"\1"),
    (any_of(r"\b\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,]+(?:Z|[+-]\d\d:?\d\d)?\s*"), ""),
    (any_of(r" ?\(\d+(?:\.\d+)? ?m?s\)", r" (?:in|after) \d+(?:\.\d+)? ?m?s\b"), ""),
    (any_of(r"(?:(?<=tmp)|(?<=tmp\.))\w{6,10}\b", r"\b0x[0-9a-f]+\b"), "<id>"),
    (any_of(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", r"\b(?=[a-f]*\d)[0-9a-f]{12,}\b"), "<id>"),
    (any_of(r"(\.[a-zA-Z]{1,6})(?::\d+){1,2}\b", r"(?<=\w)\(\d+,\d+\)"), r"\1"),
    (any_of(r"(?i:\b(line|pid|process) \d+)"), r"\1 <n>"),
)
"""In turn: the shell's name, decoration or a task's name, a log's fields, times, durations, ids and line numbers."""
_JSON_MESSAGE = any_of(r'"(?:msg|message)": ?"((?:[^"\\]|\\.){8,})"')
_COLOUR = any_of(r"\x1b(?:\[[0-9;?]{0,20}[A-Za-z]|\(B)")
_PLACEHOLDER = any_of(r"<[\w ]+>|\[REDACTED[^\]]*\]|\.\.\.|…")
_WORD = any_of(r"[^\W\d]+")


def excerpt(output: str) -> str:
    """The two ends of an output, without colours."""
    if len(output) > _HEAD + _TAIL:
        head, tail = output[:_HEAD].rpartition("\n")[0], output[-_TAIL:].partition("\n")[2]
        output = f"{head or _cut(output, _HEAD)}\n{tail}"
    if "\x1b" in output:
        output = _COLOUR().sub("", output)
    is_escaped = "\n" not in output.strip() and (output.startswith(("{", '"', "[{")) or "\\n\\n" in output)
    return output.replace("\\n", "\n") if is_escaped else output.replace("\r", "\n")


@lru_cache(maxsize=256)
def normalise(line: str) -> str:
    """The line without what differs from one run to the next."""
    line = _cut(line.strip(), 4 * LONGEST)
    if line.startswith("{") and (message := _JSON_MESSAGE().search(line)):
        line = message[1]
    for pattern, replacement in _VOLATILE:
        line = pattern().sub(replacement, line)
    return " ".join(line.split())


def _cut(text: str, size: int) -> str:
    """Only between words: half a secret no longer looks like one."""
    return text if len(text) <= size else text[: size + 1].rpartition(" ")[0]


def symptom_of(output: str) -> str:
    """The telling line, normalised, or "". It is not redacted."""
    return normalise(telling_line(output))


def telling_line(output: str, harmless: str = "") -> str:
    """The line as it was printed. Lines that are also in `harmless`, a passing run's output, are passed over."""
    text = excerpt(output)
    best, most = "", _ASIDE
    for line in _suspects(text):
        weight = _weight(line)
        if weight > most and not (harmless and shows(normalise(line), harmless)):
            best, most = line, weight
            if weight == _DECISIVE:
                break
    return best or _last_words(text, harmless)


def troubling_lines(output: str) -> list[str]:
    """The few lines that look like errors, normalised, the most telling first."""
    return [normalise(line) for line in sorted(filter(_weight, _suspects(excerpt(output))), key=_weight, reverse=True)]


def is_decisive(line: str) -> bool:
    """Whether the line names a kind of trouble that lies outside the code."""
    return cause_of(line.lower()[: 2 * LONGEST]) is not None and _weight(line) == _DECISIVE


def is_a_verdict(line: str) -> bool:
    """Whether the line only says that something failed, or how many things did, as any failure might."""
    return _weight(line) <= _SUMMARY and _is_summary(line.lower())


def shows(symptom: str, output: str) -> bool:
    """Whether an output holds this symptom, whatever stands where the symptom has a placeholder or was cut."""
    pieces = [piece.strip() for piece in _PLACEHOLDER().split(symptom)]
    anchor = max(_WORD().findall(" ".join(pieces)), key=len, default="")
    if not anchor or anchor not in (text := excerpt(output)):
        return False
    lines = [line for line in dict.fromkeys(text.split("\n")) if anchor in line]
    return any(_in_order(pieces, normalise(line)) for line in lines[: 4 * _LINES_WEIGHED])


def _in_order(pieces: list[str], line: str) -> bool:
    position = 0
    for piece in pieces:
        found = line.find(piece, position)
        if found < 0:
            return False
        position = found + len(piece)
    # "not found: python" is not shown by "not found: python3".
    return not (pieces[-1][-1:].isalnum() and line[position : position + 1].isalnum())


def _suspects(text: str) -> list[str]:
    """The lines that sound like trouble, in order: the first few and the last few."""
    lines = text.split("\n")
    if len(lines) > _LINES_WEIGHED:
        lowered = text.lower()
        lines = [lines[number] for number in sorted({at for stem in _STEMS for at in _lines_with(stem, lowered)})]
    lines = [line for line in dict.fromkeys(map(str.strip, lines)) if line]
    return lines[:_LINES_WEIGHED] + lines[_LINES_WEIGHED:][-_LINES_WEIGHED:]


def _lines_with(stem: str, text: str) -> Iterator[int]:
    number = start = 0
    while start >= 0 and (found := text.find(stem, start)) >= 0:
        number += text.count("\n", start, found)
        yield number
        start = text.find("\n", found)


def _weight(line: str) -> int:
    line = line[: 2 * LONGEST].lower()
    is_aside = _is_aside(line)
    if is_aside and ("warn" not in line or "pass" in line):
        return _ASIDE
    cause = cause_of(line)
    outside = cause is not None and not cause.in_code and cause not in PASSING
    if is_aside:
        return _HEADING if outside else _ASIDE
    if cause is UNFORMATTED:  # Beside a fault in the code, that is the lesser trouble.
        return _SPECIFIC
    if outside and not (line.startswith("npm ") and _is_summary(line)):
        return _DECISIVE
    is_summary = _is_summary(line)
    if is_summary and line.endswith(":") and line.count(" ") > 4:
        return _SPECIFIC if line.startswith(("error: ", "fatal: ")) else _HEADING
    if is_summary:
        return _SUMMARY if _IS_TROUBLE().search(line) else _ASIDE
    if cause is SOURCE or _IS_LABELLED().search(line):
        return _LABELLED
    if (cause and cause not in PASSING) or _IS_LOCATED().match(line):
        return _SPECIFIC
    return _TROUBLE if cause or _IS_TROUBLE().search(line) else _ASIDE


def _is_summary(line: str) -> bool:
    return (len(line) < 100 or line.endswith(":")) and bool(_IS_SUMMARY().search(line))


def _is_aside(line: str) -> bool:
    return bool(_STARTS_AN_ASIDE().match(line)) or holds_any(line, _MARKS_OF_AN_ASIDE)


def _last_words(text: str, harmless: str) -> str:
    """A short output explains itself in words that we do not know, perhaps in another language."""
    lines = [line for line in map(str.strip, text.split("\n")) if _WORD().search(line) and line not in harmless]
    if len(lines) > 6:
        return ""
    told = (line for line in lines if len(lines) == 1 or not _is_aside(line[: 2 * LONGEST].lower()))
    return next(told, "")
