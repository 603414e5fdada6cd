"""The few words of a symptom that a title quotes."""

import re

from gates.output.causes import cause_of
from gates.patterns import any_of

_LONGEST = 72
_LABEL = any_of(
    r"\S*[./]\w+(?::in [`']\S+')?: |line <n>: ",
    r"\S*(?:Error|Exception)(?: \[\w+\])?: |\(\w+\) ",
    r"(?i:(?:\w+ )?(?:fatal )?(?:error|fatal)|failed|caused by|e)(?:\[\w+\]| [A-Z]+\d+)? ?[:•] ",
    r"npm (?:error|ERR!) (?:[a-z]+ (?=[A-Z]))?|[Ee]rror (?=[A-Z])|\[?ERR_[A-Z_]+\]? |FAILED \S+ - ",
)
"""What comes before the point of a line: a place, an error's class, the word "error", a tool's own marks."""
_SENTENCE_END = any_of(r"(?<=[\w'`)])\. +(?=[A-Z(])")
_ASIDE = any_of(r" \([^()]*\)", r"(?<=[ '`])(?:[\w.@<>-]*[/\\]){3,20}")
"""A remark in brackets, or the folders of a long path."""
_HASH = any_of(r"\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,64}\b")
_ADVICE = any_of(r"(?i:^(?:run|try|use|see|please|to)\b|\bmay\b)")


def gist(symptom: str, program: str) -> str:
    said = _without_labels(symptom.removeprefix(f"{program}: ")).replace('"', "'")
    said = _HASH().sub("...", said)
    first, *others = _SENTENCE_END().split(said)
    said = _with_a_cause([first, *_without_advice(others)]) or first
    if len(said) > _LONGEST or "<path>" in said:
        said = _best_clause(said)
    said = said.strip(" .:*{}'," if "{" in symptom else " .:*")
    return said if len(said) <= _LONGEST else said[:_LONGEST].rsplit(" ", 1)[0].rstrip(",;") + "..."


def _without_labels(line: str) -> str:
    while (label := _LABEL().match(line)) and label.end() < len(line):
        line = line[label.end() :]
    return line


def _best_clause(sentence: str) -> str:
    """Errors are wrapped from the left, so failing a known cause, the last full clause is the reason."""
    clauses = _without_advice(re.split(": | • ", _ASIDE().sub("", sentence)))
    full = [clause for clause in clauses if clause.count(" ") > 1]
    return _with_a_cause([clause for clause in clauses if " " in clause]) or (full[-1] if full else sentence)


def _without_advice(parts: list[str]) -> list[str]:
    return [part for part in parts if not _ADVICE().search(part)]


def _with_a_cause(parts: list[str]) -> str:
    return next(filter(cause_of, parts), "")
