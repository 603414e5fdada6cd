"""A lesson's text as it goes into the repository, in a shared file or a written rule."""

from experience.lessons.lesson import Text
from experience.textfile import visible
from gates.redaction import redact_for_team


def of(text: Text, root: str) -> Text:
    return text.rewritten(lambda part: visible(redact_for_team(part, root)))


def masked_steps(text: Text, root: str) -> list[str]:
    """The steps that gain a placeholder such as `<path>`, as they then read."""
    pairs = ((step, redact_for_team(step, root)) for step in text.steps)
    return [masked for step, masked in pairs if masked.count("<") > step.count("<")]
