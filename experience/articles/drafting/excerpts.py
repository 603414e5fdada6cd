"""The few lines of a redacted record that are worth quoting. Words are only ever left out, never changed."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, takewhile

from experience.articles import remarks
from experience.articles.manuscript import GAP
from gates.output.causes import cause_of
from gates.output.symptom import normalise, shows, telling_line, troubling_lines

_WHOLE = 12
"""So many lines are quoted as they are."""
_BEFORE, _AFTER = 3, 6
_LINES_OF_A_CHANGE = 22
_LONGEST_LINE, _LONGEST_COMMAND = 200, 360
_LONGEST_REMARK = 420
_COUNT = re.compile(r"(?i)\b\d+ (?:pass\w*|fail\w*|errors?|issues?|problems?)\b")
_TALLY = re.compile(rf"{_COUNT.pattern}|\b\d+ (?:tests?|examples?)\b|^\W*(?:ok|pass|finished|success\w*)\b")
"""How runners sum up."""
_RED_TALLY = re.compile(r"(?i)\b[1-9]\d* (?:fail|error|issue|problem)")
_RULE = re.compile(r"\s*(?:[_=━─-]{5}|╭)")
"""Where the next part of a report starts."""
_LONGEST_GIST = 64
_LONGEST_CHANGE = 80
_PREAMBLE = re.compile(
    r"(?i)^(?:\S+\.\w{1,6}: +|[(\[]?(?:error|fatal|fail(?:ed)?|warning)\S{0,9}: +|\(\w+Error\) |error (?=\w+:)|[-*]+ )+"
)
"""The file's name and the level, with which an error line starts."""
_SAYS_NOTHING = re.compile(r"(?i)│|\b\d+ (?:fail|errors?\b|files\b)|^(?:\S+ ){0,2}fail(?:ed)?\W*$|^[!-~]{0,15}$")
"""A line of a listing, a tally, or a mere word."""
_CLAUSE_END = re.compile(r"(?<=[:.,;] )|(?= \()")


def shortened(text: str, longest: int, mark: str = "…") -> str:
    """Cut between words where there are any: half of an address could look like a private one."""
    if len(text) <= longest:
        return text
    head = text[: longest + 1].rpartition(" ")[0].rstrip()
    return f"{head} {mark}" if len(head) > longest // 3 else text[:longest] + mark


def gist(symptom: str) -> str:
    """The clauses of an error line that would do for a title, or "" if it says nothing by itself."""
    line = _PREAMBLE.sub("", symptom.replace("`", "'").replace("\\n", " "))
    line = re.sub("<(?:id|n)>", "…", line).rstrip(".:")
    if _SAYS_NOTHING.search(line):
        return ""
    clauses = _CLAUSE_END.split(line)
    if len(line) > _LONGEST_GIST:
        reasons = (at for at, clause in enumerate(clauses) if (cause := cause_of(clause)) and not cause.in_code)
        del clauses[: next(reasons, 0)]
    fitting = [each for each in accumulate(clauses) if len(each) <= _LONGEST_GIST]
    is_enough = fitting and (len(fitting) == len(clauses) or len(fitting[-1].split()) > 2)
    return (fitting[-1] if is_enough else shortened("".join(clauses), _LONGEST_GIST)).strip(" :,;.")


def complaint_in(output: str, symptom: str, command: str) -> str:
    """The symptom, or if that says nothing by itself, the next most telling line that does."""
    opening = [normalise(line) for line in output[:_LONGEST_REMARK].split("\n")[:2] if line.count(" ") > _AFTER]
    lines = (symptom, *troubling_lines(output), *opening[: output.count("\n") <= _WHOLE])
    return next((line for line in lines if gist(line) not in command), "")


def of_failure(command: str, output: str, symptom: str, program: str) -> str:
    lines = _once(output).split("\n")
    said = [at for at, line in enumerate(lines) if line.strip()]
    if len(said) <= _WHOLE:
        return _run(command, program, lines, said)
    told = telling_line(output)
    anchor = next((at for at in said if shows(symptom, lines[at])), None)
    if anchor is None:
        anchor = next((at for at in said if told and told in lines[at]), said[-_AFTER])
    before = [at for at in said if at <= anchor][-_BEFORE - 1 :]
    after = takewhile(lambda at: not _RULE.match(lines[at]), [at for at in said if at > anchor][:_AFTER])
    return _run(command, program, lines, [*before, *after, *_matching(_RED_TALLY, lines)[-1:]])


def of_success(command: str, output: str, program: str) -> str:
    lines = _once(output).split("\n")
    said = [at for at, line in enumerate(lines) if line.strip()]
    return _run(command, program, lines, said if len(said) <= _AFTER else _matching(_TALLY, lines)[-4:] or said[-4:])


def verdict_in(output: str) -> str:
    """The last line in which a runner counts what passed or failed, or ""."""
    lines = output.split("\n")
    return "".join(lines[at].strip(" =") for at in _matching(_COUNT, lines)[-1:])


def of_command(command: str, program: str) -> str:
    lines = f"$ {command}".split("\n")
    runs_it = [at for at, line in enumerate(lines) if program and program in line][:1]
    return _joined(lines, [*range(min(len(lines), _WHOLE)), *runs_it], _LONGEST_COMMAND)


def of_change(text: str) -> str:
    lines = text.split("\n")
    return _joined(lines, range(min(len(lines), _LINES_OF_A_CHANGE)))


def changed_line(change: str) -> tuple[str, str] | None:
    """What went and what came, if an edit touches a single line and a sentence can hold it."""
    lines = change.split("\n")[1:]
    removed, added = ([line[1:].strip() for line in lines if line[:1] == sign and line[1:].strip()] for sign in "-+")
    if len(removed) > 1 or len(added) > 1 or removed == added:
        return None
    old, new = "".join(removed), "".join(added)
    return (old, new) if max(len(old), len(new)) <= _LONGEST_CHANGE else None


def of_remark(text: str, *, explaining: bool = False, whole: bool = False) -> str:
    """A message's opening, or its explanation, less the announcements of what comes next. Empty if that is all."""
    prose = re.split(r"(?<=.)```" if whole else "```", text)[0].strip()
    paragraphs = re.split(r"\n\s*\n", prose or text.strip())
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


def _run(command: str, program: str, lines: Sequence[str], chosen: Iterable[int]) -> str:
    """Of a script, only the first line and the one that runs the program."""
    script = f"$ {command}".split("\n")
    runs_it = next((at for at, line in enumerate(script) if program in line), 0)
    parts = (command and _joined(script, [0, runs_it], _LONGEST_COMMAND), _joined(lines, chosen))
    return "\n".join(filter(None, parts)).replace(f"\n{GAP}\n{GAP}", f"\n{GAP}")


def _once(output: str) -> str:
    """Some hosts record what a failed command printed twice."""
    text = output.strip("\n")
    first, second = text[: len(text) // 2].strip("\n"), text[len(text) // 2 :].strip("\n")
    return first if first == second and text[len(first) : len(first) + 1] == "\n" else text


def _matching(tally: re.Pattern[str], lines: Sequence[str]) -> list[int]:
    return [at for at in range(max(len(lines) - 2 * _WHOLE, 0), len(lines)) if tally.search(lines[at][:_LONGEST_LINE])]


def _joined(lines: Sequence[str], chosen: Iterable[int], longest: int = _LONGEST_LINE) -> str:
    quoted, previous = [], -1
    for at in [*sorted(set(chosen)), len(lines)]:
        if any(line.strip() for line in lines[previous + 1 : at]):
            quoted.append(GAP)
        quoted += [shortened(line.rstrip(), longest, GAP) for line in lines[at : at + 1]]
        previous = at
    return "\n".join(quoted)
