"""Calls and messages as an agent is shown them: redacted, short, and unable to pass for anything but data."""

import json
from collections.abc import Iterable

from experience.lessons.wording import inert
from experience.reflection.sources import Citable
from gates.output.result import real_result
from gates.output.symptom import excerpt
from gates.trace import Call, Result, Tool

Excerpt = dict[str, object]
"""A JSON object."""

_COMMAND, _FAILED_OUTPUT, _OTHER_OUTPUT, _PROMPT, _ANSWER = 300, 400, 100, 500, 400


def excerpt_of(citable: Citable) -> Excerpt:
    entry = citable.entry

    def quoted(text: str, length: int) -> str:
        lines = filter(str.strip, citable.private(text).strip().split("\n"))
        return _ends("\n".join(map(inert, lines)), length)

    if not isinstance(entry, Call):
        if citable.persons_words:
            return {"ref": citable.ref, "person": quoted(entry.text, _PROMPT)}
        return {"agent": quoted(entry.text, _ANSWER)}
    result = real_result(entry)
    paths = () if entry.tool is Tool.SEARCH else entry.paths  # What was looked for is among the arguments.
    subject = entry.command or " ".join(paths) or json.dumps(dict(entry.arguments), ensure_ascii=False)
    shown = {
        "ref": citable.ref,
        "call": f"{inert(entry.name) if entry.tool is Tool.OTHER else entry.tool}: {quoted(subject, _COMMAND)}",
        "result": result.value,
        "person": quoted(entry.objection, _PROMPT),
    }
    if result is not Result.OK or entry.command:  # What a read or a search found would take all the room.
        colourless = excerpt(citable.private(entry.output))
        shown["output"] = quoted(colourless, _OTHER_OUTPUT if result is Result.OK else _FAILED_OUTPUT)
    return {key: value for key, value in shown.items() if value}


def size_of(value: object) -> int:
    """The characters that it takes when printed."""
    return len(json.dumps(value, indent=2, ensure_ascii=False))


def fitting(items: Iterable[Excerpt], room: int) -> list[Excerpt]:
    """As many of the first as there is room for, under a key of the answer."""
    kept: list[Excerpt] = []
    for item in items:
        room -= size_of([[item]])
        if room < 0:
            break
        kept.append(item)
    return kept


def _ends(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length * 2 // 3]} […] {text[-(length // 3) :]}"
