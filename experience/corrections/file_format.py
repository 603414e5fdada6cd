"""The format of corrections.md: written strictly, one line each, and read as other tools really write it."""

import hashlib
import json
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import takewhile

from attrs import astuple, evolve, field, frozen

from experience.corrections import stamps
from experience.lessons.lesson import Correction

_START = re.compile(r"(.{0,64}?)用户纠正\**\s?[:：]")
_RESPONSE = re.compile(r"[|｜]\s{0,4}\**代理回应\**\s?[:：]")
_CORRECTED = re.compile(r"[|｜]\s{0,4}\**纠正后\**\s?[:：]")
_CONTEXT = re.compile(r"[\[【]上下文\s?[:：]\s*")
_CONTEXT_END = re.compile(r"\s*[\]】]")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}m")
_BULLET = re.compile(r"^\s*(?:[-*+•]|\d{1,4}[.)])\s")
_DECORATION = re.compile(r"\s*(?:$|#|<!--|[-=*_]{3,}\s*$)")

# Markdown's own character references keep a field on its line. A backslash escape would misread another tool's C:\new.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffd]|&(?=#)|^\s|\s\Z|[|｜](?=\s*\**(?:代理回应|纠正后))|[\[【](?=上下文)"
)
_REFERENCE = re.compile(r"&#(\d{1,5});")
_UNSAFE_IN_JSON = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffd]")
_LOOSE_PAIR = re.compile(r"""\s*['"]?([\w.-]+)['"]?\s*[:：=](.*)""", re.DOTALL)
UNDECODABLE = re.compile(r"[\x00\udc80-\udcff]")


@frozen
class Line:
    time: datetime
    """As the file has it: local time unless it names a zone."""
    correction: Correction
    number: int = field(default=0, eq=False)

    @property
    def key(self) -> str:
        """A digest that this line has in any file, encoding or spelling."""
        parts = [self.time.strftime("%Y%m%d%H%M%S"), *astuple(self.correction, recurse=False)]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@frozen
class Unreadable:
    number: int
    reason: str


def write(line: Line) -> str:
    correction = line.correction
    said, response, corrected = (
        _escaped(text) for text in (correction.user_input, correction.agent_response, correction.corrected_response)
    )
    written = f"- {line.time:%Y-%m-%d %H:%M:%S} 用户纠正: {said} | 代理回应: {response} | 纠正后: {corrected}"
    if correction.context is None:
        return written
    context = json.dumps(correction.context, ensure_ascii=False)
    return written + " [上下文: " + _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", context) + "]"


def read(text: str) -> Iterator[Line | Unreadable]:
    for number, rows in _blocks(text):
        try:
            line, used = _entry("\n".join(takewhile(lambda row: not UNDECODABLE.search(row), rows)))
            yield evolve(line, number=number)
            reason, first = "it is not a correction", used
        except ValueError as error:
            reason, first = str(error), 0
        for offset, row in enumerate(rows[first:], first):
            if UNDECODABLE.search(row):
                yield Unreadable(number + offset, "it holds bytes that are not text")
            elif not _DECORATION.match(row) or _START.match(row):
                yield Unreadable(number + offset, reason if offset == 0 else "it is not a correction")


def spellings(text: str) -> set[str]:
    """Each way in which a line may hold this text."""
    return {text, _escaped(text), json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]}


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"&#{ord(found[0])};", text)


def salvage(text: str) -> str:
    """All the lines of a damaged file that are text, be they corrections or not."""
    return "\n".join(row for _, row in _rows(text) if not UNDECODABLE.search(row))


def _rows(text: str) -> Iterator[tuple[int, str]]:
    for number, row in enumerate(re.split(r"\r\n|\r|\n", _COLOUR.sub("", text)), 1):
        # A crash can leave zeros in place of a line end, and the next writer appends straight after them.
        *before, last = (part.lstrip("\ufeff") for part in re.split(r"\0+", row))
        whole = [part for part in before if _START.match(part) and _CORRECTED.search(part)]
        after_damage = UNDECODABLE.split(last)[-1].lstrip("\ufeff")
        if _START.match(after_damage):
            whole.append(after_damage)
        elif last:  # Zeros in the middle of a line are damage to that line.
            whole.clear()
        yield from ((number, part) for part in whole or [row.lstrip("\ufeff")])


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line that starts a correction, by number, with the lines up to the next: a field may run on into them."""
    start, rows = 1, list[str]()
    for number, row in _rows(text):
        if _START.match(row) and rows:
            yield start, rows
            start, rows = number, []
        rows.append(row)
    yield start, rows


def _entry(block: str) -> tuple[Line, int]:
    """The correction that the block starts with, and how many lines it takes."""
    if not (start := _START.match(block)):
        raise ValueError("it is not a correction")
    if not (response := _RESPONSE.search(block, start.end())):
        raise ValueError('it has no "| 代理回应:" field')
    if not (corrected := _CORRECTED.search(block, response.end())):
        raise ValueError('it has no "| 纠正后:" field')
    stamp = _BULLET.sub("", start[1]).strip("*[] \t")
    try:
        time = stamps.read(stamp)
    except ValueError as error:
        raise ValueError(f'its date "{stamp}" cannot be read: {error}') from None
    answer, context, end = _ending(block, corrected.end())
    fields = (block[start.end() : response.start()], block[response.end() : corrected.start()], answer)
    said, responded, answer = (_REFERENCE.sub(lambda found: chr(int(found[1])), text.strip()) for text in fields)
    if not (said.strip() or answer.strip()):
        raise ValueError("it says nothing")
    return Line(time, Correction(said, responded, answer, context)), block.count("\n", 0, end) + 1


def _ending(block: str, start: int) -> tuple[str, object, int]:
    """The corrected answer, its context and where they end.

    With no context to close it, only indented lines continue the answer: any other could as well be someone's note.
    What follows the context on its line is kept with the answer.
    """
    marker = _CONTEXT.search(block, start)
    if marker is None:
        end = _find(r"\n(?![ \t]+\S)", block, start)
        return block[start:end], None, end
    answer = block[start : marker.start()]
    try:
        context, end = json.JSONDecoder(parse_constant=str).raw_decode(block, marker.end())
        if closed := _CONTEXT_END.match(block, end):
            end = _find(r"\n", block, closed.end())
            return answer.rstrip() + block[closed.end() : end], context, end
    except (ValueError, RecursionError):
        pass
    end = _find(r"\n", block, marker.end())
    inside, bracket, remark = block[marker.end() : end].replace("】", "]").rpartition("]")
    return (
        (answer.rstrip() + remark, _loose(inside.rstrip()), end) if bracket else (answer, _loose(remark.rstrip()), end)
    )


def _find(pattern: str, block: str, start: int) -> int:
    found = re.compile(pattern).search(block, start)
    return found.start() if found else len(block)


def _loose(context: str) -> object:
    """`{skill: search}` as the object that was meant. Anything else is kept as the text it is."""
    if not (context.startswith("{") and context.endswith("}")):
        return context or None
    pairs = [_LOOSE_PAIR.fullmatch(part) for part in re.split("[,，]", context[1:-1])]
    return {pair[1]: pair[2].strip().strip("'\"") for pair in pairs if pair} if all(pairs) else context
