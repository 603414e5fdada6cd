"""The part of a command's output in which to look for a known symptom."""

from collections.abc import Iterator

from gates.output.symptom import excerpt

TROUBLE = (
    *("err", "fail", "fatal", "exception", "not ", "n't ", "no ", "unable", "denied", "refused", "invalid", "illegal"),
    *("unknown", "unrecogni", "unsupported", "missing", "panic", "错误", "失败", "找不到", "未找到"),
)
_BURIED = ("rror", "RROR", "atal", "not found")
"""Each costs a pass over a huge output, so the middle of one is searched for only these."""
_LONG_OUTPUT = 10_000
_MOST_LINES = 120
_LAST_LINES = 12
_LONGEST_LINE = 600
_NO_DIGITS = str.maketrans("", "", "0123456789")


def sounds_wrong(output: str) -> bool:
    """Whether any word near the ends of an output speaks of trouble. Most outputs end the hook here."""
    return _sounds_wrong(excerpt(output))


def worth_reading(output: str) -> Iterator[str]:
    """The lines at its ends and then, of an output so long that those leave some out, the errors in its middle."""
    lines = _distinct(excerpt(output).split("\n"))
    if len(lines) > _MOST_LINES:
        lines = [line for line in lines if _sounds_wrong(line)][-_MOST_LINES:] + lines[-_LAST_LINES:]
    yield "\n".join(lines)
    if len(output) >= _LONG_OUTPUT:
        yield "\n".join(_distinct([excerpt(line) for line in _marked_lines(output)]))


def _sounds_wrong(text: str) -> bool:
    lowered = text.lower()
    return any(word in lowered for word in TROUBLE)


def _distinct(lines: list[str]) -> list[str]:
    """The lines, without those that repeat another but for its numbers, as progress reports do."""
    return list({line.translate(_NO_DIGITS): line for line in lines if line.strip()}.values())


def _marked_lines(output: str) -> list[str]:
    lines = []
    for mark in _BURIED:
        at = output.find(mark)
        for _ in range(_MOST_LINES):
            if at < 0:
                break
            before, after = output[max(at - _LONGEST_LINE, 0) : at], output[at : at + _LONGEST_LINE].partition("\n")[0]
            lines.append(before.rpartition("\n")[2] + after)
            at = output.find(mark, at + len(after))
    return lines
