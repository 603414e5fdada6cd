"""Reading the editor's form."""

from werkzeug.datastructures import MultiDict

from experience.lessons.lesson import Text
from experience.textfile import visible


def text_in(form: "MultiDict[str, str]", drawn: Text) -> Text:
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
