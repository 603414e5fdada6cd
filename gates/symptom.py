"""The line of a failure's output that tells what went wrong.

The failure hook imports this, so it needs only `re`, and patterns are compiled when they are first used.
"""

import re
from collections.abc import Iterator
from functools import cache

from gates.causes import PASSING, SOURCE, UNFORMATTED, cause_of

LONGEST = 200
_HEAD, _TAIL = 6000, 6000
"""Tools explain themselves at the start or the end, so a huge output costs no more than a modest one."""
_LINES_WEIGHED = 24

_STEMS = (
    *("err", "fail", "fatal", "not ", "n't ", "no ", "unable", "denied", "refused", "invalid", "illegal", "un", "miss"),
    *("exception", "panic", "requir", "must ", "need", "already", "bad ", "timed out", "exceed", "would ", "too m"),
    *("× ", "✖ ", "diff in", "modified by", "ignored", "inconsistent"),
)
"""Finding these is far cheaper than weighing every line."""

_LABELLED = r"(?:error|exception|fatal|panic)\b[^:=]{0,24}:(?![=:])|\berr_[a-z]|^\W*(?:error|fatal|npm err)\b|^e {2,}|^e: |^[×✖✘] |\terror\t"
_TROUBLE = (
    r"\b(?:errors?|fail\w*|cannot|can't|could ?n[o']t|unable|not|no|invalid|missing|requires?|must|needs?|already"
    r"|undefined|unexpected|unknown|unsupported|would|exceeded|inconsistent)\b"
)
_LOCATED = r"\S+\.[a-z]{1,6}:\d+: (?:\S+ ){0,30}?(?:cannot|fail|unable|err)"
_SUMMARY = (
    r"^\W*(?:fail(?:ed|ures?)?|errors?)\b\W*(?:\S+\s+[\d.]+s)?$|\b\d+ (?:fail|error|pass|problem)|traceback \(most"
    r"|exit(?:ed with)?(?: error)? (?:code|status)|(?:task|build|command|validation|recipe \S+) failed|\*\*\* \["
    r"|^npm (?:err!|error) (?:code|errno|syscall|path|a complete log)|due to \S+ previous error|:$"
    r"|^\W*fail(?:ed)?:? +\S+(?: \w+| [(\[].*)?$|error: process completed|could not compile|\.{5}failed|no fixes applied"
    r"|errors were emitted|test failed, to rerun|script failed|^test result:"
)
"""True of any failure, or only the heading of one."""
_ASIDE = (
    r"^\W*(?:npm warn|warn(?:ing)?\b|hint:|help:|note:|info\b|debug\b|usage:|at |to \w+ |from \S+:\d|file \"|raise |throw |ok\b)"
    r"|^(?:[✓✔+$]|> (?: |task |\S+@|\S+$)|--- pass|pass\b|>?[\d ]*\||>? ?\d[\d ]*│)|\bwarning:|level=(?:warn|info)|no test files|deprecat"
)
"""Warnings, hints, stack frames, echoed source and passing tests."""

_VOLATILE = (
    (r"^(?:\(eval\)|(?:/\S*/)?(?:ba|z|da)?sh)(?::? ?(?:eval|-c|line \d+|\d+))*: ", ""),
    (r"^(?:E {2,}|\[[\w:. -]{1,30}\] |[^\w(\[<'\"`./~-]+)+", ""),
    (r'^(?:time="[^"]*" )?level=\w+ msg="(.*?)"?$', r"\1"),
    (r"(?<=tmp)[\w]{6,10}\b|(?<=tmp\.)\w{6,10}\b", "<id>"),
    (r"\b\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,]+(?:Z|[+-]\d\d:?\d\d)?\s*", ""),
    (r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]+\b|\b(?=[a-f]*\d)[0-9a-f]{12,}\b", "<id>"),
    (r"(\.[a-zA-Z]{1,6})(?::\d+){1,2}\b|(?<=\w)\(\d+,\d+\)", r"\1"),
    (r"(?i)\b(line|pid|process) \d+", r"\1 <n>"),
    (r" ?\(\d+(?:\.\d+)? ?m?s\)| (?:in|after) \d+(?:\.\d+)? ?m?s\b", ""),
    (r"\s+", " "),
)

_RED = (
    r"(?m)^(?:--- FAIL|FAIL(?:ED)?\b|npm (?:ERR!|error) |g?make(?:\[\d\])?: \*\*\*|\W?ELIFECYCLE|\W?ERR_[A-Z]|\[ERROR\] )"
    r"|^(?:BUILD|Build|\*\* \w+) FAIL|^test result: FAILED|^error: .*exited with code|^\[\S+\] ERROR task failed"
    r"|(?:^ {0,8}|[,:=|(] {1,8}|Found |Files  |Tests  )[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?)\b(?! [a-hj-z])"
    r"|\b(?:Failures|Failed|Errors): +[1-9]"
)
"""A runner's own verdict."""
_ALARM = (
    r"(?m)^ ?(?:(?:error|fatal|panic|Error|ERROR|FATAL)(?:\[\w+\])?: |[\w.]+(?:Error|Exception)(?: \[\w+\])?: |\*\* \("
    r"|\S+(?::| -) (?:fatal )?error\b|\S+\.go:\d+:\d+: )"
)
"""An error that a green run may have logged on its way."""
_GREEN = r"(?m)\b0 (?:fail|errors)|\b\d+ pass|^ok\b|^PASS|^OK\b|(?i:\bsuccess|\bsucceeded)|\bFinished\b"
_COMPLAINT = r"(?m)^(?:/[\w/]{1,20}/)?(\(eval\)|[\w.+-]{2,20})(?::\d+)?: .{1,300}"
_SHELLS = frozenset({"(eval)", "sh", "bash", "zsh", "dash", "fish"})
_ONLY_SHOWS = (
    r"(?:cd [^&;\n]{1,300}(?:&&|;|\n)\s*)?(?:cat|head|tail|sed|awk|nl|less|[ef]?grep|rg|find|ls|jq|echo|diff|for|journalctl"
    r"|git (?:-C \S+ )?(?:log|diff|show|grep|blame)|gh (?:run|pr|issue|api)|\S+ (?:compose )?logs)\b"
)
"""What such a command prints is somebody else's text, so errors in it are not its own."""


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def excerpt(output: str) -> str:
    """The two ends of an output, without colours."""
    if len(output) > _HEAD + _TAIL:
        output = output[:_HEAD].rpartition("\n")[0] + "\n" + output[-_TAIL:].partition("\n")[2] or output[:_HEAD]
    if "\x1b" in output:
        output = _pattern(r"\x1b\[[0-9;?]{0,20}[A-Za-z]").sub("", output)
    is_escaped = "\n" not in output.strip() and (output.startswith(("{", '"', "[{")) or "\\n\\n" in output)
    return output.replace("\\n", "\n") if is_escaped else output.replace("\r", "\n")


def normalise(line: str) -> str:
    """The line without what differs from one run to the next: the shell's name, times, ids and line numbers."""
    line = line.strip()[: 4 * LONGEST]
    for pattern, replacement in _VOLATILE:
        line = _pattern(pattern).sub(replacement, line)
    return line.strip()


def symptom_of(output: str) -> str:
    """The telling line, normalised, or "". It is not redacted, and so not cut either: half a secret is hard to spot."""
    return normalise(telling_line(output))


def telling_line(output: str, harmless: str = "") -> str:
    """The line as it was printed. Lines that are also in `harmless`, a passing run's output, are passed over."""
    text = excerpt(output)
    best, most = "", 0
    for line in _suspects(text):
        weight = _weight(line.lower()[: 2 * LONGEST])
        if weight > most and not (harmless and shows(normalise(line), harmless)):
            best, most = line, weight
            if weight == _DECISIVE:
                break
    return best or _last_words(text, harmless)


def troubling_lines(output: str) -> list[str]:
    """The few lines that look like errors, normalised, the most telling first."""
    weighed = [(_weight(line.lower()[: 2 * LONGEST]), line) for line in _suspects(excerpt(output))]
    return [normalise(line) for weight, line in sorted(weighed, key=lambda each: -each[0]) if weight]


def shows(symptom: str, output: str) -> bool:
    """Whether an output holds this symptom, whatever stands where the symptom has a placeholder or was cut."""
    pieces = [piece.strip() for piece in _pattern(r"<[\w ]+>|\[REDACTED[^\]]*\]|\.\.\.|…").split(symptom)]
    words = symptom and _pattern(r"[^\W\d]+").findall(" ".join(pieces))
    if not words:
        return False
    anchor = max(words, key=len)
    text = excerpt(output)
    if anchor not in text:
        return False
    lines = [line for line in dict.fromkeys(text.split("\n")) if anchor in line]
    return any(_in_order(pieces, normalise(line)) for line in lines[: 4 * _LINES_WEIGHED])


def hides_failure(command: str, output: str) -> bool:
    """Whether a command that the host called ok failed behind a pipe, a `;` or an `||`."""
    return ("|" in command or ";" in command or "\n" in command) and reports_failure(command, output)


def reports_failure(command: str, output: str) -> bool:
    """Whether the output itself says that the command failed. Most calls pass through here, so it gives up early."""
    if _complains(command, output[:300]) or (
        len(output) > 300 and _complains(command, output[-300:].partition("\n")[2])
    ):
        return True
    if only_shows(command):
        return False
    text = output if len(output) < 4000 else output[:1000] + "\n" + output[-3000:].partition("\n")[2]
    lowered = text.lower()
    if (
        "fail" in lowered
        or "err" in lowered
        or "fatal" in lowered
        or "**" in text
        or "exception" in lowered
        or ".go:" in text
    ):
        text = excerpt(text)
        if _pattern(_RED).search(text):
            return True
        if alarm := _pattern(_ALARM).search(text):
            return not _pattern(_GREEN).search(text, alarm.start())
    return _starts_or_ends_badly(text.strip())


def _starts_or_ends_badly(text: str) -> bool:
    first, last = text[: 2 * LONGEST].partition("\n")[0].lower(), text[-LONGEST:].rpartition("\n")[2].lower()
    if "diff in" in first or "format" in last or "code style" in last:
        return UNFORMATTED in (cause_of(first), cause_of(last))
    is_decisive = len(text) < 1000 and cause_of(first) is not None and _weight(first) == _DECISIVE
    return is_decisive and not _pattern(_GREEN).search(text)


def sounds_green(output: str) -> bool:
    """Whether a runner says, near the end of its output, that things passed."""
    return bool(_pattern(_GREEN).search(output[-1000:]))


def only_shows(command: str) -> bool:
    """Whether the command starts by printing somebody else's text, as `cat`, `grep` and `git log` do."""
    return bool(_pattern(_ONLY_SHOWS).match(command))


def _complains(command: str, text: str) -> bool:
    """The shell, or a program that the command names, says `name: what went wrong`."""
    if ": " not in text:
        return False
    for line in _pattern(_COMPLAINT).finditer(text):
        speaker = line[1]
        if speaker in _SHELLS or (f"{speaker} " in command and "." not in speaker):
            cause = cause_of(line[0])
            if cause is not None and not cause.in_code and cause not in PASSING:
                return True
    return False


def _in_order(pieces: list[str], line: str) -> bool:
    position = 0
    for piece in pieces:
        found = line.find(piece, position)
        if found < 0:
            return False
        position = found + len(piece)
    # "not found: python" is not shown by "not found: python3".
    return not (pieces[-1][-1:].isalnum() and line[position : position + 1].isalnum())


def _suspects(text: str) -> Iterator[str]:
    """The lines that sound like trouble, in order: the first few and the last few."""
    lines = text.split("\n")
    if len(lines) > _LINES_WEIGHED:
        lowered = text.lower()
        numbers: set[int] = set()
        for stem in _STEMS:
            number = start = 0
            while (found := lowered.find(stem, start)) >= 0:
                number += lowered.count("\n", start, found)
                numbers.add(number)
                start = lowered.find("\n", found)
                if start < 0:
                    break
        lines = [lines[number] for number in sorted(numbers)]
    lines = [line for line in dict.fromkeys(map(str.strip, lines)) if line]
    yield from lines[:_LINES_WEIGHED]
    yield from lines[_LINES_WEIGHED:][-_LINES_WEIGHED:]


_DECISIVE = 6


def _weight(line: str) -> int:
    cause = cause_of(line)
    outside = cause is not None and not cause.in_code
    if _pattern(_ASIDE).search(line):
        return 2 if outside and "warn" in line else 0
    is_summary = (len(line) < 100 or line.endswith(":")) and _pattern(_SUMMARY).search(line)
    if outside and cause not in PASSING and not (is_summary and line.startswith("npm ")):
        return _DECISIVE
    if is_summary:
        is_a_heading = line.endswith(":") and line.count(" ") > 4
        return 2 if is_a_heading else 1 if _pattern(_TROUBLE).search(line) else 0
    if cause is SOURCE or _pattern(_LABELLED).search(line):
        return 5
    if (cause and cause not in PASSING) or _pattern(_LOCATED).match(line):
        return 4
    return 3 if cause or _pattern(_TROUBLE).search(line) else 0


def _last_words(text: str, harmless: str) -> str:
    """A short output explains itself in words that we do not know, perhaps in another language."""
    lines = [line for line in map(str.strip, text.split("\n")) if any(map(str.isalpha, line)) and line not in harmless]
    told = [line for line in lines if not _pattern(_ASIDE).search(line.lower()[: 2 * LONGEST])]
    return told[0] if told and len(lines) <= 6 else lines[0] if len(lines) == 1 else ""
