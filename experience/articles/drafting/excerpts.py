"""The few lines of a redacted record that are worth quoting. Words are only ever left out, never changed."""

import re
from collections.abc import Iterable, Sequence

from experience.articles import remarks
from experience.articles.manuscript import GAP
from gates.symptom import shows, telling_line

_WHOLE = 12
"""So many lines are quoted as they are."""
_BEFORE, _AFTER = 2, 6
_LINES_OF_A_CHANGE = 22
_LONGEST_LINE = 200
_LONGEST_REMARK = 420
_TALLY = re.compile(
    r"(?i)\b\d+ (?:tests?|pass\w*|fail\w*|errors?|issues?|problems?|examples?)\b|^\W*(?:ok|pass|finished|success\w*)\b"
)
"""How runners sum up."""


def shortened(text: str, longest: int, mark: str = "…") -> str:
    """Cut between words where there are any: half of an address could look like a private one."""
    if len(text) <= longest:
        return text
    head = text[: longest + 1].rpartition(" ")[0].rstrip()
    return f"{head} {mark}" if len(head) > longest // 3 else text[:longest] + mark


def of_failure(command: str, output: str, symptom: str) -> str:
    lines = output.strip("\n").split("\n")
    if len(lines) <= _WHOLE:
        return _run(command, lines, _once(lines))
    told = telling_line(output)
    suspects = (at for at, line in enumerate(lines) if shows(symptom, line) or (told and told in line))
    anchor = next(suspects, len(lines) - _AFTER)
    around = [at for at in _once(lines) if anchor - _BEFORE <= at <= anchor + _AFTER]
    return _run(command, lines, [*around, *_tallies(lines)[-1:]])


def of_success(command: str, output: str) -> str:
    lines = output.strip("\n").split("\n")
    said = _once(lines)
    return _run(command, lines, said if len(said) <= _WHOLE // 2 else _tallies(lines)[-4:] or said[-4:])


def of_command(command: str, most_lines: int = _WHOLE) -> str:
    lines = f"$ {command}".split("\n")
    return _joined(lines, range(min(len(lines), most_lines)))


def of_change(text: str) -> str:
    lines = text.split("\n")
    return _joined(lines, range(min(len(lines), _LINES_OF_A_CHANGE)))


def of_remark(text: str, *, explaining: bool = False, whole: bool = False) -> str:
    """A message's opening, or its explanation, less the announcements of what comes next. Empty if that is all."""
    paragraphs = re.split(r"\n\s*\n", text.strip() if whole else text.partition("```")[0].strip())
    if explaining:
        paragraphs = paragraphs[paragraphs.index(max(paragraphs[:8], key=remarks.explanatory)) :]
    text = "\n\n".join(paragraphs)
    said = [each for each in remarks.sentences(text) if whole or not remarks.announces(each)]
    if not said:
        return ""
    start = end = text.find(said[0])
    for sentence in said:
        found = text.find(sentence, end)
        if text[end:found].strip() or (end > start and found + len(sentence) - start > _LONGEST_REMARK):
            break
        end = found + len(sentence)
    quoted = shortened(text[start:end], _LONGEST_REMARK, GAP)
    # A list's number or a heading whose text did not fit would be left dangling.
    return re.sub(r"\n\s*(?:\d+\.|#.*|.*:\**)$", "", quoted).strip()


def _run(command: str, lines: Sequence[str], chosen: Iterable[int]) -> str:
    return "\n".join(part for part in (command and of_command(command, 2), _joined(lines, chosen)) if part)


def _once(lines: Sequence[str]) -> list[int]:
    """The lines that say something, less a second copy of them all, which some hosts record."""
    said = [at for at, line in enumerate(lines) if line.strip()]
    half = len(said) // 2
    return said[:half] if half and [lines[at] for at in said[:half]] == [lines[at] for at in said[half:]] else said


def _tallies(lines: Sequence[str]) -> list[int]:
    return [at for at in range(max(len(lines) - 2 * _WHOLE, 0), len(lines)) if _TALLY.search(lines[at][:_LONGEST_LINE])]


def _joined(lines: Sequence[str], chosen: Iterable[int]) -> str:
    quoted, previous = [], -1
    for at in [*sorted(set(chosen)), len(lines)]:
        if any(line.strip() for line in lines[previous + 1 : at]):
            quoted.append(GAP)
        quoted += [shortened(line.rstrip(), _LONGEST_LINE, GAP) for line in lines[at : at + 1]]
        previous = at
    return "\n".join(quoted)
