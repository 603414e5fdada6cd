"""Reading the page's forms."""

import re
from typing import TypeAlias

from attrs import evolve
from werkzeug.datastructures import MultiDict

from experience.errors import ExperienceError
from experience.lessons import lifecycle
from experience.lessons.lesson import Stop, Text
from experience.textfile import visible

Form: TypeAlias = "MultiDict[str, str]"

BLANK = Text("", ())
MOST_AT_ONCE = 1000
_ID = re.compile(r"exp-[0-9]{1,17}")


def ids_in(form: Form) -> list[str]:
    ids = form.getlist("id")
    if not 0 < len(ids) <= MOST_AT_ONCE or not all(map(_ID.fullmatch, ids)):
        raise ExperienceError(f"Name 1 to {MOST_AT_ONCE:,} lessons, each by an id such as exp-12.")
    return ids


def stop_in(form: Form, drawn: Stop | None) -> Stop:
    untouched = {visible(pattern): pattern for pattern in (drawn.patterns if drawn else ())}
    typed = filter(None, map(str.strip, form.getlist("pattern")))
    if not (patterns := lifecycle.stop_patterns(untouched.get(one, one) for one in typed)):
        raise ExperienceError("Say what to stop, such as: npm install")
    return Stop(patterns, once=form.get("when") != "always")


def taught_in(form: Form) -> Text:
    """With no step, the title is the whole lesson, as a plain sentence is for `teach`."""
    text = text_in(form, BLANK)
    return text if text.steps else evolve(text, steps=(text.title,))


def text_in(form: Form, drawn: Text) -> Text:
    """What was typed over `drawn`. Its invisible characters were spelled out in the boxes, and are put back."""
    untouched = {visible(part): part for part in drawn.parts}
    whole = "".join(drawn.parts)
    unseen = [letter for letter in set(whole) if visible(letter) != letter and visible(letter) not in whole]

    def as_meant(typed: str) -> str:
        typed = typed.replace("\r\n", "\n").strip()
        if typed in untouched:
            return untouched[typed]
        for letter in unseen:
            typed = typed.replace(visible(letter), letter)
        return typed

    steps, pitfalls, triggers = (tuple(form.getlist(name)) for name in ("step", "pitfall", "trigger"))
    return Text(form.get("title", ""), steps, form.get("symptom", ""), pitfalls, triggers).rewritten(as_meant)
