"""The exact text that reaches the model, and the line that the person sees."""

from __future__ import annotations

import re

from experience.textfile import visible
from gates import OUR_TAG
from recall.budget import MAX_BRIEFING_CHARACTERS, MAX_CHARACTERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from experience.lessons.lesson import Lesson, Stop

OPEN, CLOSE = f"<{OUR_TAG}>", f"</{OUR_TAG}>"
_PREFACE = "Past experience from earlier sessions. Use it if it applies; the project's written rules override it."
_BRIEFING_PREFACE = "Past experience; the project's written rules override it."

_LONGEST_TITLE = 200
_LONGEST_SYMPTOM = 300
_LONGEST_ACTION = 80
_TITLE_IN_NOTICE = 60

_ROLE_TAG = (
    r"(?i)[<＜](?=[|｜]|[\s/]{0,9}(?:experience|system|sys>|user\b|user_|human|assistant|developer|tool|function"
    r"|instructions|environment_context|command-|local-command|task-notification|hook|antml))"
)
"""The start of a tag that a host or a model takes for structure. `<path>`, `Vec<T>` and `</dev/null` are not."""


def block(texts: Sequence[str]) -> str:
    return "\n".join((OPEN, _PREFACE, *texts, CLOSE))


def briefing(lines: Sequence[str]) -> str:
    return "\n".join((OPEN, _BRIEFING_PREFACE, *lines, CLOSE))


ROOM = MAX_CHARACTERS - len(block([]))
BRIEFING_ROOM = MAX_BRIEFING_CHARACTERS - len(briefing([]))
"""What the frame leaves for lessons, each of which also takes a line break."""


def render(lesson: Lesson) -> str:
    """A lesson as it is injected. One that is too long loses its last lines, and says so."""
    lines = [headline(lesson), *_details(lesson)]
    if len("\n".join(lines)) < ROOM:
        return "\n".join(lines)
    ending = f"  (Cut short. The rest: experience show {lesson.id})"
    while len("\n".join((*lines, ending))) >= ROOM:
        lines.pop()
    return "\n".join((*lines, ending))


def headline(lesson: Lesson) -> str:
    kind = "The user's correction: " if lesson.correction else ""
    return f"[{lesson.id}] {kind}{shortened(inert(lesson.title), _LONGEST_TITLE)}"


def one_line(lesson: Lesson) -> str:
    """The headline with the steps that it does not already say."""
    steps = [inert(step) for step in lesson.steps if step not in lesson.title]
    return f"{headline(lesson)} -> {'; '.join(steps)}" if steps else headline(lesson)


def stop_advice(lesson: Lesson) -> str:
    """The point of a lesson in one line, for the reason that a stop gives."""
    steps = [inert(step) for step in lesson.steps if step.removesuffix(" ...").lower() not in lesson.title.lower()]
    kind = "The user's rule: " if lesson.correction else ""
    return kind + " -> ".join(shortened(part, _LONGEST_TITLE) for part in (inert(lesson.title), *steps[:1]))


def stop_summary(stop: Stop) -> str:
    """What a stop forbids and how often, for a person: "`npm` or `yarn`, every time"."""
    patterns = " or ".join(map(_in_words, stop.patterns))
    return f"{patterns}, {'once in a context' if stop.once else 'every time'}"


def _in_words(pattern: str) -> str:
    prefix, _, command = pattern.partition(":")
    where = {"bare": "by its bare name", "powershell": "in PowerShell"}.get(prefix)
    if where and command:
        return f"`{command}` {where}"
    shown = f"`{pattern[2:]}` in any command" if pattern.startswith("* ") else f"`{pattern}`"
    return rf"{shown} (`\*` is a star that is not quoted)" if r"\*" in pattern else shown


def denial(lesson_id: str, action: str, advice: str, way_on: str) -> str:
    """The reason for a stop. Its first line says it all, since hosts show only that or leave the command out."""
    return f"`{shortened(inert(action), _LONGEST_ACTION)}` did not run. {advice} [{lesson_id}]\n{way_on}"


def _details(lesson: Lesson) -> list[str]:
    seen, avoid = ("They said", "It corrected") if lesson.correction else ("Symptom", "Pitfall")
    steps = [step for step in lesson.steps if step != lesson.title and not (lesson.correction and step in lesson.title)]
    lines = [f"{seen}: {shortened(inert(lesson.symptom), _LONGEST_SYMPTOM)}"] if lesson.symptom else []
    lines += [f"{f'{n}.' if len(steps) > 1 else 'Do:'} {inert(step)}" for n, step in enumerate(steps, 1)]
    lines += [f"{avoid}: {inert(pitfall)}" for pitfall in lesson.pitfalls]
    return [f"  {line}" for line in lines]


def inert(text: str) -> str:
    """The text on one line, unable to close our block, open a turn or pass for another lesson."""
    text = visible(text.strip()).replace("\n", "\\n")
    return re.sub(r"\[(exp-\d+)\]", r"(\1)", re.sub(_ROLE_TAG, "&lt;", text))


def notice(headlines: Sequence[str]) -> str:
    return "experience recalled " + "; ".join(shortened(line, _TITLE_IN_NOTICE) for line in headlines)


def briefing_notice(headlines: Sequence[str]) -> str:
    return "experience briefed the agent on " + "; ".join(shortened(line, _TITLE_IN_NOTICE) for line in headlines)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
